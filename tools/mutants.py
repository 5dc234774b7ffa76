#!/usr/bin/env python3
"""Compare the verifier's verdicts with the reference's, on valid files with one thing changed.

Each mutant changes one op: the type of an operand, a result or a block argument, the number of operands,
a property, a number in one, or its place.
It fails if mlirbc refuses a mutant that the reference accepts.
"""

import argparse
import random
import re
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from reference import DEFAULT_PROFILE, ROOT, tool_of

MARKER = "// -----\n"
BATCH = 200
LONGEST_FILE = 60
SCALARS = ["i1", "i8", "i32", "i64", "si32", "ui8", "index", "f16", "bf16", "f32", "f64", "complex<f32>"]

HEAD = re.compile(r'\s*(?:(%\w+)(:\d+)? = )?"([\w.]+)"\((.*?)\)')
SCALAR = re.compile(r"(?:(?<=x)|\b)(?:[su]?i\d+|b?f\d+|index)\b")
SIZE = re.compile(r"(?<=[<x])(?:\d+|\?)x")
NUMBER = re.compile(r"(?<![\w.%#^])-?\d+(?![\w.])")
SEGMENTS = re.compile(r"(?<=operandSegmentSizes = array<i32: )[^>]*")


def split_list(text: str) -> list[str]:
    """The items between the commas that no bracket or string holds."""
    items, start, depth = [], 0, 0
    for token in re.finditer(r'"(?:\\.|[^"])*"|->|>=|[][(){}<>,]', text):
        depth += (token[0] in tuple("([{<")) - (token[0] in tuple(")]}>"))
        if token[0] == "," and depth == 0:
            items.append(text[start : token.start()].strip())
            start = token.end()
    return [item for item in [*items, text[start:].strip()] if item]


@dataclass(frozen=True)
class Op:
    """An op in generic form, and the lines of the file around it."""

    before: str
    result: str
    name: str
    operands: list[str]
    middle: str
    inputs: list[str]
    outputs: list[str]
    after: str

    def text(self) -> str:
        return self.before + self.own_text() + self.after

    def own_text(self) -> str:
        result = f"{self.result}:{len(self.outputs)} = " if self.result else ""
        signature = f"({', '.join(self.inputs)}) -> ({', '.join(self.outputs)})"
        return f'{result}"{self.name}"({", ".join(self.operands)}){self.middle} : {signature}\n'


def ops_of(lines: list[str]) -> Iterator[Op]:
    for first, line in enumerate(lines[1:], start=1):
        if not (head := HEAD.match(line)):
            continue
        closing = line[: len(line) - len(line.lstrip())] + "})"
        ends = (at for at in range(first, len(lines)) if lines[at].startswith(closing))
        last = next(ends) if line.endswith("({\n") else first
        middle, _, signature = "".join(lines[first : last + 1])[head.end() :].rpartition(" : (")
        parts = split_list("(" + signature.replace(") -> ", "), "))
        if len(parts) == 2:
            outputs = split_list(parts[1][1:-1] if parts[1].startswith("(") else parts[1])
            before, after = "".join(lines[:first]), "".join(lines[last + 1 :])
            operands, inputs = split_list(head[4]), split_list(parts[0][1:-1])
            if len(operands) == len(inputs):
                yield Op(before, head[1] or "", head[3], operands, middle, inputs, outputs, after)


def value(name: str, types: list[str]) -> str:
    return f'{name}:{len(types)} = "mutant.value"() : () -> ({", ".join(types)})\n'


