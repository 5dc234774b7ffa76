#!/usr/bin/env python3
"""Compare mlirbc with mlir-opt 22 on random valid modules, for bytes and for text.

A seed always gives the same module. One that differs is saved, with both outputs.
"""

import argparse
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from random_ir import random_module
from reference import DEFAULT_PROFILE, ROOT, ToolError, run, tool_of

BATCH = 100
MARKER = b"// -----\n"
COMMON = ["--allow-unregistered-dialect", "--split-input-file"]
GENERIC = ["--mlir-print-op-generic", "--mlir-print-debuginfo"]


def comparisons(version: int) -> dict[str, tuple[str, list[str]]]:
    """Each comparison's input file and flags. Batches take turns with the container versions."""
    return {
        "write": ("in.mlir", ["--emit-bytecode", f"--emit-bytecode-version={version}"]),
        "print": ("in.mlir", []),
        "generic": ("in.mlir", GENERIC),
        "local-scope": ("in.mlir", ["--mlir-print-local-scope", "--mlir-print-debuginfo"]),
    }


def compare_batch(mlirbc: Path, saved: Path, seeds: range) -> list[str]:
    """Describe each difference in one batch, which takes one process per tool and comparison."""
    version = min(seeds.start // BATCH % 10, 6)
    modules = [random_module(seed, properties=version >= 5).encode() for seed in seeds]
    differences = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "in.mlir").write_bytes(MARKER.join(modules))
        for comparison, (file, flags) in comparisons(version).items():
            try:
                theirs = run([tool_of(DEFAULT_PROFILE), *COMMON, *flags, file], folder).split(MARKER)
                ours = run([str(mlirbc), "opt", *COMMON, *flags, file], folder).split(MARKER)
            except ToolError as error:
                saved.mkdir(parents=True, exist_ok=True)
                (saved / f"batch-{seeds.start}.mlir").write_bytes(MARKER.join(modules))
                return [f"batch {seeds.start}: {error}"]
            for seed, module, expected, actual in zip(seeds, modules, theirs, ours, strict=True):
                if expected != actual:
                    saved.mkdir(parents=True, exist_ok=True)
                    for suffix, content in (
                        ("mlir", module),
                        (f"{comparison}.expected", expected),
                        (f"{comparison}.actual", actual),
                    ):
                        (saved / f"{seed}.{suffix}").write_bytes(content)
                    differences.append(f"seed {seed}: {comparison} differs")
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
