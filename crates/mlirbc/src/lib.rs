//! Load, save, build, walk, verify and compare MLIR, without LLVM.

mod catalog;
mod coverage;
mod diagnostic;
mod dialects;
pub mod diff;
mod document;
pub mod dump;
mod error;
mod expected;
mod foreign;
pub mod golden;
pub mod inspect;
mod load;
pub mod resources;
mod save;
mod strip;
mod verify;

pub use bytes::Bytes;
pub use catalog::Catalog;
pub use coverage::{Coverage, Support};
pub use diagnostic::{Diagnostic, Note, Place};
pub use dialects::{DEFAULT_PROFILE, Dialects};
pub use document::Document;
pub use error::{Error, Result};
pub use expected::unmet_expectations;
pub use foreign::{module_at, require_bytecode};
pub use load::{LoadOptions, SPLIT_MARKER, split};
pub use mlirbc_container as container;
pub use mlirbc_container::{Escaped, Version, is_bytecode};
pub use mlirbc_dialects::profile_names;
pub use mlirbc_ir as ir;
pub use mlirbc_tables::Layer as Table;
pub use mlirbc_text::PrintOptions;
pub use save::{Bytecode, Converted, SaveOptions, convert};
pub use strip::{StripOptions, strip};
