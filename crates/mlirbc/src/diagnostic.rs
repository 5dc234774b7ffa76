//! Faults in text, with their line and column.

use std::fmt;

use mlirbc_text::ParseError;

use crate::Escaped;
use crate::excerpt::{character_start, ellipsis};

/// How much of a long line is shown on each side of a fault, in bytes.
const EXCERPT_REACH: usize = 80;
pub(crate) const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

/// A fault in MLIR text or in a dialect table. It does not borrow the text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The cause.
    pub message: String,
    /// Where it is.
    pub place: Place,
    /// Related places, and hints.
    pub notes: Vec<Note>,
    /// The other profiles that have what the text names there.
    pub profiles: Vec<String>,
}

/// More about a [`Diagnostic`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    /// What there is to add.
    pub message: String,
    /// Another place that matters.
    pub place: Option<Place>,
}

/// A position in text, and the line around it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// The line, from 1.
    pub line: usize,
    /// The column in bytes, from 1.
    pub column: usize,
    /// The line up to the position, escaped, and clipped if it is long.
    pub before: String,
    /// The rest of the line, likewise.
    pub after: String,
}

impl Diagnostic {
    /// A fault at a byte offset of `source`.
    pub fn new(source: &[u8], offset: usize, message: impl Into<String>) -> Self {
        Self::at(Place::new(source, offset), message)
    }

    pub(crate) fn at(place: Place, message: impl Into<String>) -> Self {
        Self { message: message.into(), place, notes: Vec::new(), profiles: Vec::new() }
    }

    /// The same fault in a text that has `lines` more lines before it.
    pub(crate) fn moved_down(self, lines: usize) -> Self {
        let moved = |note: Note| Note { place: note.place.map(|place| place.moved_down(lines)), ..note };
        Self { place: self.place.moved_down(lines), notes: self.notes.into_iter().map(moved).collect(), ..self }
    }

    /// Finds the places of `error` in the text that was parsed.
    pub(crate) fn from_parse_error(source: &[u8], error: &ParseError) -> Self {
        let notes = error.notes().iter().map(|note| Note {
            message: note.message.clone(),
            place: note.offset.map(|offset| Place::new(source, offset)),
        });
        Self { notes: notes.collect(), ..Self::new(source, error.offset(), error.message()) }
    }
}

impl Place {
    /// The same place in a text that has `lines` more lines before it.
    pub(crate) fn moved_down(self, lines: usize) -> Self {
        Self { line: self.line + lines, ..self }
    }

    /// The place of a byte offset in `source`.
    pub fn new(source: &[u8], offset: usize) -> Self {
        let (head, tail) = source.split_at(offset.min(source.len()));
        let head = head.strip_prefix(BYTE_ORDER_MARK).unwrap_or(head);
        let before = &head[memchr::memrchr(b'\n', head).map_or(0, |newline| newline + 1)..];
        let after = &tail[..memchr::memchr2(b'\r', b'\n', tail).unwrap_or(tail.len())];

        let start = character_start(before, before.len().saturating_sub(EXCERPT_REACH));
        let end = character_start(after, after.len().min(EXCERPT_REACH));
        Self {
            line: memchr::memchr_iter(b'\n', head).count() + 1,
            column: before.len() + 1,
            before: format!("{}{}", ellipsis(start > 0), expand_tabs(&before[start..])),
            after: format!("{}{}", expand_tabs(&after[..end]), ellipsis(end < after.len())),
        }
    }
}

/// Escapes a line, but for its tabs, which become spaces.
fn expand_tabs(text: &[u8]) -> String {
    let pieces: Vec<_> = text.split(|&byte| byte == b'\t').map(|piece| Escaped(piece).to_string()).collect();
    pieces.join("    ")
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.place.line, self.place.column, self.message)
    }
}
