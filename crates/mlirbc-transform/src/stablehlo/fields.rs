//! StableHLO's properties, to and from the flat list that VHLO's ops have.
//!
//! A field is one property of VHLO, with its value still in builtin and StableHLO attributes. None is ever absent, a
//! list of numbers is a tensor, and a flag is a boolean.

use mlirbc_ir::{Attr, AttrKind, Context, NamedAttr, Str, Type};
use mlirbc_tables::{AttrClass, EntityDef, ParameterKind, Presence};
use mlirbc_text::EntryParser;

use super::Outcome;
use super::entities::{as_symbols, as_tensor};
use super::recipe::{Fill, Holding, Recipe, Rule};

pub(super) struct Field {
    pub name: Str,
    pub value: Attr,
    /// Whether it says nothing, so that a version that lacks it loses nothing.
    pub is_default: bool,
    /// The property of StableHLO that it comes from.
    pub property: Str,
}

fn find(entries: &[NamedAttr], name: Str) -> Option<Attr> {
    entries.iter().find(|entry| entry.name == name).map(|entry| entry.value)
}

fn wrong(ctx: &Context, name: Str) -> String {
    format!("its property '{}' is missing, or is another kind of attribute", ctx.lossy(name))
}

/// The fields of an op that has these properties.
pub(super) fn flatten(
    recipe: &Recipe,
    given: &[NamedAttr],
    parser: &mut EntryParser,
    ctx: &mut Context,
) -> Outcome<Vec<Field>> {
    let mut fields = Vec::new();
    // The size of a fill comes from another field.
    let (plain, filled): (Vec<_>, Vec<_>) = recipe.rules.iter().partition(|rule| rule.fill.is_none());
    for rule in plain.into_iter().chain(filled) {
        let done = match &rule.holding {
            Holding::Spread(def, names) => spread(rule, (def, names), find(given, rule.name), &mut fields, parser, ctx),
            _ => single(rule, given, &fields, ctx).map(|field| fields.push(field)),
        };
        done.ok_or_else(|| wrong(ctx, rule.name))?;
    }
    Ok(fields)
}

fn single(rule: &Rule, given: &[NamedAttr], earlier: &[Field], ctx: &mut Context) -> Option<Field> {
    let default = match (&rule.fill, rule.when) {
        (Some(fill), _) => filled(fill, earlier.iter().find(|field| field.name == fill.like)?.value, ctx),
        (_, Some((other, value, default))) if find(given, other) == Some(value) => Some(default),
        _ => rule.defaults.first().map(|&default| as_tensor(ctx, default)),
    };
    let class = rule.property.as_ref().map(|property| &property.class);
    let value = match (find(given, rule.name), class) {
        (Some(_), Some(AttrClass::Unit)) => Attr::TRUE,
        (Some(value), Some(_)) => as_tensor(ctx, value),
        _ => default?,
    };
    let is_default = Some(value) == default;
    let value = match &rule.holding {
        Holding::Case(attribute) => {
            let number = ctx.as_integer(value).map(|number| ctx.integer(Type::I64, number))?;
            ctx.dialect_attr(attribute, &[Some(number)])
        }
        _ => value,
    };
    Some(Field { name: rule.name, value, is_default, property: rule.name })
}

fn filled(fill: &Fill, like: Attr, ctx: &mut Context) -> Option<Attr> {
    let rows = ctx.element_count(ctx[like].ty()?)?;
    let shape: Vec<i64> = [rows as i64].into_iter().chain(fill.columns.map(i64::from)).collect();
    let ty = ctx.tensor(&shape, ctx[fill.value].ty()?);
    let value = ctx.as_integer(fill.value)?;
    // One element stands for all, but a packed one only as a whole byte.
    let count = ctx.element_count(ty)?.min(if ctx[fill.value].ty() == Some(Type::I1) { 8 } else { 1 });
    ctx.dense_integers(ty, &vec![value; count as usize])
}

/// The field for a parameter. Lists of numbers are the only arrays among them.
fn parameter_field(ctx: &mut Context, value: Attr) -> Option<Attr> {
    if ctx.as_array(value).is_none() {
        return Some(value);
    }
    let numbers = ctx.as_integers(value)?;
    let ty = ctx.tensor(&[numbers.len() as i64], Type::I64);
    ctx.dense_integers(ty, &numbers)
}

