#!/usr/bin/env python3
"""Check that whoever wrote a bytecode file reads it after each of mlirbc's edits, and prints the same program.

An edit may be refused. It fails if it crashes, or gives a file that the producer refuses or reads differently.
"""

import argparse
import collections
import difflib
import os
import re
import subprocess
import sys
import tarfile
import tempfile
import zlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from builds import Build, build_of
from reference import ToolError


@dataclass(frozen=True)
class Edit:
    command: str
    keeps_locations: bool = True
    keeps_resources: bool = True
    keeps_properties: bool = True


EDITS = (
    Edit("strip --locations", keeps_locations=False),
    Edit("strip --resources", keeps_resources=False),
    Edit("convert --producer another-tool"),
    Edit("convert --bytecode-version 0", keeps_properties=False),
    Edit("convert --bytecode-version 5"),
    Edit("convert --bytecode-version 6"),
    Edit("opt --emit-bytecode --allow-unregistered-dialect --no-implicit-module"),
)
# Stripping changes these attributes as well, so a program that has them only has to be read.
HOLDS_LOCATIONS = re.compile(rb"loc\(|di_file<|di_module<")


@dataclass(frozen=True)
class Outcome:
    edit: Edit
    verdict: str
    detail: str = ""


def sorted_words(text: bytes) -> bytes:
    """The words of each line in order, which stay when an unregistered op's properties join its attributes."""
    return b"\n".join(b" ".join(sorted(re.findall(rb"\w+", line))) for line in text.splitlines())


def check_file(mlirbc: Path, build: Build, source: Path, scratch: Path) -> Iterator[Outcome]:
    text_of_source = cache(partial(build.text_of, source, scratch))
    edited = scratch / "edited.mlirbc"
    for edit in EDITS:
        command = [str(mlirbc), *edit.command.split(), str(source), "-o", "-"]
        done = subprocess.run(command, capture_output=True, check=False)
        if done.returncode != 0:
            yield Outcome(edit, "refused" if done.returncode == 1 else "failed", done.stderr.decode(errors="replace"))
            continue
        if done.stdout == source.read_bytes():
            yield Outcome(edit, "passed")
            continue
        style = {"locations": edit.keeps_locations, "resources": edit.keeps_resources}
        try:
            before = text_of_source(**style)
        except ToolError as error:
            yield Outcome(edit, "unreadable", str(error))
            continue
        edited.write_bytes(done.stdout)
        try:
            after = build.text_of(edited, scratch, **style)
        except ToolError as error:
            yield Outcome(edit, "failed", str(error))
            continue
        if not edit.keeps_properties and after.count(b"<{") < before.count(b"<{"):
            before, after = sorted_words(before), sorted_words(after)
        if before == after or (not edit.keeps_locations and HOLDS_LOCATIONS.search(before)):
            yield Outcome(edit, "passed")
        else:
            old, new = (text.decode(errors="replace").splitlines() for text in (before, after))
            yield Outcome(edit, "failed", "\n".join(list(difflib.unified_diff(old, new, lineterm="", n=0))[3:7]))


def check_build(mlirbc: Path, name: str, sources: list[Path]) -> list[tuple[Path, Outcome]]:
    with Build(name) as build, tempfile.TemporaryDirectory() as scratch:
        return [(path, outcome) for path in sources for outcome in check_file(mlirbc, build, path, Path(scratch))]


def files_by_build(paths: list[Path], unpacked: Path, most: int | None) -> dict[str, list[Path]]:
    """At most `most` files of each build from each path, and always the same ones."""
    groups = collections.defaultdict(list)
    for number, path in enumerate(paths):
        folder = path
        if path.name.endswith(".tar.xz"):
            folder = unpacked / str(number)
            with tarfile.open(path) as archive:
                wanted = (member for member in archive if member.name.endswith(".mlirbc"))
                archive.extractall(folder, members=wanted, filter="data")
        files = [path] if path.suffix == ".mlirbc" else list(folder.rglob("*.mlirbc"))
        counts = collections.Counter[str]()
        for file in sorted(files, key=lambda file: zlib.crc32(file.name.encode())):
            if (build := build_of(file)) and counts[build] != most and ".stripped." not in file.name:
                counts[build] += 1
                groups[build].append(file.resolve())
    return dict(sorted(groups.items()))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mlirbc", type=Path)
    parser.add_argument("paths", type=Path, nargs="+", help="bytecode files, or folders or .tar.xz archives of them")
    parser.add_argument("--most", type=int, metavar="N", help="take N files of each build from each path")
    parser.add_argument("--refusals", action="store_true", help="show the refusals too")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as unpacked, ThreadPoolExecutor(os.cpu_count()) as pool:
        groups = files_by_build(args.paths, Path(unpacked), args.most)
        results = dict(zip(groups, pool.map(partial(check_build, args.mlirbc.resolve()), groups, groups.values())))

    verdicts = ("passed", "refused", "unreadable", "failed")
    shown = ("failed", "refused") if args.refusals else ("failed",)
    rows = [f"{'':20}{'files':>11}" + "".join(f"{verdict:>11}" for verdict in verdicts)]
    is_sound = bool(results)
    for name, outcomes in results.items():
        for path, outcome in outcomes:
            if outcome.verdict in shown:
                print(f"{outcome.verdict}: {outcome.edit.command} {path.name} ({name})\n{outcome.detail[:1500]}\n")
        counts = collections.Counter(outcome.verdict for _, outcome in outcomes)
        rows.append(f"{name:20}{len(groups[name]):11}" + "".join(f"{counts[verdict]:11}" for verdict in verdicts))
        # A build that reads few of its own files is not working, and then proves nothing.
        is_sound &= counts["failed"] == 0 and 2 * counts["unreadable"] < counts["passed"]
    print("\n".join(rows))
    return 0 if is_sound else 1


if __name__ == "__main__":
    sys.exit(main())
