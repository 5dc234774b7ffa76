#!/usr/bin/env python3
"""Regenerate each profile's `upstream.table`: how its upstream dialects differ from those of the profile below it.

An op keeps the names and the syntax of release 22. Its patch says only how the producer stores it. The rules in a
profile's `release.table` say what was renamed, and are followed here. See docs/profiles.md.

Run it with a Python that has iree-base-compiler and jax. With --check nothing is written.
"""

import argparse
import copy
import fnmatch
import re
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path

from bindings import Bindings
from table_entries import (
    HEADER,
    Definitions,
    Group,
    Key,
    Line,
    Op,
    Property,
    definitions,
    format_entry,
    parse,
    parse_folder,
    quote,
    with_keyword,
)
from tables import folder_of, import_tables, root_files

BASE = "mlir-22"
UPSTREAM = "upstream.table"
# In a chain, each release is a difference from the one before it, and the first from the base.
CHAINS = [["mlir-21", "mlir-20", "mlir-19", "mlir-17", "mlir-16"]]
# Each is a difference from the base, made from the bindings of this package.
VENDORS = {"jax-0.10": "jax", "iree-3.14": "iree", "torch-mlir-2026.10": "torch"}

# What older releases have too, but define in C++, or with a property that the importer cannot see into.
NOT_IN_OLDER_ODS = re.compile(r"(llvm\.(struct|add|sub|mul|shl|trunc)|dlti(\.dl_entry|\.dl_spec)?|affine\.dma_\w+)$")
# The extensions of `transform` that IREE registers and has no bindings for.
NOT_IN_BINDINGS = re.compile(
    r"transform\.(match\.structured|(\w+_patterns\.|type_conversion\.)?(affine|bufferization|func|gpu|memref|tensor)\.)"
)
DIRECTIVE = re.compile(r"custom<\w+>")
# Classes that differ only in how formats spell them.
SAME_ATTRIBUTE = {"symbol-name": "string"}


@dataclass
class Rules:
    """The old names of ops and properties."""

    ops: dict[str, str] = field(default_factory=dict)
    properties: dict[tuple[str, str], str] = field(default_factory=dict)

    def read(self, written: Path) -> None:
        for entry in parse(written.read_text()):
            for line in entry.lines:
                if line.keyword == "stored-as":
                    self.ops[entry.names[0]] = line.rest
                elif line.keyword == "property" and (old_name := line.fields.get("as")):
                    self.properties.update({(name, line.name): old_name for name in entry.names})


@dataclass
class StackedOp:
    """An op as the tables so far have it."""

    held: Op
    """Its operands and properties in the IR."""
    stored: dict[str, Property | None]
    """How the latest producer stores each property."""
    absent: set[str] = field(default_factory=set)
    """The operand groups that the latest producer lacks."""

    @staticmethod
    def of(lines: list[Line]) -> "StackedOp":
        op = Op.of(lines)
        return StackedOp(op, dict(op.properties))


