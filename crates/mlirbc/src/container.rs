//! The structure of a bytecode file, which can be walked without decoding it or knowing a dialect.
//!
//! [`Container::read`] finds the sections, [`Container::tables`] indexes them, and [`Tables::walk`] gives an [`Event`]
//! for each op, region and block.

pub use mlirbc_container::{Argument, Block, Container, Error, Event, Op, Region, Section, SectionId, Tables, Walk};
// What a copied file is made of: see `Bytecode::as_copy`.
pub use mlirbc_container::{Chunk, Chunks, Cursor, Payload};
