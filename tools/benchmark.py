#!/usr/bin/env python3
"""Time mlirbc beside the reference tools, and print a Markdown table.

Each figure is the median of alternating runs of a whole process that writes to a file. The reference is
the fastest of those on PATH that read the input. Needs a release build, and GNU time for peak memory.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import jax_timer
from reference import ROOT, ToolError, run
from workloads import MEGABYTE, WORKLOADS, small

REFERENCES = ["mlir-opt-22", "iree-opt"]
MANY_FILES = "thousand-files"
COLUMNS = ["Input", "Size", "Work", "mlirbc", "CPU", "Memory", "Reference", "Time", "Memory", "Ratio"]
# The work on portable artifacts: each is written for the first version, and moved to the second.
ARTIFACT_WORKS = ["write", "read", "move"]
ARTIFACT_VERSIONS = ("1.17.0", "1.11.0")

Command = list[str]


@dataclass(frozen=True)
class Timing:
    """Seconds."""

    wall: float
    cpu: float


def time_once(command: Command) -> Timing:
    """Raises ToolError if the command fails."""
    quiet = [(os.POSIX_SPAWN_OPEN, descriptor, os.devnull, os.O_WRONLY, 0) for descriptor in (1, 2)]
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ, file_actions=quiet), 0)
    wall = time.perf_counter() - start
    if status != 0:
        raise ToolError(f"{' '.join(command)} failed")
    return Timing(wall, usage.ru_utime + usage.ru_stime)


def peak_memory(command: Command) -> str:
    """A child of this script would inherit the script's peak, so a small parent has to measure it."""
    done = subprocess.run(["time", "--format=%M", *command], capture_output=True, check=True)
    return f"{int(done.stderr.split()[-1]) / 1024:.0f} MB"


def succeeds(command: Command) -> bool:
    try:
        time_once(command)
    except (ToolError, FileNotFoundError):
        return False
    return True


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.{1 if seconds < 0.1 else 0}f} ms"


