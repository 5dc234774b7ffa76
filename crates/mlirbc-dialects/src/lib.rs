//! The dialect tables and hooks that ship with mlirbc.
//!
//! The tables are in `tables/`. A dialect whose syntax needs more than its table has a module here,
//! with a `HOOKS` list. What several dialects need is in `common`.

mod checks;
mod common;
mod profiles;

pub use checks::CHECKS;
use mlirbc_text::HookSet;
pub use profiles::{default_profile, profile, profile_names};

/// Every hook that a table may name.
#[rustfmt::skip]
pub static HOOKS: &[HookSet] = &[
    common::HOOKS,
];
