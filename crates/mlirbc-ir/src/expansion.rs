//! A budget for the places where a few bytes of input stand for much IR.

use crate::Context;
use crate::limits::{MAX_EXPANSION, MAX_EXPANSION_PER_BYTE};

/// The input implies more IR than its size allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooLarge;

impl std::fmt::Display for TooLarge {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (fixed, factor) = (MAX_EXPANSION >> 20, MAX_EXPANSION_PER_BYTE);
        write!(f, "the input expands past the limit of {fixed} MiB plus {factor} times its size")
    }
}

impl std::error::Error for TooLarge {}

impl Context {
    /// Raises the budget of [`Self::expand`] for an input of this many bytes.
    pub fn admit_input(&mut self, length: usize) {
        self.expansion_budget = self.expansion_budget.saturating_add(length.saturating_mul(MAX_EXPANSION_PER_BYTE));
    }

    /// Accounts for `count` things of `size` bytes that the input only implies, such as the high words of a wide
    /// integer. Call it before making them.
    pub fn expand(&mut self, count: usize, size: usize) -> Result<(), TooLarge> {
        self.expansion_budget = self.expansion_budget.checked_sub(count.saturating_mul(size)).ok_or(TooLarge)?;
        Ok(())
    }
}
