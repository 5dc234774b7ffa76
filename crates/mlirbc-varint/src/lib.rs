//! The prefix varints of MLIR bytecode, and a bounds-checked cursor.
