//! Reading: one walk over the IR, which decodes each table entry when something first refers to it.

mod decoder;
mod header;
mod ops;
mod properties;
mod resources;

use bytes::Bytes;
use mlirbc_container::Result;
use mlirbc_ir::Module;
use mlirbc_text::Grammar;

pub use decoder::Decoder;
pub(crate) use decoder::Gap;
pub(crate) use header::StoredHeader;

/// What becomes of the locations of ops and arguments.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Locations {
    /// They are read.
    #[default]
    Read,
    /// All are unknown. Most entries of a file are locations, so that saves a fifth of the time of reading it.
    Skipped,
}

/// Reads a file as one of the grammar's profile. Large data stays in `input`.
///
/// An attribute, a type or an op's properties that the profile does not describe become `Undecoded`.
///
/// # Errors
/// If the file is damaged.
pub fn read(input: &Bytes, grammar: &Grammar) -> Result<Module> {
    crate::read_chosen(input, grammar.clone(), Locations::Read).map(|(module, _)| module)
}
