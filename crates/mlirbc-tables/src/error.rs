//! Faults in table text.

use std::fmt;

/// A fault in a table, and where it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TableError {
    /// The name of the table's file.
    pub file: String,
    /// The line, counted from 1.
    pub line: usize,
    /// What is wrong.
    pub message: String,
}

impl fmt::Display for TableError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}: {}", self.file, self.line, self.message)
    }
}

impl std::error::Error for TableError {}
