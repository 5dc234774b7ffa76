//! The entries of a file's tables, and what each one's bytes are for.

use std::cmp::Reverse;
use std::ops::Range;

use mlirbc_container::{Container, EntryKind, Escaped, SectionId};
use mlirbc_ir::{Attr, AttrKind, Entity, IdMap, Str};
use serde::{Serialize, Serializer};

use super::users::{Target, Users, find_users, location_string};
use crate::catalog::{Catalog, Describer, quoted};
use crate::resources::{self, Resource};

/// What bytes are for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    /// Locations, and the file names and other strings in them.
    Locations,
    /// Numbers, and dense and sparse elements.
    Constants,
    /// All other strings: names of symbols, attributes and ops, and string values.
    Strings,
    /// The data of resources.
    Resources,
    /// Dictionaries, arrays, maps and the attributes of dialects.
    Attributes,
    /// Types.
    Types,
    /// Property blobs.
    Properties,
    /// Attributes and types in an encoding that the profile does not know.
    Undecoded,
    /// What follows the last whole entry of a file that is cut short, or a damaged frame.
    Unreadable,
    /// The IR section.
    Ops,
    /// The header, frames, padding, and the lists of names and sizes.
    Bookkeeping,
}

impl Category {
    const ALL: [Self; 11] = [
        Self::Locations,
        Self::Constants,
        Self::Strings,
        Self::Resources,
        Self::Attributes,
        Self::Types,
        Self::Properties,
        Self::Undecoded,
        Self::Unreadable,
        Self::Ops,
        Self::Bookkeeping,
    ];

    /// The category's name in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Locations => "locations",
            Self::Constants => "constants",
            Self::Strings => "strings",
            Self::Resources => "resources",
            Self::Attributes => "other attributes",
            Self::Types => "types",
            Self::Properties => "properties",
            Self::Undecoded => "undecoded",
            Self::Unreadable => "unreadable",
            Self::Ops => "ops",
            Self::Bookkeeping => "bookkeeping",
        }
    }
}

impl Serialize for Category {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// The bytes that serve one purpose, in whichever sections they lie.
#[derive(Debug, Serialize)]
pub struct CategorySize {
    /// The purpose.
    pub category: Category,
    /// The number of its entries, or of ops.
    pub count: usize,
    /// Their size.
    pub size: usize,
}

/// A table whose entries have bytes of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Table {
    /// Strings.
    Strings,
    /// Attributes or types.
    Entries(EntryKind),
    /// Property blobs.
    Properties,
    /// Resources, numbered through all groups.
    Resources,
}

impl Table {
    /// The table of attributes.
    pub const ATTRIBUTES: Self = Self::Entries(EntryKind::Attribute);
    /// The table of types.
    pub const TYPES: Self = Self::Entries(EntryKind::Type);

    /// What one entry is called.
    pub fn item_name(self) -> &'static str {
        match self {
            Self::Strings => "string",
            Self::Entries(kind) => kind.name(),
            Self::Properties => "properties",
            Self::Resources => "resource",
        }
    }

    /// Every entry of this table in `file`, without its users.
    pub fn list(self, file: &Catalog<'_>) -> Vec<Entry> {
        let (classifier, mut describer, mut entries) = (Classifier::new(file), file.describer(), Vec::new());
        classifier.for_each_slot(self, |slot| entries.push(classifier.describe(&mut describer, slot, None)));
        if self == Self::Strings {
            // People search this list, so nothing is cut from it.
            for (entry, (_, string)) in entries.iter_mut().zip(file.tables.strings.iter()) {
                entry.text = format!("\"{}\"", Escaped(string));
            }
        }
        entries
    }
}

impl Serialize for Table {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.item_name())
    }
}

/// One entry of a table.
#[derive(Debug, Serialize)]
pub struct Entry {
    /// Its table.
    #[serde(rename = "kind")]
    pub table: Table,
    /// Its place in the table.
    pub index: usize,
    /// Where its bytes start in the file.
    pub offset: usize,
    /// How many they are.
    pub size: usize,
    /// What they are for.
    pub category: Category,
    /// Its meaning, shortened to a line.
    pub text: String,
    /// The ops that refer to it, directly or through other entries.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub users: Option<Users>,
}

/// The size of each category, and its `top` largest entries.
pub(super) fn summarize(file: &Catalog<'_>, op_count: usize, top: usize) -> (Vec<CategorySize>, Vec<Entry>) {
    let classifier = Classifier::new(file);
    let mut sizes = Category::ALL.map(|category| CategorySize { category, count: 0, size: 0 });
    let mut largest = Category::ALL.map(|_| Vec::<Slot>::new());
    let mut readable_end = framed_end(&file.container);
    for table in [Table::Resources, Table::ATTRIBUTES, Table::TYPES, Table::Strings, Table::Properties] {
        classifier.for_each_slot(table, |slot| {
            let (sum, largest) = (&mut sizes[slot.category as usize], &mut largest[slot.category as usize]);
            sum.count += 1;
            sum.size += slot.range.len();
            readable_end = readable_end.max(slot.range.end);
            largest.push(slot);
            if largest.len() > top.saturating_mul(4) {
                keep_largest(largest, top);
            }
        });
    }
    let ir = file.container.section(SectionId::IR).map_or(0, |section| section.body.remaining());
    sizes[Category::Ops as usize] = CategorySize { category: Category::Ops, count: op_count, size: ir };
    sizes[Category::Unreadable as usize].size = file.container.bytes.len() - readable_end;
    let accounted: usize = sizes.iter().map(|sum| sum.size).sum();
    sizes[Category::Bookkeeping as usize].size = file.container.bytes.len() - accounted;
    let mut sizes = Vec::from_iter(sizes.into_iter().filter(|sum| sum.size > 0));
    sizes.sort_by_key(|sum| Reverse(sum.size));

    largest.iter_mut().for_each(|slots| keep_largest(slots, top));
    let mut slots = largest.concat();
    keep_largest(&mut slots, usize::MAX);
    let mut describer = file.describer();
    let targets: Vec<_> = slots.iter().map(|slot| classifier.target(slot)).collect();
    let users = find_users(file, &mut describer, &targets);
    let entries =
        slots.into_iter().zip(users).map(|(slot, users)| classifier.describe(&mut describer, slot, Some(users)));
    (sizes, entries.collect())
}

