//! Resources, generic over how strings (`S`) and the bytes of blobs (`P`) are held.

/// The resources of one owner.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Group<S, P> {
    /// Who they belong to.
    pub owner: Owner<S>,
    /// The resources, in file order.
    pub resources: Vec<Resource<S, P>>,
}

/// Who a group of resources belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner<S> {
    /// A tool, such as `mlir_reproducer`. The IR cannot refer to these resources.
    External(S),
    /// The dialect of this index. The IR refers to these resources by counting through all dialect groups.
    Dialect(u32),
}

/// A key and its value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Resource<S, P> {
    /// The name, unique in its group.
    pub key: S,
    /// The value.
    pub value: Value<S, P>,
}

/// The value of a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value<S, P> {
    /// Bytes that start at a multiple of `alignment` in the file.
    Blob {
        /// A power of two.
        alignment: u32,
        /// The bytes.
        data: P,
    },
    /// A flag.
    Bool(bool),
    /// A string.
    String(S),
    /// No value: it was never given, or was dropped.
    Elided(Kind),
}

/// The kind of a resource, as the index stores it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// See [`Value::Blob`].
    Blob = 0,
    /// See [`Value::Bool`].
    Bool = 1,
    /// See [`Value::String`].
    String = 2,
}

impl Kind {
    /// The kind's name in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Blob => "blob",
            Self::Bool => "bool",
            Self::String => "string",
        }
    }
}

impl<S, P> Value<S, P> {
    /// The kind of the value, or of the one that was elided.
    pub fn kind(&self) -> Kind {
        match self {
            Self::Blob { .. } => Kind::Blob,
            Self::Bool(_) => Kind::Bool,
            Self::String(_) => Kind::String,
            Self::Elided(kind) => *kind,
        }
    }
}

impl<S, P> Group<S, P> {
    /// Whether a tool owns the group, and not a dialect.
    pub fn is_external(&self) -> bool {
        matches!(self.owner, Owner::External(_))
    }

    /// The largest alignment of the group's blobs, or 1.
    pub fn alignment(&self) -> u32 {
        self.resources.iter().fold(1, |largest, resource| match resource.value {
            Value::Blob { alignment, .. } => largest.max(alignment),
            _ => largest,
        })
    }
}
