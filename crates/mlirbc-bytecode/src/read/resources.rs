//! Reading resources. Their data is not touched.

use mlirbc_builtin::Source;
use mlirbc_container::resources::{FileValue, Owner, Value};
use mlirbc_ir::{AttrKind, ExternalResources, IdMap, Resource, ResourceEntry, ResourceValue, Str};

use super::Decoder;

impl Decoder<'_> {
    pub(super) fn load_resources(&mut self) {
        for group in &self.tables.resources {
            let entries = group.resources.iter().map(|resource| ResourceEntry {
                key: self.ctx.str(resource.key.bytes()),
                value: self.resource_value(resource.value),
            });
            let entries: Vec<ResourceEntry> = entries.collect();
            match group.owner {
                Owner::External(provider) => {
                    self.external_resources
                        .push(ExternalResources { provider: self.ctx.str(provider.bytes()), entries });
                }
                Owner::Dialect(dialect) => {
                    let dialect = self.ctx.str(self.dialect_name(dialect));
                    for ResourceEntry { key, value } in entries {
                        let resource = self.new_resource(dialect, key);
                        self.ctx.set_resource_value(resource, value);
                        self.resources.push(resource);
                    }
                }
            }
        }
    }

    /// Attributes refer to resources by index, so two may have one key. As in MLIR, the later one gets a suffix.
    fn new_resource(&mut self, dialect: Str, mut key: Str) -> Resource {
        loop {
            let count = self.ctx.resources().len();
            let resource = self.ctx.resource(dialect, key);
            if self.ctx.resources().len() > count {
                return resource;
            }
            key = self.ctx.str([&self.ctx[key], format!("_{count}").as_bytes()].concat());
        }
    }

    /// A writer stores a resource because something refers to it. If no attribute that was decoded does, an opaque one may.
    pub(super) fn pin_unreferenced_resources(&mut self) {
        if self.resources.is_empty() {
            return;
        }
        let mut is_referenced = IdMap::<Resource, bool>::default();
        for attr in self.ctx.attrs() {
            if let AttrKind::DenseResource { resource, .. } = self.ctx[attr] {
                is_referenced[resource] = true;
            }
        }
        for &resource in self.resources.iter().filter(|&&resource| !is_referenced[resource]) {
            self.ctx.pin_resource(resource);
        }
    }

    fn resource_value(&mut self, value: FileValue<'_>) -> Option<ResourceValue> {
        Some(match value {
            Value::Blob { alignment, data } => ResourceValue::Blob { alignment, data: self.share(data.rest()) },
            Value::Bool(flag) => ResourceValue::Bool(flag),
            Value::String(string) => ResourceValue::String(self.ctx.str(string.bytes())),
            Value::Elided(_) => return None,
        })
    }
}
