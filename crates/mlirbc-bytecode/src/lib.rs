//! Reads MLIR bytecode into IR, and writes IR as bytecode, byte for byte as MLIR does.
//!
//! The container's layout is the business of `mlirbc-container`, and the builtin attributes and types that of
//! `mlirbc-builtin`. This crate adds what needs the IR or the dialect tables: the numbering of everything, the layouts
//! of properties, and dialects' native encodings. It also tells which profile a file is of.
//!
//! ```
//! use mlirbc_bytecode::{WriteOptions, read, write};
//! use mlirbc_text::{Grammar, ParseOptions, parse_module};
//!
//! let grammar = Grammar::default();
//! let parsed = parse_module(&r#""demo.op"() : () -> ()"#.into(), &grammar, &ParseOptions::default())?;
//! let bytes = write(&parsed.module, &grammar, &WriteOptions::default())?.to_vec()?;
//! let module = read(&bytes.into(), &grammar)?;
//! assert!(module.walk().any(|op| op.is("demo.op")));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod absent;
mod detect;
mod layout;
mod native;
mod origin;
mod read;
mod stored;
mod write;

pub use absent::refuse_absent;
pub use detect::{Detection, Doubt, Reason, contradiction, detect, read_chosen, read_detected};
pub use origin::Origin;
pub use read::{Decoder, Locations, read};
pub use stored::{as_stored, restore};
pub use write::{BlobPayload, UnknownProperties, WriteError, WriteOptions, has_string_ids, write};
