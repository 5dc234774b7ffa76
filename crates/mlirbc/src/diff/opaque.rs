//! Differences in files that cannot be decoded in full.
//!
//! An opaque part refers to table entries by number. So equal bytes may mean something else, and different bytes the
//! same: only the tables as a whole can be compared.

use foldhash::HashSet;
use mlirbc_bytecode::Decoder;
use mlirbc_container::SectionId;
use mlirbc_ir::{AttrKind, Entity};
use mlirbc_text::EntryPrinter;

use super::collector::Findings;
use super::excerpts::clip;
use super::finding::Cause;
use super::operand::Operand;
use super::pair::Pair;
use super::tables::{Difference, File, Table, differences};

pub fn compare(operands: Pair<&Operand>, files: Pair<&File<'_>>, findings: &mut Findings<'_>) {
    // Resources have been compared by key.
    let mut places = differences(files).filter(|place| place.section != SectionId::RESOURCE_DATA);
    if files.map(File::table_lengths).differs() || findings.met(Cause::Version) || findings.met(Cause::Profile) {
        if let Some(first) = places.next() {
            let preface = "undecoded parts may have changed, as their tables are renumbered; first, ";
            findings.add(first.describe(files, Cause::Opaque, preface));
        }
        return;
    }
    if findings.program_changed() {
        return;
    }

    let mut readers = operands.with(files, Reader::new);
    let locations_differ = findings.met(Cause::Locations);
    let mut has_entries = false;
    for place in places {
        let Some(entry) = place.entry else {
            if !(has_entries && follows_entries(&place)) {
                findings.add_with(Cause::Opaque, || place.describe(files, Cause::Opaque, ""));
            }
            continue;
        };
        has_entries = true;
        let bytes = place.bytes(files);
        if locations_differ && readers.old.is_location(entry, bytes.old) && readers.new.is_location(entry, bytes.new) {
            continue;
        }
        findings.add_with(Cause::Opaque, || {
            let finding = place.describe(files, Cause::Opaque, "");
            let meanings = Pair { old: readers.old.describe(entry), new: readers.new.describe(entry) };
            match meanings.both().filter(Pair::differs) {
                Some(meanings) => finding.values(meanings),
                None => finding,
            }
        });
    }
}

/// Whether a section differs as soon as some entry does.
fn follows_entries(place: &Difference) -> bool {
    matches!(place.section, SectionId::STRINGS | SectionId::ENTRY_INDEX | SectionId::ENTRY_DATA | SectionId::PROPERTIES)
}

/// Decodes the entries of one file that can be.
struct Reader<'a> {
    operand: &'a Operand,
    decoder: Decoder<'a>,
    location_files: HashSet<&'a [u8]>,
}

impl<'a> Reader<'a> {
    fn new(operand: &'a Operand, file: &'a File<'a>) -> Self {
        let ctx = &operand.document.module.ctx;
        let location_files = ctx.attrs().filter_map(|attr| match ctx[attr] {
            AttrKind::FileLocation { file, .. } | AttrKind::FileRange { file, .. } => Some(&ctx[file]),
            _ => None,
        });
        let decoder = Decoder::new(&operand.bytes, &file.tables, operand.document.grammar());
        Self { operand, decoder, location_files: location_files.collect() }
    }

    fn decode(&mut self, (table, index): (Table, usize)) -> Option<Entity> {
        match table {
            Table::Attributes => self.decoder.attribute(index).ok().map(Entity::from),
            Table::Types => self.decoder.type_at(index).ok().map(Entity::from),
            Table::Strings | Table::Properties => None,
        }
    }

    /// Whether an entry is a location, or the file name in one.
    fn is_location(&mut self, entry: (Table, usize), bytes: &[u8]) -> bool {
        match self.decode(entry) {
            Some(Entity::Attr(attr)) => self.decoder.context()[attr].is_location(),
            _ => entry.0 == Table::Strings && self.location_files.contains(bytes.strip_suffix(b"\0").unwrap_or(bytes)),
        }
    }

    fn describe(&mut self, entry: (Table, usize)) -> Option<String> {
        let entity = self.decode(entry)?;
        let ctx = self.decoder.context();
        let text = EntryPrinter::new(ctx, self.operand.document.grammar()).describe(entity);
        (!ctx.is_undecoded(entity)).then(|| clip(text.as_bytes(), 0))
    }
}
