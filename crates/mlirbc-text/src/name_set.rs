//! A set of names, of which long runs differ only in a counter at their end: `%v1041`, `#loc77`, `%cst_9`.

use std::hash::{BuildHasher, Hasher};

use foldhash::fast::{FoldHasher, RandomState};

/// Numbers names, which are bytes.
pub(crate) type NameSet<T> = indexmap::IndexSet<T, Sequential>;

/// A hash that puts names which differ only in their last byte next to each other, to save cache misses.
#[derive(Clone, Default)]
pub(crate) struct Sequential(RandomState);

pub(crate) struct NameHasher {
    stem: FoldHasher<'static>,
    last: u8,
}

impl BuildHasher for Sequential {
    type Hasher = NameHasher;

    #[inline]
    fn build_hasher(&self) -> NameHasher {
        NameHasher { stem: self.0.build_hasher(), last: 0 }
    }
}

impl Hasher for NameHasher {
    /// A slice gives its length first, which `write` covers anyway.
    #[inline]
    fn write_usize(&mut self, _: usize) {}

    #[inline]
    fn write(&mut self, name: &[u8]) {
        if let Some((&last, stem)) = name.split_last() {
            self.stem.write(stem);
            self.last = last;
        }
    }

    /// A name that is packed into a number, with its last byte lowest.
    #[inline]
    fn write_u64(&mut self, name: u64) {
        self.stem.write_u64(name >> 8);
        self.last = name as u8;
    }

    #[inline]
    fn finish(&self) -> u64 {
        // The table takes its bucket from the low bits and its tag from the high seven.
        self.stem.finish().wrapping_add(u64::from(self.last).wrapping_mul(1 | 1 << 57))
    }
}
