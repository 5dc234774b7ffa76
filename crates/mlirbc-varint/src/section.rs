//! The ids of sections, which errors name.

use std::fmt;

/// What a section holds. An id that the format does not define is still a printable value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SectionId(pub u8);

impl SectionId {
    /// The string table.
    pub const STRINGS: Self = Self(0);
    /// The names of dialects and ops.
    pub const DIALECTS: Self = Self(1);
    /// The bodies of attributes and types.
    pub const ENTRY_DATA: Self = Self(2);
    /// The sizes and dialects of attributes and types.
    pub const ENTRY_INDEX: Self = Self(3);
    /// Ops, blocks and regions.
    pub const IR: Self = Self(4);
    /// The values of resources.
    pub const RESOURCE_DATA: Self = Self(5);
    /// The keys, kinds and sizes of resources.
    pub const RESOURCE_INDEX: Self = Self(6);
    /// One dialect's version, nested in [`Self::DIALECTS`].
    pub const DIALECT_VERSION: Self = Self(7);
    /// The properties of ops.
    pub const PROPERTIES: Self = Self(8);

    /// The section's name in reports and errors, if the format defines the id.
    pub fn name(self) -> Option<&'static str> {
        Some(match self {
            Self::STRINGS => "strings",
            Self::DIALECTS => "dialects",
            Self::ENTRY_DATA => "entry data",
            Self::ENTRY_INDEX => "entry index",
            Self::IR => "IR",
            Self::RESOURCE_DATA => "resource data",
            Self::RESOURCE_INDEX => "resource index",
            Self::DIALECT_VERSION => "dialect version",
            Self::PROPERTIES => "properties",
            _ => return None,
        })
    }
}

impl fmt::Display for SectionId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name() {
            Some(name) => f.pad(name),
            None => write!(f, "id {}", self.0),
        }
    }
}
