//! Recursion whose depth the input chooses.

use crate::limits::MAX_NESTING;

/// The input nests more deeply than [`MAX_NESTING`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooDeep;

impl std::fmt::Display for TooDeep {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "nesting is deeper than the limit of {MAX_NESTING} levels")
    }
}

impl std::error::Error for TooDeep {}

/// Runs one level of a recursion that is `depth` levels deep, on more stack if need be.
#[inline]
pub fn descend<R>(depth: usize, level: impl FnOnce() -> R) -> Result<R, TooDeep> {
    // Finding the end of the stack costs a read of /proc, which shallow input should not pay for.
    const SHALLOW: usize = 16;
    if depth < SHALLOW { Ok(level()) } else { descend_deeply(depth, level) }
}

#[cold]
fn descend_deeply<R>(depth: usize, level: impl FnOnce() -> R) -> Result<R, TooDeep> {
    const RESERVE: usize = 256 << 10;
    const GROWTH: usize = 8 << 20;
    if depth > MAX_NESTING { Err(TooDeep) } else { Ok(stacker::maybe_grow(RESERVE, GROWTH, level)) }
}
