//! Moving IR from one profile to another, by the names of properties, parameters and enum cases.
//!
//! Most differences between producers are in how they store an op, and the writer deals with those. What is left here
//! is what the IR itself shows: the numbers of enums, the properties that only one side has, and terminators.

mod complete;
mod entities;
mod groups;
mod ops;

use mlirbc_ir::{EditError, EditResult, Module, OpRef};
use mlirbc_text::{EntryParser, Grammar};

/// Makes a module of the grammar `from` into one of `to` that means the same.
///
/// # Errors
/// If something has no counterpart in `to`. The module is then partly changed.
pub fn retarget(module: &mut Module, from: &Grammar, to: &Grammar) -> EditResult {
    let route = Route { from, to };
    let completed = complete::complete(&mut from.editor(module), from)?;
    let mut editor = to.editor(module);
    ops::retarget(&mut editor, route, &completed)?;
    entities::retarget(&mut editor, route)
}

fn refusal(op: OpRef<'_>, cause: impl std::fmt::Display) -> EditError {
    EditError::refused("write", op, cause)
}

/// Why something has no counterpart.
type Outcome<T> = Result<T, String>;

struct Parsers {
    source: EntryParser,
    target: EntryParser,
}

#[derive(Clone, Copy)]
struct Route<'a> {
    from: &'a Grammar,
    to: &'a Grammar,
}

impl Route<'_> {
    fn parsers(self) -> Parsers {
        Parsers { source: EntryParser::new(self.from), target: EntryParser::new(self.to) }
    }

    /// The number in the target's enum of the case with this number in the source's.
    fn case(self, from: &str, to: &str, number: i64) -> Outcome<i64> {
        let (Some(ours), Some(theirs)) = (self.from.profile.enumeration(from), self.to.profile.enumeration(to)) else {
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
