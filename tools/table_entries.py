"""Dialect tables for the generators in this folder: entries as mlirbc's own parser reads them, and writing them out."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import rust_tool

HEADER = "mlirbc-table 1"


@dataclass(frozen=True)
class Line:
    """See `OutlineLine` in mlirbc-tables."""

    prefix: str
    keyword: str
    rest: str
    name: str = ""
    fields: dict[str, str | None] = field(default_factory=dict, compare=False)

    def __str__(self) -> str:
        return " ".join(filter(None, [self.prefix, self.keyword, self.rest]))


@dataclass
class Entry:
    """See `OutlineEntry` in mlirbc-tables."""

    action: str
    kind: str
    names: list[str]
    lines: list[Line]

    def header(self) -> str:
        return " ".join([self.action, self.kind, *self.names]).removeprefix("define ")


Key = tuple[str, str]
"""The kind of an entry and its name."""
Definitions = dict[Key, list[Line]]


def parse(text: str) -> list[Entry]:
    def line(data: Any) -> Line:
        return Line(data["prefix"], data["keyword"], data["rest"], data["name"], dict(data["fields"]))

    entries = rust_tool.ask(["entries"], text)
    return [Entry(it["action"], it["kind"], it["names"], [line(data) for data in it["lines"]]) for it in entries]


def parse_folder(folder: Path) -> list[Entry]:
    return parse("\n".join([HEADER, *(path.read_text() for path in sorted(folder.glob("*.table")))]))


def definitions(entries: Iterable[Entry]) -> Definitions:
    return {(it.kind, name): list(it.lines) for it in entries if it.action == "define" for name in it.names}


def with_keyword(keyword: str, lines: Iterable[Line]) -> list[Line]:
    return [line for line in lines if line.keyword == keyword]


def quote(value: str) -> str:
    return f"`{value}`" if " " in value or not value else value


def format_field(key: str, value: str | None) -> str:
    return key if value is None else f"{key}={quote(value)}"


def wrap(words: list[str], indent: str) -> str:
    """Words on lines of at most 120 columns. Deeper lines continue the first."""
    lines = [indent + words[0]]
    for word in words[1:]:
        if len(lines[-1]) + 1 + len(word) > 120:
            lines.append(f"{indent}    {word}")
        else:
            lines[-1] += " " + word
    return "\n".join(lines)


def format_entry(header: str, lines: Iterable[Line | str]) -> str:
    texts = map(str, lines)
    return "\n".join([header, *(wrap(text.split(" "), "  ") if "`" not in text else "  " + text for text in texts)])


@dataclass
class Property:
    """A `property` line."""

    name: str
    kind: str = "any"
    """The field that gives its class."""
    value_type: str | None = None
    presence: str = "required"
    """The field that says whether it may be absent."""
    stored: str = "attribute"

    @staticmethod
    def of(line: Line) -> "Property":
        made = Property(line.name)
        for key, value in line.fields.items():
            if key in ("required", "optional", "filled", "implied"):
                made.presence = format_field(key, value)
            elif key == "stored":
                made.stored = str(value)
            elif key == "of":
                made.value_type = value
            else:
                made.kind = format_field(key, value)
        return made

    def typed_kind(self) -> str:
        return self.kind if self.value_type is None else f"{self.kind} {format_field('of', self.value_type)}"

    def line(self) -> str:
        presence = [] if self.presence == "required" else [self.presence]
        stored = [] if self.stored == "attribute" else [f"stored={self.stored}"]
        return " ".join(["property", self.name, self.typed_kind(), *presence, *stored])


@dataclass
class Group:
    """An `operand`, `result` or `region` line, as far as bytecode cares."""

    name: str
    arity: str = "one"

    @staticmethod
    def of(line: Line) -> "Group":
        arities = (format_field(*it) for it in line.fields.items() if it[0] in ("optional", "variadic", "nested"))
        return Group(line.name, next(arities, "one"))

    def line(self, keyword: str) -> str:
        return f"{keyword} {self.name}" + ("" if self.arity == "one" else f" {self.arity}")


@dataclass
class Op:
    """What decides how an op is stored."""

    operands: list[Group]
    results: list[Group]
    regions: list[Group]
    properties: dict[str, Property]
    terminator: str | None

    @staticmethod
    def of(lines: list[Line]) -> "Op":
        operands, results, regions = (
            [Group.of(line) for line in with_keyword(keyword, lines)] for keyword in ("operand", "result", "region")
        )
        properties = {line.name: Property.of(line) for line in with_keyword("property", lines)}
        terminator = next((line.rest for line in with_keyword("implicit-terminator", lines)), None)
        return Op(operands, results, regions, properties, terminator)
