//! Who wrote a file, what it holds and where its bytes go.

mod entries;
mod html;
mod users;

use std::cmp::Reverse;

use indexmap::IndexMap;
use mlirbc_container::{EntryKind, Event, SectionId};
use serde::{Serialize, Serializer};

pub use self::entries::{Category, CategorySize, Entry, Table};
pub use self::users::{User, Users};
use crate::catalog::Catalog;
use crate::resources::{self, Resource};
use crate::{Document, LoadOptions, Locations};

/// A summary of a bytecode file. Its text is escaped, and so safe to show.
#[derive(Debug, Serialize)]
pub struct Report<'a> {
    /// The size of the file.
    pub size: usize,
    /// The version of the container.
    pub version: u8,
    /// The producer string as it is, not escaped.
    pub producer: String,
    /// The profile that gave entries their meaning.
    pub profile: String,
    /// Why that profile was taken.
    pub profile_reason: String,
    /// For a program in StableHLO, the oldest version whose portable artifacts can hold it, if any can.
    pub oldest_stablehlo: Option<String>,
    /// The first fault in the file. The rest of the report is then of what could be read.
    pub damage: Option<Damage>,
    /// The header and the sections, in file order. Their sizes add up to the file's.
    pub sections: Vec<SectionSize>,
    /// What the bytes are for, largest first. These sizes add up to the file's too.
    pub contents: Vec<CategorySize>,
    /// The dialects, in file order.
    pub dialects: Vec<Dialect>,
    /// The kinds of ops, most frequent first. In JSON, `ops` maps each name to its count and `op_sizes` to its size.
    #[serde(flatten, serialize_with = "counts_and_sizes")]
    pub ops: Vec<OpKind>,
    /// The largest entries of each category, largest first.
    pub largest: Vec<Entry>,
    /// The resources, in file order.
    pub resources: Vec<Resource<'a>>,
}

/// A fault in a file.
#[derive(Debug, Serialize)]
pub struct Damage {
    /// The section that it is in.
    pub section: Option<&'static str>,
    /// Its offset in the file.
    pub offset: usize,
    /// What is wrong.
    pub cause: String,
}

/// A stretch of the file: a section with its frame and padding, the header, or an unreadable end.
#[derive(Debug, Serialize)]
pub struct SectionSize {
    /// Its name.
    pub name: &'static str,
    /// Where it starts.
    pub offset: usize,
    /// Its size.
    pub size: usize,
}

/// What a file holds of one dialect.
#[derive(Debug, Default, Serialize)]
pub struct Dialect {
    /// Its name.
    pub name: String,
    /// Its own version, in hex: only the dialect knows the encoding.
    pub version: Option<String>,
    /// The number of its ops.
    pub ops: usize,
    /// The number of its attributes.
    pub attributes: usize,
    /// The number of its types.
    pub types: usize,
}

/// The ops of one name.
#[derive(Debug, Serialize)]
pub struct OpKind {
    /// The full name.
    pub name: String,
    /// How many there are.
    pub count: usize,
    /// Their bytes in the IR section, with the starts of their regions and blocks.
    pub size: usize,
}

impl<'a> Report<'a> {
    /// Sums up `file`, with the `top` largest entries of each category. No large blob is read.
    pub fn new(file: &Catalog<'a>, top: usize) -> Self {
        let container = &file.container;
        let tallies = tally_ops(file);
        let (contents, largest) = entries::summarize(file, tallies.iter().map(|tally| tally.count).sum(), top);
        let dialects = dialects(file, &tallies);
        let is_stablehlo = dialects.iter().any(|it| it.ops > 0 && ["stablehlo", "vhlo"].contains(&&*it.name));
        Self {
            size: container.bytes.len(),
            version: container.version.number(),
            producer: String::from_utf8_lossy(container.producer).into_owned(),
            profile: file.profile_name().to_owned(),
            profile_reason: file.profile_reason.clone(),
            oldest_stablehlo: is_stablehlo.then(|| oldest_stablehlo(file)).flatten(),
            damage: file.damage().map(|error| Damage {
                section: error.section().and_then(SectionId::name),
                offset: error.offset(),
                cause: error.cause().to_string(),
            }),
            sections: section_sizes(file),
            contents,
            dialects,
            ops: op_kinds(file, &tallies),
            largest,
            resources: resources::list(file),
        }
    }
}

