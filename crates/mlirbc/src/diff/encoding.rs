//! Differences below the IR: the header, and bytes that the IR does not account for.

use std::ops::Range;

use mlirbc_container::{Container, Event, SectionId, Tables, is_bytecode};

use super::view::{Pair, Views, contrast, first_difference, zip};
use super::{Cause, DiffError, Finding, Findings, Operand, Side};
use crate::{Result, SaveOptions};

/// How many bytes of an entry a finding shows.
const SHOWN_BYTES: usize = 16;

struct File<'a> {
    container: Container<'a>,
    tables: Tables<'a>,
}

pub fn compare(operands: Pair<&Operand>, views: Views<'_>, findings: &mut Findings<'_>) -> Result<(), DiffError> {
    if !is_bytecode(&operands.new.bytes) {
        compare_texts(operands.map(|operand| &operand.bytes[..]), findings);
        return Ok(());
    }
    let old = File::read(&operands.old.bytes).map_err(|error| Side::Old.blame(error))?;
    let new = File::read(&operands.new.bytes).map_err(|error| Side::New.blame(error))?;
    let files = Pair { old: &old, new: &new };
    compare_headers(files, findings);

    let is_explained = [Cause::Ir, Cause::Weights, Cause::Locations, Cause::UseOrder, Cause::Version, Cause::Profile]
        .into_iter()
        .any(|cause| findings.met(cause));
    if views.old.prints.has_opaque_parts || views.new.prints.has_opaque_parts {
        compare_opaque(files, is_explained, findings);
    } else if !is_explained {
        if let Some(place) = differences(files).next() {
            findings.add(place.describe(files, Cause::Encoding, "the IR is the same, but "));
        }
    } else if findings.is_empty() && !findings.ignores(Cause::Encoding) {
        // The bytes had to differ, for reasons that do not count. That must not hide a change of encoding.
        let styles = operands.with(files, encoding_style);
        if styles.differs() {
            findings.add(Finding::new(Cause::Encoding, "the IR is encoded differently as well").values(styles));
        }
    }
    Ok(())
}

fn compare_texts(texts: Pair<&[u8]>, findings: &mut Findings<'_>) {
    if texts.differs() && findings.is_empty() && !findings.met(Cause::Locations) && !findings.met(Cause::UseOrder) {
        let line = crate::Place::new(texts.new, first_difference(texts)).line;
        let lines = texts.map(|text| text.split(|&byte| byte == b'\n').nth(line - 1).unwrap_or_default());
        let summary = format!("the IR is the same, but the text differs, first on line {line}");
        findings.add(Finding::new(Cause::Encoding, summary).values(contrast(lines)));
    }
}

fn compare_headers(files: Pair<&File<'_>>, findings: &mut Findings<'_>) {
    let producers = files.map(|file| file.container.producer);
    if producers.differs() {
        findings.add(Finding::new(Cause::Producer, "the producer string changed").values(contrast(producers)));
    }
    let versions = files.map(|file| file.container.version);
    if versions.differs() {
        findings.add(Finding::new(Cause::Version, "the bytecode version changed").values(versions));
    }
    for old in &files.old.tables.names.dialects {
        let name = old.name.to_string();
        let has_version =
            old.version.is_some() || files.new.tables.names.dialects.iter().any(|it| it.version.is_some());
        let mut dialects = files.new.tables.names.dialects.iter().filter(|_| has_version);
        let Some(new) = dialects.find(|new| new.name.to_string() == name) else { continue };
        let versions = Pair { old, new }.map(|dialect| dialect.version.map(|version| version.rest()));
        if versions.differs() {
            let finding = Finding::new(Cause::Opaque, format!("the version of dialect {name} {}", versions.fate()));
            findings.add(finding.optional_values(versions.map(|version| version.map(|bytes| hex(bytes, 0)))));
        }
    }
}

/// Opaque parts refer to table entries by number, so any entry that differs may change their meaning.
fn compare_opaque(files: Pair<&File<'_>>, is_explained: bool, findings: &mut Findings<'_>) {
    let is_renumbered = files.map(File::table_lengths).differs();
    let mut places = differences(files).filter(|place| place.section != SectionId::RESOURCE_DATA).peekable();
    let Some(first) = places.peek().cloned() else { return };
    if is_explained || is_renumbered {
        if is_renumbered || !findings.program_changed() {
            findings.add(first.describe(files, Cause::Opaque, "opaque parts may have changed too: "));
        }
    } else {
        // The framing differs whenever an entry's size does.
        for place in places.filter(|place| place.entry.is_some() || first.entry.is_none()) {
            findings.add_with(Cause::Opaque, || place.describe(files, Cause::Opaque, ""));
        }
    }
}

fn encoding_style(operand: &Operand, file: &File<'_>) -> &'static str {
    let Container { producer, version, .. } = file.container;
    let options =
        SaveOptions { producer: Some(producer.to_vec()), version: Some(version), target: None, verify: false };
    let again = operand.document.save(&options).ok().and_then(|bytecode| bytecode.to_vec().ok());
    if again.is_some_and(|bytes| bytes == operand.bytes) { "as its profile writes it" } else { "in another way" }
}

/// A table whose entries can be told apart.
#[derive(Clone, Copy, PartialEq)]
enum Table {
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
    fn read(bytes: &'a [u8]) -> Result<Self> {
        let container = Container::read(bytes)?;
        Ok(Self { tables: container.tables()?, container })
    }

    fn table_lengths(&self) -> [usize; 4] {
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
        let of_dialect = |entry: mlirbc_container::Entry<'_>| format!("dialect {}", names.dialect_name(entry.dialect));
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
struct Difference {
    section: SectionId,
    entry: Option<(Table, usize)>,
    ranges: Pair<Range<usize>>,
}

/// The entries that differ, then the sections, then the order and alignment of sections.
fn differences<'a>(files: Pair<&'a File<'a>>) -> impl Iterator<Item = Difference> + 'a {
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
        ranges: sections.map(|it| it.offset..if has_same_header { it.body.range().start } else { it.offset + 1 }),
    });
    let is_padded = move |it: &Difference| !has_same_header && it.section == SectionId::RESOURCE_DATA;
    entries.chain(sections).chain(frames.filter(move |it| !is_padded(it))).filter(move |it| it.bytes(files).differs())
}

impl Difference {
    fn bytes<'a>(&self, files: Pair<&File<'a>>) -> Pair<&'a [u8]> {
        files.with(self.ranges.clone(), |file, range| &file.container.bytes[range])
    }

    fn describe(&self, files: Pair<&File<'_>>, cause: Cause, preface: &str) -> Finding {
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
fn hex(bytes: &[u8], focus: usize) -> String {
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
