//! Reading the string section.

use std::ops::Range;

use mlirbc_varint::{Cursor, Result};

use crate::Str;

/// The strings of a file, borrowed from it. Reading the table touches only the list of lengths.
#[derive(Clone, Debug, Default)]
pub struct StringTable<'a> {
    data: Cursor<'a>,
    /// Where each string starts in `data`, and where the last one ends.
    bounds: Vec<usize>,
    len: usize,
}

impl<'a> StringTable<'a> {
    /// Reads the body of a string section.
    pub fn read(section: Cursor<'a>) -> Result<Self> {
        let mut table = Self::default();
        table.fill(section)?;
        Ok(table)
    }

    /// Stands in for the table of a damaged file: it takes any index and knows no string.
    pub fn lost() -> Self {
        Self { len: u32::MAX as usize, ..Self::default() }
    }

    /// Like [`Self::read`], but after an error `self` holds the strings that precede the damage.
    // section ::= count length* (string NUL)*      The lengths count the NUL and come last string first.
    pub fn fill(&mut self, mut section: Cursor<'a>) -> Result<()> {
        let count = section.count()?;
        let mut sizes = Vec::with_capacity(count);
        for _ in 0..count {
            let start = section.offset();
            match section.varint()? {
                0 => return Err(section.error_at(start, "a string has no room for its NUL")),
                size => sizes.push(size),
            }
        }
        *self = Self { data: section, bounds: Vec::with_capacity(count + 1), len: count };
        self.bounds.push(0);
        for &size in sizes.iter().rev() {
            section.bytes(size)?;
            self.bounds.push(section.offset() - self.data.offset());
        }
        section.finish()
    }

    /// The number of strings.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no strings.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The string at `index`, without its NUL.
    #[inline]
    pub fn get(&self, index: usize) -> Option<&'a [u8]> {
        let &[start, end] = self.bounds.get(index..)?.first_chunk()?;
        Some(&self.data.rest()[start..end - 1])
    }

    /// Each string with its place in the file, which includes its NUL.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Range<usize>, &'a [u8])> {
        let base = self.data.offset();
        self.bounds.windows(2).map(move |at| (base + at[0]..base + at[1], &self.data.rest()[at[0]..at[1] - 1]))
    }

    /// Reads a reference to a string.
    #[inline]
    pub fn read_ref(&self, cursor: &mut Cursor<'_>) -> Result<Str<'a>> {
        cursor.index("string", self.len).map(|index| self.string(index))
    }

    /// Reads a reference to a string, with a flag.
    pub fn read_flagged_ref(&self, cursor: &mut Cursor<'_>) -> Result<(Str<'a>, bool)> {
        cursor.flagged_index("string", self.len).map(|(index, flag)| (self.string(index), flag))
    }

    #[inline]
    fn string(&self, index: usize) -> Str<'a> {
        Str { index: index as u32, bytes: self.get(index) }
    }
}
