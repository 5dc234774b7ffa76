#!/usr/bin/env python3
"""Regenerate the tables of another project's dialects from a checkout of its source.

The importer reads the project's ODS. A checkout is seldom the very commit that a wheel was built from, so the tables
are then patched to agree with the wheel's Python bindings. Run it with a Python that has that wheel.
Needs Debian's libmlir-22-dev and llvm-22. With --check nothing is written.
"""

import argparse
import re
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bindings import Bindings
from table_entries import Definitions, Line, Op, definitions, format_entry, parse, parse_folder, with_keyword
from tables import TABLES, folder_of, import_tables


@dataclass(frozen=True)
class Project:
    folder: str
    """Where its tables go, from the top of the shipped tables."""
    sources: list[str]
    """Patterns for the .td files to import, from the top of the checkout."""
    includes: list[str]
    """The folders that those include from."""
    dialects: str
    """The dialects to keep. Of an upstream dialect, only what the project adds to it is kept."""
    upstream_sources: tuple[str, ...] = ()
    """MLIR's own .td files, for the ops that the project names without including them."""
    package: str | None = None
    """The key of its Python bindings in bindings.py, if it has any."""
    strict_properties: bool = False
    """The wheel keeps properties out of `attr-dict`, and the source does not yet. Formats then gain a `prop-dict`."""


PROJECTS = {
    "iree": Project(
        folder="iree/iree-3.14",
        sources=[
            f"compiler/{part}/**/*{kind}.td"
            for part in ("src", "plugins/target")
            for kind in ("Ops", "Attrs", "Types", "Enums")
        ],
        includes=["compiler/src", "."],
        dialects="""check flow hal hal_inline hal_loader io_parameters iree_codegen iree_cpu iree_encoding iree_gpu
            iree_linalg_ext iree_map iree_tensor_ext iree_vector_ext pcf rocm stream transform util vm vmvx""",
        upstream_sources=("mlir/Dialect/Transform/IR/TransformOps.td",),
        package="iree",
        strict_properties=True,
    ),
    "torch-mlir": Project(
        folder="torch/common",
        sources=[f"include/**/{name}Ops.td" for name in ("Torch", "TorchConversion", "TMTensor")],
        includes=["include"],
        dialects="tm_tensor torch torch_c",
        package="torch",
    ),
    # Its checkout is the unpacked wheel triton==3.9.0.
    "triton": Project(
        folder="triton/common",
        sources=["triton/include/triton/Dialect/Triton/IR/TritonOps.td"],
        includes=["triton/include"],
        dialects="tt",
        package="triton",
    ),
}


def imported(project: Project, checkout: Path, include: Path, tblgen: str) -> dict[str, str]:
    """The text of each dialect's table."""
    sources = sorted({file for pattern in project.sources for file in checkout.glob(pattern)})
    if not sources:
        raise SystemExit(f"error: {checkout} has no file like {project.sources[0]}")
    inputs = [*map(str, sources), *(str(include / name) for name in project.upstream_sources)]
    for folder in [*(checkout / name for name in project.includes), *sorted({file.parent for file in sources})]:
        inputs += ["-I", str(folder)]
    with tempfile.TemporaryDirectory() as fresh:
        import_tables(inputs, include, tblgen, Path(fresh))
        tables = {path.stem: path.read_text() for path in Path(fresh).glob("*.table")}
    return {dialect: tables[dialect] for dialect in project.dialects.split() if dialect in tables}


def without_entries(table: str, known: Definitions) -> str:
    """A table from the importer, less the entries that are known. The importer puts an empty line between two."""
    blocks = table.strip().split("\n\n")
    return "\n\n".join(block for block in blocks if tuple(block.split()[:2]) not in known) + "\n"


def op_patch(name: str, ours: Op, theirs: Op) -> Iterator[str]:
    """The lines that give an op the properties of the wheel. Other differences need a patch by hand."""
    for prop in theirs.properties.values():
        known = ours.properties.get(prop.name)
        if not known:
            yield "add " + prop.line()
        elif prop.stored == "attribute" and (prop.presence == "required") != (known.presence == "required"):
            yield f"property {prop.name} {prop.presence}"
    for lacking in sorted(ours.properties.keys() - theirs.properties.keys()):
        print(f"note: op {name}: the wheel lacks its property `{lacking}`", file=sys.stderr)
    if len(theirs.operands) > len(ours.operands):
        print(f"note: op {name}: the wheel has more groups of operands", file=sys.stderr)


def reconciled(dialect: str, table: str, wheel: Definitions) -> str:
    """A table, followed by what the wheel has and it lacks."""
    ours = definitions(parse(table))
    blocks = []
    for (kind, name), lines in sorted(wheel.items()):
        known = ours.get((kind, name))
        if not name.startswith(dialect + "."):
            continue
        if kind == "op" and known is None:
            blocks.append(format_entry(f"op {name}", lines))
        elif kind == "op" and known and (patch := list(op_patch(name, Op.of(known), Op.of(lines)))):
            blocks.append(format_entry(f"patch op {name}", patch))
        elif kind == "enum" and known and (patch := enum_patch(with_keyword("case", known), lines)):
            blocks.append(format_entry(f"patch enum {name}", patch))
    return "\n\n".join([table + "\n// From the wheel's Python bindings.", *blocks]) + "\n" if blocks else table


def enum_patch(ours: list[Line], theirs: list[Line]) -> list[str]:
    """The lines that give an enum the cases of the wheel."""
    return [f"remove case {it.name}" for it in ours if it not in theirs] + [
        f"add {it}" for it in theirs if it not in ours
    ]


def with_prop_dicts(table: str) -> str:
    """A table in which each format that leaves properties to `attr-dict` has a `prop-dict` before that."""

    def mend(block: str) -> str:
        spelled = {*re.findall(r"\$(\w+)", block), *re.findall(r"nested=(\w+)", block)}
        left = set(re.findall(r"^  property (\w+) (?!segments)", block, re.MULTILINE)) - spelled
        return block.replace("attr-dict", "prop-dict attr-dict", 1) if left and "prop-dict" not in block else block

    return "\n\n".join(map(mend, table.split("\n\n")))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", choices=PROJECTS)
    parser.add_argument("checkout", type=Path, help="the top of the project's source")
    parser.add_argument("--output", type=Path, help="a folder to write to, for another build of the project")
    parser.add_argument("--check", action="store_true", help="only report stale tables")
    parser.add_argument("--include", type=Path, default=Path("/usr/lib/llvm-22/include"))
    parser.add_argument("--tblgen", default="llvm-tblgen-22")
    args = parser.parse_args()
    project = PROJECTS[args.project]
    output: Path = args.output or TABLES / project.folder / "generated"
    upstream = definitions(parse_folder(folder_of("mlir-22") / "generated"))
    wheel = Bindings(project.package).definitions() if project.package else {}
    stale = False
    for dialect, table in imported(project, args.checkout.resolve(), args.include.resolve(), args.tblgen).items():
        is_upstream = ("dialect", dialect) in upstream
        text = without_entries(table, upstream) if is_upstream else reconciled(dialect, table, wheel)
        text = with_prop_dicts(text) if project.strict_properties else text
        path = output / f"{dialect}.table"
        if not path.exists() or path.read_text() != text:
            stale = True
            print(f"{'stale' if args.check else 'updated'}: {path}")
            if not args.check:
                output.mkdir(parents=True, exist_ok=True)
                path.write_text(text)
    return int(args.check and stale)


if __name__ == "__main__":
    sys.exit(main())
