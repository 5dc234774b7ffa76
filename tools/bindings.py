#!/usr/bin/env python3
"""Print the table of dialects that a Python package has bindings for, but no .td files.

The generated `*_ops_gen.py` and `*_enum_gen.py` give groups, attributes and cases. Making each op with nothing in it
shows the defaults. That is enough for generic form and for bytecode, and says nothing of custom syntax.
Run it with the Python of install-references.sh, which has the packages.
"""

import argparse
import ast
import importlib
import re
import sys
from pathlib import Path
from typing import Any

from builds import OLDER_BUILDS
from reference import TORCH_PROFILE
from table_entries import HEADER, Definitions, Group, Key, Property, definitions, format_entry, parse, quote

PACKAGES = {"iree": "iree.compiler", "jax": "jaxlib.mlir", "torch": "torch_mlir", "triton": "jaxlib.mlir"}

# The class of a property, by the Python type of its accessor.
CLASSES = {
    "bool": "unit",
    "AffineMapAttr": "affine-map",
    "ArrayAttr": "array",
    "BoolAttr": "bool",
    "DenseBoolArrayAttr": "dense-array=i1",
    "DenseElementsAttr": "elements",
    "DenseFPElementsAttr": "elements",
    "DenseIntElementsAttr": "elements",
    "DictAttr": "dictionary",
    "FlatSymbolRefAttr": "symbol-ref",
    "FloatAttr": "float",
    "IntegerAttr": "integer",
    "IntegerSetAttr": "integer-set",
    "StringAttr": "string",
    "SymbolRefAttr": "symbol-ref",
    "TypeAttr": "type",
    **{f"Dense{name.upper()}ArrayAttr": f"dense-array={name}" for name in ("i8", "i16", "i32", "i64", "f32", "f64")},
}

# The arguments of a constructor that are no part of the op.
PLUMBING = {"self", "results", "loc", "ip"}

# A constructor makes a dialect's attribute by a builder whose name starts with that dialect's.
BUILDER_CALL = re.compile(r"attributes\['(\w+)'\] = .*AttrBuilder.get\('((\w+)\.\w+)'\)")
ENUM_BUILDER = re.compile(r"register_attribute_builder\(\"([\w.]+)\"\)\n.*\n.*parse\(f'#(\w+)[.<](\w+)")


class Bindings:
    """One package's dialects."""

    def __init__(self, package: str) -> None:
        if package == "torch":
            sys.path.append(str(OLDER_BUILDS / TORCH_PROFILE))
        self.ir: Any = importlib.import_module(PACKAGES[package] + ".ir")
        self.folder = Path(str(self.ir.__file__)).parent / "dialects"
        jax = package in ("jax", "triton")
        self.context = importlib.import_module("jax.interpreters.mlir").make_ir_context() if jax else self.ir.Context()
        if package == "triton":
            triton = importlib.import_module("jaxlib.triton.dialect")
            triton.register_dialect(self.context)
            self.folder = Path(str(triton.__file__)).parent
        self.context.load_all_available_dialects()
        # The enum attributes that are spelled `#dialect.name<case>`. `definitions` finds them.
        self.bracketed: set[str] = set()
        # The attribute that each op's property is, if it is a dialect's. Where only the dialect shows, `*` follows that.
        self.dialect_attributes: dict[tuple[str, str], str] = {}
        enums = "".join(path.read_text() for path in self.folder.glob("_*_enum_gen.py"))
        self.built_by = {builder: f"{dialect}.{name}" for builder, dialect, name in ENUM_BUILDER.findall(enums)}

    def definitions(self) -> Definitions:
        """The ops and enums of every dialect."""
        entries: dict[Key, list[str]] = {}
        for path in sorted(self.folder.glob("_*_ops_gen.py")):
            ops = {name: self.op(name, node) for node in classes(path) if (name := constant(node, "OPERATION_NAME"))}
            entries.update({("op", name): lines for name, lines in ops.items() if ("op", name) not in entries})
            enums = path.with_name(path.name.replace("_ops_", "_enum_"))
            dialect = next(iter(ops), "").partition(".")[0]
            if enums.exists():
                entries.update({("enum", f"{dialect}.{node.name}"): enum_cases(node) for node in classes(enums)})
                self.bracketed.update(re.findall(r"parse\(f'#(\w+\.\w+)<", enums.read_text()))
        return definitions(
            parse("\n".join([HEADER, *(format_entry(" ".join(key), it) for key, it in entries.items())]))
        )

    def op(self, name: str, node: ast.ClassDef) -> list[str]:
        methods = [item for item in node.body if isinstance(item, ast.FunctionDef)]
        init = next((method for method in methods if method.name == "__init__"), None)
        getters = [method for method in methods if method.returns and len(method.args.args) == 1]
        defaults = self.defaults(name)
        for attribute, builder, dialect in BUILDER_CALL.findall(ast.unparse(init)) if init else []:
            self.dialect_attributes[name, attribute] = self.built_by.get(builder, f"{dialect}.*")
        lines = groups("operand", getters, constant(node, "_ODS_OPERAND_SEGMENTS"))
        lines += groups("result", getters, constant(node, "_ODS_RESULT_SEGMENTS"))
        lines += [attribute.line() for attribute in attributes(getters, init, defaults)]
        for argument in plain_arguments(init, getters, defaults) if init else []:
            lines.append(plain_property(argument, defaults.get(argument, "")).line())
        for part in ("operand", "result"):
            if constant(node, f"_ODS_{part.upper()}_SEGMENTS"):
                lines.append(f"property {part}SegmentSizes segments")
        for getter in (getter for getter in getters if "self.regions[" in ast.unparse(getter)):
            lines.append(f"region {getter.name}" + (" variadic" if ":]" in ast.unparse(getter) else ""))
        return lines

    def defaults(self, name: str) -> dict[str, str]:
        """The properties that an op has when it is given none."""
        if not self.context.is_registered_operation(name):
            return {}
        with self.context, self.ir.Location.unknown():
            text: str = self.ir.Operation.create(name, infer_type=False).get_asm(print_generic_op_form=True)
        braces = re.search(r"<?\{(.*)\}>? : ", text)
        return dict(entry.partition(" = ")[::2] for entry in split_top_level(braces[1])) if braces else {}


