//! The byte-level primitives of MLIR bytecode: prefix varints, a bounds-checked cursor and chunked output.
//!
//! A prefix varint says how long it is in its first byte: one more than the number of trailing zero bits. It is as
//! short as LEB128, but is decoded with one load and two shifts instead of a loop.
//!
//! ```
//! use mlirbc_varint::{Cursor, PushVarint};
//!
//! let mut bytes = Vec::new();
//! bytes.push_varint(300);
//! bytes.push_signed(-1);
//! assert_eq!(bytes, [0xB2, 0x04, 0x03]);
//!
//! let mut cursor = Cursor::new(&bytes);
//! assert_eq!(cursor.varint()?, 300);
//! assert_eq!(cursor.signed()?, -1);
//! assert_eq!(cursor.byte().unwrap_err().offset(), 3);
//! # Ok::<(), mlirbc_varint::Error>(())
//! ```

mod chunks;
mod cursor;
mod encode;
mod error;
mod section;

pub use chunks::{Chunk, Chunks, Payload};
pub use cursor::Cursor;
pub use encode::{PADDING_BYTE, PushVarint, padding_len, unzigzag, varint_len, zigzag};
pub use error::{Cause, Error, Result};
pub use section::SectionId;
