//! Bytecode codecs of MLIR's builtin attributes and types.
