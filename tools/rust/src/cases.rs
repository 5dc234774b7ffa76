//! The cases of the sweep. Each is one `"sweep.case"` op, which holds an op, an attribute or a type.

use std::hash::{DefaultHasher, Hash, Hasher};

use mlirbc_ir::{Attr, Type};
use mlirbc_tables::{Element, EntityDef, Kind, ParameterKind, Syntax};
use mlirbc_text::Grammar;
use serde::Serialize;

use crate::op_cases;
use crate::samples::Samples;

/// One variant of an op, an attribute or a type.
#[derive(Serialize)]
pub struct Case {
    /// As `arith.addi`, `#arith.overflow` or `!llvm.ptr`.
    subject: String,
    /// What sets it apart from the subject's other cases.
    variant: String,
    /// Its generic form, unless nothing is known that fits some required part.
    text: Option<String>,
    /// Whether code prints it, which may rely on valid IR.
    has_hooks: bool,
    /// A digest of the subject's definition, for telling whether two profiles share it.
    definition: u64,
}

/// A name, and the text of the case.
pub type Variant = (String, Option<String>);

/// The cases of some dialects, or of all if none is named.
pub fn of_profile(grammar: &Grammar, dialects: &[&str]) -> Vec<Case> {
    let (profile, mut samples) = (&grammar.profile, Samples::new(grammar));
    let is_wanted =
        |name: &&str| dialects.is_empty() || name.split_once('.').is_some_and(|(start, _)| dialects.contains(&start));
    let mut cases = Vec::new();
    let mut add = |subject: String, syntax: &Syntax, definition: String, enums: Vec<&str>, variants: Vec<Variant>| {
        let enums: Vec<_> = enums.into_iter().map(|name| profile.enumeration(name)).collect();
        let mut hasher = DefaultHasher::new();
        format!("{definition}{enums:?}").hash(&mut hasher);
        let (has_hooks, definition) = (has_hooks(syntax), hasher.finish());
        let case = |(variant, text)| Case { subject: subject.clone(), variant, text, has_hooks, definition };
        cases.extend(variants.into_iter().map(case));
    };
    for name in profile.names(Kind::Op).into_iter().filter(is_wanted) {
        let Some(def) = profile.op(name.as_bytes()).filter(|def| !def.absent) else { continue };
        let variants = op_cases::variants(&mut samples, &def);
        add(name.into(), &def.syntax, format!("{def:?}"), def.enums().collect(), variants);
    }
    for (kind, sigil) in [(Kind::Attribute, '#'), (Kind::Type, '!')] {
        for name in profile.names(kind).into_iter().filter(is_wanted) {
            let is_there = |def: &EntityDef| !def.absent && !matches!(def.syntax, Syntax::Unsupported(_));
            let Some(def) = profile.entity(kind, name.as_bytes()).filter(|def| is_there(def)) else { continue };
            let variants = entity_variants(&mut samples, kind, &def);
            add(format!("{sigil}{name}"), &def.syntax, format!("{def:?}"), def.enums().collect(), variants);
        }
    }
    cases
}

fn has_hooks(syntax: &Syntax) -> bool {
    fn has_directive(element: &Element) -> bool {
        match element {
            Element::Custom { .. } => true,
            Element::Optional { then, otherwise, .. } => then.iter().chain(otherwise).any(has_directive),
            Element::Oilist(clauses) => clauses.iter().flat_map(|clause| &clause.elements).any(has_directive),
            _ => false,
        }
    }
    match syntax {
        Syntax::None => false,
        Syntax::Format(elements) => elements.iter().any(has_directive),
        Syntax::Hook(_) | Syntax::Unsupported(_) => true,
    }
}

/// With no optional parameter, with each alone, with all, and with each case of each enum.
fn entity_variants(samples: &mut Samples<'_>, kind: Kind, def: &EntityDef) -> Vec<Variant> {
    let case = |text: String| format!("\"sweep.case\"() {{value = {text}}} : () -> ()");
    if let Some(text) = samples.written(kind, &def.name) {
        return vec![("written".into(), Some(case(text)))];
    }
    let Some(least) = samples.required_parameters(def) else { return vec![("least".into(), None)] };
    let mut all = least.clone();
    let mut variants = vec![("least".to_owned(), least.clone())];
    let mut vary = |name: String, index: usize, value: Attr| {
        let mut values = least.clone();
        values[index] = Some(value);
        variants.push((name, values));
    };
    for (index, parameter) in def.parameters.iter().enumerate().filter(|(_, parameter)| !parameter.absent) {
        if let Some(value) = samples.parameter(def, index).filter(|_| parameter.optional) {
            all[index] = Some(value);
            vary(parameter.name.clone(), index, value);
        }
        if let ParameterKind::Enum(name) = &parameter.kind {
            for case in &samples.enumeration(name).cases {
                let value = samples.ctx.integer(Type::I64, case.value as i64);
                vary(format!("{}={}", parameter.name, case.name), index, value);
            }
        }
    }
    if variants.iter().all(|(_, values)| *values != all) {
        variants.push(("all".into(), all));
    }
    let mut text = |values: &[Option<Attr>]| {
        let entity = samples.entity_of(kind, def, values);
        samples.text(entity).map(case)
    };
    variants.into_iter().map(|(name, values)| (name, text(&values))).collect()
}
