//! How much of each dialect's syntax is supported.

use std::collections::BTreeMap;

use mlirbc_tables::{Kind, Syntax};

use crate::{Dialects, Result};

/// What is known of one dialect.
#[derive(Clone, Debug, Default)]
pub struct Coverage {
    /// The dialect's name.
    pub name: String,
    /// How many ops it has. All work in generic form and in bytecode.
    pub ops: usize,
    /// Its ops that have a custom syntax.
    pub syntax: Support,
    /// Its attributes and types.
    pub entities: Support,
}

/// How many things there are, and which of them cannot be parsed and printed.
#[derive(Clone, Debug, Default)]
pub struct Support {
    /// How many there are.
    pub total: usize,
    /// The name of each that is not supported, and why.
    pub missing: Vec<(String, String)>,
}

impl Support {
    fn add(&mut self, sigil: &str, name: &str, obstacle: Option<String>) {
        self.total += 1;
        self.missing.extend(obstacle.map(|reason| (format!("{sigil}{name}"), reason)));
    }
}

impl Dialects {
    /// The dialects of a profile, by name.
    pub fn coverage(&self, profile: &str) -> Result<Vec<Coverage>> {
        let grammar = self.grammar(profile)?;
        let profile = &grammar.profile;
        let blank = |name: &str| Coverage { name: name.into(), ..Coverage::default() };
        let mut dialects: BTreeMap<_, _> =
            profile.names(Kind::Dialect).into_iter().map(|name| (name, blank(name))).collect();
        for (kind, sigil) in [(Kind::Op, ""), (Kind::Attribute, "#"), (Kind::Type, "!")] {
            for name in profile.names(kind) {
                let Some(dialect) = name.split('.').next().and_then(|dialect| dialects.get_mut(dialect)) else {
                    continue;
                };
                if kind == Kind::Op {
                    dialect.ops += 1;
                    if let Some(op) = profile.op(name.as_bytes()).filter(|op| op.syntax != Syntax::None) {
                        dialect.syntax.add(sigil, name, grammar.op_obstacle(&op));
                    }
                } else if let Some(entity) = profile.entity(kind, name.as_bytes()) {
                    dialect.entities.add(sigil, name, grammar.entity_obstacle(&entity));
                }
            }
        }
        Ok(dialects.into_values().collect())
    }
}
