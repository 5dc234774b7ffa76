#!/usr/bin/env python3
"""Regenerate the shipped tables of MLIR 22 from its installed .td files, and the guide's table.

Needs Debian's libmlir-22-dev and llvm-22. With --check nothing is written,
and the exit status says whether the tables are current.
"""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TABLES = ROOT / "crates/mlirbc-dialects/tables"
GUIDE = ROOT / "fixtures/dialects/pixel"

# Files that define no op, attribute or type, and a dialect that mlir-opt does not register.
SKIPPED = re.compile(r"(Passes|Bytecode|Interfaces?|Common|Doc|VCIXOps)\.td$")
INCLUDE = re.compile(r'^\s*include "(.*)"', re.MULTILINE)


def folder_of(profile: str) -> Path:
    """The folder of the tables that set a profile apart."""
    return next(TABLES.glob(f"*/{profile}"))


def root_files(include: Path) -> list[Path]:
    """The files that between them define every dialect: those that no other includes."""
    files = sorted((include / "mlir/Dialect").rglob("*.td"))
    files = [file for file in files if not SKIPPED.search(file.name)]
    included = {Path(name).name for file in files for name in INCLUDE.findall(file.read_text())}
    roots = [file for file in files if file.name not in included]
    return [include / "mlir/IR/BuiltinOps.td", *roots]


def import_tables(inputs: list[str], include: Path, tblgen: str, output: Path) -> None:
    """Write a table for each dialect that the inputs define."""
    mlirbc = ["cargo", "run", "--quiet", "--package", "mlirbc-cli", "--"]
    options = ["--complete", "--tblgen", tblgen, "-I", str(include), "-o", str(output)]
    subprocess.run([*mlirbc, "dialects", "import", *options, *inputs], cwd=ROOT, check=True)


def read_tables(folder: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in folder.glob("*.table")}


def update(shipped: Path, fresh: Path, *, check: bool) -> list[str]:
    """Make the shipped tables equal to the fresh ones, and name those that were not."""
    old, new = read_tables(shipped), read_tables(fresh)
    stale = sorted(name for name in old.keys() | new.keys() if old.get(name) != new.get(name))
    for name in [] if check else stale:
        if name in new:
            shutil.copyfile(fresh / name, shipped / name)
        else:
            (shipped / name).unlink()
    return stale


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="only report stale tables")
    parser.add_argument("--include", type=Path, default=Path("/usr/lib/llvm-22/include"))
    parser.add_argument("--tblgen", default="llvm-tblgen-22")
    args = parser.parse_args()
    include = args.include.resolve()
    folders = {
        folder_of("mlir-22") / "generated": [str(file) for file in root_files(include)],
        GUIDE / "imported": [str(GUIDE / "Pixel.td"), "--dialect", "pixel"],
    }
    stale = []
    for folder, inputs in folders.items():
        with tempfile.TemporaryDirectory() as fresh:
            import_tables(inputs, include, args.tblgen, Path(fresh))
            stale += update(folder, Path(fresh), check=args.check)
    for name in stale:
        print(f"{'stale' if args.check else 'updated'}: {name}")
    return 1 if args.check and stale else 0


if __name__ == "__main__":
    sys.exit(main())
