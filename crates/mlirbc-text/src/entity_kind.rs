//! Attribute or type, for the code that treats the two alike.

use std::sync::Arc;

use mlirbc_tables::{EntityDef, Profile};

/// Whether an entity is an attribute or a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum EntityKind {
    Attr,
    Type,
}

impl EntityKind {
    pub(crate) fn definition(self, profile: &Profile, name: &[u8]) -> Option<Arc<EntityDef>> {
        match self {
            Self::Attr => profile.attribute(name),
            Self::Type => profile.ty(name),
        }
    }

    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Attr => "attribute",
            Self::Type => "type",
        }
    }
}
