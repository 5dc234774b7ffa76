//! The error of writing.

use std::fmt;

use mlirbc_container::Escaped;
use mlirbc_ir::{Op, OpRef};

/// Why IR cannot be written faithfully.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WriteError {
    message: String,
    op: Option<Op>,
}

impl WriteError {
    #[cold]
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), op: None }
    }

    #[cold]
    pub(crate) fn at(op: OpRef<'_>, cause: impl fmt::Display) -> Self {
        Self { message: format!("cannot write '{}': {cause}", Escaped(op.name())), op: Some(op.id) }
    }

    /// The op that stands in the way, if it is one op.
    pub fn op(&self) -> Option<Op> {
        self.op
    }
}

impl fmt::Display for WriteError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for WriteError {}
