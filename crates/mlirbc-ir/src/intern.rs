//! Hash-consing: a table of positions over a vector that only grows.

use std::hash::{BuildHasher, Hash};

use foldhash::fast::RandomState;
use hashbrown::HashTable;

/// Finds positions by hash. Each slot keeps half its hash, so growing never touches the values.
#[derive(Clone, Default)]
pub(crate) struct Positions {
    slots: HashTable<Slot>,
    hasher: RandomState,
}

#[derive(Clone, Copy)]
struct Slot {
    hash: u32,
    position: u32,
}

/// The table takes its bucket from the low bits of a hash and its tag from the high ones.
#[inline]
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Positions {
    #[inline]
    pub(crate) fn hash(&self, value: impl Hash) -> u32 {
        self.hasher.hash_one(value) as u32
    }

    #[inline]
    pub(crate) fn find(&self, hash: u32, matches: impl Fn(usize) -> bool) -> Option<usize> {
        let slot = self.slots.find(widen(hash), |slot| slot.hash == hash && matches(slot.position as usize))?;
        Some(slot.position as usize)
    }

    pub(crate) fn insert(&mut self, hash: u32, position: usize) {
        let rehash = |slot: &Slot| widen(slot.hash);
        if self.slots.len() == self.slots.capacity() {
            // Slots are small, and moving them costs more than the room for a fourfold step.
            self.slots.reserve(3 * self.slots.len() + 16, rehash);
        }
        self.slots.insert_unique(widen(hash), Slot { hash, position: position as u32 }, rehash);
    }
}

/// Gives equal values one position.
#[derive(Clone)]
pub(crate) struct Interner<T> {
    pub(crate) values: Vec<T>,
    positions: Positions,
}

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Self { values: Vec::new(), positions: Positions::default() }
    }
}

impl<T: Hash + Eq> Interner<T> {
    #[inline]
    pub(crate) fn intern(&mut self, value: T) -> usize {
        let hash = self.positions.hash(&value);
        self.positions.find(hash, |position| self.values[position] == value).unwrap_or_else(|| {
            self.positions.insert(hash, self.values.len());
            self.push_unindexed(value)
        })
    }

    pub(crate) fn find(&self, value: &T) -> Option<usize> {
        self.positions.find(self.positions.hash(value), |position| self.values[position] == *value)
    }

    /// Adds a value that look-ups will not see until [`Self::index`] is called for it.
    #[inline]
    pub(crate) fn push_unindexed(&mut self, value: T) -> usize {
        self.values.push(value);
        self.values.len() - 1
    }

    pub(crate) fn index(&mut self, position: usize) {
        self.positions.insert(self.positions.hash(&self.values[position]), position);
    }
}

/// Gives equal slices one position. The empty slice is at position 0.
#[derive(Clone)]
pub struct SliceInterner<T> {
    items: Vec<T>,
    /// Slice `i` lies between bounds `i` and `i + 1`.
    bounds: Vec<usize>,
    positions: Positions,
}

impl<T> Default for SliceInterner<T> {
    fn default() -> Self {
        Self { items: Vec::new(), bounds: vec![0, 0], positions: Positions::default() }
    }
}

impl<T: Copy + Hash + Eq> SliceInterner<T> {
    #[inline]
    pub(crate) fn get(&self, position: usize) -> &[T] {
        let bounds = &self.bounds[position..position + 2];
        &self.items[bounds[0]..bounds[1]]
    }

    pub(crate) fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    /// The position of a slice. A new one gets the next.
    #[inline]
    pub fn intern(&mut self, slice: &[T]) -> usize {
        if slice.is_empty() {
            return 0;
        }
        let hash = self.positions.hash(slice);
        self.positions.find(hash, |position| self.get(position) == slice).unwrap_or_else(|| {
            self.positions.insert(hash, self.len());
            self.items.extend_from_slice(slice);
            self.bounds.push(self.items.len());
            self.len() - 1
        })
    }

    pub(crate) fn find(&self, slice: &[T]) -> Option<usize> {
        if slice.is_empty() {
            return Some(0);
        }
        self.positions.find(self.positions.hash(slice), |position| self.get(position) == slice)
    }
}
