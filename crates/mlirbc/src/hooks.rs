//! Rust code for a dialect of your own, where its table cannot say enough.
//!
//! A table names a hook as `namespace.name`. Register syntax with [`Dialects::with_hooks`](crate::Dialects::with_hooks),
//! and verifiers with [`Dialects::with_checks`](crate::Dialects::with_checks). `examples/own_dialect.rs` has one of each.

pub use mlirbc_tables::OpView;
pub use mlirbc_text::{
    Arguments, Hook, HookSet, Namer, OpState, ParameterValues, ParseError, Parser, Printed, Printer,
};
pub use mlirbc_verify::{Check, CheckSet, Checker, Fault};
