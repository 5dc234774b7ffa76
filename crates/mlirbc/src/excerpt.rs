//! Pieces of a file's text that are short and safe to show.

use std::ops::Range;

use crate::Escaped;

/// A part of `text`, escaped, with `...` at each end where there is more.
pub(crate) fn excerpt(text: &[u8], part: Range<usize>) -> String {
    format!("{}{}{}", ellipsis(part.start > 0), Escaped(&text[part.clone()]), ellipsis(part.end < text.len()))
}

pub(crate) fn ellipsis(is_clipped: bool) -> &'static str {
    if is_clipped { "..." } else { "" }
}

/// Moves `index` back to the first byte of its UTF-8 character.
pub(crate) fn character_start(text: &[u8], index: usize) -> usize {
    let is_start = |&index: &usize| text.get(index).is_none_or(|byte| byte & 0xC0 != 0x80);
    (index.saturating_sub(3)..=index).rev().find(is_start).unwrap_or(index)
}
