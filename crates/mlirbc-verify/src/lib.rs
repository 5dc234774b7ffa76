//! The verifier of MLIR, driven by dialect tables.
//!
//! Each op goes through MLIR's stages, so that each may rely on those before it:
//!
//! 1. structural traits;
//! 2. the table's invariants: counts, required properties, and constraints on types and attributes;
//! 3. other traits;
//! 4. the op's own verifier, and then the ops in its regions;
//! 5. traits that look into regions;
//! 6. the op's region verifier.
//!
//! An op that is isolated from above is verified on its own: its dominance comes last, and its first fault does not
//! hide those of its siblings. Symbol references count only once all else in their table is valid.
//!
//! Whatever a table does not say is taken to be valid.

mod checker;
mod dominators;
mod fault;
mod invariants;
mod rules;
mod structure;
mod symbols;
mod type_rules;
mod visibility;
mod walk;

pub use checker::{Check, CheckSet, Checker};
pub use fault::{Fault, Result};
pub use symbols::Symbol;
pub use type_rules::{compatible_shapes, compatible_sizes};
pub use walk::verify;
