//! Integers of any width and floats of every format, held as bits.

mod float_kind;

pub use float_kind::FloatKind;
