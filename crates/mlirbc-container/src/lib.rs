//! The container of MLIR bytecode, read without dialect knowledge.