class Stack:
    """The tables up to one profile. `advance` goes on to the next."""

    def __init__(self, base: Definitions) -> None:
        self.entries = dict(base)
        self.ops = {name: StackedOp.of(lines) for (kind, name), lines in base.items() if kind == "op"}
        self.rules = Rules()
        # The enums whose numbers are in files. The others are stored by name.
        self.numbered_enums: set[str] = set()
        # See `Bindings`.
        self.dialect_attributes: dict[tuple[str, str], str] = {}
        self.removed: list[Key] = []
        self.defined: Definitions = {}
        self.patches: dict[tuple[str, ...], list[str]] = defaultdict(list)

    def advance(self, profile: str, theirs: Definitions, *, from_bindings: bool) -> str:
        """The table that turns this stack into the producer whose own entries are `theirs`."""
        self.rules.read(folder_of(profile) / "release.table")
        self.removed, self.defined, self.patches = [], {}, defaultdict(list)
        theirs = dict(theirs)
        for name, old_name in self.rules.ops.items():
            if ("op", old_name) in theirs:
                theirs["op", name] = theirs.pop(("op", old_name))
        lines = (line for lines in [*self.entries.values(), *theirs.values()] for line in lines)
        self.numbered_enums = {enum for it in with_keyword("property", lines) if (enum := it.fields.get("enum"))}
        covered = {dialect_of(key) for key in theirs if key[0] == "op"}
        for key in sorted(self.entries.keys() | theirs.keys()):
            kind, name = key
            if from_bindings and (dialect_of(key) not in covered or ("dialect", dialect_of(key)) not in self.entries):
                continue
            if key not in theirs:
                is_listed = kind == "op" and not NOT_IN_BINDINGS.match(name) if from_bindings else kind != "enum"
                if is_listed and not NOT_IN_OLDER_ODS.match(name):
                    self.remove(key)
            elif key not in self.entries:
                if kind == "op" or not from_bindings:
                    self.define(key, theirs[key])
            elif kind == "op":
                self.change_op(name, theirs[key], from_bindings=from_bindings)
            elif kind == "enum":
                self.change_enum(key, theirs[key])
            elif kind != "dialect" and is_respelled(self.entries[key], theirs[key]):
                self.respell(key, theirs[key])
        return self.text()

    def advance_to_vendor(self, profile: str, theirs: Definitions, bindings: Bindings) -> str:
        theirs, self.dialect_attributes = dict(theirs), bindings.dialect_attributes
        for name in bindings.bracketed:
            lines = self.entries.get(("attr", name), [])
            theirs["attr", name] = [replace(it, rest=re.sub(r"^\$\w+$", r"`<` \g<0> `>`", it.rest)) for it in lines]
        return self.advance(profile, theirs, from_bindings=True)

    def respell(self, key: Key, lines: list[Line]) -> None:
        if parameters(lines) != parameters(self.entries[key]):
            self.define(key, lines)
        else:
            self.entries[key] = lines
            self.patches[key[0], *(f"stored {line}" for line in with_keyword("format", lines))].append(key[1])

    def remove(self, key: Key) -> None:
        del self.entries[key]
        if key[0] in ("attr", "type"):
            # The IR still needs it, as the default of a property that the producer lacks too.
            self.patches[key[0], "stored unsupported this producer does not have it"].append(key[1])
        else:
            self.removed.append(key)

    def define(self, key: Key, lines: list[Line]) -> None:
        self.entries[key] = self.defined[key] = lines
        if key[0] == "op":
            self.ops[key[1]] = StackedOp.of(lines)

    def change_enum(self, key: Key, lines: list[Line]) -> None:
        ours, cases = self.entries[key], with_keyword("case", lines)
        if key[1] not in self.numbered_enums and not with_keyword("flags", ours):
            cases, lines = with_numbers_of(with_keyword("case", ours), cases), []
        if set(with_keyword("case", ours)) != set(cases):
            self.define(key, (with_keyword("flags", lines) or with_keyword("flags", ours)) + cases)

    def change_op(self, name: str, lines: list[Line], *, from_bindings: bool) -> None:
        ours, theirs = self.ops[name], Op.of(lines)
        patch = patch_operands(ours, theirs.operands)
        # Bindings do not show a result that has no name.
        results_fit = from_bindings or have_a_count_in_common(ours.held.results, theirs.results)
        if patch is None or not results_fit or not have_a_count_in_common(ours.held.regions, theirs.regions):
            self.define(("op", name), lines)
            return
        for held in list(ours.held.properties.values()):
            stored = theirs.properties.pop(self.rules.properties.get((name, held.name), held.name), None)
            if not stored and held.stored == "dictionary":
                stored = held  # Any op can have it in its dictionary.
            if stored and from_bindings:
                stored = completed(stored, held, self.dialect_attributes.get((name, stored.name)))
            patch += patch_property(held, ours.stored[held.name], stored)
            ours.stored[held.name] = stored
        for added in theirs.properties.values():
            ours.held.properties[added.name] = ours.stored[added.name] = added
            patch.append("add " + added.line())
        if not from_bindings and theirs.terminator != ours.held.terminator:
            ours.held.terminator = theirs.terminator
            added_terminator = [f"implicit-terminator {theirs.terminator}", "remove traits no-terminator"]
            patch += added_terminator if theirs.terminator else ["remove implicit-terminator"]
        if patch:
            self.patches["op", *patch].append(name)

    def text(self) -> str:
        gone = {name for kind, name in self.removed if kind == "dialect"}
        removed = defaultdict(list)
        for kind, name in (key for key in self.removed if key[0] == "dialect" or dialect_of(key) not in gone):
            removed[kind, "" if kind == "dialect" else dialect_of((kind, name))].append(name)
        blocks = [f"{HEADER}\n// Made by `tools/releases.py`."]
        blocks += ["\n".join(headers(f"remove {kind}", names)) for (kind, _), names in sorted(removed.items())]
        kept = {
            lines: [it for it in names if it.partition(".")[0] not in gone] for lines, names in self.patches.items()
        }
        patches = sorted(((lines, names) for lines, names in kept.items() if names), key=lambda patch: patch[1])
        blocks += [format_entry("\n".join(headers(f"patch {kind}", names)), lines) for (kind, *lines), names in patches]
        blocks += [format_entry(f"{kind} {name}", lines) for (kind, name), lines in self.defined.items()]
        return "\n\n".join(blocks) + "\n"


