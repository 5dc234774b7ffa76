//! The string table of MLIR bytecode.
