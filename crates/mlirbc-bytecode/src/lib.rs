//! The reader and writer of MLIR bytecode.
