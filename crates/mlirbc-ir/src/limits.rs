//! The limits on IR, in one place. Each is far above what a compiler produces.

/// How deeply attributes, types, locations and affine expressions may nest, with the regions around them.
pub const MAX_NESTING: usize = 125_000;

/// How deeply regions may nest. Their indentation makes text grow with the square of this.
pub const MAX_REGION_NESTING: usize = 20_000;

/// The widest integer type, as in MLIR.
pub const MAX_INTEGER_WIDTH: u32 = (1 << 24) - 1;

/// The longest decimal integer, since converting one takes quadratic time. Hex has no limit.
pub const MAX_DECIMAL_DIGITS: usize = 100_000;

/// How many dimensions, and how many symbols, an affine map or set may have where the input does not declare each.
pub const MAX_AFFINE_INPUTS: u32 = 4096;

/// How long the text of one attribute or type may grow once shared parts are spelled out, not
/// counting one copy of each constant. It stops aliases that double again and again.
pub const MAX_EXPANDED_TEXT: usize = 256 << 20;

/// How many bytes the attributes and types that a file stores as text may take together.
pub const MAX_TEXT_ENTRIES: usize = 1 << 30;

/// How many bytes of IR any input may imply without spelling them out. See [`Context::expand`](crate::Context::expand).
pub const MAX_EXPANSION: usize = 256 << 20;

/// How many more it may imply for each byte of its own.
pub const MAX_EXPANSION_PER_BYTE: usize = 16;

/// The largest splat that is spelled out as a list of numbers where an op needs one.
pub const MAX_SPLAT_EXPANSION: u64 = 1 << 16;

/// How many results an op may have if its text gives no type for each.
pub const MAX_IMPLIED_RESULTS: u64 = 1 << 20;
