//! Records of the order of a value's uses.
//!
//! Sort a value's uses by op and operand position, last first. Item `i` of its permutation is the place of the `i`-th
//! of these in the value's use list.

use std::mem;
use std::ops::Range;

use mlirbc_varint::{Cursor, PushVarint, Result};

/// The records of one op's results or one block's arguments. Clear and refill it to avoid allocating.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct UseOrders {
    records: Vec<Record>,
    numbers: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Record {
    position: u32,
    is_pairs: bool,
    numbers: Range<usize>,
}

/// The record of one value, as stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UseOrder<'a> {
    /// Which result or argument it is for.
    pub position: u32,
    /// Whether `numbers` lists only what moved, as pairs of `permutation[i]` and `i`.
    pub is_pairs: bool,
    /// The permutation, or its pairs.
    pub numbers: &'a [u32],
}

impl UseOrder<'_> {
    /// The permutation in full, or `None` if the record is not one of `use_count` uses.
    pub fn permutation(&self, use_count: usize) -> Option<Vec<u32>> {
        let mut permutation = self.numbers.to_vec();
        if self.is_pairs {
            let (pairs, []) = self.numbers.as_chunks() else { return None };
            permutation = (0..use_count as u32).collect();
            for &[place, index] in pairs {
                *permutation.get_mut(index as usize)? = place;
            }
        }
        let mut is_taken = vec![false; use_count];
        let take = |&place: &u32| is_taken.get_mut(place as usize).is_some_and(|taken| !mem::replace(taken, true));
        (permutation.len() == use_count && permutation.iter().all(take)).then_some(permutation)
    }
}

impl UseOrders {
    /// No records.
    pub const NONE: &'static Self = &Self { records: Vec::new(), numbers: Vec::new() };

    /// Whether there are no records.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.records.is_empty()
    }

    /// Removes all records.
    #[inline]
    pub fn clear(&mut self) {
        self.records.clear();
        self.numbers.clear();
    }

    /// The records, in file order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = UseOrder<'_>> {
        self.records.iter().map(|record| UseOrder {
            position: record.position,
            is_pairs: record.is_pairs,
            numbers: &self.numbers[record.numbers.clone()],
        })
    }

    /// Adds the record of the value at `position`, in the form that MLIR chooses. The identity needs no record.
    pub fn push(&mut self, position: u32, permutation: &[u32]) {
        let moved = || permutation.iter().copied().zip(0..).filter(|(place, index)| place != index);
        let moved_count = moved().count();
        if moved_count == 0 {
            return;
        }
        let (start, is_pairs) = (self.numbers.len(), moved_count < permutation.len() / 2);
        if is_pairs {
            self.numbers.extend(moved().flat_map(<[u32; 2]>::from));
        } else {
            self.numbers.extend_from_slice(permutation);
        }
        self.records.push(Record { position, is_pairs, numbers: start..self.numbers.len() });
    }

    /// Reorders records that were pushed by ascending position as releases 17 to 22 write them: by their slots in an
    /// open-addressed hash table that is keyed by position.
    pub fn sort_by_hash_slot(&mut self) {
        fn insert(slots: &mut [Option<Record>], record: Record) {
            let (mut slot, mut step) = (record.position.wrapping_mul(37) as usize % slots.len(), 1);
            while slots[slot].is_some() {
                (slot, step) = ((slot + step) % slots.len(), step + 1);
            }
            slots[slot] = Some(record);
        }

        if self.records.len() < 2 {
            return;
        }
        let mut slots = vec![None; 64];
        for (record, count) in self.records.drain(..).zip(1..) {
            if 4 * count >= 3 * slots.len() {
                let doubled = vec![None; 2 * slots.len()];
                mem::replace(&mut slots, doubled).into_iter().flatten().for_each(|record| insert(&mut slots, record));
            }
            insert(&mut slots, record);
        }
        self.records.extend(slots.into_iter().flatten());
    }

    // orders ::= record                        for one value
    //          | count (position record)*      for several
    // record ::= flagged(count, is-pairs) number*
    pub(super) fn read(&mut self, cursor: &mut Cursor<'_>, value_count: usize) -> Result<()> {
        if value_count == 0 {
            return Err(cursor.error("a use-list order is given, but there is no value"));
        }
        for _ in 0..if value_count == 1 { 1 } else { cursor.count()? } {
            let position = if value_count == 1 { 0 } else { cursor.index("value", value_count)? as u32 };
            let (count, is_pairs) = cursor.flagged_count()?;
            let start = self.numbers.len();
            for _ in 0..count {
                self.numbers.push(cursor.varint32()?);
            }
            self.records.push(Record { position, is_pairs, numbers: start..self.numbers.len() });
        }
        Ok(())
    }

    pub(super) fn write(&self, out: &mut Vec<u8>, value_count: usize) {
        if value_count > 1 {
            out.push_varint(self.records.len() as u64);
        }
        for order in self.iter() {
            if value_count > 1 {
                out.push_varint(order.position.into());
            }
            out.push_flagged(order.numbers.len() as u64, order.is_pairs);
            order.numbers.iter().for_each(|&number| out.push_varint(number.into()));
        }
    }
}