def classes(path: Path) -> list[ast.ClassDef]:
    nodes = ast.parse(path.read_text()).body
    return [node for node in nodes if isinstance(node, ast.ClassDef) and not node.name.endswith("Adaptor")]


def constant(node: ast.ClassDef, name: str) -> Any:
    assignments = (item for item in node.body if isinstance(item, ast.Assign))
    return next((ast.literal_eval(item.value) for item in assignments if ast.unparse(item.targets[0]) == name), None)


def groups(part: str, getters: list[ast.FunctionDef], segments: list[int] | None) -> list[str]:
    """The `operand` or `result` lines."""
    lines = []
    for position, getter in enumerate(getter for getter in getters if f"self.operation.{part}s" in ast.unparse(getter)):
        returns = ast.unparse(getter.returns or getter)
        arity = "optional" if returns.startswith("_Optional") else "variadic" if "List" in returns else "one"
        arity = {1: "one", 0: "optional", -1: "variadic"}[segments[position]] if segments else arity
        lines.append(Group(getter.name.rstrip("_"), arity).line(part))
    return lines


def attributes(
    getters: list[ast.FunctionDef], init: ast.FunctionDef | None, defaults: dict[str, str]
) -> list[Property]:
    # The constructor tells which have a default: the accessor of such a one looks like that of a required one.
    branches = [ast.unparse(item) for item in init.body if isinstance(item, ast.If)] if init else []
    found = []
    for getter in getters:
        access = re.search(r"return (?:self.operation.attributes\['(.+)'\]|'(.+)' in self.op)", ast.unparse(getter))
        if not access:
            continue
        name, returns = access[1] or access[2], ast.unparse(getter.returns or getter)
        is_optional = returns.startswith(("_Optional", "bool")) or any(
            f"attributes['{name}'] =" in it for it in branches
        )
        presence = f"filled={quote(defaults[name])}" if name in defaults else "optional" if is_optional else "required"
        found.append(Property(name, CLASSES.get(returns.rstrip("]").rpartition(".")[2], "any"), presence=presence))
    return found


def plain_arguments(init: ast.FunctionDef, getters: list[ast.FunctionDef], defaults: dict[str, str]) -> list[str]:
    """The properties that are not attributes. A constructor takes them, but they have no accessors."""
    used = {node.id for item in init.body for node in ast.walk(item) if isinstance(node, ast.Name)} | PLUMBING
    accessible = {getter.name for getter in getters}
    names = [argument.arg for argument in [*init.args.args, *init.args.kwonlyargs] if argument.arg not in accessible]
    return [name for name in names if name in defaults or name not in used]


def plain_property(name: str, default: str) -> Property:
    """A property that is not an attribute. How generic form shows its default tells how it is stored."""
    presence = f"filled={quote(default)}" if default else "optional"
    if default in ("true", "false"):
        return Property(name, "unit", None, presence, "flag")
    if default == "[]":
        return Property(name, "array", None, presence, "optional-integer")
    if default.startswith('"'):
        return Property(name, "string", None, presence, "string")
    return Property(name, "integer", default.partition(" : ")[2] or "i64", presence, "integer")


def split_top_level(text: str) -> list[str]:
    parts, depth = [""], 0
    for token in re.findall(r'"(?:\\.|[^"\\])*"|->|.', text):
        depth += (token in ("<", "[", "(", "{")) - (token in (">", "]", ")", "}"))
        if token == "," and depth == 0:
            parts.append("")
        else:
            parts[-1] += token
    return [part.strip() for part in parts]


def enum_cases(node: ast.ClassDef) -> list[str]:
    numbers, number = {}, -1
    for item in (item for item in node.body if isinstance(item, ast.Assign)):
        number = number + 1 if ast.unparse(item.value) == "auto()" else ast.literal_eval(item.value)
        numbers[ast.unparse(item.targets[0])] = number
    spellings = re.findall(r"if self is \w+\.(\w+):\s+return '(.*)'", ast.unparse(node))
    return [f"case {quote(spelling)} {numbers[member]}" for member, spelling in spellings]


def layout_table(entries: Definitions, dialect: str) -> str:
    """The table of one dialect's ops. Its attributes and types are kept as they are written."""
    ops = [(name, lines) for (kind, name), lines in entries.items() if kind == "op" and name.startswith(dialect + ".")]
    blocks = [f"{HEADER}\n// Made from Python bindings by `tools/bindings.py`."]
    blocks.append(format_entry(f"dialect {dialect}", ["layouts-only", "open-entities"]))
    return "\n\n".join(blocks + [format_entry(f"op {name}", lines) for name, lines in sorted(ops)]) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("package", choices=PACKAGES)
    parser.add_argument("dialects", nargs="+")
    args = parser.parse_args()
    entries = Bindings(args.package).definitions()
    print("\n".join(layout_table(entries, dialect) for dialect in args.dialects), end="")


if __name__ == "__main__":
    main()
