//! The source paths that a module held, and finding them again however they are spelled.

use std::borrow::Cow;
use std::io::{self, Write};

use aho_corasick::{AhoCorasick, BuildError};
use hashbrown::HashSet;

/// The source paths that [`strip_locations`](crate::strip_locations) took out of a module.
#[derive(Clone, Debug)]
pub struct SourcePaths {
    all: AhoCorasick,
    /// Those that are too long to occur in numeric data by chance.
    long: AhoCorasick,
}

impl SourcePaths {
    const SHORTEST_IN_DATA: usize = 7;

    /// A name with no folder, such as `-`, is left out: it would be found in many an innocent string.
    pub(super) fn new<'a>(names: impl Iterator<Item = &'a [u8]>) -> Result<Self, BuildError> {
        let has_folder = |name: &&[u8]| name.iter().skip(1).any(|byte| b"/\\".contains(byte)) || name.starts_with(b"/");
        let paths: HashSet<_> = names.filter(has_folder).filter(|path| path.len() > 2).collect();
        let long = paths.iter().filter(|path| path.len() >= Self::SHORTEST_IN_DATA);
        Ok(Self { all: AhoCorasick::new(&paths)?, long: AhoCorasick::new(long)? })
    }

    /// A path in `text`, which may escape it once or several times, as a string within a string does.
    pub(super) fn find_in_text(&self, text: &[u8]) -> Option<Vec<u8>> {
        const MOST_LEVELS: usize = 4;
        let levels = std::iter::successors(Some(Cow::Borrowed(text)), |text| unescape(text).map(Cow::Owned));
        levels.take(MOST_LEVELS).find_map(|text| Some(text[self.all.find(&*text)?.range()].to_vec()))
    }

    /// A path in all that `write` writes.
    ///
    /// # Errors
    /// Those of `write`.
    pub fn find_in_output(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<Option<Vec<u8>>> {
        let mut scanner = Scanner { paths: &self.long, tail: Vec::new(), found: None };
        if self.long.patterns_len() > 0 {
            write(&mut scanner)?;
        }
        Ok(scanner.found)
    }
}

/// A writer that only searches.
struct Scanner<'a> {
    paths: &'a AhoCorasick,
    /// The end of what was written, where a path may have begun.
    tail: Vec<u8>,
    found: Option<Vec<u8>>,
}

impl Write for Scanner<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let longest = self.paths.max_pattern_len();
        self.tail.extend(bytes.iter().take(longest));
        let find = |haystack: &[u8]| Some(haystack[self.paths.find(haystack)?.range()].to_vec());
        self.found = self.found.take().or_else(|| find(&self.tail)).or_else(|| find(bytes));
        match bytes.len().checked_sub(longest) {
            Some(start) => self.tail = bytes[start..].to_vec(),
            None => _ = self.tail.drain(..self.tail.len().saturating_sub(longest)),
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// `text` with the escapes of MLIR and JSON undone, if it has any.
fn unescape(mut text: &[u8]) -> Option<Vec<u8>> {
    memchr::memchr(b'\\', text)?;
    let number = |digits: &[u8]| u32::from_str_radix(str::from_utf8(digits).ok()?, 16).ok();
    let mut plain = Vec::with_capacity(text.len());
    while let Some(&first) = text.first() {
        let len = match *text {
            [b'\\', escaped @ (b'\\' | b'/' | b'"'), ..] => {
                plain.push(escaped);
                2
            }
            [b'\\', b'u', a, b, c, d, ..] if let Some(character) = number(&[a, b, c, d]).and_then(char::from_u32) => {
                plain.extend(character.encode_utf8(&mut [0; 4]).bytes());
                6
            }
            [b'\\', a, b, ..] if let Some(byte) = number(&[a, b]) => {
                plain.push(byte as u8);
                3
            }
            _ => {
                plain.push(first);
                1
            }
        };
        text = &text[len..];
    }
    Some(plain)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_found_across_writes() {
        let paths = SourcePaths::new([&b"/home/ann/net.py"[..]].into_iter()).unwrap();
        for size in 1..40 {
            let find =
                |text: &[u8]| paths.find_in_output(|out| text.chunks(size).try_for_each(|part| out.write_all(part)));
            assert_eq!(find(b"0123456789012345678/home/ann/net.py..").unwrap().unwrap(), b"/home/ann/net.py");
            assert_eq!(find(b"/home/ann/0123456789012345678/net.py").unwrap(), None);
        }
    }
}
