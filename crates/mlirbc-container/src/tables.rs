//! All tables of a file, indexed.

use mlirbc_resources::{FileGroup, Resource, read_resources};
use mlirbc_strings::{Str, StringTable};
use mlirbc_varint::{Cursor, Error, Result, SectionId};

use crate::entries::read_entries;
use crate::{Container, EntryKind, EntryTable, NameTable, PropertyTable, Version, Walk};

/// The tables that the IR refers to. Their items are located but not decoded.
#[derive(Clone, Debug, Default)]
pub struct Tables<'a> {
    /// The version of the container.
    pub version: Version,
    /// The strings.
    pub strings: StringTable<'a>,
    /// The dialects and op names.
    pub names: NameTable<'a>,
    /// The attributes, locations among them.
    pub attributes: EntryTable<'a>,
    /// The types.
    pub types: EntryTable<'a>,
    /// The property blobs.
    pub properties: PropertyTable<'a>,
    /// The resources, external groups first.
    pub resources: Vec<FileGroup<'a>>,
    /// What indices are checked against.
    pub bounds: Bounds,
    ir: Cursor<'a>,
    ir_len: u64,
}

/// The length of each table. That of a damaged table is unknown, so any 32-bit index passes.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    /// The number of dialects.
    pub dialects: usize,
    /// The number of op names.
    pub op_names: usize,
    /// The number of attributes.
    pub attributes: usize,
    /// The number of types.
    pub types: usize,
    /// The number of property blobs.
    pub properties: usize,
}

impl Default for Bounds {
    fn default() -> Self {
        const ANY: usize = u32::MAX as usize;
        Self { dialects: ANY, op_names: ANY, attributes: ANY, types: ANY, properties: ANY }
    }
}

impl<'a> Tables<'a> {
    /// Indexes as much of each table as precedes any damage in it, and gives the first damage found.
    pub fn salvage(container: &Container<'a>) -> (Self, Option<Error>) {
        let version = container.version;
        let body = |id| container.section(id).map(|section| section.body);
        let mut tables = Self { version, strings: StringTable::lost(), ..Self::default() };
        let Self { strings, names, attributes, types, properties, resources, bounds, .. } = &mut tables;
        let mut damage: Option<Error> = None;
        let mut is_whole = |result: Result<()>| {
            let is_whole = result.is_ok();
            damage = damage.take().or(result.err());
            is_whole
        };

        if let Some(section) = body(SectionId::STRINGS) {
            is_whole(strings.fill(section));
        }
        if let Some(section) = body(SectionId::DIALECTS)
            && is_whole(names.fill(section, version, strings))
        {
            (bounds.dialects, bounds.op_names) = (names.dialects.len(), names.ops.len());
        }
        if let (Some(index), Some(data)) = (body(SectionId::ENTRY_INDEX), body(SectionId::ENTRY_DATA))
            && is_whole(read_entries(index, data, bounds.dialects, attributes, types))
        {
            (bounds.attributes, bounds.types) = (attributes.len(), types.len());
        }
        if let Some(section) = body(SectionId::PROPERTIES)
            && is_whole(properties.fill(section))
        {
            bounds.properties = properties.len();
        }
        if let (Some(index), Some(data)) = (body(SectionId::RESOURCE_INDEX), body(SectionId::RESOURCE_DATA)) {
            is_whole(read_resources(index, data, strings, bounds.dialects, resources));
        }
        if let Some(section) = container.section(SectionId::IR) {
            (tables.ir, tables.ir_len) = (section.body, section.len);
        }
        (tables, damage.map(|error| error.with_producer(container.producer)))
    }

    /// The attributes or the types.
    pub fn entries(&self, kind: EntryKind) -> &EntryTable<'a> {
        match kind {
            EntryKind::Attribute => &self.attributes,
            EntryKind::Type => &self.types,
        }
    }

    /// The resources that the IR can refer to, in the order in which it numbers them.
    pub fn dialect_resources(&self) -> impl Iterator<Item = &Resource<Str<'a>, Cursor<'a>>> {
        self.resources.iter().filter(|group| !group.is_external()).flat_map(|group| &group.resources)
    }

    /// Starts a walk over the IR.
    pub fn walk(&self) -> Walk<'a> {
        Walk::new(self.ir, self.ir_len, self.version, self.bounds)
    }
}
