//! The string table of MLIR bytecode.
//!
//! Strings are bytes: they may hold NULs and need not be UTF-8.
//!
//! ```
//! use mlirbc_strings::{StringTable, StringWriter};
//! use mlirbc_varint::Cursor;
//!
//! let mut writer = StringWriter::default();
//! assert_eq!([b"func", b"main", b"func"].map(|string| writer.insert(string)), [0, 1, 0]);
//! let section = writer.finish();
//!
//! let table = StringTable::read(Cursor::new(&section))?;
//! assert_eq!(table.get(1), Some(&b"main"[..]));
//! # Ok::<(), mlirbc_varint::Error>(())
//! ```

mod reader;
mod text;
mod writer;

pub use reader::StringTable;
pub use text::{Escaped, Str};
pub use writer::StringWriter;
