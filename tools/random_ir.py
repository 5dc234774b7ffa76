"""Seeded random modules of valid IR: builtin attributes and types, and generic ops."""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass, field

FLOAT_WIDTHS = {"f32": 32, "f64": 64, "f16": 16, "bf16": 16, "tf32": 19, "f80": 80, "f128": 128}
FLOAT_WIDTHS |= {"f4E2M1FN": 4, "f6E2M3FN": 6, "f6E3M2FN": 6, "f8E8M0FNU": 8}
FLOAT_WIDTHS |= {f"f8{kind}": 8 for kind in ["E3M4", "E4M3", "E4M3FN", "E4M3FNUZ", "E4M3B11FNUZ", "E5M2", "E5M2FNUZ"]}
INTEGER_WIDTHS = [1, 1, 2, 7, 8, 8, 9, 16, 17, 32, 32, 63, 64, 64, 65, 128, 200]
WORDS = ["a", "b", "ab", "x.y", "_z", "A", "value", "n$1", "loc", "map"]
STRING_PIECES = [*WORDS, "", " ", "0", "-", r"\n", r"\t", r"\"", r"\\", r"\00", r"\FF", "é", ">", "//"]
DIALECTS = ["t", "u", "vv"]
UNKNOWN_BODIES = [".a", ".b<1,  2>", "<c>", '<"d>">', ".e<(f) -> [{g}]>", "<h i>"]


