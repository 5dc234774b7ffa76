"""Run the program in tools/rust, through which these scripts use the table parser and the library."""

import functools
import json
import os
import subprocess
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent


@functools.cache
def program() -> str:
    """Build it, in the Cargo profile that MLIRBC_TOOLS_PROFILE names or else in `dev`."""
    profile = os.environ.get("MLIRBC_TOOLS_PROFILE", "dev")
    command = ["cargo", "build", "--package", "mlirbc-tools", "--profile", profile]
    built = subprocess.run(
        [*command, "--quiet", "--message-format=json-render-diagnostics"], cwd=ROOT, stdout=subprocess.PIPE, check=True
    )
    messages = map(json.loads, built.stdout.splitlines())
    return next(str(message["executable"]) for message in messages if message.get("executable"))


def ask(arguments: list[str], text: str = "") -> list[Any]:
    """The JSON values that a command prints, given `text` as its input."""
    done = subprocess.run([program(), *arguments], input=text.encode(), stdout=subprocess.PIPE, check=True)
    return [json.loads(line) for line in done.stdout.splitlines()]
