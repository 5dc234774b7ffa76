//! Reading: one walk over the IR, which decodes each table entry when something first refers to it.

mod decoder;
mod distinct;
mod header;
mod op_kind;
mod ops;
mod properties;
mod resources;
mod survey;

use bytes::Bytes;
use mlirbc_container::{Container, Result};
use mlirbc_ir::Module;
use mlirbc_text::Grammar;

pub use decoder::Decoder;
pub(crate) use decoder::{Gap, Subject};
pub(crate) use header::StoredHeader;
pub(crate) use properties::{stated_version, stored_name};
pub(crate) use survey::{builtin_codes, distinct_headers, native_codes};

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
    read_with_gaps(input, grammar, Locations::Read).map(|(module, _)| module)
}

/// [`read`], which also gives what the profile did not describe.
pub(crate) fn read_with_gaps(input: &Bytes, grammar: &Grammar, locations: Locations) -> Result<(Module, Vec<Gap>)> {
    let container = Container::read(input)?;
    let read = Decoder::new(input, &container.tables()?, grammar).into_module(locations);
    read.map_err(|error| error.with_producer(container.producer))
}
