//! The limits on input, in one place. Each is far above what a compiler produces.

/// How deeply regions, attributes, types and affine expressions may nest.
pub const MAX_NESTING: usize = 250_000;

/// The widest integer type, as in MLIR.
pub const MAX_INTEGER_WIDTH: u32 = (1 << 24) - 1;

/// How long the text of one attribute or type may grow once shared parts are spelled out, not
/// counting the data of constants. It stops aliases that double again and again.
pub const MAX_EXPANDED_TEXT: usize = 256 << 20;

/// The largest splat that is spelled out as a list of numbers where an op needs one.
pub const MAX_SPLAT_EXPANSION: u64 = 1 << 16;

/// How many results an op may have if its text gives no type for each.
pub const MAX_IMPLIED_RESULTS: u64 = 1 << 20;

/// How many bytes a list of integers wider than 1,024 bits may take, since one digit can stand for megabytes.
pub const MAX_WIDE_INTEGER_DATA: usize = 256 << 20;
