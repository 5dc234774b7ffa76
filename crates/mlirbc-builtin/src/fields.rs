//! Where a decoder takes fields from.

use mlirbc_ir::{Attr, AttrKind, Blob, Context, List, ListItem, Resource, Str, Type, TypeKind};
use mlirbc_varint::{Cursor, Result};
use smallvec::SmallVec;

/// The tables of a file. Each method that takes a cursor reads one index and gives what it stands for.
pub trait Source {
    /// The context that the file is read into.
    fn ctx(&mut self) -> &mut Context;
    /// Reads a reference to a string.
    fn string(&mut self, cursor: &mut Cursor<'_>) -> Result<Str>;
    /// Reads a reference to an attribute.
    fn attr(&mut self, cursor: &mut Cursor<'_>) -> Result<Attr>;
    /// Reads a reference to an attribute, or to none.
    fn optional_attr(&mut self, cursor: &mut Cursor<'_>) -> Result<Option<Attr>>;
    /// Reads a reference to a type.
    fn ty(&mut self, cursor: &mut Cursor<'_>) -> Result<Type>;
    /// Reads a reference to a dialect resource.
    fn resource(&mut self, cursor: &mut Cursor<'_>) -> Result<Resource>;
    /// Makes a blob of some of the file's bytes, without copying them.
    fn share(&self, bytes: &[u8]) -> Blob;
}

/// The unread fields of one entry. Its methods mirror those of [`Sink`](crate::Sink).
pub struct Fields<'a, S> {
    /// The unread bytes.
    pub cursor: Cursor<'a>,
    /// The tables that they refer to.
    pub source: &'a mut S,
}

impl<S: Source> Fields<'_, S> {
    /// The context that the file is read into.
    #[inline]
    pub fn ctx(&mut self) -> &mut Context {
        self.source.ctx()
    }

    /// An unsigned number.
    #[inline]
    pub fn varint(&mut self) -> Result<u64> {
        self.cursor.varint()
    }

    /// An unsigned number of at most 32 bits.
    #[inline]
    pub fn varint32(&mut self) -> Result<u32> {
        self.cursor.varint32()
    }

    /// A signed number.
    #[inline]
    pub fn signed(&mut self) -> Result<i64> {
        self.cursor.signed()
    }

    /// A byte that is 0 or 1.
    pub fn flag(&mut self) -> Result<bool> {
        let start = self.cursor;
        match self.cursor.byte()? {
            byte @ (0 | 1) => Ok(byte == 1),
            byte => Err(start.error(format!("expected a flag of 0 or 1, found {byte}"))),
        }
    }

    /// A length, and that many bytes, which stay where they are.
    pub fn blob(&mut self) -> Result<Blob> {
        self.cursor.blob().map(|bytes| self.source.share(bytes))
    }

    /// A string.
    #[inline]
    pub fn string(&mut self) -> Result<Str> {
        self.source.string(&mut self.cursor)
    }

    /// An attribute.
    #[inline]
    pub fn attr(&mut self) -> Result<Attr> {
        self.source.attr(&mut self.cursor)
    }

    /// An attribute, or none.
    #[inline]
    pub fn optional_attr(&mut self) -> Result<Option<Attr>> {
        self.source.optional_attr(&mut self.cursor)
    }

    /// The value of an attribute that must be a string.
    #[inline]
    pub fn name(&mut self) -> Result<Str> {
        let start = self.cursor;
        let attr = self.attr()?;
        match self.ctx()[attr] {
            AttrKind::String(name) | AttrKind::TypedString { value: name, .. } => Ok(name),
            _ => Err(start.error("expected a string attribute")),
        }
    }

    /// A type.
    #[inline]
    pub fn ty(&mut self) -> Result<Type> {
        self.source.ty(&mut self.cursor)
    }

    /// A count, then that many items.
    #[inline]
    pub fn items<T>(&mut self, item: impl FnMut(&mut Self) -> Result<T>) -> Result<SmallVec<T, 8>> {
        let count = self.cursor.count()?;
        self.repeat(count, item)
    }

    /// `count` items. Nothing is allocated ahead, so the count need not be trusted.
    #[inline]
    pub fn repeat<T>(&mut self, count: usize, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<SmallVec<T, 8>> {
        let mut items = SmallVec::new();
        for _ in 0..count {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// [`Self::items`], interned.
    #[inline]
    pub fn list<T: ListItem>(&mut self, item: impl FnMut(&mut Self) -> Result<T>) -> Result<List<T>> {
        self.items(item).map(|items| self.ctx().list(&items))
    }

    /// The bits of an integer or a float of a known width, the low word first.
    pub fn bits(&mut self, width: u32) -> Result<SmallVec<u64, 8>> {
        Ok(match width {
            ..=8 => [self.cursor.byte()?.into()].into(),
            9..=64 => [self.signed()? as u64].into(),
            _ => self.items(|fields| Ok(fields.signed()? as u64))?,
        })
    }

    /// The bits of a number of type `ty`, as an attribute. `None` if that is not an integer or a float type.
    pub fn number(&mut self, ty: Type) -> Result<Option<Attr>> {
        let kind = self.ctx()[ty];
        let Some(width) = kind.bit_width() else { return Ok(None) };
        let words = self.bits(width)?;
        Ok(Some(if let TypeKind::Float(_) = kind {
            let bits = words.iter().take(2).rev().fold(0, |bits, &word| bits << 64 | u128::from(word));
            self.ctx().float(ty, bits & (u128::MAX >> (128 - width)))
        } else {
            self.ctx().integer_from_words(ty, &words)
        }))
    }
}
