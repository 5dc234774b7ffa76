#!/usr/bin/env python3
"""Have older builds write the bytecode that the tests of editing start from.

The first line of each source names the builds, as in `// builds: iree-3.6 jax-0.8/1.13.0`. After a slash comes the
StableHLO version of a portable artifact. Each build writes the source as it is, and without locations.
"""

import argparse
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from builds import Build
from reference import ROOT

FOLDER = ROOT / "crates" / "mlirbc" / "tests" / "builds"


def samples(source: Path, scratch: Path) -> Iterator[tuple[Path, bytes]]:
    for word in source.read_text().splitlines()[0].removeprefix("// builds:").split():
        name, _, artifact = word.partition("/")
        with Build(name) as build:
            for suffix, strip in ((".mlirbc", False), (".stripped.mlirbc", True)):
                bytecode = build.bytecode_of(source, scratch, strip=strip, artifact=artifact or None)
                yield source.with_suffix(f".{name}{suffix}"), bytecode


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="only report the files that are stale")
    args = parser.parse_args()
    stale = []
    with tempfile.TemporaryDirectory() as scratch:
        for source in sorted(FOLDER.glob("*.mlir")):
            for path, bytecode in samples(source, Path(scratch)):
                if not args.check:
                    path.write_bytes(bytecode)
                elif not path.exists() or path.read_bytes() != bytecode:
                    stale.append(path)
    for path in stale:
        print(f"stale: {path.relative_to(ROOT)}")
    return 1 if stale else 0


if __name__ == "__main__":
    sys.exit(main())
