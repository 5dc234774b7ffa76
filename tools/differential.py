#!/usr/bin/env python3
"""Compare mlirbc with mlir-opt 22 on random valid modules, for bytes and for text.

Every module is printed in three styles and written, and one in twenty is read back.
A seed always gives the same module. One that differs is saved, with both outputs.
"""

import argparse
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from goldens import STYLES
from random_ir import random_module
from reference import DEFAULT_PROFILE, MAGIC, ROOT, ToolError, run, tool_of

BATCH = 100
READ = 5
MARKER = b"// -----\n"
COMMON = ["--allow-unregistered-dialect", "--split-input-file"]

# The reference's output, and mlirbc's.
Pair = tuple[bytes, bytes]


def outputs(mlirbc: Path, folder: Path, version: int) -> Iterator[tuple[str, list[Pair]]]:
    """For each comparison its name, and the two outputs for each module."""

    def theirs(flags: list[str], file: str = "in.mlir") -> bytes:
        return run([*tool_of(DEFAULT_PROFILE), *COMMON, *flags, file], folder)

    def ours(flags: list[str], file: str = "in.mlir") -> bytes:
        return run([str(mlirbc), "opt", *COMMON, *flags, file], folder)

    def pairs(expected: bytes, actual: bytes) -> list[Pair]:
        return list(zip(expected.split(MARKER), actual.split(MARKER), strict=True))

    for style in ("custom", "generic", "local-scope"):
        yield style, pairs(theirs(STYLES[style]), ours(STYLES[style]))
    flags = ["--emit-bytecode", f"--emit-bytecode-version={version}"]
    bytecode = theirs(flags)
    producer = bytecode[len(MAGIC) + 1 :].partition(b"\0")[0].decode()
    yield "write", pairs(bytecode, ours([*flags, f"--emit-bytecode-producer={producer}"]))

    # The reference cannot split bytecode, so reading takes a process per module.
    read = []
    for part in bytecode.split(MARKER)[:READ]:
        (folder / "in.mlirbc").write_bytes(part)
        read.append((theirs(STYLES["generic"], "in.mlirbc"), ours(STYLES["generic"], "in.mlirbc")))
    yield "read", read


def compare_batch(mlirbc: Path, saved: Path, seeds: range) -> list[str]:
    """Describe each difference in one batch. Batches take turns with the container versions."""

    def save(name: str, content: bytes) -> None:
        saved.mkdir(parents=True, exist_ok=True)
        (saved / name).write_bytes(content)

    version = min(seeds.start // BATCH % 10, 6)
    modules = [random_module(seed, properties=version >= 5).encode() for seed in seeds]
    differences = []
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "in.mlir").write_bytes(MARKER.join(modules))
        try:
            for name, compared in outputs(mlirbc, Path(folder), version):
                for seed, module, (expected, actual) in zip(seeds, modules, compared, strict=False):
                    if expected != actual:
                        save(f"{seed}.mlir", module)
                        save(f"{seed}.{name}.expected", expected)
                        save(f"{seed}.{name}.actual", actual)
                        differences.append(f"seed {seed}: {name} differs")
        except ToolError as error:
            save(f"batch-{seeds.start}.mlir", MARKER.join(modules))
            differences.append(f"batch {seeds.start}: {error}")
    return differences


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=1000, help="how many modules (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=0, help="the seed of the first module")
    parser.add_argument("--mlirbc", type=Path, default=ROOT / "target/release/mlirbc")
    parser.add_argument("--save", type=Path, default=ROOT / "target/differential", help="where differences go")
    parser.add_argument("--jobs", type=int, help="how many batches run at once (default: one per core)")
    args = parser.parse_args()
    seeds = range(args.seed, args.seed + args.count)
    batches = [seeds[start : start + BATCH] for start in range(0, len(seeds), BATCH)]
    found = 0
    with ProcessPoolExecutor(args.jobs) as pool:
        for differences in pool.map(partial(compare_batch, args.mlirbc.resolve(), args.save), batches):
            found += len(differences)
            print(*(f"{difference}\n" for difference in differences), sep="", end="", flush=True)
    print(f"{args.count} modules, {found} differences" + (f", saved in {args.save}" if found else ""))
    return int(found > 0)


if __name__ == "__main__":
    sys.exit(main())
