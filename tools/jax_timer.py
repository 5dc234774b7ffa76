"""Time jaxlib's work on portable artifacts inside this process, so without Python's start-up."""

import importlib
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any


def seconds(work: str, source: Path, version: str, output: Path) -> float:
    """One run of `write`, `read` or `move`, from file to file."""
    ir = importlib.import_module("jaxlib.mlir.ir")
    stablehlo = importlib.import_module("jaxlib.mlir.dialects.stablehlo")
    with importlib.import_module("jax.interpreters.mlir").make_ir_context() as context:

        def load() -> Any:
            return stablehlo.deserialize_portable_artifact(context, source.read_bytes())

        works: dict[str, Callable[[], bytes]] = {
            "write": lambda: stablehlo.serialize_portable_artifact(ir.Module.parseFile(str(source)), version, True),
            "read": lambda: load().operation.get_asm(binary=True),
            "move": lambda: stablehlo.serialize_portable_artifact(load(), version, True),
        }
        output.unlink(missing_ok=True)
        start = time.perf_counter()
        output.write_bytes(works[work]())
        return time.perf_counter() - start