class Entities:
    """Attributes, types and locations. Each method takes how many more levels may nest."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.aliases: list[str] = []
        self.late_aliases: list[str] = []
        self.resources: dict[str, str] = {}
        self.distinct: list[str] = []
        self.distinct_count = 0
        # Keys that repeat in one process are renamed, so each module has its own.
        self.key_prefix = f"r{seed}"

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def one_of(self, *makers: Callable[[], str]) -> str:
        return self.random.choice(makers)()

    def several(self, make: Callable[[], str], most: int = 3, least: int = 0) -> str:
        return ", ".join(make() for _ in range(self.random.randint(least, most)))

    def maybe(self, probability: float, make: Callable[[], str]) -> str:
        return make() if self.chance(probability) else ""

    def maybe_alias(self, sigil: str, text: str) -> str:
        if not self.chance(0.05):
            return text
        name = f"{sigil}alias{len(self.aliases)}"
        self.aliases.append(f"{name} = {text}")
        return name

    def string(self) -> str:
        return '"' + "".join(self.random.choices(STRING_PIECES, k=self.random.randint(0, 3))) + '"'

    def name(self) -> str:
        return self.random.choice(WORDS) if self.chance(0.8) else self.string()[:-1] + '!"'

    def unknown(self, sigil: str) -> str:
        return sigil + self.random.choice(DIALECTS) + self.random.choice(UNKNOWN_BODIES)

    def number_type(self) -> str:
        if self.chance(0.4):
            return self.random.choice(list(FLOAT_WIDTHS)[: self.random.choice([2, 7, 99])])
        return self.random.choice(["i", "i", "si", "ui"]) + str(self.random.choice(INTEGER_WIDTHS))

    def scalar_type(self) -> str:
        return "index" if self.chance(0.1) else self.number_type()

    def number(self, scalar_type: str) -> str:
        if scalar_type in FLOAT_WIDTHS:
            if self.chance(0.3):
                return f"0x{self.random.getrandbits(FLOAT_WIDTHS[scalar_type]):X}"
            sign = self.maybe(0.3 * (scalar_type != "f8E8M0FNU"), lambda: "-")
            magnitude = self.random.random() * 10 ** self.random.randint(-9, 9)
            return f"{sign}{magnitude:.{self.random.randint(1, 18)}{self.random.choice('ef')}}"
        width = 64 if scalar_type == "index" else int(scalar_type.lstrip("sui"))
        value = self.random.getrandbits(self.random.choice([1, width, self.random.randint(1, width)]))
        wraps = scalar_type.startswith(("si", "index")) or (scalar_type[0] == "i" and self.chance(0.5))
        if wraps and value >> (width - 1):
            value -= 1 << width
        return f"{value:#x}" if self.chance(0.1) else str(value)

    def shape(self, sizes: list[str]) -> list[str]:
        return [f"{size}x" for size in self.random.choices(sizes, k=self.random.randint(0, 3))]

    def vector(self) -> str:
        return f"vector<{''.join(self.shape(['1', '4', '[2]']))}{self.scalar_type()}>"

    def element_type(self) -> str:
        return self.one_of(self.scalar_type, self.scalar_type, self.vector, lambda: f"complex<{self.number_type()}>")

    def memref(self) -> str:
        spaces = ["0", "1", "3 : i32", '"shared"', "{a = 1}", "true"]
        space = self.maybe(0.3, lambda: ", " + self.random.choice(spaces))
        if self.chance(0.1):
            return f"memref<*x{self.element_type()}{space}>"
        shape = self.shape(["0", "2", "?", "300"])
        layout = self.one_of(str, lambda: ", " + self.strided(len(shape)), lambda: ", " + self.affine_map(len(shape)))
        return f"memref<{''.join(shape)}{self.element_type()}{layout}{space}>"

    def tensor(self, depth: int) -> str:
        element = self.unknown("!") if self.chance(0.1) else self.element_type()
        if self.chance(0.1):
            return f"tensor<*x{element}>"
        encoding = self.maybe(0.2, lambda: ", " + self.attribute(depth))
        # The reference reads these as an encoding only inside another attribute.
        if encoding.startswith((", strided", ", array", ", distinct")):
            encoding = f", [{encoding.removeprefix(', ')}]"
        return f"tensor<{''.join(self.shape(['0', '1', '?', '5000000000']))}{element}{encoding}>"

    def type(self, depth: int = 2) -> str:
        if depth == 0 or self.chance(0.4):
            return self.random.choice(["i1", "i32", "f32", "index", "none"])

        def types() -> str:
            return self.several(lambda: self.type(depth - 1), 20 if self.chance(0.03) else 3)

        makers = [self.element_type, self.memref, lambda: self.tensor(depth - 1), lambda: self.unknown("!")]
        text = self.one_of(*makers, lambda: f"tuple<{types()}>", lambda: f"({types()}) -> ({types()})")
        return self.maybe_alias("!", text)

    def strided(self, rank: int) -> str:
        strides = ", ".join(self.random.choices(["1", "?", "-4", "64"], k=rank))
        return f"strided<[{strides}]{self.random.choice(['', ', offset: ?', ', offset: 0', ', offset: 7'])}>"

    def affine_expr(self, dims: int, symbols: int, depth: int) -> str:
        if depth == 0 or self.chance(0.25):
            names = [f"i{dim}" for dim in range(dims)] + [f"n{symbol}" for symbol in range(symbols)]
            return self.random.choice([*names, str(self.random.randint(-3, 8))])
        operator = self.random.choice(["+", "+", "-", "*", "*", "mod", "floordiv", "ceildiv"])
        right_dims, right_depth = (dims, depth - 1) if operator in "+-" else (0, self.random.randrange(depth))
        left, right = self.affine_expr(dims, symbols, depth - 1), self.affine_expr(right_dims, symbols, right_depth)
        return f"({left} {operator} {right})"

    def affine(self, dims: int, arrow: str, suffixes: list[str]) -> str:
        symbols = self.random.randint(0, 2)
        names = f"({', '.join(f'i{dim}' for dim in range(dims))})[{', '.join(f'n{n}' for n in range(symbols))}]"
        results = self.several(lambda: self.affine_expr(dims, symbols, 3) + self.random.choice(suffixes))
        return f"<{names} {arrow} ({results})>"

    def affine_map(self, dims: int) -> str:
        return "affine_map" + self.affine(dims, "->", [""])

    def nested(self, shape: list[int], element: Callable[[], str]) -> str:
        if not shape:
            return element()
        return f"[{', '.join(self.nested(shape[1:], element) for _ in range(shape[0]))}]"

    def elements(self) -> tuple[str, Callable[[], str]]:
        """An element type, and what makes its elements. They often repeat, so that some collapse to splats."""
        scalar = self.number_type()
        if self.chance(0.1):
            return "!t.string", self.string
        pool = [self.number(scalar) for _ in range(self.random.choice([1, 2, 6]))]
        # The reference prints complex<i1> from the wrong bits.
        if self.chance(0.15) and not scalar.endswith("i1"):
            return f"complex<{scalar}>", lambda: f"({self.random.choice(pool)}, {self.random.choice(pool)})"
        return scalar, lambda: self.random.choice(pool)

    def dense(self) -> str:
        shape = [101] if self.chance(0.05) else self.random.choices([1, 2, 3], k=self.random.randint(0, 3))
        element_type, element = self.elements()
        literal = element() if self.chance(0.2) else self.nested(shape, element)
        if self.chance(0.1):
            element_type, size = self.random.choice([("i8", 1), ("f32", 4), ("index", 8), ("complex<f16>", 4)])
            literal = f'"0x{self.random.randbytes(size * math.prod(shape)).hex()}"'
        elif self.chance(0.05):
            shape, literal = [*shape, 0], ""
        return f"dense<{literal}> : tensor<{''.join(f'{size}x' for size in shape)}{element_type}>"

    def sparse(self) -> str:
        count, rank = self.random.randint(0, 3), self.random.randint(1, 2)
        element_type, element = self.elements()
        indices = self.nested([count, rank], lambda: str(self.random.randrange(3)))
        literal = f"{indices}, {self.nested([count], element)}" if count else ""
        return f"sparse<{literal}> : tensor<{'3x' * rank}{element_type}>"

    def dense_array(self) -> str:
        element = self.random.choice(["i1", "i8", "i16", "i32", "i64", "ui24", "si128", "f16", "f32", "f64"])
        values = self.several(
            lambda: self.random.choice(["true", "false"]) if element == "i1" else self.number(element)
        )
        return f"array<{element}{': ' * bool(values)}{values}>"

    def blob(self) -> str:
        alignment = self.random.choice([1, 2, 4, 8, 16]).to_bytes(4, "little")
        return f'"0x{(alignment + self.random.randbytes(self.random.randint(1, 9))).hex()}"'

    def resource(self) -> str:
        key = f"{self.key_prefix}{self.random.choice('abc')}"
        if self.chance(0.8):
            self.resources[key] = self.blob()
        return f"dense_resource<{key}> : tensor<2xi8>"

    def distinct_attribute(self, depth: int) -> str:
        if not self.distinct or self.chance(0.6):
            self.distinct_count += 1
            self.distinct.append(f"distinct[{self.distinct_count}]<{self.maybe(0.7, lambda: self.attribute(depth))}>")
        return self.random.choice(self.distinct)

    def dictionary(self, depth: int, prefix: str = "") -> str:
        names = sorted({prefix + self.random.choice(WORDS) if prefix else self.name() for _ in range(3)})
        chosen = self.random.sample(names, self.random.randint(0, len(names)))
        return f"{{{', '.join(name + self.maybe(0.9, lambda: ' = ' + self.attribute(depth)) for name in chosen)}}}"

    def attribute(self, depth: int = 2) -> str:
        scalar = self.scalar_type()
        makers: list[Callable[[], str]] = [
            lambda: self.random.choice(["unit", "true", "false", "1", "-2.5"]),
            lambda: f"{self.number(scalar)} : {scalar}",
            lambda: self.string() + self.maybe(0.2, lambda: " : " + self.type(depth)),
            lambda: "::".join("@" + self.name() for _ in range(self.random.randint(1, 3))),
            lambda: self.type(depth),
            lambda: self.unknown("#") + self.maybe(0.2, lambda: " : " + scalar),
            lambda: self.affine_map(self.random.randint(0, 3)),
            lambda: "affine_set" + self.affine(self.random.randint(0, 2), ":", [" >= 0", " == 0", " <= 5"]),
            lambda: self.strided(self.random.randint(0, 2)),
            *[self.dense, self.dense, self.sparse, self.dense_array, self.resource],
        ]
        containers: list[Callable[[], str]] = [
            lambda: f"[{self.several(lambda: self.attribute(depth - 1))}]",
            lambda: self.dictionary(depth - 1),
            lambda: self.distinct_attribute(depth - 1),
            lambda: f"loc({self.location(depth - 1)})",
        ]
        return self.maybe_alias("#", self.one_of(*makers, *(containers if depth else [])))

    def location(self, depth: int = 2) -> str:
        def number() -> int:
            return self.random.choice([0, 1, 2, 300])

        def inner() -> str:
            return self.location(depth - 1)

        file = self.random.choice(['"a.c"', '"b.c"'])
        makers: list[Callable[[], str]] = [
            lambda: "unknown",
            self.string,
            lambda: f"{file}:{number()}:{number()}",
            lambda: f"{file}:{number()}",
            lambda: f"{file}:{number()}:{number() + 1} to {self.random.choice(['', number()])}:{number()}",
        ]
        containers: list[Callable[[], str]] = [
            lambda: f"{self.string()}({inner()})",
            lambda: f"callsite({inner()} at {inner()})",
            lambda: f"fused{self.random.choice(['', '', '<1>'])}[{self.several(inner)}]",
            lambda: f"fused<{self.attribute(0)}>[{self.several(inner)}]",
        ]
        return self.one_of(*makers, *(containers if depth else []))

    def trailing_location(self) -> str:
        if self.chance(0.7):
            return ""
        if self.chance(0.7):
            return f" loc({self.location()})"
        name = f"#late{len(self.late_aliases)}"
        self.late_aliases.append(f"{name} = loc({self.location()})")
        return f" loc({name})"


@dataclass
class Value:
    name: str
    type: str


@dataclass
class Block:
    """A block's values are chosen before its ops are written, so that an op can use a later one."""

    arguments: list[Value]
    results: list[list[Value]]
    values: list[Value] = field(init=False)

    def __post_init__(self) -> None:
        self.values = [*self.arguments, *(value for results in self.results for value in results)]


