//! The table of property blobs. Only an op's schema can tell what one means.

use mlirbc_strings::StringWriter;
use mlirbc_varint::{Cursor, PushVarint, Result};

/// The property blobs of a file.
#[derive(Clone, Debug, Default)]
pub struct PropertyTable<'a> {
    blobs: Vec<Cursor<'a>>,
}

impl<'a> PropertyTable<'a> {
    // section ::= count (length byte*)*
    pub(crate) fn fill(&mut self, mut section: Cursor<'a>) -> Result<()> {
        for _ in 0..section.count()? {
            let len = section.varint()?;
            self.blobs.push(section.take(len)?);
        }
        section.finish()
    }

    /// The number of blobs.
    pub fn len(&self) -> usize {
        self.blobs.len()
    }

    /// Whether there are no blobs.
    pub fn is_empty(&self) -> bool {
        self.blobs.is_empty()
    }

    /// The blob at `index`.
    #[inline]
    pub fn get(&self, index: usize) -> Option<Cursor<'a>> {
        self.blobs.get(index).copied()
    }

    /// The blobs, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Cursor<'a>> {
        self.blobs.iter().copied()
    }
}

/// Numbers property blobs in order of first use. Equal bytes share an index, whatever their ops.
#[derive(Debug, Default)]
pub struct PropertyWriter {
    blobs: StringWriter,
}

impl PropertyWriter {
    /// The index of `blob`, which is added if it is new.
    #[inline]
    pub fn insert(&mut self, blob: &[u8]) -> u32 {
        self.blobs.insert(blob)
    }

    /// The blobs, in order.
    pub fn iter(&self) -> impl Iterator<Item = &[u8]> {
        self.blobs.iter()
    }

    pub(crate) fn finish(self) -> Vec<u8> {
        let mut section = Vec::new();
        section.push_varint(self.blobs.iter().len() as u64);
        self.blobs.iter().for_each(|blob| section.push_blob(blob));
        section
    }
}
