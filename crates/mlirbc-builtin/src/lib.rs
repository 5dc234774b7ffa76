//! The bytecode encodings of MLIR's builtin attributes and types.
//!
//! An entry is a code and then fields, which refer to strings and to other entries by index. This crate knows the
//! fields and nothing of the tables: an encoder puts them into a [`Sink`], and a decoder takes them from [`Fields`].
//! A writer runs each encoder twice, first to count what the entry refers to and then to emit it, so the two passes
//! cannot disagree.
//!
//! Which codes exist depends on the producer's release and not on the container's version: see [`Encodings`].

mod affine;
mod attributes;
mod dense;
mod fields;
mod locations;
mod sink;
mod types;

pub use attributes::{decode_attribute, encode_attribute};
pub use dense::{decode_dense, encode_dense_data};
pub use fields::{Fields, Source};
pub use locations::{as_file_location, may_be_location};
pub use sink::Sink;
pub use types::{decode_type, encode_type};

/// How a producer's builtin encodings differ from those of mlir-opt 22, which are the default.
///
/// Decoding accepts every code whatever is set here, since no code has ever been reused.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Encodings {
    /// There is no code for a file range, which is narrowed to its start.
    pub no_file_ranges: bool,
    /// A dense `tf32` element takes four bytes instead of three.
    pub padded_tf32: bool,
    /// A scalable vector has the number of its trailing scalable dimensions instead of a flag for each.
    pub counted_scalable_dimensions: bool,
    /// `tf32`, the floats of eight bits or fewer and `token` have codes instead of being stored as text.
    pub small_type_codes: bool,
    /// Affine maps, integer sets, strided layouts and graph types have codes instead of being stored as text.
    pub affine_codes: bool,
}