class Mutator:
    """Each change gives the text of a file, or nothing if it does not apply to the op."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.changes: list[Callable[[Op], str | None]] = [self.retype] * 4
        self.changes += [self.drop_operand, self.repeat_operand, self.retype_argument, self.drop_property, self.move]
        self.changes += [self.renumber] * 2

    def other_type(self, old: str, op: Op) -> str:
        scalar, size = self.random.choice(SCALARS), self.random.choice(["", "?x", "1x", "7x", "2x3x"])
        nearby = self.random.choice([scalar, *re.findall(r"-> ([!\w][^ \n]*)\n", op.before + op.after)])
        wrapped = f"{self.random.choice(['vector', 'tensor'])}<4x{old}>" if old in SCALARS else scalar
        choices = [SCALAR.sub(scalar, old, 1), SIZE.sub(size, old, 1)] * 2 + [nearby, wrapped]
        return self.random.choice([choice for choice in choices if choice != old] or [scalar])

    def retype(self, op: Op) -> str | None:
        """Changes one of the op's types, in one place or wherever it stands."""
        types = op.inputs + op.outputs
        if not types:
            return None
        chosen, everywhere = self.random.randrange(len(types)), self.random.random() < 0.3
        new = self.other_type(types[chosen], op)
        types = [new if at == chosen or (everywhere and ty == types[chosen]) else ty for at, ty in enumerate(types)]
        inputs, outputs = types[: len(op.inputs)], types[len(op.inputs) :]
        operands = [old if a == b else "%new" for old, a, b in zip(op.operands, op.inputs, inputs, strict=True)]
        op = replace(op, before=op.before + value("%new", [new]), operands=operands, inputs=inputs)
        if outputs != op.outputs:
            op = replace(op, before=op.before + value(op.result, op.outputs), result="%unused", outputs=outputs)
        return op.text()

    def with_operand_times(self, op: Op, times: int) -> str | None:
        if not op.operands:
            return None
        at = self.random.randrange(len(op.operands))

        def resize(found: re.Match[str]) -> str:
            sizes = [int(size) for size in found[0].split(",")]
            group = next((index for index in range(len(sizes)) if sum(sizes[: index + 1]) > at), 0)
            sizes[group] += times - 1
            return ", ".join(map(str, sizes))

        operands, inputs = (items[:at] + [items[at]] * times + items[at + 1 :] for items in (op.operands, op.inputs))
        first, newline, rest = op.middle.partition("\n")
        return replace(op, operands=operands, inputs=inputs, middle=SEGMENTS.sub(resize, first) + newline + rest).text()

    def drop_operand(self, op: Op) -> str | None:
        return self.with_operand_times(op, 0)

    def repeat_operand(self, op: Op) -> str | None:
        return self.with_operand_times(op, 2)

    def retype_argument(self, op: Op) -> str | None:
        if not (label := re.search(r"\^bb\d+\((.*)\):.*\n", op.middle)):
            return None
        arguments = split_list(label[1])
        at = self.random.randrange(len(arguments))
        name, _, old = arguments[at].partition(": ")
        arguments[at] = f"%unused: {self.other_type(old, op)}"
        start = f"{op.middle[: label.start(1)]}{', '.join(arguments)}):\n{value(name, [old])}"
        return replace(op, middle=start + op.middle[label.end() :]).text()

    def drop_property(self, op: Op) -> str | None:
        if not (found := re.match(r"[^\n]*? <\{(.*)\}>", op.middle)) or not (entries := split_list(found[1])):
            return None
        entries.pop(self.random.randrange(len(entries)))
        return replace(op, middle=op.middle[: found.start(1)] + ", ".join(entries) + op.middle[found.end(1) :]).text()

    def renumber(self, op: Op) -> str | None:
        if not (numbers := list(NUMBER.finditer(op.middle.partition("\n")[0]))):
            return None
        old = self.random.choice(numbers)
        new = self.random.choice([int(old[0]) - 1, int(old[0]) + 1, -1, 0, 7])
        return replace(op, middle=f"{op.middle[: old.start()]}{new}{op.middle[old.end() :]}").text()

    def move(self, op: Op) -> str | None:
        lines = (op.before + op.after).splitlines(keepends=True)
        at = self.random.choice([at for at, line in enumerate(lines) if HEAD.match(line)])
        return "".join([*lines[:at], op.own_text(), *lines[at:]]) if at else op.before + op.after

    def mutants(self, ops: list[Op], tries: int) -> list[str]:
        # Short files keep a run quick.
        short = [op for op in ops if op.text().count("\n") <= LONGEST_FILE] or ops[:1]
        texts = [self.random.choice(self.changes)(self.random.choice(short)) for _ in range(tries)]
        return [text for text in dict.fromkeys(texts) if text]


def outputs(program: Sequence[str], texts: list[str]) -> list[str]:
    """What a program prints for each text in generic form, which is nothing if it refuses it or crashes."""
    flags = ["--allow-unregistered-dialect", "--split-input-file", "--mlir-print-op-generic"]
    command = [*program, *flags, "--mlir-print-local-scope", "--mlir-disable-threading"]
    done = subprocess.run(command, input=MARKER.join(texts), capture_output=True, errors="replace", check=False)
    if done.returncode in (0, 1) and len(parts := done.stdout.split(MARKER)) == len(texts):
        # Release 17 prints an empty line for what it refuses.
        return [part if part.strip() else "" for part in parts]
    half = len(texts) // 2
    return outputs(program, texts[:half]) + outputs(program, texts[half:]) if half else [""]


def in_batches(program: Sequence[str], texts: list[str]) -> list[str]:
    return [output for at in range(0, len(texts), BATCH) for output in outputs(program, texts[at : at + BATCH])]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="valid .mlir files")
    parser.add_argument("--per-op", type=int, default=10, help="tries for each op name")
    parser.add_argument("--only", default="", help="a regular expression for the names of the ops to change")
    parser.add_argument("--profile", default=DEFAULT_PROFILE, help="mlir-N or iree-N")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--mlirbc", type=Path, default=ROOT / "target/release/mlirbc")
    parser.add_argument("--keep", type=Path, default=ROOT / "target/mutants", help="where disagreements go")
    args = parser.parse_args()
    reference, mutator = tool_of(args.profile), Mutator(args.seed)

    by_name: dict[str, list[Op]] = defaultdict(list)
    sources = [file.read_text() + "\n" for file in args.files]
    for generic in in_batches(reference, [source for source in sources if MARKER not in source]):
        for op in ops_of(generic.splitlines(keepends=True)):
            by_name[op.name] += [op] if re.match(args.only, op.name) else []
    mutants = [(name, text) for name, ops in by_name.items() if ops for text in mutator.mutants(ops, args.per_op)]

    texts = [text for _, text in mutants]
    mlirbc = [str(args.mlirbc), "opt", "--from", args.profile]
    verdicts = zip(in_batches(reference, texts), in_batches(mlirbc, texts), strict=True)
    tally: dict[str, Counter[str]] = defaultdict(Counter)
    args.keep.mkdir(parents=True, exist_ok=True)
    for index, ((name, text), (theirs, ours)) in enumerate(zip(mutants, verdicts, strict=True)):
        outcome = ("valid" if ours else "wrongly-refused") if theirs else ("missed" if ours else "caught")
        tally[outcome][name] += 1
        if bool(theirs) != bool(ours):
            (args.keep / f"{outcome}-{name}-{index}.mlir").write_text(text)
    for outcome, names in sorted(tally.items()):
        print(f"{outcome}: {names.total()}", *(f"{name} ({count})" for name, count in names.most_common(5)), sep="  ")
    return int("wrongly-refused" in tally)


if __name__ == "__main__":
    sys.exit(main())
