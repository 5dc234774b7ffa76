#!/usr/bin/env python3
"""Measures how many of HEIR's or CIRCT's tests convert and read back with an import and a patch of examples/tables.

A case is a test file, or a part of one that is run with `--split-input-file`, that names one of the imported dialects
and expects no error.
It passes if it converts, and the text printed from its bytecode has the same generic form as the case itself.
"""

import argparse
import re
import subprocess
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MARKER = "// -----"
MEANT_TO_FAIL = re.compile(r"expected-error|RUN: not ")


@dataclass(frozen=True)
class Project:
    """Where a checkout has its ODS and its tests."""

    dialects: tuple[str, ...]
    tests: tuple[str, ...]
    include: str


PROJECTS = {
    "heir": Project(("lib/**/*Dialect.td",), ("tests/**/*.mlir",), "."),
    "circt": Project(
        tuple(f"include/circt/Dialect/{name}/{name}.td" for name in ("HW", "Comb", "Seq", "SV", "Emit", "Debug")),
        tuple(f"test/Dialect/{name}/**/*.mlir" for name in ("HW", "Comb", "Seq")),
        "include",
    ),
}


def find(checkout: Path, patterns: tuple[str, ...]) -> list[Path]:
    return sorted(path for pattern in patterns for path in checkout.glob(pattern))


def import_dialects(program: Path, checkout: Path, project: Project, out: Path) -> None:
    """Imports each dialect from those files of its folder that no other of them includes."""
    for definition in find(checkout, project.dialects):
        texts = {path: path.read_text() for path in sorted(definition.parent.glob("*.td"))}
        everything = "".join(texts.values())
        name = re.search(r': Dialect \{.*?let name = "(\w+)"', everything, re.DOTALL)
        files = [path for path in texts if not re.search(f'include "(.*/)?{path.name}"', everything)]
        if definition.stem == definition.parent.name:
            files = [definition]
        includes = [f"-I{path}" for path in (checkout / project.include, definition.parent, "/usr/lib/llvm-22/include")]
        if name:
            options = [f"--dialect={name[1]}", "--tblgen=llvm-tblgen-22", *includes, f"-o{out}"]
            subprocess.run([program, "dialects", "import", *files, *options], check=True)


def through(program: Path, tables: list[str], stream: bytes, *flags: str) -> tuple[bytes, str]:
    """What `opt` makes of all cases at once, with an empty part for each that it refuses, and its errors."""
    command = [str(program), "opt", "--split-input-file", "--allow-unregistered-dialect", *tables, *flags]
    done = subprocess.run(command, input=stream, capture_output=True, check=False)
    return done.stdout, done.stderr.decode(errors="replace")


def failures(program: Path, tables: list[str], cases: dict[str, str]) -> dict[str, str]:
    """Why each case that does not pass fails."""
    stream = f"{MARKER}\n".join(f"{text}\n" for text in cases.values()).encode()
    generic, errors = through(program, tables, stream, "--mlir-print-op-generic")
    bytecode, _ = through(program, tables, stream, "--emit-bytecode")
    printed, _ = through(program, tables, bytecode)
    again, _ = through(program, tables, printed, "--mlir-print-op-generic")
    messages = {int(line): message for line, message in re.findall(r":(\d+):\d+: error: (.*)", errors)}
    before, after = ([part.strip() for part in text.split(MARKER.encode())] for text in (generic, again))
    failed, start = {}, 1
    for (name, text), first, second in zip(cases.items(), before, after, strict=True):
        end = start + text.count("\n") + 2
        if not first or first != second:
            found = (message for line, message in messages.items() if start <= line < end)
            failed[name] = next(found, "it reads back as other IR" if first else "it is refused")
        start = end
    return failed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", choices=PROJECTS)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--program", type=Path, default=ROOT / "target/release/mlirbc")
    args = parser.parse_args()
    project = PROJECTS[args.project]
    left_out: Counter[str] = Counter()
    cases = {}
    with tempfile.TemporaryDirectory() as folder:
        imported = Path(folder) / "imported"
        import_dialects(args.program, args.checkout, project, imported)
        tables = [f"--dialects={imported}", f"--dialects={ROOT}/examples/tables/{args.project}.table"]
        own = re.compile(rf"\b({'|'.join(path.stem for path in imported.iterdir())})[.<]")
        for path in find(args.checkout, project.tests):
            text = path.read_text()
            parts = text.split(MARKER) if "split-input-file" in text else [text.replace(MARKER, "//")]
            for number, part in enumerate(parts, 1):
                if MEANT_TO_FAIL.search(part):
                    left_out["meant to fail"] += 1
                elif not own.search(re.sub(r"//.*", "", part)):
                    left_out["without the project's dialects"] += 1
                else:
                    cases[f"{path.relative_to(args.checkout)} part {number}"] = f"//{part}" if number > 1 else part
        failed = failures(args.program, tables, cases)
    for name, reason in failed.items():
        print(f"{name}: {reason}")
    passed = len(cases) - len(failed)
    print(f"{passed} of {len(cases)} pass ({passed / len(cases):.1%}); left out: {dict(left_out)}")


if __name__ == "__main__":
    main()