fn spread(
    rule: &Rule,
    (def, names): (&EntityDef, &[Option<Str>]),
    value: Option<Attr>,
    fields: &mut Vec<Field>,
    parser: &mut EntryParser,
    ctx: &mut Context,
) -> Option<()> {
    let absent = rule.defaults.first().copied();
    let parameters = match value {
        Some(value) => ctx.attr_parameters(value, &def.name)?.to_vec(),
        None => vec![Some(absent?); names.len()],
    };
    for (index, (&name, parameter)) in names.iter().zip(parameters).enumerate() {
        let Some(name) = name else { continue };
        let default = parser.parameter_default(ctx, def, index).ok()?;
        let parameter = parameter.or(default)?;
        let is_default = Some(parameter) == default.or(absent);
        fields.push(Field { name, value: parameter_field(ctx, parameter)?, is_default, property: rule.name });
    }
    Some(())
}

/// The properties of an op that has these fields. Those at their defaults are left out.
pub(super) fn gather(
    recipe: &Recipe,
    fields: &[NamedAttr],
    parser: &mut EntryParser,
    ctx: &mut Context,
) -> Outcome<Vec<NamedAttr>> {
    let mut properties = Vec::new();
    for rule in &recipe.rules {
        let Some(property) = &rule.property else { continue };
        let is_required = property.presence == Presence::Required;
        let value = match (&rule.holding, find(fields, rule.name)) {
            (Holding::Spread(def, names), _) => {
                let mut values = names.iter().filter_map(|&name| find(fields, name?));
                if !is_required && values.all(|value| rule.defaults.contains(&value)) {
                    continue;
                }
                unspread((def, names), fields, parser, ctx)
            }
            (_, None) if !is_required => continue,
            (_, None) => None,
            (Holding::Case(attribute), Some(value)) => {
                let number = ctx.attr_parameters(value, attribute).and_then(|case| ctx.as_integer((*case.first()?)?));
                let ty = property.value_type.as_ref().and_then(|ty| parser.ty(ctx, ty.as_bytes()).ok());
                ty.zip(number).map(|(ty, number)| ctx.integer(ty, number))
            }
            (Holding::Symbols, Some(value)) => Some(as_symbols(ctx, value)),
            (Holding::Plain, value) => value,
        };
        let value = value.ok_or_else(|| wrong(ctx, rule.name))?;
        let partner = rule.together.and_then(|other| find(fields, other));
        if is_default(rule, value, fields, ctx) && partner.is_none_or(|other| is_default(rule, other, fields, ctx)) {
            continue;
        }
        let value = match &property.class {
            AttrClass::Unit => (value == Attr::TRUE).then_some(Attr::UNIT),
            AttrClass::DenseArray(element) => {
                let element = parser.ty(ctx, element.as_bytes()).ok();
                element.zip(ctx.as_integers(value)).map(|(element, numbers)| ctx.dense_array(element, &numbers))
            }
            _ => Some(value),
        };
        properties.push(NamedAttr { name: rule.name, value: value.ok_or_else(|| wrong(ctx, rule.name))? });
    }
    Ok(properties)
}

fn is_default(rule: &Rule, value: Attr, fields: &[NamedAttr], ctx: &mut Context) -> bool {
    match &rule.fill {
        // As in jaxlib, a fill of no elements stays.
        Some(fill) => {
            matches!(ctx[value], AttrKind::Dense { splat: true, .. })
                && find(fields, fill.like).and_then(|like| filled(fill, like, ctx)) == Some(value)
        }
        None => rule.defaults.iter().any(|&default| as_tensor(ctx, default) == value),
    }
}

fn unspread(
    (def, names): (&EntityDef, &[Option<Str>]),
    fields: &[NamedAttr],
    parser: &mut EntryParser,
    ctx: &mut Context,
) -> Option<Attr> {
    let mut parameters = Vec::new();
    for (index, (name, parameter)) in names.iter().zip(&def.parameters).enumerate() {
        let default = parser.parameter_default(ctx, def, index).ok()?;
        let value = match (name.map(|name| find(fields, name)), &parameter.kind) {
            (None, _) => ctx.integer(Type::I64, 0),
            (Some(None), _) => default?,
            (Some(Some(value)), ParameterKind::Integer { .. }) => ctx.integer(Type::I64, ctx.as_integer(value)?),
            (Some(Some(value)), ParameterKind::Bool) => {
                [Attr::FALSE, Attr::TRUE].into_iter().find(|&it| it == value)?
            }
            (Some(Some(value)), ParameterKind::Type(_)) => ctx.as_type(value).map(|_| value)?,
            (Some(Some(value)), _) => ctx.integer_array(Type::I64, &ctx.as_integers(value)?),
        };
        parameters.push(Some(value).filter(|&value| Some(value) != default));
    }
    Some(ctx.dialect_attr(&def.name, &parameters))
}
