//! Resources: data kept beside the IR, under a key.

use std::ops::Index;

use crate::id::define_id;
use crate::intern::Interner;
use crate::{Blob, Context, Id, Str};

/// The value of a resource.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ResourceValue {
    /// Bytes, to be placed at a multiple of `alignment`.
    Blob {
        /// A power of two.
        alignment: u32,
        /// The bytes.
        data: Blob,
    },
    /// `true` or `false`.
    Bool(bool),
    /// A string.
    String(Str),
}

/// A key and its value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ResourceEntry {
    /// The key.
    pub key: Str,
    /// The value, unless it was elided or never given.
    pub value: Option<ResourceValue>,
}

/// The resources of a provider that is not a dialect, such as `mlir_reproducer`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExternalResources {
    /// The provider's name.
    pub provider: Str,
    /// Its entries, in input order.
    pub entries: Vec<ResourceEntry>,
}

define_id! {
    /// A dialect's resource, which attributes refer to. Index the context with it to get the entry.
    Resource
}

#[derive(Clone, Default)]
pub(crate) struct Resources {
    /// Dialect and key.
    names: Interner<(Str, Str)>,
    entries: Vec<ResourceEntry>,
}

impl Context {
    /// The resource of a dialect with this key. A new one has no value yet.
    pub fn resource(&mut self, dialect: Str, key: Str) -> Resource {
        let position = self.resources.names.intern((dialect, key));
        if position == self.resources.entries.len() {
            self.resources.entries.push(ResourceEntry { key, value: None });
        }
        Resource::at(position)
    }

    /// The dialect that a resource belongs to.
    pub fn resource_dialect(&self, resource: Resource) -> Str {
        self.resources.names.values[resource.index()].0
    }

    /// Gives a resource its value, or takes it away.
    pub fn set_resource_value(&mut self, resource: Resource, value: Option<ResourceValue>) {
        self.resources.entries[resource.index()].value = value;
    }

    /// Every dialect resource, whether anything refers to it or not.
    pub fn resources(&self) -> impl ExactSizeIterator<Item = Resource> + use<> {
        (0..self.resources.entries.len()).map(Resource::at)
    }
}

impl Index<Resource> for Context {
    type Output = ResourceEntry;

    fn index(&self, resource: Resource) -> &ResourceEntry {
        &self.resources.entries[resource.index()]
    }
}
