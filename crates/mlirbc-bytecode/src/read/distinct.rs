//! Keeping text entries apart that differ only in the identity of a distinct attribute.
//!
//! Each entry numbers its distinct attributes from 0, so different attributes can have the same text. Without a table
//! for their dialect they are kept as that text, and would be interned as one.

use std::borrow::Cow;

use hashbrown::HashSet;
use memchr::memmem;

const KEYWORD: &[u8] = b"distinct[";

/// The texts with a distinct attribute that were read so far.
#[derive(Default)]
pub(super) struct DistinctTexts {
    seen: HashSet<Vec<u8>>,
    renumbered: usize,
}

impl DistinctTexts {
    /// The text of an entry, with other ids if an earlier entry has the same text.
    pub fn keep_apart<'a>(&mut self, text: &'a [u8]) -> Cow<'a, [u8]> {
        let ids = id_offsets(text);
        let mut apart = Cow::Borrowed(text);
        while !ids.is_empty() && !self.seen.insert(apart.to_vec()) {
            self.renumbered += 1;
            let bounds = [&[0], &ids[..], &[text.len()]].concat();
            let pieces: Vec<_> = bounds.array_windows().map(|&[start, end]| &text[start..end]).collect();
            apart = pieces.join(format!("{}00", self.renumbered).as_bytes()).into();
        }
        apart
    }
}

/// Where the id of each distinct attribute starts. MLIR prints a quote in a string as `\22`, so quotes come in pairs.
fn id_offsets(text: &[u8]) -> Vec<usize> {
    let (mut quotes, mut counted) = (0, 0);
    let outside_strings = memmem::find_iter(text, KEYWORD).filter(|&at| {
        quotes += memchr::memchr_iter(b'"', &text[std::mem::replace(&mut counted, at)..at]).count();
        quotes % 2 == 0
    });
    outside_strings.map(|at| at + KEYWORD.len()).collect()
}
