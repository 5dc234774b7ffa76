//! Finding where brackets and strings end in text that is not parsed, such as the body of an unknown attribute.

use std::ops::Range;

use crate::{Cursor, ParseError, Result};

/// A body in angle brackets.
pub(crate) struct Body {
    pub length: usize,
    /// Where it has names that may be aliases, with their sigils.
    pub names: Vec<Range<usize>>,
}

/// Finds the end of the body at the start of `text`. An error has an offset into `text`.
pub(crate) fn scan_body(text: &[u8]) -> Result<Body> {
    let mut open = Vec::new();
    let mut names = Vec::new();
    let mut at = 0;
    loop {
        let mut length = 1;
        match text[at..] {
            [] => return Err(ParseError::new(open.last().copied().unwrap_or(0), "this bracket is never closed")),
            [b'-', b'>', ..] => length = 2,
            [b'<' | b'[' | b'(' | b'{', ..] => open.push(at),
            [close @ (b'>' | b']' | b')' | b'}'), ..] => {
                let pair = [open.pop().map_or(0, |start| text[start]), close];
                if !matches!(&pair, b"<>" | b"[]" | b"()" | b"{}") {
                    return Err(ParseError::new(at, format!("unbalanced '{}'", char::from(close))));
                }
                if open.is_empty() {
                    return Ok(Body { length: at + 1, names });
                }
            }
            [b'"', ..] => {
                length = string_length(&text[at..])
                    .map_err(|error| ParseError::new(at + error.offset(), error.message()))?;
            }
            [b'#' | b'!', ..] => {
                length += Cursor::new(&text[at..]).peek_name().len();
                // The minus of an arrow could pass for the end of a name.
                length -= usize::from(text[at + length - 1..].starts_with(b"->"));
                if text.get(at + length) != Some(&b'<') {
                    names.push(at..at + length);
                }
            }
            _ => {}
        }
        at += length;
    }
}

/// The length of the string at the start of `text`, with its quotes.
pub(crate) fn string_length(text: &[u8]) -> Result<usize> {
    let mut string = Cursor::new(text);
    string.expect_string()?;
    Ok(string.token_end())
}

/// The length of the brackets at the start of `text`, with what they hold.
pub(crate) fn bracketed_length(text: &[u8]) -> Option<usize> {
    scan_body(text).ok().map(|body| body.length)
}

/// Whether more text follows the bracket that closes the first one.
pub(crate) fn closes_early(text: &[u8]) -> bool {
    bracketed_length(text).is_some_and(|length| length < text.len())
}
