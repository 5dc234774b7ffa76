//! Emitting resources: the external ones, and those of dialects that something may refer to.

use mlirbc_container::StringWriter;
use mlirbc_container::resources::{Group, Kind, Owner, Resource, ResourceSections, Value, write_resources};
use mlirbc_ir::{Module, ResourceEntry, ResourceValue, Str};

use super::{BlobPayload, Numbering};

pub(super) fn sections(
    module: &Module,
    numbering: &Numbering<'_>,
    strings: &mut StringWriter,
) -> ResourceSections<BlobPayload> {
    let ctx = &module.ctx;
    let external = module.external_resources.iter().map(|group| Group {
        owner: Owner::External(group.provider),
        resources: group.entries.iter().map(resource).collect(),
    });
    let of_dialects = numbering.resources.items.chunk_by(|a, b| a.dialect == b.dialect).map(|items| Group {
        owner: Owner::Dialect(items[0].dialect),
        resources: items.iter().map(|item| resource(&ctx[item.key])).collect(),
    });
    write_resources(external.chain(of_dialects).collect(), |string| strings.insert(&ctx[string]))
}

fn resource(entry: &ResourceEntry) -> Resource<Str, BlobPayload> {
    let value = match entry.value.clone() {
        Some(ResourceValue::Blob { alignment, data }) => Value::Blob { alignment, data: BlobPayload(data) },
        Some(ResourceValue::Bool(flag)) => Value::Bool(flag),
        Some(ResourceValue::String(string)) => Value::String(string),
        None => Value::Elided(Kind::Blob),
    };
    Resource { key: entry.key, value }
}
