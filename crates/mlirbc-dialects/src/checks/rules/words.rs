//! Terms in words, for messages.

use mlirbc_tables::Term;

use super::number::Numbers;
use super::scope::{Gap, Scope, Value, application};

/// A term as its table spells it.
pub(super) fn spelled(term: &Term) -> String {
    match term {
        Term::Number(number) => number.to_string(),
        Term::Word(word) => word.clone(),
        Term::List(items) => format!("({})", items.iter().map(spelled).collect::<Vec<_>>().join(" ")),
    }
}

impl Scope<'_, '_> {
    /// A definition goes by its name, unless it is only another name for something.
    fn name_in_words(self, name: &str, other_name: impl Fn(Self, &Term) -> String) -> Option<String> {
        match self.definition(name)? {
            (scope, [term @ Term::Word(_)]) => Some(other_name(scope, term)),
            _ => Some(format!("the {}", name.replace('_', " "))),
        }
    }

    /// Some numbers, after what they are if that is short to say.
    pub(super) fn numbers_in_words(self, term: &Term, numbers: &Numbers) -> String {
        match self.meaning(term) {
            Some(meaning) => format!("{meaning} ({numbers})"),
            None => numbers.to_string(),
        }
    }

    fn meaning(self, term: &Term) -> Option<String> {
        let list = |terms: &[Term], separator| {
            let words = terms.iter().map(|term| self.meaning(term).unwrap_or_else(|| spelled(term)));
            words.collect::<Vec<_>>().join(separator)
        };
        if let Term::Word(name) = term {
            return match name.strip_prefix('$') {
                Some(name) => Some(format!("'{name}'")),
                None if name.starts_with('-') => None,
                None => self
                    .name_in_words(name, |scope, term| scope.meaning(term).unwrap_or_default())
                    .or_else(|| Some(format!("the length of '{name}'"))),
            };
        }
        let (measure, subject) = match application(term).ok()? {
            ("+" | "sum", parts) => return Some(list(parts, " plus ")),
            ("-", parts) => return Some(list(parts, " minus ")),
            ("*", parts) => return Some(list(parts, " times ")),
            ("/", parts) => return Some(list(parts, " divided by ")),
            ("join", parts) => return Some(list(parts, " and ")),
            ("at", parts) => return Some(list(parts, " at ")),
            ("without" | "except", parts) => return Some(list(parts, " without ")),
            ("else", [given, _]) => return self.meaning(given),
            (measure @ ("length" | "total" | "product"), list) => {
                return Some(format!("the {measure} of {}", self.meaning(list.first()?)?));
            }
            ("dynamic", [subject]) => ("number of dynamic sizes".into(), subject),
            ("size", [subject]) => ("number of elements".into(), subject),
            ("constant", [subject]) => ("value".into(), subject),
            ("count", [subject]) => ("length".into(), subject),
            (plural @ ("inputs" | "results" | "symbols" | "blocks" | "bounds"), [subject]) => {
                (format!("number of {plural}"), subject)
            }
            ("range", _) => return None,
            (measure, [subject]) => (measure.replace('-', " "), subject),
            _ => return None,
        };
        Some(format!("the {measure} of {}", self.types_in_words(subject)))
    }

    pub(super) fn types_in_words(self, term: &Term) -> String {
        let meaning = |term: &Term| self.meaning(term).unwrap_or_else(|| spelled(term));
        match (term, application(term)) {
            (Term::Word(name), _) if matches!(&**name, "operands" | "results") => format!("its {name}"),
            (Term::Word(name), _) if let Some(words) = self.name_in_words(name, Self::types_in_words) => words,
            (_, Ok(("join", parts))) => self.lists_in_words(parts, " and then "),
            (_, Ok(("repeat", [times, inner]))) => {
                format!("{} as often as {}", self.types_in_words(inner), meaning(times))
            }
            (_, Ok(("pick", [inner, positions]))) => {
                format!("{} at {}", self.types_in_words(inner), meaning(positions))
            }
            (_, Ok(("yields", [region]))) => format!("what {} yields", self.types_in_words(region)),
            (_, Ok((part, [inner]))) => format!("the {} of {}", part.replace('-', " "), self.types_in_words(inner)),
            _ => format!("'{}'", spelled(term)),
        }
    }

    pub(super) fn lists_in_words(self, terms: &[Term], separator: &str) -> String {
        terms.iter().map(|term| self.types_in_words(term)).collect::<Vec<_>>().join(separator)
    }

    /// A table's own message. Each `{}`, `{sizes}` and `{type}` in it stands for the next of `terms`.
    pub(super) fn filled(self, template: &str, terms: &[Term]) -> Value<String> {
        let (mut message, mut rest) = (String::new(), template);
        for term in terms {
            let places = ["{}", "{sizes}", "{type}"].into_iter().filter_map(|place| Some((rest.find(place)?, place)));
            let (start, place) = places.min().ok_or(Gap::Malformed)?;
            message += &rest[..start];
            rest = &rest[start + place.len()..];
            message += &match place {
                "{}" => self.numbers(term)?.joined(", "),
                "{sizes}" => self.numbers(term)?.iter().map(|size| format!("{size}x")).collect(),
                _ => self.checker.describe(self.first_type(term)?).trim_matches('\'').into(),
            };
        }
        Ok(message + rest)
    }
}
