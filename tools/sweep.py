#!/usr/bin/env python3
"""Compare every op, attribute and type of every profile with its reference, with each optional part present and absent.

| Check | What must hold |
|---|---|
| generic | mlirbc and the reference read the case alike |
| write | The reference reads the same from mlirbc's bytecode, and so does mlirbc |
| bytes | That bytecode is the reference's own, where it can write what is not valid |
| print | mlirbc prints the reference's custom syntax |
| parse | Both read that alike |
| move | Written for another profile, the case is refused, or that reference reads it and it is the same in 22's syntax |
| target | Its custom syntax, read in the other profile, is refused or gives what moving gives |

Known differences are in sweep-exceptions.txt. Run it with a Python that has jax, and the references on PATH.
"""

import argparse
import difflib
import fnmatch
import functools
import re
import sys
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import rust_tool
from batches import Outcome, Program, Reference, Refusal, Step, each_case, module_of, ours, reference_of
from reference import DEFAULT_PROFILE, MAGIC

PROFILES = [DEFAULT_PROFILE, "mlir-21", "mlir-20", "mlir-19", "mlir-17", "iree-3.14", "jax-0.10"]
EXCEPTIONS = Path(__file__).with_name("sweep-exceptions.txt")
# The dialects whose custom syntax is checked in this profile too, since the default one lacks them or differs.
OWN_SYNTAX = {
    "iree-3.14": [
        *["stablehlo", "chlo", "arith", "math", "tosa", "memref", "vector", "gpu", "llvm"],
        *["hal_inline", "hal_loader", "iree_codegen", "iree_cpu", "iree_gpu", "iree_linalg_ext", "iree_map"],
        *["iree_vector_ext", "pcf", "rocm", "vm", "vmvx"],
    ]
}
TEXT_BATCHES = (64, 8, 1)
# A reference takes one bytecode file in a run, and does not say where in it a fault is.
BYTECODE_BATCHES = (4096, 1024, 256, 64, 16, 4, 1)


@dataclass(frozen=True)
class Case:
    """See tools/rust/src/cases.rs."""

    subject: str
    variant: str
    text: str
    has_hooks: bool
    definition: int

    @property
    def dialect(self) -> str:
        return self.subject.lstrip("#!").partition(".")[0]

    def __str__(self) -> str:
        return f"{self.subject}:{self.variant}"


@dataclass
class Known:
    """A line of the list of exceptions."""

    checks: list[str]
    routes: re.Pattern[str]
    cases: re.Pattern[str]


@functools.cache
def exceptions() -> list[Known]:
    def any_of(patterns: list[str]) -> re.Pattern[str]:
        return re.compile("|".join(map(fnmatch.translate, patterns)))

    lines = (line.split() for line in EXCEPTIONS.read_text().splitlines() if line and not line.startswith("//"))
    return [
        Known(checks.split(","), any_of(routes.split(",")), any_of([it if ":" in it else f"{it}:*" for it in cases]))
        for checks, routes, *cases in lines
    ]


Outcomes = dict[Case, Outcome]


@dataclass
class Report:
    """What the checks of one profile, or of one route between two, have found."""

    route: str
    passed: Counter[str] = field(default_factory=Counter)
    faults: list[tuple[str, Case, str]] = field(default_factory=list)
    unfit: list[tuple[Case, str]] = field(default_factory=list)
    """Cases with a value that the reference's C++ does not take, and that samples.txt has no better one for."""

    def without_known(self, check: str, cases: Iterable[Case]) -> list[Case]:
        """The cases that are no known exception to a check."""
        patterns = [it.cases for it in exceptions() if check in it.checks and it.routes.fullmatch(self.route)]
        cases = list(cases)
        kept = [case for case in cases if not any(pattern.fullmatch(str(case)) for pattern in patterns)]
        self.passed["known"] += len(cases) - len(kept)
        return kept

    def compare(self, check: str, expected: Outcomes, found: Outcomes) -> list[Case]:
        """Give the cases in `found` that are as expected. The others are faults."""
        agreeing = {case: it for case, it in found.items() if it == expected[case]}
        for case in self.without_known(check, (case for case in found if case not in agreeing)):
            self.faults.append((check, case, difference(expected[case], found[case])))
        self.passed[check] = len(agreeing)
        return list(agreeing)


