//! The tables and switches of one producer.

use std::sync::Arc;

use crate::{DialectDef, EntityDef, EnumDef, OpDef, Switches};

/// The dialects that a producer knows, and how it behaves. Cheap to clone.
///
/// A definition is decoded when it is first asked for.
#[derive(Clone, Debug, Default)]
pub struct Profile {
    switches: Switches,
}

impl Profile {
    /// The name, such as `mlir-22`.
    pub fn name(&self) -> &str {
        ""
    }

    /// How the producer behaves.
    pub fn switches(&self) -> &Switches {
        &self.switches
    }

    /// The dialect with a namespace.
    pub fn dialect(&self, _name: &[u8]) -> Option<Arc<DialectDef>> {
        None
    }

    /// The op with a full name.
    pub fn op(&self, _name: &[u8]) -> Option<Arc<OpDef>> {
        None
    }

    /// The op with this name after the prefix, in a dialect whose ops go without theirs.
    pub fn bare_op(&self, _name: &[u8]) -> Option<Arc<OpDef>> {
        None
    }

    /// The attribute with a full name.
    pub fn attribute(&self, _name: &[u8]) -> Option<Arc<EntityDef>> {
        None
    }

    /// The type with a full name.
    pub fn ty(&self, _name: &[u8]) -> Option<Arc<EntityDef>> {
        None
    }

    /// The enum with a full name.
    pub fn enumeration(&self, _name: &str) -> Option<Arc<EnumDef>> {
        None
    }
}
