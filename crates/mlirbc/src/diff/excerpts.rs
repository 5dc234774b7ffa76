//! Short excerpts of long values.

use super::pair::{Pair, zip};
use crate::excerpt::excerpt;

/// The most bytes of a value that a finding shows.
pub const LONGEST_VALUE: usize = 120;

/// The offset of the first byte in which two strings differ.
pub fn first_difference(texts: Pair<&[u8]>) -> usize {
    zip(texts).take_while(|bytes| !bytes.differs()).count()
}

/// Escaped text of limited length that takes in the byte at `focus`.
pub fn clip(text: &[u8], focus: usize) -> String {
    let is_near_start = text.len() <= LONGEST_VALUE || focus < LONGEST_VALUE / 2;
    let start = if is_near_start { 0 } else { focus.min(text.len()) - LONGEST_VALUE / 3 };
    let end = text.len().min(start + LONGEST_VALUE);
    excerpt(text, start..end)
}

/// Two texts, each clipped around where they part.
pub fn contrast(texts: Pair<&[u8]>) -> Pair<String> {
    let focus = first_difference(texts);
    texts.map(|text| clip(text, focus))
}