fn oldest_stablehlo(file: &Catalog<'_>) -> Option<String> {
    let (bytes, options) = file.input.clone();
    let document = Document::load(bytes.clone(), &LoadOptions { locations: Locations::Skipped, ..options }).ok()?;
    document.oldest_stablehlo().ok().map(|version| version.to_string())
}

fn section_sizes(file: &Catalog<'_>) -> Vec<SectionSize> {
    let container = &file.container;
    let mut sizes = vec![SectionSize { name: "header", offset: 0, size: container.header_len }];
    let mut end = container.header_len;
    for section in &container.sections {
        end = section.body.range().end;
        let name = section.id.name().unwrap_or_default();
        sizes.push(SectionSize { name, offset: section.offset, size: end - section.offset });
    }
    if end < container.bytes.len() {
        sizes.push(SectionSize { name: "unreadable", offset: end, size: container.bytes.len() - end });
    }
    sizes
}

#[derive(Clone, Copy, Default)]
struct Tally {
    count: usize,
    size: usize,
}

/// The ops by the index of their name. One more tally, at the end, is for names that were lost to damage.
fn tally_ops(file: &Catalog<'_>) -> Vec<Tally> {
    let lost = file.tables.names.ops.len();
    let mut tallies = vec![Tally::default(); lost + 1];
    let (mut walk, mut open_ops) = (file.tables.walk(), Vec::<usize>::new());
    while let Ok(Some((range, event))) = walk.next_event() {
        let owner = match event {
            Event::Op(op) => {
                let name = lost.min(op.name as usize);
                tallies[name].count += 1;
                open_ops.extend((op.region_count > 0).then_some(name));
                Some(name)
            }
            Event::EndOp => open_ops.pop(),
            _ => open_ops.last().copied(),
        };
        if let Some(name) = owner {
            tallies[name].size += range.len();
        }
    }
    tallies
}

fn op_kinds(file: &Catalog<'_>, tallies: &[Tally]) -> Vec<OpKind> {
    // Two indices can show as one name: `a` and `a.`.
    let mut by_name = IndexMap::<String, Tally>::new();
    for (tally, index) in tallies.iter().zip(0..).filter(|(tally, _)| tally.count > 0) {
        let is_lost = index as usize == file.tables.names.ops.len();
        let name = if is_lost { "<lost names>".to_owned() } else { file.tables.names.full_name(index).to_string() };
        let sum = by_name.entry(name).or_default();
        *sum = Tally { count: sum.count + tally.count, size: sum.size + tally.size };
    }
    let mut kinds: Vec<_> =
        by_name.into_iter().map(|(name, Tally { count, size })| OpKind { name, count, size }).collect();
    kinds.sort_by(|a, b| (Reverse(a.count), &a.name).cmp(&(Reverse(b.count), &b.name)));
    kinds
}

fn dialects(file: &Catalog<'_>, tallies: &[Tally]) -> Vec<Dialect> {
    let tables = &file.tables;
    let mut dialects = Vec::from_iter(tables.names.dialects.iter().map(|dialect| Dialect {
        name: dialect.name.to_string(),
        version: dialect.version.map(|version| hex::encode_upper(version.rest())),
        ..Dialect::default()
    }));
    for (op, tally) in tables.names.ops.iter().zip(tallies) {
        dialects[op.dialect as usize].ops += tally.count;
    }
    for kind in [EntryKind::Attribute, EntryKind::Type] {
        for entry in tables.entries(kind).iter() {
            match (dialects.get_mut(entry.dialect as usize), kind) {
                (Some(dialect), EntryKind::Attribute) => dialect.attributes += 1,
                (Some(dialect), EntryKind::Type) => dialect.types += 1,
                (None, _) => {}
            }
        }
    }
    dialects
}

fn counts_and_sizes<S: Serializer>(ops: &[OpKind], serializer: S) -> Result<S::Ok, S::Error> {
    let by_name = |field: fn(&OpKind) -> usize| ops.iter().map(|op| (&op.name, field(op))).collect::<IndexMap<_, _>>();
    serializer.collect_map([("ops", by_name(|op| op.count)), ("op_sizes", by_name(|op| op.size))])
}