def difference(expected: Outcome, found: Outcome) -> str:
    old, new = (it.splitlines() if isinstance(it, str) else [f"refused: {it.message}"] for it in (expected, found))
    return "\n".join(
        f"{line[0]} {line[1:].strip()}" for line in list(difflib.unified_diff(old, new, n=0))[2:] if line[0] != "@"
    )


def run(step: Step, texts: dict[Case, str], sizes: Sequence[int] = TEXT_BATCHES) -> Outcomes:
    return dict(zip(texts, each_case(step, list(texts.values()), sizes), strict=True))


def texts_of(cases: Iterable[Case]) -> dict[Case, str]:
    return {case: case.text for case in cases}


def accepted(outcomes: Outcomes) -> dict[Case, str]:
    return {case: text for case, text in outcomes.items() if isinstance(text, str)}


def read_from_our_bytecode(reference: Reference, source: str, target: str, cases: Iterable[Case]) -> Outcomes:
    def step(modules: list[str]) -> list[Outcome]:
        files = ours("bytecode", source, target)(modules)
        return [reference.read_bytecode(bytes.fromhex(file)) if isinstance(file, str) else file for file in files]

    return run(step, texts_of(cases), BYTECODE_BATCHES)


def with_other_bytes(reference: Program, profile: str, cases: list[Case]) -> Iterator[Case]:
    def after_producer(file: bytes) -> bytes:
        return file[len(MAGIC) :].partition(b"\0")[2]

    module = module_of([case.text for case in cases])
    (file,) = ours("bytecode", profile, profile)([module])
    if isinstance(file, str) and after_producer(bytes.fromhex(file)) == after_producer(
        reference.write_bytecode(module)
    ):
        return
    half = len(cases) // 2
    for part in [cases[:half], cases[half:]] if half else []:
        yield from with_other_bytes(reference, profile, part)
    if not half:
        yield from cases


def check_storage(report: Report, reference: Reference, profile: str, cases: list[Case]) -> list[Case]:
    """The checks `generic`, `write` and `bytes`. Gives the cases that both sides read alike."""
    theirs = run(reference.read_text, texts_of(cases))
    unfit = {case for case, it in theirs.items() if isinstance(it, Refusal) and not is_about_a_name(it)}
    report.unfit += [(case, difference(case.text, theirs[case])) for case in cases if case in unfit]
    read = run(ours("generic", profile), texts_of(case for case in cases if case not in unfit))
    # What the reference lacks must not be written for it, but may be read.
    lacked = run(ours("generic", profile, profile), texts_of(it for it in read if isinstance(theirs[it], Refusal)), [1])
    refused = {case for case, outcome in lacked.items() if isinstance(outcome, Refusal)}
    cases = report.compare("generic", theirs, {case: it for case, it in read.items() if case not in refused})
    written = report.compare("write", theirs, run(ours("generic", profile, profile), texts_of(cases)))
    written = report.compare("write", theirs, read_from_our_bytecode(reference, profile, profile, written))
    if isinstance(reference, Program) and reference.can_skip_verifier and written:
        written = report.without_known("bytes", written)
        differing = list(with_other_bytes(reference, profile, written))
        report.passed["bytes"] += len(written) - len(differing)
        report.faults += [("bytes", case, case.text) for case in differing]
    return cases


def is_about_a_name(refusal: Refusal) -> bool:
    return bool(re.search(r"unregistered operation|unknown|to be one of|provides no", refusal.message))


def check_syntax(report: Report, reference: Program, profile: str, cases: list[Case]) -> None:
    """The checks `print` and `parse`."""
    printed = run(ours("custom", profile), texts_of(cases))
    # Code may crash on what is not valid, and iree-opt verifies before it prints whatever it is told.
    safe = {case for case in cases if not case.has_hooks and profile == DEFAULT_PROFILE}
    theirs = run(reference.print_unverified, texts_of(case for case in cases if case in safe))
    theirs |= run(reference.print_valid, texts_of(case for case in cases if case not in safe), [1])
    # Where the reference's syntax would lose an operand, mlirbc prints generic form.
    shown = (case for case in accepted(theirs) if is_custom(case, printed[case]) or not case.has_hooks)
    report.compare("print", theirs, {case: printed[case] for case in shown})
    custom = accepted(printed)
    theirs = run(reference.read_text, custom)
    report.compare("parse", theirs, run(ours("generic", profile), {case: custom[case] for case in accepted(theirs)}))


