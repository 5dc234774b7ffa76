//! The producer strings that name profiles.

use crate::DEFAULT_PROFILE;

/// The producer string that is written unless another is asked for. It never holds this tool's version.
const FIXED_PRODUCER: &str = "fixed";

/// The producer string from which a reader can tell `profile`.
pub(crate) fn default_producer(profile: &str) -> String {
    if profile == DEFAULT_PROFILE { FIXED_PRODUCER.to_owned() } else { format!("{FIXED_PRODUCER} {profile}") }
}

/// The profile that a producer string names: `fixed mlir-19` and `MLIR19.1.7` both name `mlir-19`.
pub(crate) fn profile_named_by(producer: &[u8]) -> Option<&'static str> {
    let is_named = |name: &&str| mlirbc_dialects::profile(name).is_some_and(|profile| profile.is_named_by(producer));
    mlirbc_dialects::profile_names().find(is_named)
}
