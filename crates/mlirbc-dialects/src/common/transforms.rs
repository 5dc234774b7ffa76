//! Types that follow from another type.

use mlirbc_ir::{Context, Type, TypeKind};
use mlirbc_text::Types;

/// The result of comparing values of a type.
pub(super) fn i1_same_shape(ctx: &mut Context, ty: Type) -> Option<Types> {
    Some([ctx[ty].with_element(Type::I1).map_or(Type::I1, |kind| ctx.ty(kind))].into())
}

/// The element of a shaped type, or the part of a complex one.
pub(super) fn element(ctx: &mut Context, ty: Type) -> Option<Types> {
    Some([if let TypeKind::Complex(part) = ctx[ty] { part } else { ctx[ty].element()? }].into())
}

pub(super) fn inputs(ctx: &mut Context, function: Type) -> Option<Types> {
    Some(ctx.as_function(function)?.0.into())
}

pub(super) fn results(ctx: &mut Context, function: Type) -> Option<Types> {
    Some(ctx.as_function(function)?.1.into())
}
