//! Data as a string of hex digits, which can be gigabytes long.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bytes::Bytes;
use mlirbc_ir::Blob;
use mlirbc_ir::parallel::Execution;

use crate::{Cursor, Output, ParseError, Result};

const OPENING: &[u8] = b"\"0x";

/// `'"0x' (hex-digit hex-digit)* '"'`. The blob shares `source`, unless that is not the cursor's text.
pub fn parse_hex_string(cursor: &mut Cursor, source: &Bytes, execution: &Execution) -> Result<Blob> {
    eat_hex_string(cursor, source, execution).ok_or_else(|| not_hex(cursor))
}

/// Takes a hex string, if a well-formed one is next.
pub(super) fn eat_hex_string(cursor: &mut Cursor, source: &Bytes, execution: &Execution) -> Option<Blob> {
    let text = cursor.rest().strip_prefix(OPENING)?;
    let digits = &text[..digits_before_quote(text, execution).filter(|count| count.is_multiple_of(2))?];
    cursor.advance(OPENING.len() + digits.len() + 1);
    let shared = source.as_ptr_range().contains(&digits.as_ptr());
    Some(Blob::Hex(if shared { source.slice_ref(digits) } else { Bytes::copy_from_slice(digits) }))
}

/// The length up to the first quote, if only hex digits precede it.
fn digits_before_quote(text: &[u8], execution: &Execution) -> Option<usize> {
    // Checking this much takes about as long as starting a thread.
    const SHORT: usize = 256 << 10;
    let mut length = count_digits(&text[..text.len().min(SHORT)]);
    if length == SHORT {
        length += count_digits_on_two_threads(&text[SHORT..], execution);
    }
    (text.get(length) == Some(&b'"')).then_some(length)
}

/// How many hex digits `text` starts with.
fn count_digits(text: &[u8]) -> usize {
    let mut count = 0;
    for size in [4096, 64] {
        count += size * text[count..].chunks_exact(size).take_while(|&piece| const_hex::check_raw(piece)).count();
    }
    count + text[count..].iter().take_while(|byte| byte.is_ascii_hexdigit()).count()
}

/// The threads take pieces in turn until one finds the end. More would only wait for memory.
fn count_digits_on_two_threads(text: &[u8], execution: &Execution) -> usize {
    const PIECE: usize = 256 << 10;
    let (next, end) = (AtomicUsize::new(0), AtomicUsize::new(text.len()));
    let search = || {
        let starts = std::iter::repeat_with(|| next.fetch_add(PIECE, Relaxed));
        for start in starts.take_while(|&start| start < end.load(Relaxed)) {
            let count = count_digits(&text[start..text.len().min(start + PIECE)]);
            if count < PIECE {
                end.fetch_min(start + count, Relaxed);
            }
        }
    };
    execution.join(true, search, search);
    end.into_inner()
}

/// Says why the next token is no hex string.
#[cold]
pub(super) fn not_hex(cursor: &Cursor) -> ParseError {
    let Some(text) = cursor.rest().strip_prefix(OPENING) else {
        return cursor.error("expected a string of hex digits that starts with 0x");
    };
    let digits = count_digits(text);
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_end_of_the_digits_at_any_distance() {
        for length in [0, 63, 4096, (256 << 10) - 1, 256 << 10, 512 << 10, 1_000_001] {
            let mut text = vec![b'f'; length + (600 << 10)];
            assert_eq!(digits_before_quote(&text, &Execution::default()), None);
            text[length + (300 << 10)] = b'"';
            text[length] = b'"';
            assert_eq!(digits_before_quote(&text, &Execution::default()), Some(length));
            text[length] = b'g';
            assert_eq!(digits_before_quote(&text, &Execution::default()), None);
        }
    }
}
