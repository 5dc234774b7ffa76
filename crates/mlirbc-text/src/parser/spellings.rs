//! Real files spell the same few types and attributes again and again. Looking a spelling up by
//! its bytes is several times faster than parsing and interning it.

use hashbrown::HashMap;
use mlirbc_ir::{Attr, Entity, Str, Type};

use super::Parser;
use crate::Result;

/// Longer or deeper spellings are rarely repeated, and scanning them at every level would be quadratic.
const LONGEST: usize = 512;
const DEEPEST: i32 = 8;

/// Spellings seen so far. The first part of a key is the name of a prefix that the text left out.
pub(super) type Spellings<'a> = HashMap<(Str, &'a [u8]), Entity>;

/// An attribute or a type.
pub(crate) trait Spelled: Copy + Into<Entity> {
    fn from_entity(entity: Entity) -> Option<Self>;
}

impl Spelled for Attr {
    #[inline]
    fn from_entity(entity: Entity) -> Option<Self> {
        if let Entity::Attr(attr) = entity { Some(attr) } else { None }
    }
}

impl Spelled for Type {
    #[inline]
    fn from_entity(entity: Entity) -> Option<Self> {
        if let Entity::Type(ty) = entity { Some(ty) } else { None }
    }
}

/// A guess at the length of the text up to the bracket that closes the one at `from`.
///
/// It knows nothing of strings or comments. A wrong guess is harmless: a spelling is only
/// remembered if the parser agrees on where it ends.
#[inline]
pub(super) fn bracketed_length(text: &[u8], from: usize) -> Option<usize> {
    let (open, close) = match text.get(from)? {
        b'<' => (b'<', b'>'),
        b'{' => (b'{', b'}'),
        _ => return None,
    };
    let text = &text[..text.len().min(LONGEST)];
    let (mut end, mut depth) = (from + 1, 1);
    while depth > 0 {
        if depth > DEEPEST {
            return None;
        }
        end += memchr::memchr3(open, close, b'\n', text.get(end..)?)? + 1;
        match text[end - 2..end] {
            [_, b'\n'] => return None,
            [b'-', b'>'] => {}
            [_, last] => depth += if last == open { 1 } else { -1 },
            _ => {}
        }
    }
    Some(end)
}

impl Parser<'_> {
    /// Runs `parse`, unless the next `length` bytes were parsed before.
    #[inline]
    pub(super) fn cached<T: Spelled>(
        &mut self,
        prefix: Str,
        length: Option<usize>,
        parse: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let may_reuse = self.grammar.execution.uses_caches() && !self.named_types.is_in_cycle();
        let key = length.filter(|_| may_reuse).map(|length| (prefix, &self.cursor.rest()[..length]));
        if let Some(key) = key
            && let Some(known) = self.spellings.get(&key).copied().and_then(T::from_entity)
        {
            self.advance(key.1.len());
            return Ok(known);
        }
        let start = self.offset();
        let parsed = self.nested(parse)?;
        if let Some(key) = key.filter(|key| start + key.1.len() == self.token_end() && !self.named_types.is_in_cycle())
        {
            self.spellings.insert(key, parsed.into());
        }
        Ok(parsed)
    }
}
