"""Run the reference tools, and give their bytecode another producer."""

import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DEFAULT_PROFILE = "mlir-22"
TORCH_PROFILE = "torch-mlir-2026.10"
MAGIC = b"ML\xefR"

RESOURCE_DATA = 5
RESOURCE_INDEX = 6
ALIGNED = 0x80
PADDING = b"\xcb"
BLOB = 0


class ToolError(Exception):
    """A tool is missing, or refused its input."""


def tool_of(profile: str) -> list[str]:
    """The command that is the reference for a profile."""
    family, _, release = profile.partition("-")
    if family == "jax":
        return [sys.executable, str(ROOT / "tools" / "jax_opt.py")]
    if profile == TORCH_PROFILE:
        return ["torch-mlir-opt"]
    if family not in ("mlir", "iree"):
        raise ToolError(f"no program is the reference for the profile {profile}")
    return [f"mlir-opt-{release}" if family == "mlir" else "iree-opt"]


def run(command: Sequence[str], folder: Path) -> bytes:
    """What a command writes to standard output."""
    if shutil.which(command[0]) is None:
        raise ToolError(f"{command[0]} is not on PATH")
    done = subprocess.run(command, cwd=folder, capture_output=True, check=False)
    if done.returncode != 0:
        raise ToolError(f"{' '.join(command)} failed:\n{done.stderr.decode(errors='replace')[:2000]}")
    return done.stdout


def run_reference(profile: str, source: Path, flags: Sequence[str]) -> bytes:
    """What the reference makes of a file. Locations hold the file's bare name."""
    return run([*tool_of(profile), "--allow-unregistered-dialect", *flags, source.name], source.parent)


def accepts(profile: str, text: bytes) -> bool:
    """Whether the reference takes some IR as valid."""
    command = [*tool_of(profile), "--allow-unregistered-dialect"]
    done = subprocess.run(command, input=text, capture_output=True, check=False)
    if done.returncode not in (0, 1):
        raise ToolError(f"{command[0]} crashed on:\n{text.decode(errors='replace')}")
    return done.returncode == 0


def varint(value: int) -> bytes:
    length = max(1, -(-value.bit_length() // 7))
    return ((value << 1 | 1) << (length - 1)).to_bytes(length, "little")


class Reader:
    """Takes the primitives of bytecode off the front of some bytes."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.offset = 0

    def at_end(self) -> bool:
        return self.offset == len(self.data)

    def take(self, length: int) -> bytes:
        self.offset += length
        return self.data[self.offset - length : self.offset]

    def varint(self) -> int:
        first = self.data[self.offset]
        length = (first & -first).bit_length()
        return int.from_bytes(self.take(length), "little") >> length

    def sections(self) -> Iterator[tuple[int, bytes]]:
        while not self.at_end():
            (section_id,), length = self.take(1), self.varint()
            if section_id & ALIGNED:
                alignment = self.varint()
                self.take(-self.offset % alignment)
            yield section_id & ~ALIGNED, self.take(length)


def resource_alignment(sections: dict[int, bytes]) -> int:
    """The largest alignment that a resource blob asks for."""
    index, data = Reader(sections[RESOURCE_INDEX]), Reader(sections[RESOURCE_DATA])
    alignment = 1
    _external_groups = index.varint()
    while not index.at_end():
        _owner = index.varint()
        for _ in range(index.varint()):
            _key, value, (kind,) = index.varint(), data.take(index.varint()), index.take(1)
            if kind == BLOB and value:
                alignment = max(alignment, Reader(value).varint())
    return alignment


def with_producer(bytecode: bytes, producer: str) -> bytes:
    """The file that the reference would have written under another name.

    Most releases have no flag for that. Only the padding before the resources depends on it.
    """
    reader = Reader(bytecode)
    out = bytearray(reader.take(len(MAGIC) + 1) + producer.encode() + b"\0")
    reader.offset = bytecode.index(b"\0", reader.offset) + 1
    sections = dict(reader.sections())
    for section_id, body in sections.items():
        header = bytes([section_id]) + varint(len(body))
        alignment = resource_alignment(sections) if section_id == RESOURCE_DATA else 1
        if (len(out) + len(header)) % alignment:
            header = bytes([section_id | ALIGNED]) + header[1:] + varint(alignment)
            header += PADDING * (-(len(out) + len(header)) % alignment)
        out += header + body
    return bytes(out)
