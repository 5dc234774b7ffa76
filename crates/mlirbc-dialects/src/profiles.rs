//! The profiles that ship with mlirbc, as `tables/profiles` lists them.

use mlirbc_tables::{Layer, Profile};

include!(concat!(env!("OUT_DIR"), "/profiles.rs"));

fn stack(&(name, layers): &(&str, &[&Layer])) -> Profile {
    Profile::new(name, layers.iter().map(|&layer| layer.clone()))
}

/// The shipped profile with a name, such as `mlir-22`.
pub fn profile(name: &str) -> Option<Profile> {
    PROFILES.iter().find(|(other, _)| *other == name).map(stack)
}

/// The profile of mlir-opt 22.
pub fn default_profile() -> Profile {
    stack(&PROFILES[0])
}

/// The names of the shipped profiles, the default first.
pub fn profile_names() -> impl Iterator<Item = &'static str> + Clone {
    PROFILES.iter().map(|(name, _)| *name)
}
