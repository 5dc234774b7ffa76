//! The container's versions and what each added.

use std::fmt;

/// A known version of the container, 0 to 6. The default is the latest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version(u8);

impl Version {
    /// The newest version.
    pub const LATEST: Self = Self(6);

    /// The version of this number, if it is known.
    pub fn new(number: u64) -> Option<Self> {
        (number <= Self::LATEST.0.into()).then_some(Self(number as u8))
    }

    /// The number in the file's header.
    pub fn number(self) -> u8 {
        self.0
    }

    /// Whether a dialect can store a version of its own.
    pub fn has_dialect_versions(self) -> bool {
        self.0 >= 1
    }

    /// Whether the regions of an isolated op lie in a nested section, which a reader can skip.
    pub fn has_nested_sections(self) -> bool {
        self.0 >= 2
    }

    /// Whether the order of a value's uses can be stored.
    pub fn has_use_orders(self) -> bool {
        self.0 >= 3
    }

    /// Whether a block argument leaves out a location that is unknown.
    pub fn has_optional_argument_locations(self) -> bool {
        self.0 >= 4
    }

    /// Whether the total number of op names precedes them.
    pub fn has_op_name_count(self) -> bool {
        self.0 >= 4
    }

    /// Whether ops have properties, and op names say if the writer knew the op.
    pub fn has_properties(self) -> bool {
        self.0 >= 5
    }

    /// Whether segment sizes in properties are sparse arrays, and not attributes.
    pub fn has_sparse_segment_sizes(self) -> bool {
        self.0 >= 6
    }
}

impl Default for Version {
    fn default() -> Self {
        Self::LATEST
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
