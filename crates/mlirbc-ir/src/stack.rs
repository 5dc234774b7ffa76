//! Recursion whose depth the input chooses.

use crate::limits::{MAX_NESTING, MAX_REGION_NESTING};

/// The input nests more deeply than a limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TooDeep {
    /// [`MAX_NESTING`]
    Levels,
    /// [`MAX_REGION_NESTING`]
    Regions,
}

impl std::fmt::Display for TooDeep {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Levels => write!(f, "nesting is deeper than the limit of {MAX_NESTING} levels"),
            Self::Regions => write!(f, "nesting is deeper than the limit of {MAX_REGION_NESTING} regions"),
        }
    }
}

impl std::error::Error for TooDeep {}

/// Runs one level of a recursion that is `depth` levels deep, on more stack if need be.
#[inline]
pub fn descend<R>(depth: usize, level: impl FnOnce() -> R) -> Result<R, TooDeep> {
    if depth > MAX_NESTING { Err(TooDeep::Levels) } else { Ok(deepen(depth, level)) }
}

/// [`descend`] without a limit, for IR that is in memory already.
#[inline]
pub(crate) fn deepen<R>(depth: usize, level: impl FnOnce() -> R) -> R {
    // Finding the end of the stack costs a read of /proc, which shallow input should not pay for.
    const SHALLOW: usize = 16;
    if depth < SHALLOW { level() } else { with_room(level) }
}

#[cold]
fn with_room<R>(level: impl FnOnce() -> R) -> R {
    const RESERVE: usize = 256 << 10;
    const GROWTH: usize = 8 << 20;
    stacker::maybe_grow(RESERVE, GROWTH, level)
}
