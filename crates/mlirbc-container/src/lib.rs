//! The container of MLIR bytecode: everything that can be read and written without knowing a dialect.
//!
//! Reading has three layers. Each borrows from the file and touches only the bytes it needs.
//!
//! 1. [`Container`] frames the header and the sections.
//! 2. [`Tables`] indexes the strings, names, attributes, types, properties and resources.
//! 3. [`Walk`] steps through ops, blocks and regions.
//!
//! Writing mirrors them: [`IrWriter`], [`EntryWriter`], [`PropertyWriter`] and [`write_names`] make section bodies,
//! and [`Sections`] assembles the file as [`Chunks`] that refer to large payloads instead of copying them. [`Rewrite`]
//! changes a file without decoding its IR.
//!
//! ```
//! use mlirbc_container::{Container, Event};
//!
//! # let bytes = b"ML\xEFR\x01tool\0\x01\x0B\x03\x01\x01\x03\x03\x03\x0B\x03\x01\x01\x03\x07\x02\x03\x1F\
//! #     \x04\x09\x05\x01\0\x01\0\x25\x05\x0F\x11builtin\0module\0";
//! let container = Container::read(bytes)?;
//! let tables = container.tables()?;
//! let mut walk = tables.walk();
//! while let Some((_, event)) = walk.next_event()? {
//!     if let Event::Op(op) = event {
//!         assert_eq!(tables.names.full_name(op.name).to_string(), "builtin.module");
//!     }
//! }
//! # Ok::<(), mlirbc_container::Error>(())
//! ```

mod assemble;
mod entries;
mod file;
mod ir;
mod names;
mod properties;
mod rewrite;
mod section;
mod tables;
mod version;

pub use assemble::{Producer, Sections};
pub use entries::{Entry, EntryKind, EntryRecord, EntryTable, EntryWriter, visit_entry_index};
pub use file::{Container, MAGIC, is_bytecode};
pub use ir::{Argument, Block, Event, IrWriter, Op, Region, UseOrder, UseOrders, Walk};
pub use mlirbc_resources as resources;
pub use mlirbc_strings::{Escaped, Str, StringTable, StringWriter};
pub use mlirbc_varint::{Cause, Chunk, Chunks, Cursor, Error, Payload, PushVarint, Result, SectionId};
pub use names::{Dialect, NameRecord, NameTable, OpName, visit_names, write_names};
pub use properties::{PropertyTable, PropertyWriter};
pub use rewrite::Rewrite;
pub use section::Section;
pub use tables::{Bounds, Tables};
pub use version::Version;
