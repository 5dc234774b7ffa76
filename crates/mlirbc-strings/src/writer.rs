//! Writing the string section.

use std::hash::BuildHasher;

use hashbrown::hash_table::Entry;
use hashbrown::{DefaultHashBuilder, HashTable};
use mlirbc_varint::PushVarint;

/// Numbers byte strings in order of first use, and stores each once.
#[derive(Debug, Default)]
pub struct StringWriter {
    strings: Arena,
    indices: HashTable<u32>,
    hasher: DefaultHashBuilder,
}

/// Strings end to end with their NULs, as the section holds them.
#[derive(Debug, Default)]
struct Arena {
    data: Vec<u8>,
    ends: Vec<usize>,
}

impl Arena {
    #[inline]
    fn get(&self, index: usize) -> &[u8] {
        let start = index.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        &self.data[start..self.ends[index] - 1]
    }

    fn push(&mut self, string: &[u8]) -> u32 {
        let index = u32::try_from(self.ends.len()).expect("fewer than 2^32 strings");
        self.data.extend_from_slice(string);
        self.data.push(0);
        self.ends.push(self.data.len());
        index
    }
}

impl StringWriter {
    /// The index of `string`, which is added if it is new.
    pub fn insert(&mut self, string: &[u8]) -> u32 {
        let Self { strings, indices, hasher } = self;
        let is_same = |&index: &u32| strings.get(index as usize) == string;
        let rehash = |&index: &u32| hasher.hash_one(strings.get(index as usize));
        match indices.entry(hasher.hash_one(string), is_same, rehash) {
            Entry::Occupied(entry) => *entry.get(),
            Entry::Vacant(entry) => *entry.insert(strings.push(string)).get(),
        }
    }

    /// The strings, in order of their indices.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u8]> + DoubleEndedIterator {
        (0..self.strings.ends.len()).map(|index| self.strings.get(index))
    }

    /// The body of the string section.
    pub fn finish(self) -> Vec<u8> {
        let mut section = Vec::with_capacity(self.strings.data.len() + 2 * self.iter().len() + 16);
        section.push_varint(self.iter().len() as u64);
        self.iter().rev().for_each(|string| section.push_varint(string.len() as u64 + 1));
        section.extend_from_slice(&self.strings.data);
        section
    }
}
