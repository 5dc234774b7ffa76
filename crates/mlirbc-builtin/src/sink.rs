//! Where an encoder puts fields.

use mlirbc_ir::{Attr, Blob, Resource, Str, Type};
use mlirbc_varint::zigzag;

/// Takes the fields of one entry in order, to count them or to write them.
pub trait Sink {
    /// An unsigned number.
    fn varint(&mut self, value: u64);
    /// One raw byte.
    fn byte(&mut self, byte: u8);
    /// A length, and that many bytes.
    fn blob(&mut self, blob: &Blob);
    /// A reference to a string.
    fn string(&mut self, string: Str);
    /// A reference to an attribute.
    fn attr(&mut self, attr: Attr);
    /// A reference to an attribute, or to none.
    fn optional_attr(&mut self, attr: Option<Attr>);
    /// A reference to a type.
    fn ty(&mut self, ty: Type);
    /// A reference to a dialect resource.
    fn resource(&mut self, resource: Resource);

    /// A signed number.
    #[inline]
    fn signed(&mut self, value: i64) {
        self.varint(zigzag(value));
    }

    /// The number of `items`, then each as `put` writes it.
    #[inline]
    fn list<T: Copy>(&mut self, items: &[T], mut put: impl FnMut(&mut Self, T)) {
        self.varint(items.len() as u64);
        items.iter().for_each(|&item| put(self, item));
    }

    /// The bits of an integer or a float whose width the reader knows, in one word or more, the low word first.
    #[inline]
    fn bits(&mut self, width: u32, words: &[u64]) {
        match width {
            ..=8 => self.byte(words[0] as u8),
            9..=64 => self.signed(words[0] as i64),
            _ => {
                let last = words.iter().rposition(|&word| word != 0).unwrap_or(0);
                self.list(&words[..=last], |sink, word| sink.signed(word as i64));
            }
        }
    }
}