def dialect_of(key: Key) -> str:
    return key[1].partition(".")[0]


def headers(start: str, names: list[str]) -> list[str]:
    lines = [start]
    for name in names:
        if len(lines[-1]) + len(name) >= 120:
            lines.append(start)
        lines[-1] += " " + name
    return lines


def with_numbers_of(ours: list[Line], cases: list[Line]) -> list[Line]:
    """`case` lines with the numbers that the IR has for them. New cases get numbers that are free."""
    numbers = {case.name: int(number) for case in ours for number in case.fields}
    for case in cases:
        numbers.setdefault(case.name, max(numbers.values(), default=0) + 1)
    numbered = ((case, str(numbers[case.name])) for case in cases)
    return [replace(case, rest=f"{quote(case.name)} {number}", fields={number: None}) for case, number in numbered]


def parameters(lines: list[Line]) -> list[tuple[str, str | None]]:
    """The names of the parameters, with their enums."""
    return [(line.name, line.fields.get("enum")) for line in with_keyword("param", lines)]


def is_respelled(ours: list[Line], theirs: list[Line]) -> bool:
    """Whether an attribute or type is spelled differently, in a way that needs no hook but those there are."""

    def syntax(lines: list[Line]) -> list[str]:
        return ["".join(str(line).split()) for line in lines if line.keyword in ("format", "syntax")]

    def hooks(lines: list[Line]) -> set[str]:
        directives = {name for line in with_keyword("format", lines) for name in DIRECTIVE.findall(line.rest)}
        return directives | {hook for line in lines if (hook := line.fields.get("hook"))}

    differs = parameters(ours) != parameters(theirs) or syntax(ours) != syntax(theirs)
    return differs and hooks(theirs) <= hooks(ours) and not with_keyword("syntax", theirs)


def patch_operands(ours: StackedOp, theirs: list[Group]) -> list[str] | None:
    """The lines that give an op the producer's operand groups, unless they differ by more than optional ones."""
    our_names, their_names = {it.name for it in ours.held.operands}, {it.name for it in theirs}
    rest, absent = list(theirs), set()
    for group in ours.held.operands:
        is_renamed = bool(rest) and group.name not in their_names and rest[0].name not in our_names
        if rest and (rest[0].name == group.name or (is_renamed and (rest[0].arity == "one") == (group.arity == "one"))):
            rest.pop(0)
        elif group.arity == "one":
            return None
        elif not re.fullmatch(r"operand\d+", group.name):  # Bindings do not show a group that has no name.
            absent.add(group.name)
    if any(group.arity == "one" or group.name in our_names for group in rest):
        return None
    patch = [f"operand {name} absent" for name in sorted(absent - ours.absent)]
    patch += [f"operand {name} present" for name in sorted(ours.absent - absent)]
    ours.absent = absent
    ours.held.operands += rest
    return patch + ["add " + group.line("operand") for group in rest]


def have_a_count_in_common(ours: list[Group], theirs: list[Group]) -> bool:
    return len(ours) == len(theirs) or any(group.arity != "one" for group in ours + theirs)


def base_class(prop: Property) -> str:
    return SAME_ATTRIBUTE.get(prop.kind, prop.kind)


def may_hold(held: Property, dialect_attribute: str) -> bool:
    return held.kind == "any" or fnmatch.fnmatchcase(held.kind, f"attr={dialect_attribute}")


def completed(stored: Property, held: Property, dialect_attribute: str | None) -> Property:
    """Adds what bindings do not show to a property, where they agree with the one that is known."""
    is_vague = base_class(stored) in ("any", base_class(held))
    if stored.stored != "attribute" and held.stored != "attribute":
        return held
    if dialect_attribute and not may_hold(held, dialect_attribute):
        return replace(stored, kind=f"attr={dialect_attribute}")
    if is_vague or (stored.typed_kind() == "integer" and held.kind.startswith("enum=")):
        stored = replace(stored, kind=held.kind, value_type=held.value_type)
    is_implied = held.presence.startswith("implied") and stored.presence == "optional"
    return replace(stored, presence=held.presence) if is_implied else stored


