//! Writing the resource index and data.

use mlirbc_varint::{Chunks, Payload, PushVarint};

use crate::{Group, Owner, Resource, Value};

/// The bodies of the two resource sections.
#[derive(Debug)]
pub struct ResourceSections<P> {
    /// Keys, kinds and sizes.
    pub index: Vec<u8>,
    /// The values.
    pub data: Chunks<P>,
    /// `data` must start at a multiple of this in the file.
    pub alignment: u32,
}

/// Encodes `groups`, external ones first. `intern` gives the index of a string, and is called in the order in which
/// MLIR numbers them: a group's string values, then its name, then its keys.
pub fn write_resources<S, P: Payload>(
    mut groups: Vec<Group<S, P>>,
    mut intern: impl FnMut(S) -> u32,
) -> ResourceSections<P> {
    groups.sort_by_key(|group| !group.is_external());
    let alignment = groups.iter().map(Group::alignment).fold(1, u32::max);
    let (mut index, mut data) = (Vec::new(), Chunks::default());
    index.push_varint(groups.partition_point(Group::is_external) as u64);
    for Group { owner, resources } in groups {
        let mut entries = Vec::with_capacity(resources.len());
        for Resource { key, value } in resources {
            let (start, kind) = (data.len(), value.kind());
            write_value(&mut data, value, &mut intern);
            entries.push((key, data.len() - start, kind));
        }
        let owner = match owner {
            Owner::External(name) => intern(name),
            Owner::Dialect(dialect) => dialect,
        };
        index.push_varint(owner.into());
        index.push_varint(entries.len() as u64);
        for (key, size, kind) in entries {
            index.push_varint(intern(key).into());
            index.push_varint(size);
            index.push(kind as u8);
        }
    }
    ResourceSections { index, data, alignment }
}

fn write_value<S, P: Payload>(out: &mut Chunks<P>, value: Value<S, P>, intern: impl FnOnce(S) -> u32) {
    match value {
        Value::Blob { alignment, data } => {
            // No reader takes the alignment 0, which an empty blob may have in text.
            let alignment = alignment.max(1);
            out.buffer().push_varint(alignment.into());
            out.buffer().push_varint(data.size());
            out.pad_to(alignment);
            out.push_payload(data);
        }
        Value::Bool(flag) => out.buffer().push(flag.into()),
        Value::String(string) => out.buffer().push_varint(intern(string).into()),
        Value::Elided(_) => {}
    }
}
