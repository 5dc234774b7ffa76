"""Put many small cases through mlirbc or a reference at once, and tell what became of each.

A case is one `"sweep.case"` op. Few are valid, and only some references can skip their verifier. So the module around
the cases is made invalid itself: every reference then stops before it looks inside, and prints in its message what it
has read.
"""

import importlib
import json
import os
import re
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import rust_tool
from reference import tool_of

INVALID = "{invalid}"
SHOWN = re.compile(r"found: 'invalid'.*?see current operation: ?\n(.*)", re.DOTALL)
UNVERIFIED = ["--mlir-very-unsafe-disable-verifier-on-parsing", "--verify-each=0"]
MARKER = "// -----\n"
NUMBERED = re.compile(r"(%arg|%|distinct\[)\d+\b")
# MLIR's verifier adds this, which does not run here. mlirbc always does.
MEMOIZED = re.compile(r" \{linalg.memoized_indexing_maps = \[[^]]*\]\}")
# An unknown op between the modules of one run. The message about it tells where those of a module end.
FENCE = "fence"
FENCE_MESSAGE = re.compile(rf"^.*error: custom op '{FENCE}' is unknown.*\n{FENCE}\n\^\n", re.MULTILINE)


@dataclass(frozen=True)
class Refusal:
    message: str


Outcome = str | Refusal
Step = Callable[[list[str]], Sequence[Outcome]]
"""Turns each of some modules into text."""


def module_of(cases: Sequence[str], attributes: str = INVALID) -> str:
    return '"builtin.module"() ({\n' + "\n".join(cases) + f"\n}}) {attributes} : () -> ()\n"


def cases_in(module: str) -> list[str]:
    """The cases of a printed module, with names that do not depend on the other cases."""

    def renumbered(case: str) -> str:
        numbers: dict[str, int] = {}
        return NUMBERED.sub(lambda name: f"{name[1]}{numbers.setdefault(name[0], len(numbers))}", case)

    body = MEMOIZED.sub("", module[: module.rindex("\n}")])
    return [renumbered(case) for case in re.split(r'\n  (?="sweep\.case")', body)[1:]]


def each_case(step: Step, cases: Sequence[str], sizes: Sequence[int]) -> list[Outcome]:
    """What a step makes of each case. A batch that is refused is tried again in smaller ones."""
    batches = [cases[start : start + sizes[0]] for start in range(0, len(cases), sizes[0])]
    printed = list(zip(batches, step([module_of(batch) for batch in batches]) if batches else [], strict=True))
    failed = [case for batch, text in printed if isinstance(text, Refusal) and len(batch) > 1 for case in batch]
    retried = iter(each_case(step, failed, sizes[1:]) if failed else [])
    outcomes: list[Outcome] = []
    for batch, text in printed:
        if isinstance(text, str):
            outcomes += (case for case, _ in zip(cases_in(text), batch, strict=True))
        else:
            outcomes += [next(retried) for _ in batch] if len(batch) > 1 else [text]
    return outcomes


def ours(form: str, profile: str, target: str | None = None) -> Step:
    """mlirbc reads text, takes it through bytecode if there is a target, and gives one of the forms."""

    def step(modules: list[str]) -> list[Outcome]:
        requests = ({"text": text, "profile": profile, "target": target, "form": form} for text in modules)
        answers = rust_tool.ask(["convert"], "\n".join(map(json.dumps, requests)))
        return [answer["Ok"] if "Ok" in answer else Refusal(answer["Err"]) for answer in answers]

    return step


def what_was_read(messages: str) -> Outcome:
    shown = SHOWN.search(messages)
    return shown[1] if shown else Refusal(first_error(messages))


def first_error(messages: str) -> str:
    return messages.partition("error: ")[2].partition("\n")[0] or "it crashed"


class Program:
    """mlir-opt, or a program like it."""

    def __init__(self, profile: str) -> None:
        self.command = [*tool_of(profile), "--allow-unregistered-dialect", "--mlir-disable-threading"]
        self.can_skip_verifier = UNVERIFIED[0].encode() in self.run(["--help"], b"").stdout

    def has(self, dialect: str) -> bool:
        """IREE loads `index` only for a dialect that depends on it."""
        return dialect != "index" or self.command[0] != "iree-opt"

    def run(self, flags: list[str], data: bytes) -> subprocess.CompletedProcess[bytes]:
        quiet = os.environ | {"LLVM_DISABLE_SYMBOLIZATION": "1"}
        return subprocess.run([*self.command, *flags], input=data, capture_output=True, check=False, env=quiet)

    def run_split(self, flags: list[str], modules: list[str]) -> list[tuple[str, str]]:
        """The output and the messages for each module. One that the program crashes on has neither."""
        results: list[tuple[str, str]] = []
        while rest := modules[len(results) :]:
            text = MARKER.join(f"{module}{MARKER}{FENCE}\n" for module in rest)
            done = self.run(["--split-input-file", *flags], text.encode())
            messages = FENCE_MESSAGE.split(done.stderr.decode(errors="replace"))[:-1]
            if len(messages) == len(rest):
                return results + list(zip(done.stdout.decode().split(MARKER)[::2], messages, strict=True))
            # The crash took the output so far with it.
            results += [*self.run_split(flags, rest[: len(messages)]), ("", "")]
        return results

    def read_text(self, modules: list[str]) -> list[Outcome]:
        return [what_was_read(messages) for _, messages in self.run_split([], modules)]

    def read_bytecode(self, bytecode: bytes) -> Outcome:
        return what_was_read(self.run([], bytecode).stderr.decode(errors="replace"))

    def write_bytecode(self, module: str) -> bytes:
        return self.run([*UNVERIFIED, "--emit-bytecode"], module.encode()).stdout

    def print_unverified(self, modules: list[str]) -> list[Outcome]:
        return self.print([*UNVERIFIED, "--mlir-print-assume-verified"], modules)

    def print_valid(self, modules: list[str]) -> list[Outcome]:
        return self.print([], [module.replace(INVALID, "") for module in modules])

    def print(self, flags: list[str], modules: list[str]) -> list[Outcome]:
        results = self.run_split([*flags, "--mlir-print-local-scope"], modules)
        return [output if output.strip() else Refusal(first_error(messages)) for output, messages in results]


class Jaxlib:
    """jaxlib, which has no program, and cannot skip its verifier."""

    def __init__(self) -> None:
        self.ir: Any = importlib.import_module("jaxlib.mlir.ir")
        self.context = importlib.import_module("jax.interpreters.mlir").make_ir_context()
        self.context.allow_unregistered_dialects = True

    def has(self, dialect: str) -> bool:
        """Whether JAX loads it. jaxlib has more, for the compilers inside it."""
        try:
            return bool(self.context.get_dialect_descriptor(dialect))
        except ValueError:
            return False

    def read_text(self, modules: list[str]) -> list[Outcome]:
        return [self.read_bytecode(module.encode()) for module in modules]

    def read_bytecode(self, bytecode: bytes) -> Outcome:
        try:
            self.ir.Module.parse(bytecode, self.context)
        except self.ir.MLIRError as error:
            first = error.error_diagnostics[0]
            return what_was_read("\n".join([f"error: {first.message}", *(note.message for note in first.notes)]))
        return Refusal("it took the invalid module")


Reference = Program | Jaxlib


def reference_of(profile: str) -> Reference:
    return Jaxlib() if profile.startswith("jax-") else Program(profile)
