//! Integers of any width and floats of every format, held as bits.

mod float_bits;
mod float_kind;
mod float_text;
mod integer;

pub use float_kind::FloatKind;
pub use float_text::{BeyondDouble, FloatRounding};
pub use integer::{IntegerFormat, sign_extend};
