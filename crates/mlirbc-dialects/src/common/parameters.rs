//! Parameters that the types of several dialects have.

use mlirbc_ir::{AttrKind, Context, Type, TypeKind};
use mlirbc_text::{ParameterValues, Parser, Printed, Printer, Result, Types};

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
