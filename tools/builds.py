"""The programs that write bytecode: releases of mlir-opt, and the builds that install-references.sh puts beside them."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import Self

from reference import DEFAULT_PROFILE, MAGIC, ROOT, ToolError, run, tool_of

OLDER_BUILDS = Path(sys.prefix).parent / "builds"
# Those that are installed in the tools' own Python.
CURRENT_BUILDS = ("iree-3.14", "jax-0.10")


def build_of(path: Path) -> str | None:
    """The build that wrote a file: the one in its name, as in `a.iree-3.6.0.mlirbc`, or else by its producer."""
    if tag := re.search(r"\.(iree|jax|torch-mlir)(?:lib)?-(\d+\.\d+)", path.name):
        return f"{tag[1]}-{tag[2]}"
    with path.open("rb") as file:
        producer = file.read(64)[len(MAGIC) + 1 :].partition(b"\0")[0].decode(errors="replace")
    if release := re.fullmatch(r"MLIR(\d+)\.\d+\.\d+", producer):
        return f"mlir-{release[1]}"
    if producer.startswith("fixed"):
        return producer.partition(" ")[2] or DEFAULT_PROFILE
    if producer.startswith("StableHLO_v"):
        return "jax-0.10"
    return {"MLIR23.0.0git": "jax-0.10", "MLIR24.0.0git": "iree-3.14"}.get(producer)


class Build:
    """One build. If it has Python bindings, one process serves all requests, since it is slow to start."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.family = name.partition("-")[0]
        self.worker: subprocess.Popen[str] | None = None
        if self.family != "mlir" and name not in CURRENT_BUILDS and not (OLDER_BUILDS / name).is_dir():
            sys.exit(f"{name} is not installed; run tools/install-references.sh")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self.worker is not None:
            self.worker.communicate()

    def text_of(self, source: Path, scratch: Path, *, locations: bool, resources: bool) -> bytes:
        """A file in generic form. Raises ToolError if the build refuses it."""
        # The bindings of torch-mlir lack `tm_tensor`, and its program lacks `affine`.
        if self.family == "mlir" or (self.family == "torch" and b"tm_tensor" in source.read_bytes()):
            flags = ["--mlir-print-debuginfo"] * locations + ["--mlir-print-local-scope"] * (not resources)
            command = [*tool_of(self.name), "--allow-unregistered-dialect", "--mlir-print-op-generic", *flags]
            return run([*command, "--mlir-disable-threading", str(source)], ROOT)
        style = {"enable_debug_info": locations, "use_local_scope": not resources}
        return self.ask(source, scratch, action="print", style=style)

    def bytecode_of(self, source: Path, scratch: Path, *, strip: bool, artifact: str | None) -> bytes:
        """A file as bytecode, or as a portable artifact of a StableHLO version."""
        return self.ask(source, scratch, action="write", strip=strip, artifact=artifact)

    def ask(self, source: Path, scratch: Path, **request: object) -> bytes:
        if self.worker is None:
            self.worker = subprocess.Popen(
                [sys.executable, str(ROOT / "tools" / "build_worker.py"), self.family],
                env={**os.environ, "PYTHONPATH": str(OLDER_BUILDS / self.name)},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                text=True,
            )
        assert self.worker.stdin and self.worker.stdout
        output = scratch / "reply"
        print(json.dumps({"input": str(source), "output": str(output), **request}), file=self.worker.stdin, flush=True)
        reply = self.worker.stdout.readline()
        if not reply:
            self.worker.communicate()
            self.worker = None
            raise ToolError(f"{self.name} crashed")
        if (fault := json.loads(reply)) is not None:
            raise ToolError(fault)
        return output.read_bytes()