@dataclass
class Bench:
    mlirbc: str
    references: list[str]
    runs: int
    folder: Path
    profile: str

    @property
    def output(self) -> Path:
        return self.folder / "output"

    def medians(self, commands: list[Command]) -> list[Timing]:
        def fresh_run(command: Command) -> Timing:
            self.output.unlink(missing_ok=True)
            return time_once(command)

        rounds = [[fresh_run(command) for command in commands] for _ in range(self.runs)]
        return [
            Timing(statistics.median(one.wall for one in timings), statistics.median(one.cpu for one in timings))
            for timings in zip(*rounds, strict=True)
        ]

    def compare(self, ours: list[str], theirs: list[str] | None, *, repeats: int = 1) -> list[str]:
        """The cells for one piece of work, which takes the reference `repeats` such processes."""
        command = [self.mlirbc, *ours]
        flags = ["--allow-unregistered-dialect", *(theirs or []), "-o", str(self.output)]
        rivals = [[tool, *flags] for tool in self.references if theirs and succeeds([tool, *flags])]
        time_once(command)
        own, *others = self.medians([command, *rivals])
        cells = [milliseconds(own.wall), milliseconds(own.cpu), peak_memory(command)]
        if not rivals:
            return [*cells, "", "", "", ""]
        wall, rival = min((timing.wall * repeats, rival) for timing, rival in zip(others, rivals, strict=True))
        return [*cells, rival[0], milliseconds(wall), peak_memory(rival), f"{wall / own.wall:.1f}x"]

    def compare_with_jaxlib(self, work: str, source: Path) -> list[str]:
        artifact, (newer, older) = self.folder / "artifact.mlirbc", ARTIFACT_VERSIONS
        run([self.mlirbc, "convert", str(source), "--target", f"stablehlo-{newer}", "-o", str(artifact)], Path.cwd())
        given, version = (source, newer) if work == "write" else (artifact, older)
        verb = ["print"] if work == "read" else ["convert", "--target", f"stablehlo-{version}"]
        command = [self.mlirbc, *verb, str(given), "-o", str(self.output)]
        ours, theirs = [], []
        for _ in range(self.runs):
            theirs.append(jax_timer.seconds(work, given, version, self.output))
            self.output.unlink()
            ours.append(time_once(command))
        wall, cpu = statistics.median(one.wall for one in ours), statistics.median(one.cpu for one in ours)
        rival = statistics.median(theirs)
        cells = [milliseconds(wall), milliseconds(cpu), peak_memory(command)]
        return [*cells, "jaxlib", milliseconds(rival), "", f"{rival / wall:.1f}x"]

    def rows(self, source: Path, works: list[str]) -> Iterator[list[str]]:
        text, bytecode, output = str(source), str(self.folder / "input.mlirbc"), ["-o", str(self.output)]
        convert = ["convert", text, "--from", self.profile]
        if set(works) - set(ARTIFACT_WORKS):
            run([self.mlirbc, *convert, "-o", bytecode], Path.cwd())
        commands: dict[str, tuple[list[str], list[str] | None]] = {
            "convert": ([*convert, *output], [text, "--emit-bytecode"]),
            "print": (["print", bytecode, *output], [bytecode]),
            "inspect": (["inspect", bytecode], None),
            "verify": (["verify", bytecode], None),
        }
        size = source.stat().st_size
        shown_size = f"{size / MEGABYTE:.1f} MB" if size > MEGABYTE else f"{size / 1024:.0f} kB"
        for work in works:
            cells = self.compare_with_jaxlib(work, source) if work in ARTIFACT_WORKS else self.compare(*commands[work])
            yield [source.stem, shown_size, work, *cells]

    def generated_rows(self, name: str, scale: float, works: list[str]) -> Iterator[list[str]]:
        if name == MANY_FILES:
            files = [str(self.folder / f"{index}.mlir") for index in range(1000)]
            for file in files:
                Path(file).write_text("".join(small(scale)))
            yield [name, "", "convert", *self.compare(["convert", *files], [files[0], "--emit-bytecode"], repeats=1000)]
            return
        source = self.folder / f"{name}.mlir"
        with source.open("w") as out:
            out.writelines(WORKLOADS[name](scale))
        yield from self.rows(source, works)
        source.unlink()


def print_row(cells: list[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def main() -> int:
    names = [*WORKLOADS, MANY_FILES]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="*", help=f"text files, or any of {', '.join(names)} (default: all of these)")
    parser.add_argument(
        "--work",
        nargs="+",
        choices=["convert", "print", "inspect", "verify", *ARTIFACT_WORKS],
        help="(default: convert and print, or the last three for StableHLO workloads)",
    )
    parser.add_argument("--runs", type=int, default=5, help="runs of each command (default: %(default)s)")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the size of the generated inputs")
    parser.add_argument("--profile", default="mlir-22", help="the profile of the text (default: %(default)s)")
    parser.add_argument("--mlirbc", type=Path, default=ROOT / "target/release/mlirbc")
    parser.add_argument("--references", nargs="*", default=REFERENCES, help="(default: %(default)s)")
    args = parser.parse_args()
    if not args.mlirbc.exists() or shutil.which("time") is None:
        parser.error(f"needs {args.mlirbc} (cargo build --release) and GNU time")
    print_row(COLUMNS)
    print_row(["---"] * len(COLUMNS))
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(str(args.mlirbc.resolve()), args.references, args.runs, Path(folder), args.profile)
        try:
            for name in args.inputs or names:
                generated = name in names
                works = args.work or (ARTIFACT_WORKS if name.startswith("stablehlo-") else ["convert", "print"])
                for row in (
                    bench.generated_rows(name, args.scale, works) if generated else bench.rows(Path(name), works)
                ):
                    print_row(row)
        except ToolError as error:
            print(f"error: {error}", file=sys.stderr)
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
