#!/usr/bin/env python3
"""Write the linker script that puts together the functions which converting a small file runs.

The kernel maps a program's code as it is first touched, 64 kB at a time, and that takes a tenth of a small job if the
functions are scattered. A script that is out of date loses only that tenth. Needs a release build and valgrind.
"""

import re
import sys
import tempfile
from pathlib import Path

from reference import ROOT, run
from workloads import small

PROGRAM = ROOT / "target/release/mlirbc"
SCRIPT = ROOT / "crates/mlirbc-cli/startup.ld"
FIXTURES = ["affine", "arrays", "dense", "floats", "integers", "locations", "types"]


def functions_run(source: Path, folder: Path) -> set[str]:
    """Their mangled names."""
    profiler = ["valgrind", "--tool=callgrind", "--demangle=no", "--callgrind-out-file=calls"]
    run([*profiler, str(PROGRAM), "convert", str(source), "-o", "output"], folder)
    return set(re.findall(r"^c?fn=\(\d+\) (_(?:ZN|R[A-Z])[\w$.]+)", (folder / "calls").read_text(), re.MULTILINE))


def without_hashes(name: str) -> str:
    """A pattern that still fits when the compiler or a dependency changes."""
    return re.sub(r"(17h)[0-9a-f]{16}E.*|(Cs)[0-9A-Za-z]{9,11}_", r"\1\2*", name)


def main() -> int:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        function = folder / "function.mlir"
        function.write_text("".join(small(1)))
        sources = [function, *(ROOT / f"fixtures/builtin/{fixture}.mlir" for fixture in FIXTURES)]
        patterns = {without_hashes(name) for source in sources for name in functions_run(source, folder)}
    sections = "".join(f"    *(.text*.{pattern})\n" for pattern in sorted(patterns))
    script = f"SECTIONS {{\n  .text.small_job : {{\n{sections}  }}\n}} INSERT BEFORE .text;\n"
    SCRIPT.write_text(f"/* Written by tools/startup.py. */\n{script}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
