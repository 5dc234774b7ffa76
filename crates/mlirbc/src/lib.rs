//! Load, save, build, walk, verify and compare MLIR without LLVM.
