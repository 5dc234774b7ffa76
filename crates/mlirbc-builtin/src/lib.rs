//! The bytecode encodings of MLIR's builtin attributes and types.
//!
//! An entry is a code and then fields, which refer to strings and to other entries by index. This crate knows the
//! fields and nothing of the tables: an encoder puts them into a [`Sink`], and a decoder takes them from [`Fields`].
//! A writer runs each encoder twice, first to count what the entry refers to and then to emit it, so the two passes
//! cannot disagree.
//!
//! Which codes exist depends on the producer's release and not on the container's version: see [`Encodings`].

mod affine;
mod attribute_codes;
mod attributes;
mod dense;
mod encodings;
mod fields;
mod locations;
mod sink;
mod types;

pub use attributes::{decode_attribute, encode_attribute};
pub use dense::{decode_dense, encode_dense_data};
pub use encodings::{Codes, Encodings};
pub use fields::{Fields, Source};
pub use locations::{as_file_location, may_be_location};
pub use sink::Sink;
pub use types::{decode_type, encode_type};
