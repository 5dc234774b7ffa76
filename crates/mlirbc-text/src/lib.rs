//! The parser and printer of MLIR text.
//!
//! [`parse_module`] and [`print_module`] know the builtin attributes and types, and generic form.
//! Every other syntax comes from a [`Grammar`]: declarative formats in dialect tables, which one
//! interpreter runs, and the [`Hook`]s that those tables name. A hook is written against the
//! public methods of [`Parser`] and [`Printer`].

mod brackets;
mod cursor;
mod entity_kind;
mod error;
mod format;
mod grammar;
mod hooks;
pub mod literal;
mod name_set;
mod output;
mod parser;
mod printer;

pub use cursor::{Cursor, Number, Position};
pub use error::{Note, ParseError, Result};
pub use format::Arguments;
pub use grammar::Grammar;
pub use hooks::{FinishHook, Hook, HookSet, ParameterValues, Printed, RewriteHook, TransformHook};
pub use output::Output;
pub use parser::{
    Argument, EntryParser, Location, OpState, Operand, Operands, ParseOptions, Parsed, Parser, Shape, Types,
    parse_module,
};
pub use printer::{
    Entries, Entry, EntryPrinter, ModulePrinter, Namer, PrintError, PrintOptions, Printer, RegionStyle, dialect_of,
    print_module,
};

/// A set that numbers its members. It keeps their hashes, so growing it does not read them again.
type OrderedSet<T> = indexmap::IndexSet<T, foldhash::fast::RandomState>;
