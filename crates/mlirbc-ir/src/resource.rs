//! Resources: data kept beside the IR, under a key.

use std::borrow::Cow;
use std::ops::Index;

use hashbrown::HashMap;
use smallvec::SmallVec;

use crate::id::define_id;
use crate::intern::Interner;
use crate::{Blob, Context, Id, IdMap, Str};

/// The value of a resource.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ResourceValue {
    /// Bytes, to be placed at a multiple of `alignment`.
    Blob {
        /// A power of two.
        alignment: u32,
        /// The bytes.
        data: Blob,
    },
    /// `true` or `false`.
    Bool(bool),
    /// A string.
    String(Str),
}

/// A key and its value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ResourceEntry {
    /// The key.
    pub key: Str,
    /// The value, unless it was elided or never given.
    pub value: Option<ResourceValue>,
}

/// The resources of a provider that is not a dialect, such as `mlir_reproducer`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExternalResources {
    /// The provider's name.
    pub provider: Str,
    /// Its entries, in input order.
    pub entries: Vec<ResourceEntry>,
}

define_id! {
    /// A dialect's resource, which attributes refer to. Index the context with it to get the entry.
    Resource
}

#[derive(Clone, Default)]
pub(crate) struct Resources {
    /// Dialect and key.
    names: Interner<(Str, Str)>,
    entries: Vec<ResourceEntry>,
    /// Each dialect may have a resource with the same key.
    by_key: HashMap<Str, SmallVec<Resource, 2>>,
    is_pinned: IdMap<Resource, bool>,
}

impl Context {
    /// The resource of a dialect with this key. A new one has no value yet.
    pub fn resource(&mut self, dialect: Str, key: Str) -> Resource {
        let position = self.resources.names.intern((dialect, key));
        if position == self.resources.entries.len() {
            self.resources.entries.push(ResourceEntry { key, value: None });
            self.resources.by_key.entry(key).or_default().push(Resource::at(position));
        }
        Resource::at(position)
    }

    /// The resource of a dialect with this key, if there is one.
    pub fn find_resource(&self, dialect: Str, key: Str) -> Option<Resource> {
        self.resources.names.find(&(dialect, key)).map(Resource::at)
    }

    /// The dialect that a resource belongs to.
    pub fn resource_dialect(&self, resource: Resource) -> Str {
        self.resources.names.values[resource.index()].0
    }

    /// Gives a resource its value, or takes it away.
    pub fn set_resource_value(&mut self, resource: Resource, value: Option<ResourceValue>) {
        self.resources.entries[resource.index()].value = value;
    }

    /// Every dialect resource, whether anything refers to it or not.
    pub fn resources(&self) -> impl ExactSizeIterator<Item = Resource> + use<> {
        (0..self.resources.entries.len()).map(Resource::at)
    }

    /// Has a resource saved and printed even if no attribute refers to it, since something that is not understood may.
    pub fn pin_resource(&mut self, resource: Resource) {
        self.resources.is_pinned[resource] = true;
    }

    /// The resources that were [pinned](Self::pin_resource).
    pub fn pinned_resources(&self) -> impl Iterator<Item = Resource> {
        self.resources().filter(|&resource| self.resources.is_pinned[resource])
    }

    /// The resources that the text of a verbatim attribute or type may name, in order and with repeats.
    ///
    /// A dialect can spell a reference in any way, so every word and every string that equals a key counts.
    pub fn resources_named_in(&self, text: &[u8]) -> impl Iterator<Item = Resource> {
        let text = if self.resources.entries.is_empty() { &[] } else { text };
        words_and_strings(text).filter_map(|key| self.resources.by_key.get(&self.find_str(key)?)).flatten().copied()
    }
}

/// The bare words of MLIR text, and the values of its strings.
fn words_and_strings(mut text: &[u8]) -> impl Iterator<Item = Cow<'_, [u8]>> {
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"_$.".contains(byte);
    std::iter::from_fn(move || {
        text = &text[text.iter().position(|byte| *byte == b'"' || is_in_word(byte))?..];
        if text[0] == b'"' {
            text = &text[1..];
            return Some(take_string(&mut text).into());
        }
        text.split_off(..text.iter().take_while(|byte| is_in_word(byte)).count()).map(Cow::from)
    })
}

/// Takes the rest of a string, with its closing quote, and gives its value.
fn take_string(text: &mut &[u8]) -> Vec<u8> {
    let mut value = Vec::new();
    while let Some(&byte) = text.split_off_first().filter(|&&byte| byte != b'"') {
        let (byte, escape_length) = match (byte, *text) {
            (b'\\', [b'n', ..]) => (b'\n', 1),
            (b'\\', [b't', ..]) => (b'\t', 1),
            (b'\\', &[escaped @ (b'"' | b'\\'), ..]) => (escaped, 1),
            (b'\\', &[high, low, ..]) => const_hex::decode_to_array([high, low]).map_or((byte, 0), |[code]| (code, 2)),
            _ => (byte, 0),
        };
        value.push(byte);
        *text = &text[escape_length..];
    }
    value
}

impl Index<Resource> for Context {
    type Output = ResourceEntry;

    fn index(&self, resource: Resource) -> &ResourceEntry {
        &self.resources.entries[resource.index()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_names_a_resource_by_a_whole_word_or_string() {
        let mut ctx = Context::new();
        let names = [("builtin", "w"), ("builtin", "w.1"), ("builtin", "a \"b\"\n"), ("other", "w")];
        let [plain, dotted, quoted, other] = names.map(|(dialect, key)| {
            let (dialect, key) = (ctx.str(dialect), ctx.str(key));
            ctx.resource(dialect, key)
        });
        let named = |text: &str| ctx.resources_named_in(text.as_bytes()).collect::<Vec<_>>();
        assert_eq!(named("packed<[dense_resource< w.1 > : tensor<2xf32>]>"), [dotted]);
        assert_eq!(named(r#"pair<"a \22b\"\n", w>"#), [quoted, plain, other]);
        assert_eq!(named(r#"wide<"w w", w1, "\"#), []);
    }
}