def stored_class(prop: Property) -> tuple[str, str]:
    """The class, with the type of the value where a producer depends on it."""
    if base_class(prop) == "bool":
        return "integer", "i1"
    kind = "integer" if prop.kind.startswith("enum=") else base_class(prop)
    return kind, (prop.value_type or "") if kind == "integer" else ""


def bare(presence: str) -> list[str]:
    """A presence without its punctuation, which differs between `#gpu<dim x>` and `#gpu.dim<x>`."""
    return re.findall(r"-?\w+|\[\]", presence)


def patch_property(held: Property, before: Property | None, now: Property | None) -> list[str]:
    """The line that changes how a property is stored, if that changes."""
    if now is None:
        presence = " optional" if before and before.presence == "required" else ""
        return [f"property {held.name} stored=nowhere{presence}"] if before else []
    fields = []
    if not before or before.stored != now.stored:
        fields += ["segments"] if now.kind == "segments" else []
        fields += [f"stored={now.stored}"] if now.kind != "segments" or now.stored != "attribute" else []
    is_converted = stored_class(now) != stored_class(held) and stored_class(held)[0] != "any"
    if stored_class(now) != stored_class(before or held) and stored_class(held)[0] != "any":
        fields.append(f"kept={quote(now.typed_kind())}")
    # A default is written in the IR's terms, so that of a converted value stays, unless it is another case or
    # no table describes the attribute that it would become.
    is_other_case = now.kind.startswith("attr=") and bare(now.presence)[-1] != bare(held.presence)[-1]
    can_stay = not is_other_case and not now.kind.endswith(".*")
    keeps_default = is_converted and "=" in held.presence and now.presence != "required" and can_stay
    if (not before or bare(now.presence) != bare(before.presence)) and not keeps_default:
        fields.append(now.presence)
    return [" ".join(["property", held.name, *fields])] if fields else []


def base_entries() -> Definitions:
    """The generated entries of the base, with the ops and the properties that its hand-written tables add."""
    written = parse_folder(folder_of(BASE))
    entries = definitions([*parse_folder(generated(BASE)), *(entry for entry in written if entry.kind == "op")])
    for patch in (entry for entry in written if (entry.action, entry.kind) == ("patch", "op")):
        for name in patch.names:
            entries["op", name] += [line for line in with_keyword("property", patch.lines) if line.prefix == "add"]
    return entries


def imported(root: Path, tblgen: str) -> Definitions:
    with tempfile.TemporaryDirectory() as folder:
        include = root / "include"
        import_tables([str(file) for file in root_files(include)], include, tblgen, Path(folder))
        return definitions(parse_folder(Path(folder)))


def generated(profile: str) -> Path:
    return folder_of(profile) / "generated"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("releases", type=Path, help="a folder with mlir-16, mlir-17 and so on, each with its `include`")
    parser.add_argument("--tblgen", default="llvm-tblgen-22", help="for a release that has no bin/llvm-tblgen")
    parser.add_argument("--check", action="store_true", help="only report stale tables")
    args = parser.parse_args()
    base = Stack(base_entries())
    paths = {}
    for profile, package in VENDORS.items():
        bindings = Bindings(package)
        # projects.py makes the tables of what a vendor adds to upstream dialects.
        own = "\n".join(it.read_text() for it in generated(profile).glob("*.table") if it.name != UPSTREAM)
        own_keys = definitions(parse(f"{HEADER}\n{own}")).keys()
        theirs = {key: lines for key, lines in bindings.definitions().items() if key not in own_keys}
        paths[generated(profile) / UPSTREAM] = copy.deepcopy(base).advance_to_vendor(profile, theirs, bindings)
    for chain in CHAINS:
        stack = copy.deepcopy(base)
        for profile in chain:
            root = args.releases.resolve() / profile
            own_tblgen = root / "bin/llvm-tblgen"
            theirs = imported(root, str(own_tblgen) if own_tblgen.exists() else args.tblgen)
            paths[generated(profile) / UPSTREAM] = stack.advance(profile, theirs, from_bindings=False)
    stale = [path for path, text in paths.items() if not path.exists() or path.read_text() != text]
    for path in stale:
        print(f"{'stale' if args.check else 'updated'}: {path}")
        if not args.check:
            path.write_text(paths[path])
    return int(args.check and bool(stale))


if __name__ == "__main__":
    sys.exit(main())
