//! Changes that need no knowledge of the IR, and so work on every file.

use std::mem;

use mlirbc_resources::{FileGroup, Kind, Value, write_resources};
use mlirbc_varint::{Chunks, Cursor, Result, SectionId};

use crate::assemble::header;
use crate::section::push_section;
use crate::{Container, Producer};

/// What to change in a copy of a file. The default changes nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rewrite<'p> {
    /// A new producer string. Padding is redone, so setting the old one again restores the old bytes.
    pub producer: Option<Producer<'p>>,
    /// Drops the bytes of all blobs. A dialect's blob keeps its key, as the IR refers to it. An external one goes
    /// altogether, as MLIR cannot read an external key that has no value.
    pub drop_blobs: bool,
}

impl Rewrite<'_> {
    /// Checks the container and lays out its changed copy, in which everything unchanged refers to the original.
    pub fn apply<'a>(&self, container: &Container<'a>) -> Result<Chunks<Cursor<'a>>> {
        let tables = container.tables()?;
        let mut walk = tables.walk();
        while walk.next_event().map_err(|error| error.with_producer(container.producer))?.is_some() {}

        let producer = self.producer.unwrap_or(Producer(container.producer));
        if producer.0 == container.producer && !self.drop_blobs {
            return Ok(borrowed(Cursor::new(container.bytes)));
        }
        let blob_alignment = tables.resources.iter().map(FileGroup::alignment).fold(1, u32::max);
        let mut stripped = self.drop_blobs.then(|| write_resources(without_blobs(tables.resources), |key| key.index));
        let mut file = header(container.version, producer);
        for section in &container.sections {
            let stated = section.alignment.unwrap_or(1);
            let (alignment, body) = match (section.id, &mut stripped) {
                (SectionId::RESOURCE_INDEX, Some(stripped)) => (1, mem::take(&mut stripped.index).into()),
                (SectionId::RESOURCE_DATA, Some(stripped)) => (1, mem::take(&mut stripped.data)),
                (SectionId::RESOURCE_DATA, None) => (stated.max(blob_alignment), borrowed(section.body)),
                _ => (stated, borrowed(section.body)),
            };
            push_section(&mut file, section.id, alignment, body);
        }
        Ok(file)
    }
}

fn borrowed(bytes: Cursor<'_>) -> Chunks<Cursor<'_>> {
    let mut chunks = Chunks::default();
    chunks.push_payload(bytes);
    chunks
}

fn without_blobs(mut groups: Vec<FileGroup<'_>>) -> Vec<FileGroup<'_>> {
    for group in &mut groups {
        if group.is_external() {
            group.resources.retain(|resource| resource.value.kind() != Kind::Blob);
        }
        for resource in group.resources.iter_mut().filter(|resource| resource.value.kind() == Kind::Blob) {
            resource.value = Value::Elided(Kind::Blob);
        }
    }
    groups
}
