//! Data as a string of hex digits, which can be gigabytes long.

use bytes::Bytes;
use mlirbc_ir::Blob;

use crate::{Cursor, Output, ParseError, Result};

const OPENING: &[u8] = b"\"0x";

/// `'"0x' (hex-digit hex-digit)* '"'`. The blob shares `source`, unless that is not the cursor's text.
pub fn parse_hex_string(cursor: &mut Cursor, source: &Bytes) -> Result<Blob> {
    eat_hex_string(cursor, source).ok_or_else(|| not_hex(cursor))
}

/// Takes a hex string, if a well-formed one is next.
pub(super) fn eat_hex_string(cursor: &mut Cursor, source: &Bytes) -> Option<Blob> {
    let text = cursor.rest().strip_prefix(OPENING)?;
    let digits = &text[..digits_before_quote(text).filter(|count| count.is_multiple_of(2))?];
    cursor.advance(OPENING.len() + digits.len() + 1);
    let shared = source.as_ptr_range().contains(&digits.as_ptr());
    Some(Blob::Hex(if shared { source.slice_ref(digits) } else { Bytes::copy_from_slice(digits) }))
}

/// The length up to the first quote, if only hex digits precede it.
fn digits_before_quote(text: &[u8]) -> Option<usize> {
    const PIECE: usize = 4 << 10;
    let (index, piece) =
        text.chunks(PIECE).enumerate().find(|(_, piece)| piece.len() < PIECE || !const_hex::check_raw(piece))?;
    let length = memchr::memchr(b'"', piece)?;
    piece[..length].iter().all(u8::is_ascii_hexdigit).then_some(index * PIECE + length)
}

/// Says why the next token is no hex string.
#[cold]
pub(super) fn not_hex(cursor: &Cursor) -> ParseError {
    let Some(text) = cursor.rest().strip_prefix(OPENING) else {
        return cursor.error("expected a string of hex digits that starts with 0x");
    };
    let digits = text.iter().take_while(|byte| byte.is_ascii_hexdigit()).count();
    match text.get(digits) {
        Some(b'"') => cursor.error("hex string has an odd number of digits"),
        None | Some(b'\n' | b'\r') => cursor.error("string is not closed before the end of its line"),
        Some(_) => ParseError::new(cursor.offset() + OPENING.len() + digits, "expected a hex digit"),
    }
}

/// Prints two upper-case digits per byte, and nothing around them.
pub fn print_hex(out: &mut Output, blob: &Blob) {
    let mut buffer = Vec::new();
    for piece in blob.pieces() {
        let start = out.len();
        out.resize(start + 2 * piece.len(), 0);
        const_hex::encode_to_slice_upper(blob.read(piece, &mut buffer), &mut out[start..])
            .expect("there is room for two digits per byte");
        out.flush_if_full();
    }
}
