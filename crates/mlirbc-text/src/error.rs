//! Errors in text.

use std::fmt;

/// The result of parsing.
pub type Result<T, E = ParseError> = std::result::Result<T, E>;

/// What is wrong with some text, and at which byte. The caller knows the path and shows the line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    offset: usize,
    message: String,
    notes: Vec<Note>,
    unknown_name: Option<String>,
}

/// More about an error.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    /// Another place that matters, if there is one.
    pub offset: Option<usize>,
    /// What there is to add.
    pub message: String,
}

impl ParseError {
    /// An error at a byte offset.
    #[cold]
    pub fn new(offset: usize, message: impl Into<String>) -> Self {
        Self(Box::new(Details { offset, message: message.into(), notes: Vec::new(), unknown_name: None }))
    }

    /// Adds a note.
    #[cold]
    pub fn with_note(mut self, offset: Option<usize>, message: impl Into<String>) -> Self {
        self.0.notes.push(Note { offset, message: message.into() });
        self
    }

    pub(crate) fn with_unknown_name(mut self, name: impl Into<String>) -> Self {
        self.0.unknown_name = Some(name.into());
        self
    }

    /// The full name of the op, attribute or type that the profile lacks, if that is the cause.
    pub fn unknown_name(&self) -> Option<&str> {
        self.0.unknown_name.as_deref()
    }

    /// The offset of the fault from the start of the text.
    pub fn offset(&self) -> usize {
        self.0.offset
    }

    /// The cause.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Related places, and hints.
    pub fn notes(&self) -> &[Note] {
        &self.0.notes
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.message())
    }
}

impl std::error::Error for ParseError {}
