//! Parameters that the types of several dialects have.

use std::collections::HashSet;

use mlirbc_ir::{Attr, AttrKind, Context, NamedAttr, Str, Type, TypeKind};
use mlirbc_text::{ParameterValues, Parser, Printed, Printer, Result, Types};

/// `integer | ?`
pub(super) fn parse_size(p: &mut Parser<'_>, values: &mut ParameterValues) -> Result<()> {
    let size = p.integer_or_dynamic()?;
    values[0] = Some(p.ctx.integer(Type::I64, size));
    Ok(())
}

pub(super) fn print_size(p: &mut Printer<'_>, values: &ParameterValues) -> Printed {
    p.ctx.as_integer(values[0]?).map(|size| p.integer_or_dynamic(size))
}

/// `((size | ?) x)*`
pub(crate) fn parse_shape(p: &mut Parser<'_>, values: &mut ParameterValues) -> Result<()> {
    let shape = p.shape()?;
    values[0] = Some(p.ctx.integer_array(Type::I64, &shape));
    Ok(())
}

pub(crate) fn print_shape(p: &mut Printer<'_>, values: &ParameterValues) -> Printed {
    p.shape(&p.ctx.as_integers(values[0]?)?);
    Some(())
}

/// The type, or the list of types, that is a dialect type's parameter at a position.
pub(crate) fn types_at<const POSITION: usize>(ctx: &mut Context, ty: Type) -> Option<Types> {
    let TypeKind::Dialect { parameters, .. } = ctx[ty] else { return None };
    let value = (*ctx[parameters].get(POSITION)?)?;
    let items = if let AttrKind::Array(items) = ctx[value] { &ctx[items] } else { &[value] };
    items.iter().map(|&item| ctx.as_type(item)).collect()
}

/// The dialect type with this full name whose one parameter is a type.
pub(crate) fn wrap_type(ctx: &mut Context, name: &str, inner: Type) -> Type {
    let inner = ctx.type_attr(inner);
    ctx.dialect_type(name, &[Some(inner)])
}

/// The type that is the first parameter of `ty`, if that is the dialect type with this full name.
pub(crate) fn wrapped_type(ctx: &Context, name: &str, ty: Type) -> Option<Type> {
    ctx.as_type((*ctx.type_parameters(ty, name)?.first()?)?)
}

/// `((word | string) = value),+`, as a dictionary
pub(crate) fn parse_entries(
    p: &mut Parser<'_>,
    mut value: impl FnMut(&mut Parser<'_>) -> Result<Attr>,
) -> Result<Attr> {
    parse_named_entries(p, |p, _| value(p))
}

/// As [`parse_entries`], for values whose syntax depends on their name.
pub(crate) fn parse_named_entries(
    p: &mut Parser<'_>,
    mut value: impl FnMut(&mut Parser<'_>, Str) -> Result<Attr>,
) -> Result<Attr> {
    let (mut entries, mut names) = (Vec::new(), HashSet::new());
    p.comma_list(|p| {
        let start = p.cursor;
        let name = p.expect_word_or_string("a name")?;
        let name = p.ctx.str(name);
        if !names.insert(name) {
            return Err(start.error("this name is given twice"));
        }
        p.expect("=")?;
        value(p, name).map(|value| entries.push(NamedAttr { name, value }))
    })?;
    Ok(p.ctx.dictionary(&mut entries))
}
