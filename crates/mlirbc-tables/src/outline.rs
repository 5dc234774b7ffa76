//! Table text as plain data, for programs that make tables from other tables.

use serde::Serialize;

use crate::layer::Action;
use crate::line::Line;
use crate::{Layer, TableError};

/// The lines that name a part and give its fields.
const PARTS: [&str; 7] = ["operand", "result", "property", "region", "successor", "param", "case"];

/// An entry as it is written.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct OutlineEntry<'a> {
    /// `define`, `patch` or `remove`.
    pub action: &'static str,
    /// The [keyword](crate::Kind::keyword) of its kind.
    pub kind: &'static str,
    /// The names in its header.
    pub names: Vec<&'a str>,
    /// The lines below its header.
    pub lines: Vec<OutlineLine<'a>>,
}

/// A line of an entry.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct OutlineLine<'a> {
    /// `add`, `remove`, `stored` or `own` if the line starts with that, and else empty.
    pub prefix: &'a str,
    /// The word that says what the line is.
    pub keyword: &'a str,
    /// All that follows the keyword, on one line.
    pub rest: String,
    /// The name of the operand, result, property, region, successor, parameter or case. Empty for other lines.
    pub name: &'a str,
    /// The fields after that name, each with its value if it has one.
    pub fields: Vec<(&'a str, Option<&'a str>)>,
}

impl Layer {
    /// The entries in the order of the text. What they mean is not checked.
    pub fn outline(&self) -> Result<Vec<OutlineEntry<'_>>, TableError> {
        let entries = self.in_order().map(|entry| {
            let action = match entry.action {
                Action::Define => "define",
                Action::Patch => "patch",
                Action::Remove => "remove",
            };
            let lines = entry.body().map(outline_line).collect::<Result<_, _>>()?;
            Ok(OutlineEntry { action, kind: entry.kind.keyword(), names: entry.names().collect(), lines })
        });
        entries.collect()
    }
}

fn outline_line(line: Line<'_>) -> Result<OutlineLine<'_>, TableError> {
    let has_prefix = matches!(line.keyword(), "add" | "remove" | "stored" | "own");
    let (prefix, line) = if has_prefix { (line.keyword(), line.rest()) } else { ("", line) };
    let (keyword, mut after_name) = (line.keyword(), line.rest());
    let rest = after_name.text.lines().map(str::trim).collect::<Vec<_>>().join(" ");
    let mut outline = OutlineLine { prefix, keyword, rest, name: "", fields: Vec::new() };
    if PARTS.contains(&keyword) {
        outline.name = after_name.value("a name")?;
        after_name.each_field(|key, value| {
            outline.fields.push((key, value));
            true
        })?;
    }
    Ok(outline)
}
