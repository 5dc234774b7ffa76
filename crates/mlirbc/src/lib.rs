//! Load, save, build, walk, verify and compare MLIR, without LLVM.

mod diagnostic;
mod error;

pub use bytes::Bytes;
pub use diagnostic::{Diagnostic, Note, Place};
pub use error::{Error, Result};
pub use mlirbc_container::Escaped;
