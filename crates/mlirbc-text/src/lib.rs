//! The parser and printer of MLIR text.

mod cursor;
mod error;
pub mod literal;
mod output;

pub use cursor::{Cursor, Number, Position};
pub use error::{Note, ParseError, Result};
pub use output::Output;
