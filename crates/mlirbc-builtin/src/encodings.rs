//! What differs between producers in the encodings of builtin attributes and types.

use crate::{attribute_codes, types};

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
    /// Affine maps, integer sets, strided layouts, graph types and `mxi8` have codes instead of being stored as text.
    pub affine_codes: bool,
    /// Takes the place of the last two: of the codes that mlir-opt 22 lacks, the producer has just these.
    pub only: Option<Codes>,
}

/// A set of codes of builtin attributes, and one of types.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Codes {
    attributes: u64,
    types: u64,
}

impl Codes {
    /// The sets of these codes. Those from 63 up, of which none is known, count as one.
    pub fn new(attributes: impl Iterator<Item = u64>, types: impl Iterator<Item = u64>) -> Self {
        let add = |set: u64, code: u64| set | 1 << code.min(63);
        Self { attributes: attributes.fold(0, add), types: types.fold(0, add) }
    }
}

fn contains(set: u64, code: u64) -> bool {
    set >> code & 1 == 1
}

impl Encodings {
    /// These encodings for a producer that is only known to have the codes that it `used`.
    pub fn limited_to(self, used: Codes) -> Self {
        let no_file_ranges = self.no_file_ranges && !contains(used.attributes, attribute_codes::FILE_RANGE);
        Self { no_file_ranges, only: Some(used), ..self }
    }

    /// Whether the producer has all these codes.
    pub fn has_all(self, codes: Codes) -> bool {
        (0..u64::BITS.into()).all(|code| {
            (!contains(codes.attributes, code) || self.has_attribute_code(code))
                && (!contains(codes.types, code) || self.has_type_code(code))
        })
    }

    pub(crate) fn has_attribute_code(self, code: u64) -> bool {
        match code {
            ..attribute_codes::FILE_RANGE => true,
            attribute_codes::FILE_RANGE => !self.no_file_ranges,
            _ => self.only.map_or(self.affine_codes, |only| contains(only.attributes, code)),
        }
    }

    pub(crate) fn has_type_code(self, code: u64) -> bool {
        match (code, self.only) {
            (..types::code::FIRST_SMALL_TYPE, _) => true,
            (_, Some(only)) => contains(only.types, code),
            (..types::code::GRAPH, None) => self.small_type_codes,
            (_, None) => self.affine_codes,
        }
    }
}
