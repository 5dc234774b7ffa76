//! Putting sections together as a file.

use mlirbc_resources::ResourceSections;
use mlirbc_strings::StringWriter;
use mlirbc_varint::{Chunks, Payload, PushVarint, SectionId};

use crate::section::push_section;
use crate::{EntryWriter, IrWriter, MAGIC, PropertyWriter, Version};

/// A producer string that a header can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Producer<'a>(pub(crate) &'a [u8]);

impl<'a> Producer<'a> {
    /// Gives `None` if `name` holds a NUL, which would end the header early.
    pub fn new(name: &'a [u8]) -> Option<Self> {
        (!name.contains(&0)).then_some(Self(name))
    }
}

/// Everything that goes into a file. `P` is how large data is held until it is written.
#[derive(Debug)]
pub struct Sections<P> {
    /// From [`write_names`](crate::write_names).
    pub names: Vec<u8>,
    /// The attributes and types.
    pub entries: EntryWriter<P>,
    /// The ops. The file takes this writer's version.
    pub ir: IrWriter,
    /// From [`write_resources`](mlirbc_resources::write_resources).
    pub resources: ResourceSections<P>,
    /// The strings.
    pub strings: StringWriter,
    /// The property blobs. Left out of a version that has no properties.
    pub properties: PropertyWriter,
}

impl<P: Payload> Sections<P> {
    /// Lays the file out in MLIR's order. No payload is read.
    pub fn assemble(self, producer: Producer<'_>) -> Chunks<P> {
        let version = self.ir.version();
        let (entry_index, entry_data) = self.entries.finish();
        let mut file = header(version, producer);
        push_section(&mut file, SectionId::DIALECTS, 1, self.names.into());
        push_section(&mut file, SectionId::ENTRY_INDEX, 1, entry_index.into());
        push_section(&mut file, SectionId::ENTRY_DATA, 1, entry_data);
        push_section(&mut file, SectionId::IR, 1, self.ir.finish().into());
        push_section(&mut file, SectionId::RESOURCE_INDEX, 1, self.resources.index.into());
        push_section(&mut file, SectionId::RESOURCE_DATA, self.resources.alignment, self.resources.data);
        push_section(&mut file, SectionId::STRINGS, 1, self.strings.finish().into());
        if version.has_properties() {
            push_section(&mut file, SectionId::PROPERTIES, 1, self.properties.finish().into());
        }
        file
    }
}

pub(crate) fn header<P>(version: Version, producer: Producer<'_>) -> Chunks<P> {
    let mut header = MAGIC.to_vec();
    header.push_varint(version.number().into());
    header.extend_from_slice(producer.0);
    header.push(0);
    header.into()
}
