//! The error of everything that reads bytecode.

use std::fmt;

use crate::SectionId;

/// The result of reading bytecode.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A fault in a bytecode file, and where it is. One pointer wide, so that success stays cheap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    section: Option<SectionId>,
    offset: usize,
    cause: Cause,
    op: Option<String>,
    producer: Option<String>,
}

/// What is wrong. A string converts to [`Cause::Invalid`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// The file does not start with the magic number.
    NotBytecode,
    /// The container version is newer than any that is known.
    UnknownVersion(u64),
    /// The data ends too soon.
    Truncated {
        /// The bytes that the next field takes.
        needed: u64,
        /// The bytes that are left.
        remaining: usize,
    },
    /// A count promises more items than the data has room for.
    CountTooLarge {
        /// The count in the file.
        count: u64,
        /// The bytes that are left.
        remaining: usize,
    },
    /// An index points past the end of its table.
    IndexOutOfRange {
        /// What the table holds, in the singular.
        item: &'static str,
        /// The index in the file.
        index: u64,
        /// The length of the table.
        len: usize,
    },
    /// This many bytes follow the last field.
    TrailingBytes(usize),
    /// A section that the file's version requires is absent.
    MissingSection(SectionId),
    /// Any other fault, in words.
    Invalid(String),
}

impl Error {
    /// A fault at the absolute file offset `offset`.
    #[cold]
    pub fn new(section: Option<SectionId>, offset: usize, cause: impl Into<Cause>) -> Self {
        Self(Box::new(Details { section, offset, cause: cause.into(), op: None, producer: None }))
    }

    /// Names the op that was being read, unless one is named already.
    #[cold]
    pub fn in_op(mut self, name: impl fmt::Display) -> Self {
        self.0.op.get_or_insert_with(|| name.to_string());
        self
    }

    /// Names the producer of the file.
    #[cold]
    pub fn with_producer(mut self, producer: &[u8]) -> Self {
        self.0.producer = Some(String::from_utf8_lossy(producer).into_owned());
        self
    }

    /// The section of the fault; `None` in the header and between sections.
    pub fn section(&self) -> Option<SectionId> {
        self.0.section
    }

    /// The offset of the fault from the start of the file.
    pub fn offset(&self) -> usize {
        self.0.offset
    }

    /// What is wrong.
    pub fn cause(&self) -> &Cause {
        &self.0.cause
    }
}

impl From<String> for Cause {
    fn from(message: String) -> Self {
        Self::Invalid(message)
    }
}

impl From<&str> for Cause {
    fn from(message: &str) -> Self {
        Self::Invalid(message.to_owned())
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotBytecode => f.write_str("not MLIR bytecode: the file does not start with 4D 4C EF 52"),
            Self::UnknownVersion(version) => write!(f, "bytecode version {version} is newer than any known version"),
            Self::Truncated { needed, remaining } => {
                write!(f, "unexpected end of data: {} needed, {remaining} left", Bytes(*needed))
            }
            Self::CountTooLarge { count, remaining } => {
                write!(f, "a count of {count} does not fit in the {} left", Bytes(*remaining as u64))
            }
            Self::IndexOutOfRange { item, index, len } => write!(f, "{item} {index} does not exist: there are {len}"),
            Self::TrailingBytes(len) => write!(f, "{} left over", Bytes(*len as u64)),
            Self::MissingSection(id) => write!(f, "the {id} section is missing"),
            Self::Invalid(message) => f.write_str(message),
        }
    }
}

struct Bytes(u64);

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} byte{}", self.0, if self.0 == 1 { "" } else { "s" })
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { section, offset, cause, op, producer } = &*self.0;
        write!(f, "{cause} (")?;
        if let Some(section) = section {
            write!(f, "{section} section, ")?;
        }
        write!(f, "offset {offset:#x}")?;
        if let Some(op) = op {
            write!(f, ", op {op:?}")?;
        }
        if let Some(producer) = producer {
            write!(f, ", producer {producer:?}")?;
        }
        f.write_str(")")
    }
}

impl std::error::Error for Error {}
