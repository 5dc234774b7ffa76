//! Load, save, build, walk, verify and compare MLIR, without LLVM.
//!
//! | To | Use |
//! |---|---|
//! | Load text or bytecode, then walk, print or save it | [`Document`] |
//! | Do what `mlirbc convert` does | [`convert`] |
//! | Change a module | [`Document::edit`] |
//! | Build a module | [`build::Builder`] |
//! | Explain how two files differ | [`diff::compare`] |
//! | Guard a serialization in a `#[test]` | [`golden::assert_matches`] |
//! | Add a dialect | [`Dialects`], [`import`], [`hooks`] |
//! | Walk a file without decoding it | [`container::Container`] |
//!
//! ```
//! use mlirbc::{Document, LoadOptions, SaveOptions};
//!
//! let text = "func.func @twice(%x: i32) -> i32 {
//!   %sum = arith.addi %x, %x : i32
//!   return %sum : i32
//! }";
//! let document = Document::load(text, &LoadOptions::default())?;
//! let names: Vec<_> = document.module.walk().map(|op| op.display_name()).collect();
//! assert_eq!(names, ["builtin.module", "func.func", "arith.addi", "func.return"]);
//!
//! let bytecode = document.save(&SaveOptions::default())?.to_vec()?;
//! assert!(mlirbc::is_bytecode(&bytecode));
//! # Ok::<(), mlirbc::Error>(())
//! ```
//!
//! Nothing here opens a file. Input is [`Bytes`], which can own a `Vec` or a memory map, and output goes to any
//! [`Write`](std::io::Write).

mod artifact;
mod blockers;
pub mod build;
mod catalog;
pub mod container;
mod coverage;
mod diagnostic;
mod dialects;
pub mod diff;
mod document;
pub mod dump;
mod edit;
mod error;
mod excerpt;
mod expected;
mod foreign;
pub mod golden;
pub mod hooks;
pub mod import;
pub mod inspect;
pub mod ir;
mod label;
mod load;
mod parts;
mod producer;
pub mod resources;
mod save;
mod source_map;
mod source_name;
mod strip;
mod text_profile;
mod verify;
mod wrapper;

pub use blockers::{Blocker, Blockers};
pub use bytes::Bytes;
pub use catalog::Catalog;
pub use coverage::{Coverage, Support};
pub use diagnostic::{Diagnostic, Note, Place};
pub use dialects::{DEFAULT_PROFILE, Dialects, require_profile};
pub use document::Document;
pub use error::{Error, Result};
pub use expected::{Verdict, verify_diagnostics};
pub use foreign::require_bytecode;
pub use load::LoadOptions;
pub use mlirbc_bytecode::{Locations, UnknownProperties};
pub use mlirbc_container::{Escaped, Version, is_bytecode};
pub use mlirbc_dialects::profile_names;
pub use mlirbc_ir::parallel::{Execution, Shortcuts, Threads};
pub use mlirbc_tables::{Layer as Table, TABLE_EXTENSION};
pub use mlirbc_text::PrintOptions;
pub use mlirbc_transform::stablehlo::Version as StablehloVersion;
pub use parts::{Part, SPLIT_MARKER, split};
pub use save::{Bytecode, Converted, SaveOptions, convert};
pub use strip::{StripOptions, strip};
pub use wrapper::{WrappedModule, Wrapper, WrapperFormat, module_at};
