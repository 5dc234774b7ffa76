#!/usr/bin/env python3
"""Seed the fuzz targets from the fixtures, run them side by side, and list what they find. See docs/limits.md."""

import argparse
import hashlib
import re
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from reference import ROOT
from table_entries import HEADER, format_entry, parse_folder

FUZZ = ROOT / "tools/fuzz"
FIXTURES = ROOT / "fixtures"
TABLES = ROOT / "crates/mlirbc-dialects/tables"
TARGETS = ("text", "bytecode", "table", "round_trip")
# The libraries have no unsafe code, so there is nothing for a sanitizer to find.
BUILD_FLAGS = ["--fuzz-dir", str(FUZZ), "--sanitizer=none", "--debug-assertions", "--codegen-units=16"]
LIMIT_FLAGS = ["-timeout=30", "-rss_limit_mb=4096", "-max_len=8192"]
KEEP_GOING_FLAGS = ["-fork=1", "-ignore_crashes=1", "-ignore_timeouts=1", "-ignore_ooms=1"]

ALIAS = re.compile(r"^([#!][\w$-]+) = .*\n", re.MULTILINE)
NAME = re.compile(r"[#!]?[A-Za-z_][\w.$-]*")


def with_aliases(text: str, source: str) -> str:
    """Some of a file's text, below the definitions of the aliases that it needs."""
    for definition in reversed(list(ALIAS.finditer(source))):
        if definition[1] in NAME.findall(text):
            text = definition[0] + text
    return text


def small_texts() -> Iterator[str]:
    """Each top-level op of each fixture, in custom and in generic form. Small seeds run faster."""
    for path in sorted(FIXTURES.rglob("*.mlir")):
        custom = path.read_text(errors="replace")
        header = custom.partition("\n")[0] + "\n" if "profile=" in custom else ""
        yield custom
        for op in re.split(r'\n(?=[a-z"%])', ALIAS.sub("", custom)):
            yield header + with_aliases(op, custom)
        for golden in path.parent.glob(f"{path.stem}.generic.txt"):
            generic = re.sub(r' loc\((#loc\d*|"[^"]*":\d+:\d+)\)', "", golden.read_text())
            inside = generic.partition('"builtin.module"')[2].rpartition("\n})")[0]
            for op in re.split(r'\n(?=  ["%])', inside)[1:]:
                yield header + with_aliases(op, generic)


def tables_with_texts(texts: Iterable[str]) -> Iterator[str]:
    """Each text below the shipped entries that it names, and each table among the fixtures."""
    entries = [entry for folder in ("generated", ".") for entry in parse_folder(TABLES / "upstream/mlir-22" / folder)]
    for text in texts:
        names = {name.lstrip("#!") for name in NAME.findall(text)}
        used = [format_entry(it.header(), it.lines) for it in entries if names.intersection(it.names)]
        yield "\n".join([HEADER, *used, "// -----", text])
    for path in sorted([*FIXTURES.rglob("*.table"), *TABLES.rglob("release.table")]):
        yield path.read_text()


def seeds(target: str, texts: list[str]) -> Iterable[bytes]:
    if target == "bytecode":
        return (path.read_bytes() for path in FIXTURES.rglob("*.mlirbc"))
    if target == "table":
        return (table.encode() for table in tables_with_texts(texts))
    profiles = re.findall(r"^([\w.-]+):", (TABLES / "profiles").read_text(), re.MULTILINE)
    elsewhere = [f"// {profiles[position % len(profiles)]}\n{text}" for position, text in enumerate(texts)]
    return (text.encode() for text in texts + elsewhere)


def write_dictionary(path: Path) -> None:
    """The keywords that the parsers of text and of tables look for."""
    sources = (ROOT / "crates").glob("mlirbc-t*/src/**/*.rs")
    words = {word for source in sources for word in re.findall(r'"([\w<>(){}=:$^?.-]{2,24})"', source.read_text())}
    path.write_text("".join(f'"{word}"\n' for word in sorted(words)))


def program(target: str) -> str:
    return str(next((FUZZ / "target").glob(f"*/release/{target}")))


def start(target: str, texts: list[str], seconds: int) -> subprocess.Popen[bytes]:
    corpus, artifacts = FUZZ / "corpus" / target, FUZZ / "artifacts" / target
    for folder in (corpus, artifacts):
        folder.mkdir(parents=True, exist_ok=True)
    for seed in seeds(target, texts):
        (corpus / hashlib.sha1(seed).hexdigest()).write_bytes(seed)
    dictionary = corpus.with_suffix(".dict")
    write_dictionary(dictionary)
    flags = [f"-dict={dictionary}", f"-max_total_time={seconds}", f"-artifact_prefix={artifacts}/"]
    with artifacts.with_suffix(".log").open("wb") as log:
        return subprocess.Popen([program(target), *LIMIT_FLAGS, *KEEP_GOING_FLAGS, *flags, corpus], stderr=log)


def findings(target: str) -> dict[str, Path]:
    """For each way in which the saved inputs still fail, the smallest. Those that pass now are removed."""
    found: dict[str, Path] = {}
    for path in sorted((FUZZ / "artifacts" / target).glob("*"), key=lambda path: path.stat().st_size):
        run = subprocess.run([program(target), *LIMIT_FLAGS, path], capture_output=True, check=False)
        if run.returncode == 0:
            path.unlink()
            continue
        cause = re.search(r"panicked at (.*\n.*)|ERROR: (.*)", run.stderr.decode(errors="replace"))
        found.setdefault(cause[1] or cause[2] if cause else f"exit status {run.returncode}", path)
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=f"any of {', '.join(TARGETS)} (default: all)")
    parser.add_argument("--minutes", type=float, default=20, help="how long to run; 0 only retries earlier findings")
    args = parser.parse_args()
    targets = args.targets or TARGETS
    if unknown := set(targets).difference(TARGETS):
        parser.error(f"no target is named {unknown.pop()}")
    subprocess.run(["cargo", "+nightly", "fuzz", "build", *BUILD_FLAGS], check=True)
    if seconds := round(args.minutes * 60):
        texts = list(small_texts())
        for fuzzer in [start(target, texts, seconds) for target in targets]:
            fuzzer.wait()
    failed = False
    for target in targets:
        log = FUZZ / "artifacts" / f"{target}.log"
        progress = re.findall(r"^#\d+: .*", log.read_text(errors="replace"), re.MULTILINE) if seconds else []
        print(target, *progress[-1:])
        for cause, path in findings(target).items():
            print(f"  {path.relative_to(ROOT)}: {cause}")
            failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
