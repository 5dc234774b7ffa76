//! Differences in bytes, by section, entry and offset.

use std::ops::Range;

use mlirbc_container::{Container, Entry, Event, SectionId, Tables};

use super::excerpts::{contrast, first_difference};
use super::finding::{Cause, Finding};
use super::pair::{Pair, zip};
use crate::Result;

/// How many bytes of an entry a finding shows.
const SHOWN_BYTES: usize = 16;

pub struct File<'a> {
    pub container: Container<'a>,
    pub tables: Tables<'a>,
}

/// A table whose entries can be told apart.
#[derive(Clone, Copy, PartialEq)]
pub enum Table {
    Strings,
    Attributes,
    Types,
    Properties,
}

impl Table {
    const ALL: [Self; 4] = [Self::Strings, Self::Attributes, Self::Types, Self::Properties];

    fn section(self) -> SectionId {
        match self {
            Self::Strings => SectionId::STRINGS,
            Self::Attributes | Self::Types => SectionId::ENTRY_DATA,
            Self::Properties => SectionId::PROPERTIES,
        }
    }
}

impl<'a> File<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<Self> {
        let container = Container::read(bytes)?;
        Ok(Self { tables: container.tables()?, container })
    }

    pub fn table_lengths(&self) -> [usize; 4] {
        let Tables { strings, attributes, types, properties, .. } = &self.tables;
        [strings.len(), attributes.len(), types.len(), properties.len()]
    }

    fn entries(&self, table: Table) -> Vec<Range<usize>> {
        match table {
            Table::Strings => self.tables.strings.iter().map(|(range, _)| range).collect(),
            Table::Attributes => self.tables.attributes.iter().map(|entry| entry.body.range()).collect(),
            Table::Types => self.tables.types.iter().map(|entry| entry.body.range()).collect(),
            Table::Properties => self.tables.properties.iter().map(|blob| blob.range()).collect(),
        }
    }

    /// An entry by its number and by what it belongs to.
    fn name_entry(&self, table: Table, index: usize) -> String {
        let Tables { names, attributes, types, .. } = &self.tables;
        let of_dialect = |entry: Entry<'_>| format!("dialect {}", names.dialect_name(entry.dialect));
        let (what, owner) = match table {
            Table::Strings => ("string", None),
            Table::Attributes => ("attribute", attributes.get(index).map(of_dialect)),
            Table::Types => ("type", types.get(index).map(of_dialect)),
            Table::Properties => ("property blob", self.first_op_with_properties(index)),
        };
        format!("{what} {index}{}", owner.map(|owner| format!(" (of {owner})")).unwrap_or_default())
    }

    fn first_op_with_properties(&self, index: usize) -> Option<String> {
        let mut walk = self.tables.walk();
        loop {
            if let (_, Event::Op(op)) = walk.next_event().ok()??
                && op.properties == Some(index as u32)
            {
                return Some(self.tables.names.full_name(op.name).to_string());
            }
        }
    }
}

/// Bytes that differ: an entry, or else a whole section.
#[derive(Clone)]
pub struct Difference {
    pub section: SectionId,
    pub entry: Option<(Table, usize)>,
    ranges: Pair<Range<usize>>,
}

/// The entries that differ, then the sections, then the order and alignment of sections.
pub fn differences<'a>(files: Pair<&'a File<'a>>) -> impl Iterator<Item = Difference> + 'a {
    let entries = Table::ALL.into_iter().flat_map(move |table| {
        let entries = zip(files.map(|file| file.entries(table))).enumerate();
        entries.map(move |(index, ranges)| Difference { section: table.section(), entry: Some((table, index)), ranges })
    });
    let sections = (0..=SectionId::PROPERTIES.0).map(SectionId).map(move |section| {
        let ranges = files.map(|file| file.container.section(section).map_or(0..0, |section| section.body.range()));
        Difference { section, entry: None, ranges }
    });
    // Padding follows from the producer's length, so the whole files can only be compared if that is the same.
    let has_same_header = !files.map(|file| file.container.header_len).differs();
    let frames = zip(files.map(|file| &file.container.sections)).map(move |sections| Difference {
        section: sections.new.id,
        entry: None,
        ranges: sections.map(|section| {
            section.offset..if has_same_header { section.body.range().start } else { section.offset + 1 }
        }),
    });
    let is_padded = move |place: &Difference| !has_same_header && place.section == SectionId::RESOURCE_DATA;
    entries
        .chain(sections)
        .chain(frames.filter(move |place| !is_padded(place)))
        .filter(move |place| place.bytes(files).differs())
}

impl Difference {
    pub fn bytes<'a>(&self, files: Pair<&File<'a>>) -> Pair<&'a [u8]> {
        files.with(self.ranges.clone(), |file, range| &file.container.bytes[range])
    }

    pub fn describe(&self, files: Pair<&File<'_>>, cause: Cause, preface: &str) -> Finding {
        let bytes = self.bytes(files);
        let within = first_difference(bytes);
        let entry = self.entry.map(|(table, index)| format!("{} in ", files.new.name_entry(table, index)));
        let offset = self.ranges.new.start + within;
        let summary =
            format!("{preface}{}the {} section differs at offset {offset:#x}", entry.unwrap_or_default(), self.section);
        let is_text =
            |bytes: &[u8]| bytes.len() > 2 && bytes[..bytes.len() - 1].iter().all(|byte| (b' '..=b'~').contains(byte));
        Finding::new(cause, summary).values(if is_text(bytes.old) && is_text(bytes.new) {
            contrast(bytes.map(|text| text.strip_suffix(b"\0").unwrap_or(text)))
        } else {
            bytes.map(|bytes| hex(bytes, within))
        })
    }
}

/// Some bytes around `focus`.
pub fn hex(bytes: &[u8], focus: usize) -> String {
    let start = if bytes.len() <= SHOWN_BYTES { 0 } else { focus };
    let mut words: Vec<_> = bytes[start..].iter().take(SHOWN_BYTES).map(|byte| format!("{byte:02X}")).collect();
    if start > 0 {
        words.insert(0, "...".to_owned());
    }
    if start + SHOWN_BYTES < bytes.len() {
        words.push("...".to_owned());
    }
    if words.is_empty() { "nothing".to_owned() } else { words.join(" ") }
}
