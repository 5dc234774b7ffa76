//! Attributes that wrap an enum, spelled as nothing but their case.

use std::sync::Arc;

use mlirbc_ir::{Attr, AttrKind, Context, Type};
use mlirbc_tables::{AttrClass, EnumDef, OpView, ParameterKind, Presence, Profile};
use mlirbc_text::{Arguments, OpState, Parser, Printed, Printer, Result};

/// The enum that the attribute with this full name wraps.
fn wrapped_enum(profile: &Profile, attribute: &[u8]) -> Option<Arc<EnumDef>> {
    match &profile.attribute(attribute)?.parameters.first()?.kind {
        ParameterKind::Enum(name) => profile.enumeration(name),
        _ => None,
    }
}

/// The attribute with this full name that holds a value.
pub(crate) fn wrap(p: &mut Parser<'_>, attribute: &str, value: u64) -> Attr {
    let value = p.ctx.integer(Type::I64, value as i64);
    p.ctx.dialect_attr(attribute, &[Some(value)])
}

/// The value that an attribute holds.
pub(crate) fn unwrap(ctx: &Context, attr: Attr) -> Option<u64> {
    let AttrKind::Dialect { parameters, .. } = ctx[attr] else { return None };
    ctx.as_unsigned((*ctx[parameters].first()?)?)
}

/// The value that an attribute holds, if it is the one with this full name.
pub(crate) fn unwrap_named(ctx: &Context, attr: Attr, name: &str) -> Option<u64> {
    ctx.attr_parameters(attr, name).and(unwrap(ctx, attr))
}

/// `word | string`, as the attribute with this full name
pub(crate) fn parse(p: &mut Parser<'_>, attribute: &str) -> Result<Attr> {
    let enumeration = wrapped_enum(&p.grammar.profile, attribute.as_bytes());
    let value = p.case_of(&*enumeration.ok_or_else(|| p.error(format!("'{attribute}' holds no enum")))?)?;
    Ok(wrap(p, attribute, value))
}

/// Prints an attribute's case, in quotes if `QUOTED`.
pub(crate) fn print<const QUOTED: bool>(p: &mut Printer<'_>, attr: Attr) -> Printed {
    let AttrKind::Dialect { name, .. } = p.ctx[attr] else { return None };
    let enumeration = wrapped_enum(&p.grammar.profile, &p.ctx[name])?;
    let spelling = enumeration.spelling_of(unwrap(p.ctx, attr)?)?;
    if QUOTED {
        p.quoted(spelling.as_bytes())
    } else {
        p.text(&*spelling)
    }
    Some(())
}

/// The full name of the attribute that a directive's argument is.
pub(crate) fn attribute_name(op: &OpState, arguments: Arguments<'_>, position: usize) -> Result<String> {
    match arguments.property_def(op, position).map(|property| &property.class) {
        Some(AttrClass::Dialect(name)) => Ok(name.clone()),
        _ => Err(op.error("the op's table gives this directive no attribute of a dialect")),
    }
}

/// A case, as the property at a position.
pub(crate) fn parse_argument(
    p: &mut Parser<'_>,
    op: &mut OpState,
    arguments: Arguments<'_>,
    position: usize,
) -> Result<()> {
    let value = parse(p, &attribute_name(op, arguments, position)?)?;
    arguments.set_property(op, position, value);
    Ok(())
}

/// A case, which an optional property may lack.
pub(crate) fn parse_directive(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let is_optional = arguments.property_def(op, 0).is_some_and(|property| property.presence == Presence::Optional);
    if is_optional && p.peek_word().is_empty() && !p.at("\"") {
        return Ok(());
    }
    parse_argument(p, op, arguments, 0)
}

pub(crate) fn print_directive<const QUOTED: bool>(
    p: &mut Printer<'_>,
    op: OpView<'_>,
    arguments: Arguments<'_>,
) -> Printed {
    print::<QUOTED>(p, arguments.property(op, 0)?)
}
