//! Reading: one walk over the IR, which decodes each table entry when something first refers to it.

mod decoder;
mod ops;
mod properties;
mod resources;

use bytes::Bytes;
use mlirbc_container::{Container, Result};
use mlirbc_ir::Module;
use mlirbc_text::Grammar;

pub use decoder::Decoder;

/// Reads a file as one of the grammar's profile. Large data stays in `input`.
///
/// An attribute, a type or an op's properties that the profile does not describe become `Undecoded`.
///
/// # Errors
/// If the file is damaged.
pub fn read(input: &Bytes, grammar: &Grammar) -> Result<Module> {
    let container = Container::read(input)?;
    let tables = container.tables()?;
    let read = Decoder::new(input, &tables, grammar).into_module();
    read.map(|(module, _)| module).map_err(|error| error.with_producer(container.producer))
}
