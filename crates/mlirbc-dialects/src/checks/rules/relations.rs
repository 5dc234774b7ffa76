//! The rules that compare numbers or types.

use mlirbc_ir::Type;
use mlirbc_tables::Term;
use mlirbc_verify::compatible_shapes;

use super::Verdict;
use super::number::{Number, Numbers};
use super::scope::{Gap, Relation, Scope, Value};

/// A relation between two numbers.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Comparison {
    Equal,
    Less,
    AtMost,
    Divides,
    BroadcastsTo,
}

impl Comparison {
    pub(super) fn named(name: &str) -> Option<Self> {
        Some(match name {
            "=" => Self::Equal,
            "<" => Self::Less,
            "<=" => Self::AtMost,
            "divides" => Self::Divides,
            "broadcasts-to" => Self::BroadcastsTo,
            _ => return None,
        })
    }

    fn verb(self) -> &'static str {
        match self {
            Self::Equal => "equal",
            Self::Less => "be less than",
            Self::AtMost => "be at most",
            Self::Divides => "divide",
            Self::BroadcastsTo => "broadcast to",
        }
    }

    /// Whether it holds, if that can be told.
    fn holds(self, a: Number, b: Number) -> Option<bool> {
        use Number::{AtMost, Exactly};
        match (self, a, b) {
            (Self::Equal, Exactly(a), Exactly(b)) => Some(a == b),
            (Self::Less, Exactly(a), Exactly(b)) => Some(a < b),
            (Self::AtMost, Exactly(a), Exactly(b)) => Some(a <= b),
            (Self::Divides, Exactly(a), Exactly(b)) => Some(b.unsigned_abs().is_multiple_of(a.unsigned_abs())),
            (Self::BroadcastsTo, Exactly(a), Exactly(b)) => Some(a == 1 || a == b),
            (Self::Equal | Self::Less | Self::AtMost, Exactly(size), AtMost(bound))
            | (Self::Equal, AtMost(bound), Exactly(size)) => (size > bound).then_some(false),
            _ => None,
        }
    }
}

impl Scope<'_, '_> {
    /// Each of a chain of terms stands in the relation to the next.
    pub(super) fn compare(self, comparison: Comparison, chain: &[Term]) -> Value<Verdict> {
        Verdict::of_all(chain.array_windows().map(|[left, right]| {
            let (a, b) = (self.numbers(left)?, self.numbers(right)?);
            let answers = || a.pairs(&b).into_iter().flatten().map(|(a, b)| comparison.holds(a, b));
            let is_broken = a.pairs(&b).is_none() || answers().any(|holds| holds == Some(false));
            if !is_broken && answers().any(|holds| holds.is_none()) {
                return Err(Gap::Unknown);
            }
            self.verdict(!is_broken, || {
                let (a, b) = (self.numbers_in_words(left, &a), self.numbers_in_words(right, &b));
                match (left, comparison) {
                    (Term::Number(_), Comparison::Less) => format!("needs {b} to be more than {a}"),
                    (Term::Number(_), Comparison::AtMost) => format!("needs {b} to be at least {a}"),
                    _ => format!("needs {a} to {} {b}", comparison.verb()),
                }
            })
        }))
    }

    /// `(unique numbers)`, `(sorted numbers)` and `(axes numbers rank)`
    pub(super) fn check_list(self, quality: &str, list: &Term, rank: Option<&Term>) -> Value<Verdict> {
        let (numbers, rank) = (self.numbers(list)?, rank.map(|rank| self.count(rank)).transpose()?);
        let mut items = numbers.exact().ok_or(Gap::Unknown)?;
        if quality != "sorted" {
            items.sort_unstable();
        }
        let in_range = |rank: usize| items.iter().all(|item| (0..rank as i64).contains(item));
        self.verdict(items.is_sorted_by(|a, b| a < b) && rank.is_none_or(in_range), || {
            let list = self.numbers_in_words(list, &numbers);
            match (quality, rank) {
                ("sorted", _) => format!("needs {list} to rise"),
                (_, Some(rank)) if !in_range(rank) => format!("needs {list} to be at least 0 and less than {rank}"),
                _ => format!("needs {list} to have no duplicates"),
            }
        })
    }

