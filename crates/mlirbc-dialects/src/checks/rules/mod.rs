//! Verifiers that a table spells out, in its `with rules` and `with yields` lines.
//!
//! `docs/verification.md` lists the terms.

mod number;
mod numbers;
mod relations;
mod scope;
mod types;
mod words;

use mlirbc_tables::{OpView, Term, Traits};
use mlirbc_verify::{Checker, Fault, Result};
pub(crate) use number::{Number, Numbers};
use relations::Comparison;
pub(crate) use scope::{Gap, Relation, Value, Vocabulary};
use scope::{Scope, application};

use super::control_flow::require_types;

/// The vocabulary that adds nothing.
struct Builtin;

impl Vocabulary for Builtin {}

/// What a rule says of an op, if anything can be told.
enum Verdict {
    Holds,
    Broken(String),
}

impl Verdict {
    /// The first breach. Without one, it is unknown whether all hold if that is unknown of any.
    fn of_all(verdicts: impl Iterator<Item = Value<Self>>) -> Value<Self> {
        let mut all = Ok(Self::Holds);
        for verdict in verdicts {
            match verdict {
                Ok(Self::Holds) => {}
                Err(Gap::Unknown) => all = verdict,
                Ok(Self::Broken(_)) | Err(Gap::Malformed) => return verdict,
            }
        }
        all
    }
}

impl<'a, 'c> Scope<'a, 'c> {
    fn new(checker: &'a Checker<'c>, op: OpView<'a>, vocabulary: &'a dyn Vocabulary) -> Self {
        Self { checker, op, vocabulary, current: &[], position: 0, is_condition: false, depth: 0 }
    }

    fn verdict(self, holds: bool, message: impl FnOnce() -> String) -> Value<Verdict> {
        Ok(match (holds, self.is_condition) {
            (true, _) => Verdict::Holds,
            (false, true) => Verdict::Broken(String::new()),
            (false, false) => Verdict::Broken(message()),
        })
    }

    fn all(self, rules: &[Term]) -> Value<Verdict> {
        Verdict::of_all(rules.iter().map(|rule| self.rule(rule)))
    }

    /// Whether a rule holds, or else whether a number is above 0.
    fn condition(self, term: &Term) -> Value<bool> {
        match (Self { is_condition: true, ..self }).rule(term) {
            Err(Gap::Malformed) => Ok(self.count(term)? > 0),
            verdict => Ok(matches!(verdict?, Verdict::Holds)),
        }
    }

    fn rule(self, rule: &Term) -> Value<Verdict> {
        if let Term::Word(name) = rule {
            let (scope, rules) = self.definition(name).ok_or(Gap::Malformed)?;
            return scope.all(rules);
        }
        match application(rule)? {
            (operator @ ("if" | "unless"), [condition, rules @ ..]) => {
                if self.condition(condition)? == (operator == "if") { self.all(rules) } else { Ok(Verdict::Holds) }
            }
            ("each", [Term::List(names), rules @ ..]) => {
                let mut verdicts = Vec::new();
                self.each(names, |scope| {
                    verdicts.push(scope.all(rules));
                    Ok(())
                })?;
                Verdict::of_all(verdicts.into_iter())
            }
            ("for", [count, rules @ ..]) => {
                Verdict::of_all(self.range(count)?.map(|position| Self { position, ..self }.all(rules)))
            }
            ("worded", [rule, Term::Word(template), terms @ ..]) => {
                if self.condition(rule)? {
                    Ok(Verdict::Holds)
                } else {
                    self.filled(template, terms).map(Verdict::Broken)
                }
            }
            (name, chain @ [_, _, ..]) if let Some(comparison) = Comparison::named(name) => {
                self.compare(comparison, chain)
            }
            (quality @ ("unique" | "sorted"), [list]) => self.check_list(quality, list, None),
            ("axes", [list, rank]) => self.check_list("unique", list, Some(rank)),
            ("subsequence", [part, whole]) => self.subsequence(part, whole),
            ("is", [Term::Word(kinds), subjects @ ..]) => {
                Verdict::of_all(subjects.iter().map(|subject| self.is_one_of(kinds, subject)))
            }
            ("all", [Term::Word(relation), lists @ ..]) => self.relate_all(relation, lists),
            (relation, [left, right]) => self.relate(relation, left, right),
            _ => Err(Gap::Malformed),
        }
    }
}

/// The fault of an op whose table has a term that means nothing.
fn malformed(op: OpView<'_>, term: &Term) -> Box<Fault> {
    let term = words::spelled(term);
    Fault::new(*op, format_args!("has `{term}` in its table, which is malformed or names what it lacks"))
}

/// Every rule of one of the op's `with` lines holds.
pub(crate) fn check_line(checker: &Checker<'_>, op: OpView<'_>, vocabulary: &dyn Vocabulary, line: &str) -> Result {
    let scope = Scope::new(checker, op, vocabulary);
    op.def.data.get(line).unwrap_or_default().iter().try_for_each(|rule| match scope.rule(rule) {
        Ok(Verdict::Holds) | Err(Gap::Unknown) => Ok(()),
        Ok(Verdict::Broken(message)) => Err(Fault::new(*op, message)),
        Err(Gap::Malformed) => Err(malformed(op, rule)),
    })
}

pub(super) fn rules(checker: &Checker<'_>, op: OpView<'_>) -> Result {
    check_line(checker, op, &Builtin, "rules")
}

/// What leaves a region has the types of the op's results, or those that `with yields` lists for that region.
pub(super) fn yields(checker: &Checker<'_>, op: OpView<'_>) -> Result {
    let terms = op.def.data.get("yields").unwrap_or_default();
    for (index, &region) in op.regions().iter().enumerate() {
        let wanted = match terms.get(index).map(|term| (term, Scope::new(checker, op, &Builtin).types(term))) {
            None => op.result_types().into(),
            Some((_, Ok(types))) => types,
            Some((_, Err(Gap::Unknown))) => continue,
            Some((term, Err(Gap::Malformed))) => return Err(malformed(op, term)),
        };
        let ends = op.body.blocks(region).iter().filter_map(|&block| checker.view(op.at(*op.body.ops(block).last()?)));
        for end in ends.filter(|&end| is_yield_of(op, end)) {
            require_types(checker, end, ("yields", end.operand_types()), ("the op around it needs", &wanted))?;
        }
    }
    Ok(())
}

/// A terminator of another dialect may mean anything, and one with successors stays in the region.
fn is_yield_of(owner: OpView<'_>, end: OpView<'_>) -> bool {
    let dialect = |op: OpView<'_>| op.ctx.op_dialect(op.body.name(op.id));
    end.def.traits.contains(Traits::TERMINATOR) && end.successors().is_empty() && dialect(end) == dialect(owner)
}
