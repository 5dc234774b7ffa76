//! Why an edit was not made.

use std::fmt;

use crate::{Op, OpRef};

/// The result of an edit.
pub type EditResult<T = ()> = Result<T, EditError>;

/// An edit or a transformation that cannot be made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EditError {
    /// What stands in the way.
    pub kind: EditErrorKind,
    /// The op that it is about, if it is about one that is in the module.
    pub op: Option<Op>,
    /// The cause in words, without the op's place.
    pub message: String,
}

/// The kinds of [`EditError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EditErrorKind {
    /// An op, a block or a value was erased, or was never part of the module.
    Missing,
    /// Something would be erased that is still used.
    StillUsed,
    /// An op would use a value or a block that it cannot see, or lie inside itself.
    OutOfScope,
    /// The op's definition does not allow the attribute, or requires it.
    Attribute,
    /// An op is no symbol, or its name is taken.
    Symbol,
    /// Something that no table describes may be affected.
    Opaque,
    /// A transformation would lose or invent something.
    Refused,
}

impl EditError {
    /// An error about an op.
    #[cold]
    pub fn new(kind: EditErrorKind, op: Op, message: impl Into<String>) -> Self {
        Self { kind, op: Some(op), message: message.into() }
    }

    /// A transformation's refusal, which reads `cannot VERB 'op': CAUSE`.
    #[cold]
    pub fn refused(verb: &str, op: OpRef<'_>, cause: impl fmt::Display) -> Self {
        Self::cannot(EditErrorKind::Refused, verb, op, cause)
    }

    #[cold]
    pub(crate) fn cannot(kind: EditErrorKind, verb: &str, op: OpRef<'_>, cause: impl fmt::Display) -> Self {
        Self::new(kind, op.id, format!("cannot {verb} '{}': {cause}", op.name().escape_ascii()))
    }

    pub(crate) fn resource_clash() -> Self {
        let message = "text that no table describes names a resource, whose key is taken by other data";
        Self::without_op(EditErrorKind::Opaque, message)
    }

    #[cold]
    pub(crate) fn without_op(kind: EditErrorKind, message: impl Into<String>) -> Self {
        Self { kind, op: None, message: message.into() }
    }
}

impl fmt::Display for EditError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for EditError {}
