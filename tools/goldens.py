#!/usr/bin/env python3
"""Make the goldens of fixtures with the reference tools. See fixtures/README.md."""

import argparse
import glob
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from reference import DEFAULT_PROFILE, ROOT, ToolError, accepts, run_reference, with_producer

HEADER = b"// goldens:"
SPLIT_MARKER = b"// -----"

# The last version of the container whose bytes do not tell whether an op's dialect was loaded.
TWIN_VERSION = 4

# The flags of each style of text. The test of the fixtures knows the same names.
STYLES = {
    "custom": [],
    "generic": ["--mlir-print-op-generic", "--mlir-print-debuginfo"],
    "locations": ["--mlir-print-debuginfo"],
    "local-scope": ["--mlir-print-debuginfo", "--mlir-print-local-scope"],
    "elided": ["--mlir-elide-elementsattrs-if-larger=4"],
}


def read_options(source: Path) -> dict[str, str]:
    """The options in a fixture's first line, and the defaults of the others."""
    options = {"profile": DEFAULT_PROFILE, "versions": "", "text": "custom,generic"}
    options |= {"kind": "goldens", "dialects": "", "twin": "", "artifacts": ""}
    first_line = source.read_bytes().partition(b"\n")[0]
    for word in first_line.removeprefix(HEADER).decode().split() if first_line.startswith(HEADER) else []:
        name, _, value = word.partition("=")
        if name not in options:
            raise ToolError(f"{source}: unknown option {name}; there are {', '.join(options)}")
        options[name] = value
    return options


def check_verdicts(source: Path, profile: str) -> None:
    """The reference must refuse exactly the parts that expect an error."""
    line = 1
    for part in source.read_bytes().split(SPLIT_MARKER):
        is_valid = b"expected-error" not in part
        if accepts(profile, part) != is_valid:
            raise ToolError(f"{source}:{line}: the reference {'refuses' if is_valid else 'accepts'} this part")
        line += part.count(b"\n")


def make_goldens(source: Path) -> dict[Path, bytes]:
    options = read_options(source)
    profile = options["profile"]
    # No reference can load a fixture's own dialects.
    if options["kind"] == "errors" and not options["dialects"]:
        check_verdicts(source, profile)
    if options["kind"] not in ("goldens", "lossy"):
        return {}
    producer = "fixed" if profile == DEFAULT_PROFILE else f"fixed {profile}"

    def bytecode(*flags: str, of: Path = source) -> bytes:
        return with_producer(run_reference(profile, of, ["--emit-bytecode", *flags]), producer)

    if options["kind"] == "lossy":
        return {source.with_suffix(".mlirbc"): bytecode()}
    if twin := options["twin"]:
        return {
            source.with_suffix(".mlirbc"): bytecode(f"--emit-bytecode-version={TWIN_VERSION}", of=source.parent / twin)
        }
    goldens = {".mlirbc": bytecode()}
    for version in filter(None, options["versions"].split(",")):
        goldens[f".v{version}.mlirbc"] = bytecode(f"--emit-bytecode-version={version}")
    if artifacts := list(filter(None, options["artifacts"].split(","))):
        for version in artifacts:
            goldens[f".{version}.artifact"] = run_reference(profile, source, [f"--artifact={version}"])
        goldens[".read"] = run_reference(profile, source, [f"--through-artifact={artifacts[-1]}"])
    for style in filter(None, options["text"].split(",")):
        if style not in STYLES:
            raise ToolError(f"{source}: unknown style {style}; there are {', '.join(STYLES)}")
        goldens[f".{style}.txt"] = run_reference(profile, source, STYLES[style])
    return {source.with_suffix(suffix): content for suffix, content in goldens.items()}


def update(source: Path, *, check: bool) -> list[Path]:
    """Bring the goldens of one fixture up to date, and name those that were not."""
    patterns = [
        glob.escape(source.stem) + suffix for suffix in (".mlirbc", ".v?.mlirbc", ".*.txt", ".*.artifact", ".read")
    ]
    old = {path: path.read_bytes() for pattern in patterns for path in source.parent.glob(pattern)}
    new = make_goldens(source)
    stale = sorted(path for path in old.keys() | new.keys() if old.get(path) != new.get(path))
    for path in [] if check else stale:
        if path in new:
            path.write_bytes(new[path])
        else:
            path.unlink()
    return stale


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, help="fixtures or folders of them (default: all)")
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a golden is stale")
    args = parser.parse_args()
    paths: list[Path] = args.paths or [ROOT / "fixtures"]
    sources = [source for path in paths for source in (sorted(path.rglob("*.mlir")) if path.is_dir() else [path])]
    failed = False
    with ThreadPoolExecutor() as pool:
        for job in [pool.submit(update, source, check=args.check) for source in sources]:
            try:
                for path in job.result():
                    print(f"{'stale' if args.check else 'updated'}: {path}")
                    failed |= args.check
            except (ToolError, OSError) as error:
                print(f"error: {error}", file=sys.stderr)
                failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