def check_move(source: str, target: str, cases: list[Case]) -> Report:
    """The checks `move` and `target`."""
    report, reference = Report(f"{source}>{target}"), reference_of(target)
    outcomes = run(ours("generic", source, target), texts_of(cases), (16, 1))
    moved = accepted(outcomes)
    for case, outcome in outcomes.items():
        if isinstance(outcome, Refusal) and outcome.message.startswith("unreadable"):
            report.faults.append(("move", case, outcome.message))
    report.passed["refused"] += len(outcomes) - len(moved)
    moved = {case: text for case, text in moved.items() if reference.has(case.dialect)}
    # Text comes first, since a fault in it is found sooner.
    readable = report.compare("move", outcomes, run(reference.read_text, moved))
    readable = report.compare("move", outcomes, read_from_our_bytecode(reference, source, target, readable))
    before = run(ours("common", source), texts_of(cases))
    after = run(ours("common", source, target), texts_of(readable))
    report.compare(
        "move",
        before,
        {case: it for case, it in after.items() if is_custom(case, it) and is_custom(case, before[case])},
    )
    if source == DEFAULT_PROFILE:
        check_target(report, target, accepted(before))
    return report


def is_custom(case: Case, printed: Outcome) -> bool:
    return isinstance(printed, str) and f'"{case.subject}"' not in printed


def check_target(report: Report, target: str, custom: dict[Case, str]) -> None:
    """What text gives in `{...}` may be an ordinary attribute to the target. What else it spells may not be lost."""
    spelled = {case: text for case, text in custom.items() if is_custom(case, text) and not re.search(r" \{\w", text)}
    read = accepted(run(ours("generic", target, target), spelled, (16, 1)))
    expected = run(ours("generic", DEFAULT_PROFILE, target), {case: spelled[case] for case in read}, (16, 1))
    # Names and counts may fit the target's own definition, where moving finds no counterpart.
    found: Outcomes = {case: it for case, it in read.items() if isinstance(expected[case], str) or "} : (" in it}
    report.compare("target", expected, found)


def check_profile(profile: str, cases: list[Case]) -> tuple[Report, list[Case]]:
    report, reference = Report(profile), reference_of(profile)
    cases = check_storage(report, reference, profile, [case for case in cases if reference.has(case.dialect)])
    own = None if profile == DEFAULT_PROFILE else OWN_SYNTAX.get(profile, [])
    if isinstance(reference, Program) and own != []:
        check_syntax(report, reference, profile, [it for it in cases if own is None or it.dialect in own])
    return report, cases


def generate(profile: str, dialects: list[str]) -> list[Case]:
    return [Case(**case) for case in rust_tool.ask(["cases", profile, *dialects]) if case["text"]]


def sweep(profiles: list[str], dialects: list[str]) -> Iterator[Report]:
    generated = {profile: generate(profile, dialects) for profile in {DEFAULT_PROFILE, *profiles}}
    with ProcessPoolExecutor() as pool:
        checked = {it: pool.submit(check_profile, it, generated[it]) for it in [DEFAULT_PROFILE, *profiles]}
        moves = []
        for profile, result in checked.items():
            yield result.result()[0]
            for source, target in [(DEFAULT_PROFILE, profile), (profile, DEFAULT_PROFILE)]:
                # A case that both profiles define alike has been checked already, unless the target did not take it.
                shared = set(generated[target]) - {case for case, _ in checked[target].result()[0].unfit}
                if cases := [case for case in checked[source].result()[1] if case not in shared]:
                    moves.append(pool.submit(check_move, source, target, cases))
        yield from (move.result() for move in moves)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("dialects", nargs="*", help="only these")
    parser.add_argument("--profile", action="append", choices=PROFILES, help="only this one, beside the default")
    parser.add_argument("--unfit", action="store_true", help="also show the cases whose values a reference refuses")
    args = parser.parse_args()
    faults = 0
    for report in sweep(args.profile or PROFILES[1:], args.dialects):
        unfit = [("unfit", case, detail) for case, detail in report.unfit if args.unfit]
        for check, case, detail in report.faults + unfit:
            print(f"{check} {report.route} {case}\n{textwrap.indent(detail, '    ')}")
        counts = report.passed + Counter(unfit=len(report.unfit), wrong=len(report.faults))
        print(f"== {report.route}:", ", ".join(f"{count} {what}" for what, count in counts.items()), flush=True)
        faults += len(report.faults)
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main())
