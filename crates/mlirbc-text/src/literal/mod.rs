//! The literals of MLIR text: numbers, lists of elements, hex data and affine expressions.

mod affine_parser;
mod affine_printer;
mod elements_parser;
mod elements_printer;
mod hex;
mod scalar;

pub(crate) use affine_parser::parse_affine_expr_with;
pub use affine_parser::{AffineNames, parse_affine_expr, parse_affine_map, parse_integer_set};
pub use affine_printer::{print_affine_expr_with, print_affine_map, print_integer_set};
pub use elements_parser::{ElementsLiteral, SparseLiteral, parse_dense_array, parse_typed_elements};
pub use elements_printer::{print_dense_array, print_elements, print_typed_elements};
pub use hex::{parse_hex_string, print_hex};
pub use scalar::{Scalar, print_f64, print_number};
