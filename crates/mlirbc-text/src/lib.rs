//! The parser and printer of MLIR text.
