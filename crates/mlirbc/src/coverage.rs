//! How much of each dialect's syntax is supported.

use std::collections::BTreeMap;

use mlirbc_tables::{Kind, Syntax};
use mlirbc_text::Grammar;

use crate::{Dialects, Result};

/// What is known of one dialect.
#[derive(Clone, Debug, Default)]
pub struct Coverage {
    /// The dialect's name.
    pub name: String,
    /// The profile that these counts are of.
    pub profile: String,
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
        Ok(Coverage::of(&self.grammar(profile)?, |_| true))
    }

    /// The dialects of all profiles by name, each as the first profile that has it knows it.
    pub fn coverage_of_all(&self) -> Result<Vec<Coverage>> {
        let mut all: Vec<Coverage> = Vec::new();
        for grammar in self.candidates()? {
            all.extend(Coverage::of(&grammar, |name| all.iter().all(|known| known.name != name)));
        }
        all.sort_by(|first, second| first.name.cmp(&second.name));
        Ok(all)
    }
}

impl Coverage {
    fn of(grammar: &Grammar, is_wanted: impl Fn(&str) -> bool) -> Vec<Self> {
        let profile = &grammar.profile;
        let blank = |name: &str| Coverage { name: name.into(), profile: profile.name().into(), ..Coverage::default() };
        let mut dialects: BTreeMap<_, _> = profile
            .names(Kind::Dialect)
            .into_iter()
            .filter(|name| is_wanted(name))
            .map(|name| (name, blank(name)))
            .collect();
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
        dialects.into_values().collect()
    }
}
