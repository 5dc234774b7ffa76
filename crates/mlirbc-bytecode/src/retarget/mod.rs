//! Moving IR from one profile to another, by the names of properties, parameters and enum cases.
//!
//! Most differences between producers are in how they store an op, and the writer deals with those. What is left here
//! is what the IR itself shows: the numbers of enums, the properties that only one side has, and terminators.

mod entities;
mod ops;

use mlirbc_ir::Module;
use mlirbc_tables::Profile;
use mlirbc_text::Grammar;

use crate::WriteError;

/// Makes a module of the grammar `from` into one of `to` that means the same.
///
/// # Errors
/// If something has no counterpart in `to`. The module is then partly changed.
pub fn retarget(module: &mut Module, from: &Grammar, to: &Grammar) -> Result<(), WriteError> {
    let route = Route { from, to };
    ops::retarget(module, route)?;
    entities::retarget(module, route)
}

#[derive(Clone, Copy)]
struct Route<'a> {
    from: &'a Grammar,
    to: &'a Grammar,
}

impl Route<'_> {
    /// The number in the target's enum of the case with this number in the source's.
    fn case(self, from: &str, to: &str, number: i64) -> Result<i64, String> {
        let enumeration = |profile: &Profile, name| profile.enumeration(name);
        let (Some(ours), Some(theirs)) = (enumeration(&self.from.profile, from), enumeration(&self.to.profile, to))
        else {
            return Ok(number);
        };
        if ours.cases == theirs.cases {
            return Ok(number);
        }
        let case = ours.spelling_of(number as u64).ok_or_else(|| format!("{number} is no case of its enum"))?;
        let number = if case.is_empty() { Some(0) } else { theirs.value_of(case.as_bytes()) };
        number
            .map(|number| number as i64)
            .ok_or_else(|| format!("{} does not have the case '{case}'", self.to.profile.name()))
    }
}
