//! The lines of an `enum` entry.

use super::{Apply, Decoder, Edit, Faults, Result, edit_part};
use crate::decode::Directives;
use crate::line::Line;
use crate::{BitEnum, EnumDef};

impl Decoder for EnumDef {
    type Def = Self;

    fn new(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    fn finish(self, _: &dyn Directives, _: &mut Faults) -> Self {
        self
    }
}

impl Apply<'_> for EnumDef {
    /// line ::= `case` value number | `flags` value `groups`? `quoted`?
    fn apply(&mut self, line: Line<'_>, edit: Edit) -> Result<()> {
        match line.keyword() {
            "case" => {
                if let Some((case, rest)) = edit_part(&mut self.cases, |case| &mut case.name, line, edit)? {
                    case.value = rest.number()?;
                }
            }
            "flags" if edit == Edit::Remove => self.bits = None,
            "flags" => {
                let mut rest = line.rest();
                let separator = rest.value("a separator")?;
                if !matches!(separator.trim(), "," | "|") {
                    return Err(line.error("flags are separated by a comma or a bar"));
                }
                let mut bits = BitEnum { separator: separator.into(), prefer_groups: false, quoted: false };
                rest.each_field(|key, value| {
                    match (key, value) {
                        ("groups", None) => bits.prefer_groups = true,
                        ("quoted", None) => bits.quoted = true,
                        _ => return false,
                    }
                    true
                })?;
                self.bits = Some(bits);
            }
            _ => return Err(line.unknown("an enum")),
        }
        Ok(())
    }
}
