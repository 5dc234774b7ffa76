//! The attributes of `util`, `stream` and `iree_encoding` that no format can spell.

use mlirbc_ir::{Attr, AttrKind, Context, Entity, Str, Type};
use mlirbc_tables::ParameterKind;
use mlirbc_text::{ParameterValues, Parser, Printed, Printer, Result};

use super::rows::parse_lines;

/// An attribute of a dialect. `ty` names its type, if it always has the same.
pub(super) fn build(ctx: &mut Context, name: Str, parameters: &[Option<Attr>], ty: Option<&str>) -> Attr {
    let (parameters, ty) = (ctx.list(parameters), ty.map(|ty| ctx.dialect_type(ty, &[])));
    ctx.attr(AttrKind::Dialect { name, parameters, ty })
}

/// The parameters of a dialect's attribute, if it has this many.
pub(super) fn parameters<const COUNT: usize>(ctx: &Context, attr: impl Into<Entity>) -> Option<[Option<Attr>; COUNT]> {
    let Entity::Attr(attr) = attr.into() else { return None };
    let AttrKind::Dialect { parameters, .. } = ctx[attr] else { return None };
    ctx[parameters].try_into().ok()
}

/// `ParameterKey($scope, $key)`: `(string ::)? string`
pub(super) fn parse_key(p: &mut Parser<'_>, values: &mut ParameterValues) -> Result<()> {
    values[1] = p.parameter(&ParameterKind::String, false)?;
    if p.eat("::") {
        (values[0], values[1]) = (values[1], p.parameter(&ParameterKind::String, false)?);
    }
    Ok(())
}

pub(super) fn print_key(p: &mut Printer<'_>, values: &ParameterValues) -> Printed {
    if let Some(scope) = values[0] {
        p.attribute(scope);
        p.text("::");
    }
    values[1].map(|key| p.attribute(key))
}

/// `[ (integer | ?),* ]`
pub(super) fn parse_sizes(p: &mut Parser<'_>, values: &mut ParameterValues) -> Result<()> {
    let sizes = p.list_of("[", "]", Parser::integer_or_dynamic)?;
    values[0] = Some(p.ctx.integer_array(Type::I64, &sizes));
    Ok(())
}

pub(super) fn print_sizes(p: &mut Printer<'_>, values: &ParameterValues) -> Printed {
    let sizes = p.ctx.as_integers(values[0]?)?;
    p.between("[", "]", |p| p.comma_separated(sizes, Printer::integer_or_dynamic));
    Some(())
}

/// `< integer xi8 , [ (attribute ,)* ] >`, where the last comma is optional
pub(super) fn parse_composite(p: &mut Parser<'_>, name: Str) -> Result<Attr> {
    p.expect("<")?;
    let start = p.cursor;
    let ([length], Type::I8) = (&p.shape()?[..], p.ty()?) else { return Err(start.expected("a length such as 16xi8")) };
    let length = p.ctx.integer(Type::I64, *length);
    p.expect(",")?;
    p.expect("[")?;
    let mut parts = Vec::new();
    parse_lines(p, |p| p.attribute().map(|part| parts.push(part)))?;
    p.expect("]")?;
    p.expect(">")?;
    let parts = p.ctx.array(&parts);
    Ok(build(p.ctx, name, &[Some(length), Some(parts)], None))
}

pub(super) fn print_composite(p: &mut Printer<'_>, attr: Attr) -> Printed {
    let (ctx, [length, parts]) = (p.ctx, parameters(p.ctx, attr)?);
    let (length, parts) = (ctx.as_integer(length?)?, ctx.as_array(parts?)?);
    p.between("<", "xi8, [", |p| p.integer(length));
    for &part in parts {
        p.between("\n    ", ",", |p| p.attribute(part));
    }
    p.text(if length == 0 && parts.is_empty() { "]>" } else { "\n]>" });
    Some(())
}

pub(super) fn alias_composite(ctx: &Context, composite: Entity) -> Option<String> {
    let [length, _] = parameters(ctx, composite)?;
    Some(format!("composite_of_{}b", ctx.as_integer(length?)?))
}

/// `< immediate >`
pub(super) fn parse_timepoint(p: &mut Parser<'_>, name: Str) -> Result<Attr> {
    p.between("<", ">", |p| p.expect("immediate"))?;
    Ok(build(p.ctx, name, &[], Some("stream.timepoint")))
}

pub(super) fn print_timepoint(p: &mut Printer<'_>, _: Attr) -> Printed {
    p.text("<immediate>");
    Some(())
}

const FAVORS: [&str; 3] = ["debug", "min-peak-memory", "max-concurrency"];

/// `"debug" | favor-debug`, and so on. IREE parses only the first form, and prints only the second.
pub(super) fn parse_favor(p: &mut Parser<'_>, values: &mut ParameterValues) -> Result<()> {
    let spellings = FAVORS.into_iter().flat_map(|it| [(it, format!("\"{it}\"")), (it, format!("favor-{it}"))]);
    let mut found = spellings.filter(|(_, spelling)| p.rest().starts_with(spelling.as_bytes()));
    let (favor, spelling) = found.next().ok_or_else(|| p.expected(format_args!("one of {FAVORS:?}")))?;
    p.advance(spelling.len());
    values[0] = Some(p.ctx.string(favor));
    Ok(())
}

pub(super) fn print_favor(p: &mut Printer<'_>, values: &ParameterValues) -> Printed {
    let favor = p.ctx.as_string(values[0]?)?;
    p.text("favor-");
    p.text(favor);
    Some(())
}

/// `< { (name = value ,)* } >`. The parameters are those of the table, and even their defaults are printed.
pub(super) fn parse_resource_config(p: &mut Parser<'_>, name: Str) -> Result<Attr> {
    let def = p.grammar.profile.attribute(&p.ctx[name]).ok_or_else(|| p.error("no table has this attribute"))?;
    let mut values = vec![None; def.parameters.len()];
    p.expect("<")?;
    p.expect("{")?;
    while !p.eat("}") {
        let index = def.parameters.iter().position(|parameter| p.eat(&parameter.name));
        let index = index.ok_or_else(|| p.expected("the name of a constraint"))?;
        p.expect("=")?;
        let (value, default) = (p.parameter(&def.parameters[index].kind, false)?, p.parameter_default(&def, index)?);
        values[index] = value.filter(|_| value != default);
        p.eat(",");
    }
    p.expect(">")?;
    Ok(build(p.ctx, name, &values, None))
}

pub(super) fn print_resource_config(p: &mut Printer<'_>, attr: Attr) -> Printed {
    let ctx = p.ctx;
    let AttrKind::Dialect { name, parameters, .. } = ctx[attr] else { return None };
    let def = p.grammar.profile.attribute(&ctx[name])?;
    p.between("<{", "}>", |p| {
        p.try_comma_separated(def.parameters.iter().zip(&ctx[parameters]), |p, (parameter, &value)| {
            p.between("", " = ", |p| p.text(&parameter.name));
            match value {
                Some(value) => p.parameter(&parameter.kind, value, false),
                None => parameter.default.as_ref().map(|default| p.text(default)),
            }
        })
    })
}
