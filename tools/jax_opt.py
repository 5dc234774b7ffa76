#!/usr/bin/env python3
"""Read MLIR with jaxlib and write it again. This stands in for the `opt` program that jaxlib does not have.

It takes those flags of mlir-opt that goldens need. Run it with a Python that has jax.
"""

import argparse
import importlib
import sys


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input")
    for flag in ("allow-unregistered-dialect", "emit-bytecode"):
        parser.add_argument(f"--{flag}", action="store_true")
    for flag in ("op-generic", "debuginfo", "local-scope"):
        parser.add_argument(f"--mlir-print-{flag}", action="store_true", dest=flag.replace("-", "_"))
    parser.add_argument("--emit-bytecode-version", type=int)
    parser.add_argument("--mlir-elide-elementsattrs-if-larger", type=int, dest="elide")
    parser.add_argument("--artifact", metavar="VERSION", help="write a portable artifact")
    parser.add_argument("--through-artifact", metavar="VERSION", help="print what a portable artifact reads as")
    args = parser.parse_args()
    with importlib.import_module("jax.interpreters.mlir").make_ir_context() as context:
        importlib.import_module("jaxlib.triton.dialect").register_dialect(context)
        context.allow_unregistered_dialects = args.allow_unregistered_dialect
        module = importlib.import_module("jaxlib.mlir.ir").Module.parseFile(args.input)
        if version := args.artifact or args.through_artifact:
            stablehlo = importlib.import_module("jaxlib.mlir.dialects.stablehlo")
            artifact = stablehlo.serialize_portable_artifact(module, version, allow_other_dialects=True)
            if args.artifact:
                sys.stdout.buffer.write(artifact)
                return
            module = stablehlo.deserialize_portable_artifact(context, artifact)
        module = module.operation
        if args.emit_bytecode:
            module.write_bytecode(sys.stdout.buffer, args.emit_bytecode_version)
            return
        text = module.get_asm(
            print_generic_op_form=args.op_generic,
            enable_debug_info=args.debuginfo,
            use_local_scope=args.local_scope,
            large_elements_limit=args.elide,
        )
        print(text)


if __name__ == "__main__":
    main()
