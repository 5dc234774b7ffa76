"""Read and write MLIR with the Python bindings of one build. builds.py starts this, with that build on the path.

Each line of input is a JSON request, and gets a line of JSON in reply.
"""

import importlib.util
import io
import json
import sys
from pathlib import Path
from typing import Any

PACKAGES = {"iree": "iree.compiler", "jax": "jaxlib.mlir", "torch": "torch_mlir"}


class Bindings:
    def __init__(self, family: str) -> None:
        self.family = family

    def module(self, name: str) -> Any:
        return importlib.import_module(f"{PACKAGES[self.family]}.{name}")

    def context(self) -> Any:
        context = self.module("ir").Context()
        context.enable_multithreading(False)
        if self.family == "torch":
            self.module("dialects.torch").register_dialect(context)
        if self.family == "jax":
            registry = self.module("ir").DialectRegistry()
            has_old_name = importlib.util.find_spec("jaxlib.mlir._mlir_libs.register_jax_dialects")
            extension = "register_jax_dialects" if has_old_name else "_jax_mlir_ext"
            self.module(f"_mlir_libs.{extension}").register_dialects(registry)
            context.append_dialect_registry(registry)
            context.load_all_available_dialects()
            self.module("_mlir_libs._mlirHlo").register_mhlo_dialect(context)
            for dialect in ("_sdy", "_chlo", "_stablehlo"):
                self.module(f"_mlir_libs.{dialect}").register_dialect(context)
            importlib.import_module("jaxlib.triton.dialect").register_dialect(context)
        context.allow_unregistered_dialects = True
        return context

    def load(self, data: bytes, context: Any) -> Any:
        if b"StableHLO_v" in data[:16]:
            # An artifact must pass this too, though what is compared is the `vhlo` that it stores.
            self.module("_mlir_libs._stablehlo").deserialize_portable_artifact(context, data)
        return self.module("ir").Module.parse(data, context)

    def answer(self, request: dict[str, Any]) -> None:
        with self.context() as context:
            module = self.load(Path(request["input"]).read_bytes(), context)
            if request["action"] == "print":
                result = module.operation.get_asm(binary=True, print_generic_op_form=True, **request["style"])
            else:
                result = self.write(module, request)
        Path(request["output"]).write_bytes(result)

    def write(self, module: Any, request: dict[str, Any]) -> bytes:
        if request["strip"]:
            self.module("passmanager").PassManager.parse("builtin.module(strip-debuginfo)").run(module.operation)
        if request["artifact"]:
            serialize = self.module("_mlir_libs._stablehlo").serialize_portable_artifact
            return bytes(serialize(module, request["artifact"], allow_other_dialects=True))
        out = io.BytesIO()
        module.operation.write_bytecode(out)
        return out.getvalue()


def main() -> None:
    bindings = Bindings(sys.argv[1])
    for line in sys.stdin:
        try:
            bindings.answer(json.loads(line))
            fault = None
        except Exception as error:  # noqa: BLE001 (each build has exception types of its own)
            fault = str(error)
        print(json.dumps(fault), flush=True)


if __name__ == "__main__":
    main()