/// Where the last section ends, or if its entries are cut short, where they start.
fn framed_end(container: &Container<'_>) -> usize {
    container.sections.last().map_or(container.header_len, |last| {
        let is_cut = last.len > last.body.remaining() as u64 && last.id != SectionId::IR;
        if is_cut { last.body.offset() } else { last.body.range().end }
    })
}

fn keep_largest(slots: &mut Vec<Slot>, count: usize) {
    slots.retain(|slot| !slot.range.is_empty());
    slots.sort_unstable_by_key(|slot| (Reverse(slot.range.len()), slot.range.start));
    slots.truncate(count);
}

/// An [`Entry`] before the costly part, its text.
#[derive(Clone)]
struct Slot {
    table: Table,
    index: usize,
    range: Range<usize>,
    category: Category,
}

/// Finds the bytes of each entry, and what they are for.
struct Classifier<'f, 'a> {
    file: &'f Catalog<'a>,
    resources: Vec<Resource<'a>>,
    is_in_location: IdMap<Str, bool>,
}

impl<'f, 'a> Classifier<'f, 'a> {
    fn new(file: &'f Catalog<'a>) -> Self {
        let mut is_in_location = IdMap::<Str, bool>::default();
        for string in file.ctx.attrs().filter_map(|attr| location_string(file.ctx[attr])) {
            is_in_location[string] = true;
        }
        Self { file, resources: resources::list(file), is_in_location }
    }

    fn for_each_slot(&self, table: Table, mut visit: impl FnMut(Slot)) {
        let tables = &self.file.tables;
        let mut visit = |index, range, category| visit(Slot { table, index, range, category });
        match table {
            Table::Strings => tables.strings.iter().enumerate().for_each(|(index, (range, bytes))| {
                visit(index, range, self.string_category(self.file.ctx.find_str(bytes)));
            }),
            Table::Entries(kind) => tables.entries(kind).iter().enumerate().for_each(|(index, entry)| {
                visit(index, entry.body.range(), self.entry_category(kind, index));
            }),
            Table::Properties => tables.properties.iter().enumerate().for_each(|(index, blob)| {
                visit(index, blob.range(), Category::Properties);
            }),
            Table::Resources => self.resources.iter().enumerate().for_each(|(index, resource)| {
                visit(index, resource.data.unwrap_or_default().range(), Category::Resources);
            }),
        }
    }

    fn string_category(&self, string: Option<Str>) -> Category {
        if string.is_some_and(|string| self.is_in_location[string]) { Category::Locations } else { Category::Strings }
    }

    fn entry_category(&self, kind: EntryKind, index: usize) -> Category {
        match self.file.entity(kind, index).filter(|&entity| !self.file.ctx.is_undecoded(entity)) {
            Some(Entity::Attr(attr)) => self.attribute_category(attr),
            Some(Entity::Type(_)) => Category::Types,
            None => Category::Undecoded,
        }
    }

    fn attribute_category(&self, attr: Attr) -> Category {
        let ctx = &self.file.ctx;
        match ctx[attr] {
            // Dialects such as vhlo have constants of their own.
            AttrKind::Dialect { parameters, .. }
                if ctx[parameters].iter().flatten().any(|&parameter| ctx[parameter].is_elements()) =>
            {
                Category::Constants
            }
            AttrKind::String(value) | AttrKind::TypedString { value, .. } => self.string_category(Some(value)),
            AttrKind::Integer { .. }
            | AttrKind::WideInteger { .. }
            | AttrKind::Float { .. }
            | AttrKind::DenseArray { .. } => Category::Constants,
            kind if kind.is_elements() => Category::Constants,
            kind if kind.is_location() => Category::Locations,
            _ => Category::Attributes,
        }
    }

    fn target(&self, slot: &Slot) -> Target {
        let ctx = &self.file.ctx;
        Target::Entities(match slot.table {
            Table::Properties => return Target::Properties(slot.index as u32),
            Table::Entries(kind) => Vec::from_iter(self.file.entity(kind, slot.index)),
            Table::Resources => self.resources[slot.index].attributes.iter().map(|&attr| attr.into()).collect(),
            Table::Strings => {
                let string = self.file.tables.strings.get(slot.index).and_then(|bytes| ctx.find_str(bytes));
                Vec::from_iter(string.map(|string| ctx.string_attr(string).into()))
            }
        })
    }

    fn describe(&self, describer: &mut Describer<'_, '_>, slot: Slot, users: Option<Users>) -> Entry {
        let Slot { table, index, range, category } = slot;
        let text = match table {
            Table::Strings => quoted(self.file.tables.strings.get(index).unwrap_or_default()),
            Table::Entries(kind) => describer.entry(kind, index),
            Table::Properties => describer.properties(index),
            Table::Resources => match &self.resources[index] {
                Resource { key, ty: Some(ty), .. } => format!("{key} : {ty}"),
                Resource { key, .. } => key.clone(),
            },
        };
        Entry { table, index, offset: range.start, size: range.len(), category, text, users }
    }
}
