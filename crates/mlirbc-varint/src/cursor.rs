//! Reading primitives from a slice of a file.

use std::ops::Range;

use byteorder::{ByteOrder, LittleEndian};

use crate::{Cause, Error, PADDING_BYTE, Result, SectionId, padding_len, unzigzag};

/// The unread part of some range of a file. It knows its absolute offset and its section, and puts both in errors.
///
/// A cursor is `Copy`, so it also serves as a located slice.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cursor<'a> {
    rest: &'a [u8],
    /// The file offset just past `rest`: unlike the start, it needs no update as bytes are read.
    end: usize,
    section: Option<SectionId>,
}

impl<'a> Cursor<'a> {
    /// A cursor over a whole file.
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes, end: bytes.len(), section: None }
    }

    /// The same bytes, with errors that name `section`.
    pub fn in_section(self, section: SectionId) -> Self {
        Self { section: Some(section), ..self }
    }

    /// The file offset of the next byte.
    #[inline]
    pub fn offset(&self) -> usize {
        self.end - self.rest.len()
    }

    /// The file offsets of the unread bytes.
    #[inline]
    pub fn range(&self) -> Range<usize> {
        self.offset()..self.end
    }

    /// The unread bytes.
    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    /// The number of unread bytes.
    #[inline]
    pub fn remaining(&self) -> usize {
        self.rest.len()
    }

    /// Whether every byte has been read.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    /// An error at the next byte.
    #[cold]
    pub fn error(&self, cause: impl Into<Cause>) -> Error {
        self.error_at(self.offset(), cause)
    }

    /// An error at the file offset `offset` of this cursor's section.
    #[cold]
    pub fn error_at(&self, offset: usize, cause: impl Into<Cause>) -> Error {
        Error::new(self.section, offset, cause)
    }

    /// Fails if any byte is unread.
    #[inline]
    pub fn finish(&self) -> Result<()> {
        if self.is_empty() { Ok(()) } else { Err(self.error(Cause::TrailingBytes(self.remaining()))) }
    }

    /// Reads one byte.
    #[inline]
    pub fn byte(&mut self) -> Result<u8> {
        Ok(self.bytes(1)?[0])
    }

    /// Reads `len` bytes, without touching them.
    #[inline]
    pub fn bytes(&mut self, len: u64) -> Result<&'a [u8]> {
        let Some((bytes, rest)) = usize::try_from(len).ok().and_then(|len| self.rest.split_at_checked(len)) else {
            return Err(self.error(Cause::Truncated { needed: len, remaining: self.remaining() }));
        };
        self.rest = rest;
        Ok(bytes)
    }

    /// Splits off the next `len` bytes as a cursor of their own.
    #[inline]
    pub fn take(&mut self, len: u64) -> Result<Cursor<'a>> {
        let rest = self.bytes(len)?;
        Ok(Self { rest, end: self.offset(), section: self.section })
    }

    /// Reads a length, then that many bytes.
    #[inline]
    pub fn blob(&mut self) -> Result<&'a [u8]> {
        let len = self.varint()?;
        self.bytes(len)
    }

    /// Reads the bytes before the next NUL, and the NUL.
    pub fn until_nul(&mut self) -> Result<&'a [u8]> {
        let len = self.rest.iter().position(|&byte| byte == 0);
        let len = len.ok_or_else(|| self.error("text does not end in a NUL"))?;
        Ok(&self.bytes(len as u64 + 1)?[..len])
    }

    /// Reads a varint. Forms that are longer than they need be are accepted.
    #[inline]
    pub fn varint(&mut self) -> Result<u64> {
        match self.rest {
            [first, rest @ ..] if first & 1 == 1 => {
                self.rest = rest;
                Ok(u64::from(first >> 1))
            }
            _ => self.long_varint(),
        }
    }

    fn long_varint(&mut self) -> Result<u64> {
        let len = self.rest.first().map_or(1, |first| first.trailing_zeros() as usize + 1);
        if let (Some(word), ..=8) = (self.rest.first_chunk(), len) {
            self.rest = &self.rest[len..];
            return Ok(u64::from_le_bytes(*word) << (64 - 8 * len) >> (64 - 7 * len));
        }
        let bytes = self.bytes(len as u64)?;
        Ok(if len == 9 { LittleEndian::read_u64(&bytes[1..]) } else { LittleEndian::read_uint(bytes, len) >> len })
    }

    /// Reads a zigzag varint.
    #[inline]
    pub fn signed(&mut self) -> Result<i64> {
        self.varint().map(unzigzag)
    }

    /// Reads a varint whose lowest bit is a flag.
    #[inline]
    pub fn flagged(&mut self) -> Result<(u64, bool)> {
        self.varint().map(|value| (value >> 1, value & 1 == 1))
    }

    /// Reads a varint that must fit in 32 bits.
    #[inline]
    pub fn varint32(&mut self) -> Result<u32> {
        let start = self.offset();
        let value = self.varint()?;
        u32::try_from(value).map_err(|_| self.error_at(start, format!("{value} does not fit in 32 bits")))
    }

    /// Reads the count of items that follow. Each takes a byte or more, so the count is safe to allocate for.
    #[inline]
    pub fn count(&mut self) -> Result<usize> {
        let start = self.offset();
        let count = self.varint()?;
        self.check_count(start, count)
    }

    /// Reads a [count](Self::count) with a flag.
    #[inline]
    pub fn flagged_count(&mut self) -> Result<(usize, bool)> {
        let start = self.offset();
        let (count, flag) = self.flagged()?;
        Ok((self.check_count(start, count)?, flag))
    }

    /// Checks that `count` items, announced at the offset `start`, can fit in the unread bytes.
    #[inline]
    pub fn check_count(&self, start: usize, count: u64) -> Result<usize> {
        if count > self.remaining() as u64 {
            return Err(self.error_at(start, Cause::CountTooLarge { count, remaining: self.remaining() }));
        }
        Ok(count as usize)
    }

    /// Reads an index into a table of `len` things called `item`.
    #[inline]
    pub fn index(&mut self, item: &'static str, len: usize) -> Result<usize> {
        let start = self.offset();
        let index = self.varint()?;
        self.check_index(start, item, index, len)
    }

    /// Reads an [index](Self::index) with a flag.
    #[inline]
    pub fn flagged_index(&mut self, item: &'static str, len: usize) -> Result<(usize, bool)> {
        let start = self.offset();
        let (index, flag) = self.flagged()?;
        Ok((self.check_index(start, item, index, len)?, flag))
    }

    /// Checks `index`, which was read at the offset `start`, against a table of `len` things called `item`.
    #[inline]
    pub fn check_index(&self, start: usize, item: &'static str, index: u64, len: usize) -> Result<usize> {
        if index >= len as u64 {
            return Err(self.error_at(start, Cause::IndexOutOfRange { item, index, len }));
        }
        Ok(index as usize)
    }

    /// Reads an alignment: a power of two that fits in 32 bits.
    pub fn alignment(&mut self) -> Result<u32> {
        let start = self.offset();
        let alignment = self.varint32()?;
        if !alignment.is_power_of_two() {
            return Err(self.error_at(start, format!("alignment {alignment} is not a power of two")));
        }
        Ok(alignment)
    }

    /// Reads padding up to the next file offset that is a multiple of `alignment`, which must not be zero.
    pub fn skip_padding(&mut self, alignment: u32) -> Result<()> {
        let start = self.offset();
        let padding = self.bytes(padding_len(start as u64, alignment.into()))?;
        match padding.iter().position(|&byte| byte != PADDING_BYTE) {
            None => Ok(()),
            Some(at) => Err(self.error_at(start + at, format!("padding holds {:02X} instead of CB", padding[at]))),
        }
    }
}
