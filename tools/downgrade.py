#!/usr/bin/env python3
"""Downgrade an export of today's JAX with mlirbc, and check that jaxlib 0.4.38 computes the same numbers from it."""

import argparse
import importlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from builds import OLDER_BUILDS
from reference import ROOT, ToolError, run

OLD_BUILD = "jax-0.4"
TARGETS = ["stablehlo-0.9.0", "stablehlo-1.0.0", "stablehlo-1.8.4"]


def export_model(folder: Path) -> Any:
    """Write the artifact and the input of a small attention layer's gradient, and give its result."""
    jax = importlib.import_module("jax")
    rng = np.random.default_rng(0)
    x, *weights = rng.standard_normal((4, 8, 8), dtype=np.float32) / 2

    def loss(x: Any) -> Any:
        query, key, value = (x @ weight for weight in weights)
        return jax.numpy.tanh(jax.nn.gelu(jax.nn.softmax(query @ key.T) @ value)).sum()

    model = jax.jit(jax.grad(loss))
    (folder / "model.mlirbc").write_bytes(jax.export.export(model)(x).mlir_module_serialized)
    np.save(folder / "input.npy", x)
    return np.asarray(model(x))


def execute(artifacts: list[Path]) -> None:
    """Run artifacts with the old jaxlib, which is first on the path, and save each result beside its artifact."""
    # Importing jax would set these.
    jit = importlib.import_module("jaxlib.xla_extension").jax_jit
    jit.set_thread_local_state_initialization_callback(lambda: None)
    jit.global_state().enable_memories = jit.global_state().enable_x64 = False
    client = importlib.import_module("jaxlib.xla_client").make_cpu_client()
    stablehlo = importlib.import_module("jaxlib.mlir._mlir_libs._stablehlo")
    for artifact in artifacts:
        program = client.compile(stablehlo.deserialize_portable_artifact_str(artifact.read_bytes()))
        (result,) = program.execute([client.buffer_from_pyval(np.load(artifact.with_name("input.npy")))])
        np.save(artifact.with_suffix(".npy"), np.asarray(result))


def old_jaxlib_runs(*artifacts: Path, quiet: bool = False) -> bool:
    command = [sys.executable, __file__, "--execute", *map(str, artifacts)]
    env = {**os.environ, "PYTHONPATH": str(OLDER_BUILDS / OLD_BUILD)}
    return subprocess.run(command, env=env, capture_output=quiet, check=False).returncode == 0


def check(mlirbc: Path, folder: Path) -> None:
    expected, original = export_model(folder), folder / "model.mlirbc"
    artifacts = [folder / f"{target}.mlirbc" for target in TARGETS]
    for target, artifact in zip(TARGETS, artifacts, strict=True):
        run([str(mlirbc), "convert", str(original), "--target", target, "-o", str(artifact)], folder)
    if old_jaxlib_runs(original, quiet=True):
        raise ToolError("the old jaxlib runs the export as it is, so the downgrade proves nothing")
    if not old_jaxlib_runs(*artifacts):
        raise ToolError("the old jaxlib does not run a downgraded artifact")
    for artifact in artifacts:
        error = np.abs(np.load(artifact.with_suffix(".npy")) - expected).max()
        print(f"{artifact.stem}: the results differ by at most {error:.1e}")
        # The two compilers may round otherwise.
        if not error <= 1e-5:
            raise ToolError("the old jaxlib gives other numbers")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mlirbc", type=Path, default=ROOT / "target/release/mlirbc")
    parser.add_argument("--execute", nargs="+", type=Path, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.execute:
        execute(args.execute)
        return 0
    with tempfile.TemporaryDirectory() as folder:
        try:
            check(args.mlirbc.resolve(), Path(folder))
        except ToolError as error:
            print(f"error: {error}", file=sys.stderr)
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
