//! The dialect tables and hooks that ship with mlirbc.

mod profiles;

pub use profiles::{default_profile, profile, profile_names};