class Generator(Entities):
    """Ops, blocks and regions."""

    def __init__(self, seed: int, *, properties: bool) -> None:
        super().__init__(seed)
        self.properties = properties
        self.value_count = 0

    def values(self, *, grouped: bool) -> list[Value]:
        self.value_count += 1
        count = self.random.choice([0, 0, 1, 1, 1, 2, 4])
        return [Value(f"%v{self.value_count}{'#' if grouped else '_'}{index}", self.type()) for index in range(count)]

    def block(self, *, arguments: bool) -> Block:
        results = [self.values(grouped=True) for _ in range(self.random.randint(1, 4))]
        return Block(self.values(grouped=False) if arguments else [], results)

    def region(self, visible: list[Value], depth: int) -> str:
        blocks = [self.block(arguments=self.chance(0.5)) for _ in range(self.random.choice([0, 1, 1, 1, 2, 4]))]
        lines = []
        for number, block in enumerate(blocks):
            arguments = ", ".join(f"{value.name}: {value.type}{self.trailing_location()}" for value in block.arguments)
            lines.append(f"^b{number}({arguments}):")
            # With several blocks, a value must dominate its uses. One block alone is a graph.
            known = visible + (blocks[0].values if number else []) + (block.arguments if blocks[1:] else block.values)
            for results in block.results:
                is_last = results is block.results[-1] and len(blocks) > 1
                targets = self.several(lambda: f"^b{self.random.randrange(1, len(blocks))}") if is_last else ""
                lines.append(self.op(results, known, depth, f"[{targets}]" if targets else ""))
                known = known + results
        return "{\n" + "\n".join(lines) + "\n}"

    def op(self, results: list[Value], visible: list[Value], depth: int, successors: str = "") -> str:
        operands = self.random.choices(visible[-8:], k=self.random.randint(0, 4)) if visible else []
        regions = self.several(lambda: self.region(visible, depth - 1), 2, 1) if depth and self.chance(0.35) else ""
        return "".join(
            [
                f"{results[0].name.removesuffix('#0')}:{len(results)} = "
                if results
                else " " * self.random.randrange(3),
                f'"{self.random.choice(DIALECTS)}.{self.random.choice(WORDS)}"',
                f"({', '.join(value.name for value in operands)}){successors}",
                self.maybe(0.15 * self.properties, lambda: f" <{self.dictionary(1)}>"),
                f" ({regions})" if regions else "",
                self.maybe(0.5, lambda: " " + self.dictionary(2)),
                f" : ({', '.join(value.type for value in operands)}) -> ({', '.join(value.type for value in results)})",
                self.trailing_location(),
            ]
        )

    def module_body(self, depth: int) -> str:
        block = self.block(arguments=False)
        lines = [self.op(results, block.values, depth) for results in block.results]
        if depth and self.chance(0.2):
            header = self.maybe(0.5, lambda: f" @{self.name()}") + " attributes " + self.dictionary(1, "t.")
            lines.append(f"module{header} {{\n{self.module_body(depth - 1)}\n}}{self.trailing_location()}")
        return "\n".join(lines)

    def resource_block(self) -> str:
        sections = []
        if self.resources:
            entries = ", ".join(f"{key}: {blob}" for key, blob in self.resources.items())
            sections.append(f"dialect_resources: {{builtin: {{{entries}}}}}")
        if self.chance(0.1):
            # A string that started with 0x would be a blob.
            entries = f'flag: true, text: "_{self.string()[1:]}, data: {self.blob()}'
            sections.append(f"external_resources: {{{self.key_prefix}: {{{entries}}}}}")
        return f"{{-# {', '.join(sections)} #-}}" if sections else ""


def random_module(seed: int, *, properties: bool = True) -> str:
    """The text of one module. Only container versions from 5 on can hold properties."""
    generator = Generator(seed, properties=properties)
    body = generator.module_body(2)
    return "\n".join([*generator.aliases, body, *generator.late_aliases, generator.resource_block(), ""])
