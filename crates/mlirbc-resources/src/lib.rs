//! The resource sections of MLIR bytecode.
