"""Dialect tables as the generators in this folder see them: entries of lines, without patches."""

import re
from dataclasses import dataclass, field
from pathlib import Path

HEADER = "mlirbc-table 1"
FIELD = re.compile(r"(?:[^\s`]|`[^`]*`)+")

Key = tuple[str, str]
"""The kind of an entry and its name."""
Entries = dict[Key, list[str]]


def parse_table(text: str) -> list[tuple[list[str], list[str]]]:
    """The words of each header, with the lines under it."""
    entries: list[tuple[list[str], list[str]]] = []
    for line in text.splitlines():
        if not line.strip() or line.lstrip().startswith("//") or line == HEADER:
            continue
        if not line.startswith(" "):
            entries.append((line.split(), []))
        elif line.startswith("   "):
            entries[-1][1][-1] += " " + line.strip()
        else:
            entries[-1][1].append(line.strip())
    return entries


def read_tables(folder: Path) -> Entries:
    """The entries of the imported tables in a folder."""
    texts = (path.read_text() for path in sorted(folder.glob("*.table")))
    return {(kind, name): lines for text in texts for (kind, name), lines in parse_table(text)}


def quote(value: str) -> str:
    return f"`{value}`" if " " in value or not value else value


def wrap(words: list[str], indent: str) -> str:
    """Words on lines of at most 120 columns. Deeper lines continue the first."""
    lines = [indent + words[0]]
    for word in words[1:]:
        if len(lines[-1]) + 1 + len(word) > 120:
            lines.append(f"{indent}    {word}")
        else:
            lines[-1] += " " + word
    return "\n".join(lines)


def format_entry(header: str, lines: list[str]) -> str:
    return "\n".join([header, *(wrap(line.split(" "), "  ") if "`" not in line else "  " + line for line in lines)])


@dataclass
class Property:
    """A `property` line."""

    name: str
    kind: str = "any"
    """Its class, with the type of its value."""
    presence: str = "required"
    stored: str = "attribute"

    @staticmethod
    def parse(line: str) -> "Property":
        _, name, *fields = FIELD.findall(line)
        parsed, kind = Property(name), []
        for word in fields:
            key, _, value = word.partition("=")
            if key in ("optional", "filled", "implied"):
                parsed.presence = word
            elif key == "stored":
                parsed.stored = value
            else:
                kind.append(word)
        parsed.kind = " ".join(kind) or parsed.kind
        return parsed

    def line(self) -> str:
        presence = [] if self.presence == "required" else [self.presence]
        stored = [] if self.stored == "attribute" else [f"stored={self.stored}"]
        return " ".join(["property", self.name, self.kind, *presence, *stored])


@dataclass
class Operand:
    """An `operand` or `result` line, as far as bytecode cares."""

    name: str
    arity: str = "one"

    @staticmethod
    def parse(line: str) -> "Operand":
        _, name, *fields = FIELD.findall(line)
        arities = (word for word in fields if word.partition("=")[0] in ("optional", "variadic", "nested"))
        return Operand(name, next(arities, "one"))

    def line(self) -> str:
        return f"operand {self.name}" + ("" if self.arity == "one" else f" {self.arity}")


@dataclass
class Op:
    """What decides how an op is stored."""

    operands: list[Operand] = field(default_factory=list)
    results: list[Operand] = field(default_factory=list)
    properties: dict[str, Property] = field(default_factory=dict)
    terminator: str | None = None

    @staticmethod
    def parse(lines: list[str]) -> "Op":
        op = Op()
        for line in lines:
            keyword, _, rest = line.partition(" ")
            if keyword == "operand":
                op.operands.append(Operand.parse(line))
            elif keyword == "result":
                op.results.append(Operand.parse(line))
            elif keyword == "property":
                op.properties[rest.split()[0]] = Property.parse(line)
            elif keyword == "implicit-terminator":
                op.terminator = rest
        return op