    /// The first list is the second with some items left out.
    pub(super) fn subsequence(self, part: &Term, whole: &Term) -> Value<Verdict> {
        let (a, b): (Numbers, Numbers) = (self.numbers(part)?, self.numbers(whole)?);
        let mut rest = b.iter();
        let holds = a.iter().all(|&a| rest.any(|&b| Comparison::Equal.holds(a, b) != Some(false)));
        self.verdict(holds, || {
            format!("needs {} to be a part of {}", self.numbers_in_words(part, &a), self.numbers_in_words(whole, &b))
        })
    }

    pub(super) fn relation(self, name: &str) -> Value<Relation> {
        Ok(match name {
            "types" => Relation { words: "the same types", holds: |_, a, b| a == b },
            "shapes" => Relation { words: "the same shapes", holds: compatible_shapes },
            "elements" => Relation {
                words: "the same element types",
                holds: |ctx, a, b| ctx.element_or_self(a) == ctx.element_or_self(b),
            },
            _ => self.vocabulary.relation(name).ok_or(Gap::Malformed)?,
        })
    }

    /// Two lists stand in a relation item by item. Only `shapes` lets their lengths differ.
    pub(super) fn relate(self, name: &str, left: &Term, right: &Term) -> Value<Verdict> {
        let (relation, a, b) = (self.relation(name)?, self.types(left)?, self.types(right)?);
        let agree = a.iter().zip(&b).all(|(&a, &b)| a == b || (relation.holds)(self.op.ctx, a, b));
        self.verdict(agree && (a.len() == b.len() || name == "shapes"), || {
            let (left, right) = (self.types_in_words(left), self.types_in_words(right));
            let (a, b) = (self.checker.describe_types(a), self.checker.describe_types(b));
            format!("needs {} for {left} as for {right}, but got {a} and {b}", relation.words)
        })
    }

    /// Each type of some lists stands in a relation to the first and to the one before it.
    pub(super) fn relate_all(self, name: &str, lists: &[Term]) -> Value<Verdict> {
        let (relation, types) = (self.relation(name)?, self.joined_types(lists)?);
        let mut pairs = types.array_windows().flat_map(|&[before, ty]| [[types[0], ty], [before, ty]]);
        let Some(pair) = pairs.find(|&[a, b]| a != b && !(relation.holds)(self.op.ctx, a, b)) else {
            return Ok(Verdict::Holds);
        };
        self.verdict(false, || {
            let [a, b] = pair.map(|ty: Type| self.checker.describe(ty));
            format!("needs {} for {}, but got {a} and {b}", relation.words, self.lists_in_words(lists, " and "))
        })
    }

    /// A property is one of some cases of an enum, or each type of a list is of one of some kinds.
    pub(super) fn is_one_of(self, kinds: &str, subject: &Term) -> Value<Verdict> {
        if let Term::Word(name) = subject
            && self.op.def.property(name).is_some()
        {
            let value = self.op.get(name).ok_or(Gap::Unknown)?;
            let items = self.op.ctx.as_array(value).unwrap_or(std::slice::from_ref(&value));
            let holds = items.iter().try_fold(true, |all, &item| Some(all && self.is_case(item, kinds)?));
            return self.verdict(holds.ok_or(Gap::Unknown)?, || {
                format!("needs '{name}' to be {}, but got {}", kinds.replace('|', " or "), self.checker.describe(value))
            });
        }
        for ty in self.types(subject)? {
            if let Some(wanted) = self.vocabulary.misfit(self.op.ctx, kinds, ty)? {
                return self.verdict(false, || {
                    format!(
                        "needs {wanted} for {}, but got {}",
                        self.types_in_words(subject),
                        self.checker.describe(ty)
                    )
                });
            }
        }
        Ok(Verdict::Holds)
    }
}
