//! The error of everything in this crate.

use std::{fmt, io};

use mlirbc_ir::EditError;
use mlirbc_tables::TableError;
use mlirbc_transform::stablehlo::Versions;

use crate::{Diagnostic, Wrapper, artifact};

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
    /// Bytecode fits several profiles that read it differently, so the caller must choose one.
    Ambiguous(mlirbc_container::Error),
    /// The producer string that was asked for would make a false claim about the file.
    FalseProducer {
        /// That string.
        producer: Vec<u8>,
        /// What contradicts it.
        reason: String,
        /// The target for which the claim is true.
        target: Option<String>,
    },
    /// IR that has no text to point into fails verification.
    Invalid(String),
    /// The input is not MLIR, but what this says.
    OtherFormat(&'static str),
    /// The input is not MLIR, but holds these modules.
    Wrapped(Wrapper),
    /// A dialect table is faulty.
    Table(TableError),
    /// No profile has this name.
    UnknownProfile(String),
    /// No symbol has this name.
    UnknownSymbol {
        /// The name that was asked for.
        name: String,
        /// The full names of the symbols that there are.
        known: Vec<String>,
    },
    /// Several symbols have this name.
    AmbiguousSymbol {
        /// The name that was asked for.
        name: String,
        /// Their full names.
        candidates: Vec<String>,
    },
    /// An edit would break the module. [`Document::locate`](crate::Document::locate) adds the op's place.
    Edit(EditError),
    /// The input is well formed, but the request cannot be met without losing or inventing something.
    Refused(String),
    /// Output could not be written.
    Io(io::Error),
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

impl From<EditError> for Error {
    fn from(error: EditError) -> Self {
        Self::Edit(error)
    }
}

impl From<TableError> for Error {
    fn from(error: TableError) -> Self {
        Self::Table(error)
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
            Self::Bytecode(error) | Self::Ambiguous(error) => error.fmt(f),
            Self::FalseProducer { producer, reason, .. } => {
                write!(f, "the producer \"{}\" would be false: {reason}", crate::Escaped(producer))
            }
            Self::OtherFormat(what) => write!(f, "the file is {what}"),
            Self::Wrapped(wrapper) => write!(f, "the file is {wrapper}"),
            Self::Table(error) => error.fmt(f),
            Self::UnknownProfile(name) => {
                let known: Vec<_> = crate::profile_names().collect();
                let (known, Versions { oldest, newest, .. }) = (known.join(", "), artifact::versions());
                write!(
                    f,
                    "there is no profile {name:?}; there are {known}, and stablehlo-{oldest} to stablehlo-{newest}"
                )
            }
            Self::UnknownSymbol { name, known } => write!(f, "no symbol is named {name}; there are {}", some_of(known)),
            Self::AmbiguousSymbol { name, candidates } => {
                write!(f, "several symbols are named {name}: {}", some_of(candidates))
            }
            Self::Edit(error) => error.fmt(f),
            Self::Invalid(reason) | Self::Refused(reason) => f.write_str(reason),
            Self::Io(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for Error {}

fn some_of(names: &[String]) -> String {
    const SHOWN: usize = 8;
    match names.len() {
        0 => "none".to_owned(),
        1..=SHOWN => names.join(", "),
        count => format!("{} and {} more", names[..SHOWN].join(", "), count - SHOWN),
    }
}
