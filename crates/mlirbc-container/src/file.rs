//! The header of a file and the list of its sections.

use mlirbc_varint::{Cause, Cursor, Error, Result, SectionId};

use crate::{Section, Tables, Version};

/// The first four bytes of every bytecode file.
pub const MAGIC: [u8; 4] = *b"ML\xEFR";

/// Whether `bytes` start like bytecode, and so are not text.
pub fn is_bytecode(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC)
}

/// A bytecode file, cut into its header and sections.
#[derive(Clone, Debug)]
pub struct Container<'a> {
    /// The whole file.
    pub bytes: &'a [u8],
    /// The version of the container.
    pub version: Version,
    /// Free text that names the tool that wrote the file.
    pub producer: &'a [u8],
    /// The length of the magic number, the version and the producer.
    pub header_len: usize,
    /// The sections, in file order.
    pub sections: Vec<Section<'a>>,
}

impl<'a> Container<'a> {
    /// Frames a file, and checks that it has the sections that its version requires.
    pub fn read(bytes: &'a [u8]) -> Result<Self> {
        match Self::salvage(bytes)? {
            (container, None) => Ok(container),
            (_, Some(damage)) => Err(damage),
        }
    }

    /// Frames as much as it can: the sections that precede any damage, one that is cut short included, and the damage.
    /// Fails only if the header is unreadable.
    // file ::= magic version producer NUL section*
    pub fn salvage(bytes: &'a [u8]) -> Result<(Self, Option<Error>)> {
        let mut cursor = Cursor::new(bytes);
        if !is_bytecode(bytes) {
            return Err(cursor.error(Cause::NotBytecode));
        }
        cursor.bytes(MAGIC.len() as u64)?;
        let number = cursor.varint()?;
        let producer = cursor.until_nul()?;
        let version = Version::new(number)
            .ok_or_else(|| cursor.error_at(MAGIC.len(), Cause::UnknownVersion(number)).with_producer(producer))?;
        let mut container = Self { bytes, version, producer, header_len: cursor.offset(), sections: Vec::new() };
        let damage = container.read_sections(cursor).err().map(|error| error.with_producer(producer));
        Ok((container, damage))
    }

    /// The section with this id.
    pub fn section(&self, id: SectionId) -> Option<&Section<'a>> {
        self.sections.iter().find(|section| section.id == id)
    }

    /// Indexes the file's tables.
    pub fn tables(&self) -> Result<Tables<'a>> {
        match Tables::salvage(self) {
            (tables, None) => Ok(tables),
            (_, Some(damage)) => Err(damage),
        }
    }

    fn read_sections(&mut self, mut cursor: Cursor<'a>) -> Result<()> {
        while !cursor.is_empty() {
            let section = Section::enter(&mut cursor)?;
            if self.section(section.id).is_some() {
                return Err(cursor.error_at(section.offset, format!("a second {} section", section.id)));
            }
            self.sections.push(section);
            if cursor.bytes(section.len).is_err() {
                let (len, missing) = (section.len, section.len - cursor.remaining() as u64);
                let message = format!("the file ends early: the section lacks {missing} of its {len} bytes");
                return Err(section.body.error_at(self.bytes.len(), message));
            }
        }
        match (0..=SectionId::PROPERTIES.0).map(SectionId).find(|&id| self.requires(id) && self.section(id).is_none()) {
            Some(id) => Err(cursor.error(Cause::MissingSection(id))),
            None => Ok(()),
        }
    }

    fn requires(&self, id: SectionId) -> bool {
        match id {
            SectionId::RESOURCE_DATA => self.section(SectionId::RESOURCE_INDEX).is_some(),
            SectionId::RESOURCE_INDEX => self.section(SectionId::RESOURCE_DATA).is_some(),
            SectionId::DIALECT_VERSION => false,
            SectionId::PROPERTIES => self.version.has_properties(),
            _ => true,
        }
    }
}
