//! What the names in a rule stand for.

use mlirbc_ir::{Attr, AttrKind, Context, Region, Type};
use mlirbc_tables::{AttrClass, OpView, ParameterDef, Term};
use mlirbc_text::Types;
use mlirbc_verify::Checker;

use super::number::Numbers;

/// How deep definitions may refer to each other, so that a circle of them ends.
const MAX_DEFINITION_DEPTH: usize = 8;

/// Why a term has no value.
#[derive(Clone, Copy)]
pub(crate) enum Gap {
    /// The op does not tell, as with the rank of an unranked tensor. A rule about it holds.
    Unknown,
    /// The table is wrong.
    Malformed,
}

pub(crate) type Value<T> = Result<T, Gap>;

/// A relation between two types.
#[derive(Clone, Copy)]
pub(crate) struct Relation {
    /// What it asks for, such as "the same shapes".
    pub(crate) words: &'static str,
    pub(crate) holds: fn(&Context, Type, Type) -> bool,
}

/// The terms that a family of dialects adds for its own types.
pub(crate) trait Vocabulary {
    /// `(NAME types types)` as a rule.
    fn relation(&self, _name: &str) -> Option<Relation> {
        None
    }

    /// `(is KINDS types)`. If the type is of none of the kinds, gives them in words.
    fn misfit(&self, _: &Context, _kinds: &str, _: Type) -> Value<Option<String>> {
        Err(Gap::Malformed)
    }

    /// `(NAME types)` as numbers.
    fn measure(&self, _: &Context, _name: &str, _: Type) -> Value<Numbers> {
        Err(Gap::Malformed)
    }

    /// `(NAME types)` as types.
    fn parts(&self, _: &Context, _name: &str, _: Type) -> Value<Types> {
        Err(Gap::Malformed)
    }
}

/// An op whose rules are being checked.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a, 'c> {
    pub(super) checker: &'a Checker<'c>,
    pub(super) op: OpView<'a>,
    pub(super) vocabulary: &'a dyn Vocabulary,
    /// Inside `each`, the names that stand for one type, and its position in their lists.
    pub(super) current: &'a [(&'a str, Type)],
    pub(super) position: usize,
    /// Whether a rule is only a condition, so that it needs no message.
    pub(super) is_condition: bool,
    pub(super) depth: usize,
}

/// The operator and the arguments of `(operator arguments)`.
pub(super) fn application(term: &Term) -> Value<(&str, &[Term])> {
    match term {
        Term::List(items) if let [Term::Word(operator), arguments @ ..] = &items[..] => Ok((operator, arguments)),
        _ => Err(Gap::Malformed),
    }
}

impl<'a, 'c> Scope<'a, 'c> {
    /// The regions that go by a name.
    pub(super) fn regions(self, name: &str) -> Option<&'a [Region]> {
        let (defs, regions) = (&self.op.def.regions, self.op.regions());
        let index = defs.iter().position(|region| region.name == name)?;
        if defs[index].variadic { regions.get(index..) } else { regions.get(index..=index) }
    }

    /// The terms of the `with` line that a name refers to, and the scope in which to read them.
    pub(super) fn definition(self, name: &str) -> Option<(Self, &'a [Term])> {
        let is_free = || self.op.def.slot(name).is_none() && self.regions(name).is_none();
        let terms = self.op.def.data.get(name).filter(|_| self.depth < MAX_DEFINITION_DEPTH && is_free())?;
        Some((Self { depth: self.depth + 1, ..self }, terms))
    }

    /// The value of a property, or of a parameter of a dialect attribute that is one.
    pub(super) fn attribute(self, name: &str) -> Option<Value<Attr>> {
        if self.op.def.property(name).is_some() {
            return Some(self.op.get(name).ok_or(Gap::Unknown));
        }
        self.op.def.properties.iter().find_map(|property| {
            let AttrClass::Dialect(class) = &property.class else { return None };
            let def = self.checker.profile().attribute(class.as_bytes())?;
            let index = def.parameter(name)?;
            let parameters = self.op.get(&property.name).and_then(|attr| self.op.ctx.attr_parameters(attr, class));
            Some(parameters.and_then(|all| all.get(index)?.or(default(&def.parameters[index]))).ok_or(Gap::Unknown))
        })
    }

    /// Whether an attribute is a dialect's for one of some cases of an enum.
    pub(super) fn is_case(self, value: Attr, cases: &str) -> Option<bool> {
        let (ctx, profile) = (self.op.ctx, self.checker.profile());
        let AttrKind::Dialect { name, parameters, .. } = ctx[value] else { return None };
        let enumeration = profile.enumeration(profile.attribute(&ctx[name])?.enums().next()?)?;
        let case = enumeration.spelling_of(ctx.as_unsigned((*ctx[parameters].first()?)?)?)?;
        Some(cases.split('|').any(|wanted| wanted == case))
    }

    /// Calls `visit` for each position in some lists of types, with their names standing for the types there.
    pub(super) fn each(self, names: &[Term], mut visit: impl FnMut(Scope<'_, 'c>) -> Value<()>) -> Value<()> {
        let lists = names.iter().map(|term| match term {
            Term::Word(name) => Ok((name.as_str(), self.types(term)?)),
            _ => Err(Gap::Malformed),
        });
        let lists: Vec<_> = lists.collect::<Value<_>>()?;
        (0..lists.iter().map(|(_, types)| types.len()).min().unwrap_or(0)).try_for_each(|position| {
            let current: Vec<_> = lists.iter().map(|(name, types)| (*name, types[position])).collect();
            visit(Scope { current: &current, position, ..self })
        })
    }
}

/// The IR leaves out a parameter that has its default. These defaults need no parsing.
fn default(parameter: &ParameterDef) -> Option<Attr> {
    match parameter.default.as_deref()? {
        "[]" => Some(Attr::EMPTY_ARRAY),
        "0" | "false" => Some(Attr::FALSE),
        _ => None,
    }
}
