//! The limits on tables, and on the ODS records that they are imported from.

/// How many names a header may have.
pub(crate) const MAX_NAMES: usize = 256;

/// How many lines of one kind an entry may have.
pub(crate) const MAX_PARTS: usize = 4096;

/// How deeply a format, the terms of a `with` line, or an imported predicate may nest.
pub(crate) const MAX_DEPTH: usize = 32;

/// How many elements a format or a term may have once it is expanded.
pub(crate) const MAX_ELEMENTS: usize = 4096;

/// How many `let` and `derive ... =` lines an op may have together.
pub(crate) const MAX_EQUATIONS: usize = 32;

/// How deeply constraints on elements may nest.
pub(crate) const MAX_CONSTRAINT_DEPTH: usize = 8;

/// The longest C++ expression that the importer tries to understand.
pub(crate) const MAX_EXPRESSION: usize = 512;

/// How many ODS records that wrap each other the importer looks through.
pub(crate) const MAX_WRAPPERS: usize = 64;
