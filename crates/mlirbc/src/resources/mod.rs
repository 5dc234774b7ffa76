//! Listing a file's resources, and laying its blobs out as raw, NumPy or safetensors files.

mod export;
mod tensor;

use bytes::Bytes;
use hashbrown::HashMap;
use mlirbc_container::resources::{Owner, Value};
use mlirbc_container::{Container, Cursor, is_bytecode};
use mlirbc_ir::{Attr, AttrKind, Context, ResourceValue};
use serde::Serialize;

pub use self::export::{Export, Format, export};
use self::tensor::Tensor;
use crate::catalog::{Catalog, quoted};
use crate::{Document, LoadOptions, Result};

/// One resource of a file. Its text is escaped, and so safe to show.
#[derive(Clone, Debug, Serialize)]
pub struct Resource<'a> {
    /// The dialect or tool that it belongs to.
    pub owner: String,
    /// Whether the owner is a tool, so that the IR cannot refer to it.
    pub external: bool,
    /// Its name.
    pub key: String,
    /// `blob`, `bool` or `string`.
    pub kind: &'static str,
    /// Whether the file has only the key.
    pub elided: bool,
    /// The type that the first `dense_resource` to name it gives it.
    #[serde(rename = "type")]
    pub ty: Option<String>,
    /// The value of a bool or a string.
    pub value: Option<String>,
    /// Where a blob's bytes start in the file.
    pub offset: Option<usize>,
    /// How many they are.
    pub size: Option<usize>,
    /// Their alignment.
    pub alignment: Option<u32>,
    /// The bytes themselves.
    #[serde(skip)]
    pub data: Option<Cursor<'a>>,
    /// The attributes that name it, or whose verbatim text may.
    #[serde(skip)]
    pub(crate) attributes: Vec<Attr>,
    #[serde(skip)]
    tensor: Option<Tensor>,
}

/// The resources of `file`, in its order. No blob is read.
pub fn list<'a>(file: &Catalog<'a>) -> Vec<Resource<'a>> {
    let (ctx, names) = (&file.ctx, &file.tables.names);
    let mut attributes_by_name = attributes_by_name(ctx);
    let (mut describer, mut list) = (file.describer(), Vec::new());
    for group in &file.tables.resources {
        let (owner, dialect) = match group.owner {
            Owner::External(name) => (name.to_string(), None),
            Owner::Dialect(index) => (names.dialect_name(index).to_string(), names.dialects.get(index as usize)),
        };
        for resource in &group.resources {
            let name = dialect.map(|dialect| (dialect.name.bytes(), resource.key.bytes()));
            let attributes = name.and_then(|name| attributes_by_name.remove(&name)).unwrap_or_default();
            let ty = attributes.iter().find_map(|&attr| ctx[attr].ty().filter(|_| ctx[attr].is_elements()));
            let (value, alignment, data) = match resource.value {
                Value::Blob { alignment, data } => (None, Some(alignment), Some(data)),
                Value::Bool(flag) => (Some(flag.to_string()), None, None),
                Value::String(string) => (Some(quoted(string.bytes())), None, None),
                Value::Elided(_) => (None, None, None),
            };
            list.push(Resource {
                owner: owner.clone(),
                external: group.is_external(),
                key: resource.key.to_string(),
                kind: resource.value.kind().name(),
                elided: matches!(resource.value, Value::Elided(_)),
                ty: ty.map(|ty| describer.entity(ty.into())),
                value,
                offset: data.map(|data| data.offset()),
                size: data.map(|data| data.remaining()),
                alignment,
                data,
                attributes,
                tensor: ty.zip(data).and_then(|(ty, data)| Tensor::new(ctx, ty, data.remaining())),
            });
        }
    }
    list
}

/// Whether text or bytecode holds the bytes of any blob. Bytecode is not decoded.
pub fn has_blobs(input: &Bytes, options: &LoadOptions) -> Result<bool> {
    if is_bytecode(input) {
        let groups = Container::read(input)?.tables()?.resources;
        return Ok(groups
            .iter()
            .flat_map(|group| &group.resources)
            .any(|entry| matches!(entry.value, Value::Blob { .. })));
    }
    let module = Document::load(input.clone(), options)?.module;
    let of_dialects = module.ctx.resources().map(|resource| &module.ctx[resource]);
    let mut entries = of_dialects.chain(module.external_resources.iter().flat_map(|group| &group.entries));
    Ok(entries.any(|entry| matches!(entry.value, Some(ResourceValue::Blob { .. }))))
}

/// The attributes that refer to each resource, by its dialect and key.
fn attributes_by_name(ctx: &Context) -> HashMap<(&[u8], &[u8]), Vec<Attr>> {
    let mut attributes = HashMap::<_, Vec<Attr>>::new();
    for attr in ctx.attrs() {
        let mut add = |resource| {
            let name = (&ctx[ctx.resource_dialect(resource)], &ctx[ctx[resource].key]);
            attributes.entry(name).or_default().push(attr);
        };
        match ctx[attr] {
            AttrKind::DenseResource { resource, .. } => add(resource),
            AttrKind::Verbatim { body, .. } => ctx.resources_named_in(&ctx[body]).for_each(add),
            _ => {}
        }
    }
    attributes
}
