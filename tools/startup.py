#!/usr/bin/env python3
"""Write the linker script that puts together the functions which converting a small file runs.

The kernel maps a program's code as it is first touched, 64 kB at a time, and that takes a tenth of a small job if the
functions are scattered. A script that is out of date loses only that tenth. Needs a release build, valgrind
and the static C library.
"""

import re
import sys
import tempfile
from pathlib import Path

from reference import ROOT, run
from workloads import small

PROGRAM = ROOT / "target/release/mlirbc"
SCRIPT = ROOT / "crates/mlirbc-cli/startup.ld"
FIXTURES = ["affine", "arrays", "dense", "floats", "integers", "locations", "modules", "resources", "sparse", "types"]


def functions_run(source: Path, folder: Path) -> set[str]:
    """Their mangled names."""
    profiler = ["valgrind", "--tool=callgrind", "--demangle=no", "--callgrind-out-file=calls"]
    run([*profiler, str(PROGRAM), "convert", str(source), "-o", "output"], folder)
    return set(re.findall(r"^c?fn=\(\d+\) ([\w$.]+)", (folder / "calls").read_text(), re.MULTILINE))


def functions_in(path: Path) -> list[tuple[str, str]]:
    """The object file and the name of each function in a program or an archive."""
    listing = run(["nm", "--print-file-name", "--quiet", str(path)], ROOT).decode()
    return re.findall(r"([^:/\n]+):\w+ [tTWi] (\S+)$", listing, re.MULTILINE)


def without_hashes(name: str) -> str:
    """A pattern that still fits when the compiler or a dependency changes."""
    return re.sub(r"(17h)[0-9a-f]{16}E.*|(Cs)[0-9A-Za-z]{9,11}_", r"\1\2*", name)


def rust_sections(hot: set[str]) -> list[str]:
    """A pattern that also fits other instances of a generic function comes last, after the exact names."""
    names = {name for _, name in functions_in(PROGRAM) if re.match("_(ZN|R[A-Z])", name)}
    patterns = {without_hashes(name) for name in names & hot}
    wide = patterns & {without_hashes(name) for name in names - hot}
    exact = {name for name in names & hot if without_hashes(name) in wide}
    return [f"*(.text*.{pattern})" for pattern in [*sorted(patterns - wide), *sorted(exact), *sorted(wide)]]


def c_sections(hot: set[str]) -> list[str]:
    archive = Path(run(["cc", "-print-file-name=libc.a"], ROOT).decode().strip())
    members = {member for member, name in functions_in(archive) if name in hot}
    return [f"*libc.a:{member}(.text*)" for member in sorted(members)]


def main() -> int:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        function = folder / "function.mlir"
        function.write_text("".join(small(1)))
        sources = [function, *(ROOT / f"fixtures/builtin/{fixture}.mlir" for fixture in FIXTURES)]
        hot = {name for source in sources for name in functions_run(source, folder)}
    sections = "".join(f"    {section}\n" for section in c_sections(hot) + rust_sections(hot))
    script = f"SECTIONS {{\n  .text.small_job : {{\n{sections}  }}\n}} INSERT BEFORE .text;\n"
    SCRIPT.write_text(f"/* Written by tools/startup.py. */\n{script}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
