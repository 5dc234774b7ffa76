//! The error of everything in this crate.

use std::{fmt, io};

use mlirbc_text::ParseError;

use crate::Diagnostic;

/// The result of everything in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why something could not be done. The caller knows which file it was.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// Text is not valid MLIR.
    Text(Box<Diagnostic>),
    /// Bytecode is damaged, or does not fit the profile.
    Bytecode(mlirbc_container::Error),
    /// The input is well formed, but the request cannot be met without losing or inventing something.
    Refused(String),
    /// Output could not be written.
    Io(io::Error),
}

impl Error {
    /// The error for a fault in the text `source`.
    pub fn in_text(source: &[u8], error: &ParseError) -> Self {
        Diagnostic::from_parse_error(source, error).into()
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Text(Box::new(diagnostic))
    }
}

impl From<mlirbc_container::Error> for Error {
    fn from(error: mlirbc_container::Error) -> Self {
        Self::Bytecode(error)
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(diagnostic) => diagnostic.fmt(f),
            Self::Bytecode(error) => error.fmt(f),
            Self::Refused(reason) => f.write_str(reason),
            Self::Io(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for Error {}
