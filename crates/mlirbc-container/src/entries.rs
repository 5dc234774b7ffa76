//! The tables of attributes and types: an index section of sizes, and a data section of bodies.

use std::ops::Range;

use mlirbc_varint::{Chunks, Cursor, Payload, PushVarint, Result};

/// Which table an entry is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum EntryKind {
    /// An attribute or a location.
    Attribute,
    /// A type.
    Type,
}

impl EntryKind {
    /// The kind's name in reports and errors.
    pub fn name(self) -> &'static str {
        match self {
            Self::Attribute => "attribute",
            Self::Type => "type",
        }
    }
}

/// An attribute or a type, not yet decoded.
#[derive(Clone, Copy, Debug)]
pub struct Entry<'a> {
    /// The index of its dialect.
    pub dialect: u32,
    /// Whether the body is in the dialect's own encoding, and not MLIR text.
    pub is_native: bool,
    /// The encoded entry.
    pub body: Cursor<'a>,
}

impl<'a> Entry<'a> {
    /// The text of an entry that is not native, without its NUL.
    pub fn text(&self) -> Result<&'a [u8]> {
        self.body.rest().strip_suffix(&[0]).ok_or_else(|| self.body.error("text does not end in a NUL"))
    }
}

/// The attributes or the types of a file.
#[derive(Clone, Debug, Default)]
pub struct EntryTable<'a> {
    data: Cursor<'a>,
    slots: Vec<Slot>,
}

#[derive(Clone, Copy, Debug)]
struct Slot {
    /// Where the body ends, from the start of the table's data.
    end: u64,
    dialect: u32,
    is_native: bool,
}

impl<'a> EntryTable<'a> {
    /// The number of entries.
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    /// Whether there are no entries.
    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    /// The entry at `index`.
    #[inline]
    pub fn get(&self, index: usize) -> Option<Entry<'a>> {
        let Slot { end, dialect, is_native } = *self.slots.get(index)?;
        let start = index.checked_sub(1).map_or(0, |previous| self.slots[previous].end);
        let mut data = self.data;
        let body = data.bytes(start).and_then(|_| data.take(end - start)).ok()?;
        Some(Entry { dialect, is_native, body })
    }

    /// The entries, in order.
    pub fn iter(&self) -> impl Iterator<Item = Entry<'a>> {
        (0..self.len()).filter_map(|index| self.get(index))
    }
}

/// One record of the index section.
#[derive(Clone, Copy, Debug)]
pub enum EntryRecord {
    /// The number of entries in one table.
    Count(EntryKind, usize),
    /// A dialect's index, and the number of its entries that follow.
    Group(u32, usize),
    /// The next entry.
    Entry {
        /// Its table.
        kind: EntryKind,
        /// The index of its dialect.
        dialect: u32,
        /// The size of its body.
        size: u64,
        /// See [`Entry::is_native`].
        is_native: bool,
    },
}

/// Calls `visit` with each record of the index section and its place in the file.
// index ::= attribute-count type-count group*
// group ::= dialect count flagged(size, is-native)*
pub fn visit_entry_index(
    mut index: Cursor<'_>,
    dialect_count: usize,
    mut visit: impl FnMut(Range<usize>, EntryRecord) -> Result<()>,
) -> Result<()> {
    let mut start = index.offset();
    let mut emit = |cursor: &Cursor<'_>, record| visit(std::mem::replace(&mut start, cursor.offset())..start, record);
    let mut tables = [(EntryKind::Attribute, 0), (EntryKind::Type, 0)];
    for (kind, count) in &mut tables {
        *count = index.count()?;
        emit(&index, EntryRecord::Count(*kind, *count))?;
    }
    for (kind, mut left) in tables {
        while left > 0 {
            let group_at = index.offset();
            let (dialect, count) = (index.index("dialect", dialect_count)? as u32, index.count()?);
            left = left.checked_sub(count).ok_or_else(|| {
                index.error_at(group_at, format!("a group of {count} overruns the {} table", kind.name()))
            })?;
            emit(&index, EntryRecord::Group(dialect, count))?;
            for _ in 0..count {
                let (size, is_native) = index.flagged()?;
                emit(&index, EntryRecord::Entry { kind, dialect, size, is_native })?;
            }
        }
    }
    index.finish()
}

