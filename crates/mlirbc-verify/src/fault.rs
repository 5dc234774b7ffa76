//! What the verifier finds.

use std::fmt;

use mlirbc_ir::{Op, OpRef};

/// The result of verifying.
pub type Result<T = ()> = std::result::Result<T, Box<Fault>>;

/// Something that is wrong with a module.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// The op at fault.
    pub op: Op,
    /// The cause, which starts as MLIR's do: `'arith.addi' op ...`
    pub message: String,
    /// Other ops that matter, each with why.
    pub notes: Vec<(Op, String)>,
}

impl Fault {
    /// A fault of an op. The message goes on from "op", as in "op needs a region".
    #[cold]
    pub fn new(op: OpRef<'_>, message: impl fmt::Display) -> Box<Self> {
        Box::new(Self { op: op.id, message: format!("'{}' op {message}", op.name().escape_ascii()), notes: Vec::new() })
    }

    /// Points at another op too.
    pub fn with_note(mut self: Box<Self>, op: Op, message: impl Into<String>) -> Box<Self> {
        self.notes.push((op, message.into()));
        self
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Fault {}

/// Fails with a formatted [`Fault`] of an op, unless a condition holds.
#[macro_export]
macro_rules! require {
    ($op:expr, $condition:expr, $($message:tt)+) => {
        if !$condition {
            let op: &::mlirbc_ir::OpRef<'_> = &$op;
            return Err($crate::Fault::new(*op, format_args!($($message)+)));
        }
    };
}
