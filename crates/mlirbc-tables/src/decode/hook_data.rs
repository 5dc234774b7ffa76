//! The `with` lines of an entry.

use super::{Edit, Result};
use crate::limits::MAX_DEPTH;
use crate::line::Line;
use crate::{HookData, Term};

impl HookData {
    /// line ::= `with` name term*
    pub(super) fn apply(&mut self, line: Line<'_>, edit: Edit) -> Result<()> {
        let mut rest = line.rest();
        let name = rest.value("a name")?;
        let terms = terms(&mut rest, 0)?;
        if !rest.text.is_empty() {
            return Err(rest.error("this `)` closes nothing"));
        }
        self.0.retain(|(known, _)| known != name);
        if edit != Edit::Remove {
            self.0.push((name.into(), terms));
        }
        Ok(())
    }
}

/// term ::= number | value | `(` term* `)`
pub(super) fn terms(line: &mut Line<'_>, depth: usize) -> Result<Vec<Term>> {
    if depth > MAX_DEPTH {
        return Err(line.error(format!("lists may nest at most {MAX_DEPTH} deep")));
    }
    let mut all = Vec::new();
    loop {
        all.push(match line.text.bytes().next() {
            None | Some(b')') => return Ok(all),
            Some(b'`') => Term::Word(line.value("a value")?.into()),
            Some(b'(') => {
                let open = *line;
                *line = line.skip(1);
                let items = terms(line, depth + 1)?;
                if line.text.is_empty() {
                    return Err(open.error("this `(` is not closed"));
                }
                *line = line.skip(1);
                Term::List(items)
            }
            Some(_) => {
                let word = line.keyword().split(['(', ')']).next().unwrap_or_default();
                *line = line.skip(word.len());
                word.parse().map_or_else(|_| Term::Word(word.into()), Term::Number)
            }
        });
    }
}