pub(crate) fn read_entries<'a>(
    index: Cursor<'a>,
    mut data: Cursor<'a>,
    dialect_count: usize,
    attributes: &mut EntryTable<'a>,
    types: &mut EntryTable<'a>,
) -> Result<()> {
    let tables = [attributes, types];
    visit_entry_index(index, dialect_count, |_, record| {
        match record {
            EntryRecord::Count(kind, count) => tables[kind as usize].slots.reserve_exact(count),
            EntryRecord::Group(..) => {}
            EntryRecord::Entry { kind, dialect, size, is_native } => {
                let table = &mut *tables[kind as usize];
                if table.is_empty() {
                    table.data = data;
                }
                data.bytes(size)?;
                table.slots.push(Slot { end: (data.offset() - table.data.offset()) as u64, dialect, is_native });
            }
        }
        Ok(())
    })?;
    data.finish()
}

/// Builds the index and data sections: write a body, then end its entry. Attributes come before types.
#[derive(Debug)]
pub struct EntryWriter<P> {
    data: Chunks<P>,
    /// Where the last entry ends in `data`.
    end: u64,
    runs: Vec<Run>,
    /// The size and the flag of each entry, as the index has them.
    sizes: Vec<u8>,
}

/// Entries of one kind and dialect in a row.
#[derive(Debug)]
struct Run {
    kind: EntryKind,
    dialect: u32,
    count: u64,
    /// Where they are in the sizes.
    sizes: Range<usize>,
}

impl<P> Default for EntryWriter<P> {
    fn default() -> Self {
        Self { data: Chunks::default(), end: 0, runs: Vec::new(), sizes: Vec::new() }
    }
}

impl<P: Payload> EntryWriter<P> {
    /// Where the body of the next entry goes.
    #[inline]
    pub fn body(&mut self) -> &mut Chunks<P> {
        &mut self.data
    }

    /// Makes an entry of what was appended to [`Self::body`] since the last one. Text gets its NUL here.
    ///
    /// # Panics
    /// If an attribute follows a type.
    #[inline]
    pub fn end_entry(&mut self, kind: EntryKind, dialect: u32, is_native: bool) {
        if !is_native {
            self.data.buffer().push(0);
        }
        let start = self.sizes.len();
        self.sizes.push_flagged(self.data.len() - self.end, is_native);
        self.end = self.data.len();
        match self.runs.last_mut() {
            Some(run) if (run.kind, run.dialect) == (kind, dialect) => {
                run.count += 1;
                run.sizes.end = self.sizes.len();
            }
            last => {
                let follows_type = last.is_some_and(|run| run.kind == EntryKind::Type);
                assert!(kind == EntryKind::Type || !follows_type, "attributes come before types");
                self.runs.push(Run { kind, dialect, count: 1, sizes: start..self.sizes.len() });
            }
        }
    }

    /// The bodies of the index section and the data section.
    pub(crate) fn finish(self) -> (Vec<u8>, Chunks<P>) {
        let mut index = Vec::with_capacity(self.sizes.len() + 4 * self.runs.len() + 32);
        for kind in [EntryKind::Attribute, EntryKind::Type] {
            index.push_varint(self.runs.iter().filter(|run| run.kind == kind).map(|run| run.count).sum());
        }
        for run in self.runs {
            index.push_varint(run.dialect.into());
            index.push_varint(run.count);
            index.extend_from_slice(&self.sizes[run.sizes]);
        }
        (index, self.data)
    }
}
