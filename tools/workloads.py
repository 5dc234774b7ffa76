"""The inputs of the benchmark. Each is seeded, and grows in step with `scale`."""

import random
from collections.abc import Callable, Iterator

Workload = Callable[[float], Iterator[str]]

MEGABYTE = 1 << 20
ROW = "tensor<8x128xf32>"
GENERIC_BINARY = f"({ROW}, {ROW}) -> {ROW}"


def arithmetic(count: int, location: Callable[[int], str] = lambda _: "") -> Iterator[str]:
    """The body of a function of `%v0` and `%v1`."""
    rng = random.Random(count)
    for index in range(2, count + 2):
        name = rng.choice(["addf", "subf", "mulf", "maximumf"])
        earlier = rng.randrange(max(0, index - 50), index)
        yield f"  %v{index} = arith.{name} %v{index - 1}, %v{earlier} : {ROW}{location(index)}\n"
    yield f"  return %v{count + 1} : {ROW}\n"


def function(name: str, body: Iterator[str]) -> Iterator[str]:
    yield f"func.func @{name}(%v0: {ROW}, %v1: {ROW}) -> {ROW} {{\n"
    yield from body
    yield "}\n"


def small(_scale: float) -> Iterator[str]:
    return function("main", arithmetic(40))


def generic_ops(scale: float) -> Iterator[str]:
    yield f'%v0 = "model.input"() : () -> {ROW}\n'
    for index in range(1, int(100_000 * scale)):
        attributes = f"{{axes = array<i64: {index % 4}, 1>, scale = {index % 7}.5 : f32}}"
        yield f'%v{index} = "model.op{index % 23}"(%v{index - 1}, %v{index // 2}) {attributes} : {GENERIC_BINARY}\n'


def huge_block(scale: float) -> Iterator[str]:
    return function("main", arithmetic(int(150_000 * scale)))


def small_functions(scale: float) -> Iterator[str]:
    for index in range(int(20_000 * scale)):
        yield from function(f"f{index}", arithmetic(3 + index % 3))


def deep_nesting(scale: float) -> Iterator[str]:
    depth = 100
    for index in range(int(300 * scale)):
        yield f"func.func @f{index}(%i0: index, %n: index, %m: memref<?xindex>) {{\n"
        for level in range(1, depth + 1):
            yield f"scf.for %i{level} = %i{level - 1} to %n step %n {{\n"
            yield f"memref.store %i{level}, %m[%i{level - 1}] : memref<?xindex>\n"
        yield "}\n" * depth + "return\n}\n"


def locations(scale: float) -> Iterator[str]:
    count = int(50_000 * scale)
    yield from function("main", arithmetic(count, lambda index: f" loc(#op{index})"))
    for index in range(2, count + 2):
        yield f'#line{index} = loc("model/layer{index % 40}.py":{index // 40}:{index % 80})\n'
        yield f'#op{index} = loc("block{index // 100}/op"(callsite(#line{index} at #line{max(2, index // 3)})))\n'


def constants(scale: float) -> Iterator[str]:
    rng = random.Random(0)
    for index in range(int(40_000 * scale)):
        floats = ", ".join(f"{rng.gauss(0, 1):.6e}" for _ in range(8))
        yield f"%f{index} = arith.constant dense<[{floats}]> : tensor<8xf32>\n"
        yield f"%i{index} = arith.constant {rng.getrandbits(31)} : i32\n"


def weights(scale: float) -> Iterator[tuple[str, str]]:
    """The hex digits and the type of each tensor, with 256 MB of digits in all."""
    rng = random.Random(0)
    for _ in range(max(1, int(16 * scale))):
        yield rng.randbytes(8 * MEGABYTE).hex().upper(), "tensor<2048x1024xf32>"


def dense_weights(scale: float) -> Iterator[str]:
    for index, (digits, tensor) in enumerate(weights(scale)):
        yield f'%w{index} = arith.constant dense<"0x{digits}"> : {tensor}\n'


def resource_weights(scale: float) -> Iterator[str]:
    for index, (_, tensor) in enumerate(weights(scale)):
        yield f"%w{index} = arith.constant dense_resource<w{index}> : {tensor}\n"
    yield "{-#\n  dialect_resources: {\n    builtin: {"
    for index, (digits, _) in enumerate(weights(scale)):
        yield f'{"," if index else ""}\n      w{index}: "0x04000000{digits}"'
    yield "\n    }\n  }\n#-}\n"


def decimal_floats(scale: float) -> Iterator[str]:
    """35 MB."""
    rng = random.Random(0)
    for index in range(max(1, int(10 * scale))):
        rows = (", ".join(f"{rng.gauss(0, 0.05):.9f}" for _ in range(512)) for _ in range(512))
        yield f"%w{index} = arith.constant dense<[[{'], ['.join(rows)}]]> : tensor<512x512xf32>\n"


def stablehlo_layers(count: int, weight: Callable[[], str]) -> Iterator[str]:
    """A stack of dense layers. `weight` gives the value of each one's constant."""
    matrix = "tensor<1024x1024xf32>"
    yield f"func.func @main(%x0: {matrix}) -> {matrix} {{\n"
    for index in range(1, count + 1):
        yield f"  %w{index} = stablehlo.constant dense<{weight()}> : {matrix}\n"
        yield f"  %y{index} = stablehlo.dot_general %x{index - 1}, %w{index}, contracting_dims = [1] x [0]"
        yield f" : ({matrix}, {matrix}) -> {matrix}\n"
        yield f"  %z{index} = stablehlo.tanh %y{index} : {matrix}\n"
        yield f"  %x{index} = stablehlo.add %z{index}, %x{index - 1} : {matrix}\n"
    yield f"  return %x{count} : {matrix}\n}}\n"


def stablehlo_ops(scale: float) -> Iterator[str]:
    return stablehlo_layers(int(10_000 * scale), lambda: "0.5")


def stablehlo_weights(scale: float) -> Iterator[str]:
    """100 MB of weights."""
    rng = random.Random(0)
    return stablehlo_layers(max(1, int(25 * scale)), lambda: f'"0x{rng.randbytes(4 * MEGABYTE).hex().upper()}"')


WORKLOADS: dict[str, Workload] = {
    workload.__name__.replace("_", "-"): workload
    for workload in (
        *(small, generic_ops, huge_block, small_functions, deep_nesting, locations, constants),
        *(dense_weights, resource_weights, decimal_floats, stablehlo_ops, stablehlo_weights),
    )
}
