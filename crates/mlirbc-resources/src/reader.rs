//! Reading the resource index and the values that it describes.

use std::ops::Range;

use mlirbc_strings::{Str, StringTable};
use mlirbc_varint::{Cursor, Result};

use crate::{Group, Kind, Owner, Resource, Value};

/// A group that borrows from a file. A blob is a cursor, which has both its bytes and their offset.
pub type FileGroup<'a> = Group<Str<'a>, Cursor<'a>>;

/// A value that borrows from a file.
pub type FileValue<'a> = Value<Str<'a>, Cursor<'a>>;

/// One record of the resource index.
#[derive(Clone, Copy, Debug)]
pub enum IndexRecord<'a> {
    /// The number of external groups, which come first.
    ExternalGroupCount(usize),
    /// The start of a group, and the number of its entries.
    Group(Owner<Str<'a>>, usize),
    /// A resource of the current group.
    Entry(IndexEntry<'a>),
}

/// What the index says about one resource.
#[derive(Clone, Copy, Debug)]
pub struct IndexEntry<'a> {
    /// The resource's name.
    pub key: Str<'a>,
    /// The bytes that it takes in the data section, padding included. Zero if it is elided.
    pub size: u64,
    /// The kind of its value.
    pub kind: Kind,
}

/// Appends the resources of a file to `groups`. After an error, `groups` holds those that precede the damage.
pub fn read_resources<'a>(
    index: Cursor<'a>,
    mut data: Cursor<'a>,
    strings: &StringTable<'a>,
    dialect_count: usize,
    groups: &mut Vec<FileGroup<'a>>,
) -> Result<()> {
    visit_index(index, strings, dialect_count, |_, record| {
        match (record, groups.last_mut()) {
            (IndexRecord::Group(owner, _), _) => groups.push(Group { owner, resources: Vec::new() }),
            (IndexRecord::Entry(entry), Some(group)) => {
                group.resources.push(Resource { key: entry.key, value: entry.read_value(&mut data, strings)? });
            }
            _ => {}
        }
        Ok(())
    })?;
    data.finish()
}

/// Calls `visit` with each record of the resource index and its place in the file.
// index ::= count (provider-string group)* (dialect group)*
// group ::= count (key-string size kind-byte)*
pub fn visit_index<'a>(
    mut index: Cursor<'a>,
    strings: &StringTable<'a>,
    dialect_count: usize,
    mut visit: impl FnMut(Range<usize>, IndexRecord<'a>) -> Result<()>,
) -> Result<()> {
    let start = index.offset();
    let mut external_left = index.count()?;
    visit(start..index.offset(), IndexRecord::ExternalGroupCount(external_left))?;
    while external_left > 0 || !index.is_empty() {
        let start = index.offset();
        let owner = if external_left > 0 {
            external_left -= 1;
            Owner::External(strings.read_ref(&mut index)?)
        } else {
            Owner::Dialect(index.index("dialect", dialect_count)? as u32)
        };
        let count = index.count()?;
        visit(start..index.offset(), IndexRecord::Group(owner, count))?;
        for _ in 0..count {
            let start = index.offset();
            let entry =
                IndexEntry { key: strings.read_ref(&mut index)?, size: index.varint()?, kind: read_kind(&mut index)? };
            visit(start..index.offset(), IndexRecord::Entry(entry))?;
        }
    }
    Ok(())
}

fn read_kind(index: &mut Cursor<'_>) -> Result<Kind> {
    let start = index.offset();
    let code = index.byte()?;
    let kind = [Kind::Blob, Kind::Bool, Kind::String].into_iter().find(|&kind| kind as u8 == code);
    kind.ok_or_else(|| index.error_at(start, format!("unknown resource kind {code}")))
}

impl<'a> IndexEntry<'a> {
    /// Reads this entry's value, which must be next in `data`.
    pub fn read_value(&self, data: &mut Cursor<'a>, strings: &StringTable<'a>) -> Result<FileValue<'a>> {
        let mut body = data.take(self.size)?;
        let value = match self.kind {
            kind if body.is_empty() => Value::Elided(kind),
            Kind::Blob => read_blob(&mut body)?,
            Kind::Bool => Value::Bool(body.byte()? != 0),
            Kind::String => Value::String(strings.read_ref(&mut body)?),
        };
        body.finish()?;
        Ok(value)
    }
}

// blob ::= alignment length padding byte*
fn read_blob<'a>(body: &mut Cursor<'a>) -> Result<FileValue<'a>> {
    // mlir-opt gives an empty blob the alignment 0, though it cannot read that back.
    const EMPTY_WITH_ALIGNMENT_0: [u8; 2] = [0x01, 0x01];
    let alignment = if body.rest() == EMPTY_WITH_ALIGNMENT_0 { body.byte().map(|_| 1)? } else { body.alignment()? };
    let len = body.varint()?;
    body.skip_padding(alignment)?;
    Ok(Value::Blob { alignment, data: body.take(len)? })
}
