//! When two types agree, in the several senses that StableHLO has.

use mlirbc_ir::{Context, DYNAMIC, Type, TypeKind};
use mlirbc_text::Shape;
use mlirbc_verify::compatible_shapes;

use super::quantized::Quantized;
use crate::checks::rules::{Number, Relation};

pub(super) fn named(name: &str) -> Option<Relation> {
    let (words, holds): (_, fn(&Context, Type, Type) -> bool) = match name {
        "alike" => ("the same types", alike),
        "alike-shapes" => ("the same shapes", alike_shapes),
        "alike-elements" => ("the same element types", alike_elements),
        "similar-elements" => ("the same kind of elements", similar_elements),
        "promotes" => ("the same or narrower element types", promotes),
        "scales" => ("the same scales and zero points", same_scales),
        _ => return None,
    };
    Some(Relation { words, holds })
}

/// The bounds in a tensor's encoding.
pub(super) fn bounds(ctx: &Context, ty: Type) -> Option<Shape> {
    let TypeKind::Tensor { encoding: Some(encoding), .. } = ctx[ty] else { return None };
    let bounds = *ctx.attr_parameters(encoding, "stablehlo.bounds")?.first()?;
    bounds.map_or(Some(Shape::new()), |bounds| ctx.as_integers(bounds))
}

/// The sizes of a ranked type, with the bounds of its dynamic ones.
pub(super) fn extents(ctx: &Context, ty: Type) -> Option<impl Iterator<Item = Number>> {
    let bounds = bounds(ctx, ty).unwrap_or_default();
    Some(ctx.shape(ty)?.iter().enumerate().map(move |(axis, &size)| match bounds.get(axis) {
        Some(&bound) if size == DYNAMIC && bound != DYNAMIC => Number::AtMost(bound),
        _ => Number::size(size),
    }))
}

/// The bits that an element takes.
pub(super) fn element_width(ctx: &Context, ty: Type) -> Option<u32> {
    match ctx[ctx.element_or_self(ty)] {
        TypeKind::Complex(part) => Some(2 * ctx[part].bit_width()?),
        kind => kind.bit_width().or_else(|| ctx[Quantized::of(ctx, ty)?.storage].bit_width()),
    }
}

/// Whether two types may be one at run time, up to the scales of quantized elements.
pub(super) fn alike(ctx: &Context, a: Type, b: Type) -> bool {
    let are_shaped = ctx[a].element().is_some() && ctx[b].element().is_some();
    a == b || are_shaped && alike_shapes(ctx, a, b) && alike_elements(ctx, a, b)
}

/// Whether the shapes are compatible, and no size of one exceeds a bound of the other.
fn alike_shapes(ctx: &Context, a: Type, b: Type) -> bool {
    let exceeds = |pair| {
        matches!(pair, (Number::Exactly(size), Number::AtMost(bound)) | (Number::AtMost(bound), Number::Exactly(size))
            if size > bound)
    };
    compatible_shapes(ctx, a, b) && extents(ctx, a).zip(extents(ctx, b)).is_none_or(|(a, b)| !a.zip(b).any(exceeds))
}

fn alike_elements(ctx: &Context, a: Type, b: Type) -> bool {
    ctx.element_or_self(a) == ctx.element_or_self(b)
        || Quantized::of(ctx, a).zip(Quantized::of(ctx, b)).is_some_and(|(a, b)| a.has_baseline_of(&b))
}

/// Whether the elements are the same, but for the precision of floats.
fn similar_elements(ctx: &Context, a: Type, b: Type) -> bool {
    let (a, b) = (ctx.element_or_self(a), ctx.element_or_self(b));
    a == b || matches!((ctx[a], ctx[b]), (TypeKind::Float(_), TypeKind::Float(_)))
}

/// Whether elements of `from` may be accumulated as those of `to`.
fn promotes(ctx: &Context, from: Type, to: Type) -> bool {
    let expressed = |ty| Quantized::of(ctx, ty).map(|quantized| quantized.expressed);
    let same_family = match (ctx[ctx.element_or_self(from)], ctx[ctx.element_or_self(to)]) {
        (TypeKind::Integer { .. }, TypeKind::Integer { .. }) | (TypeKind::Complex(_), TypeKind::Complex(_)) => true,
        _ => expressed(from).is_some() && expressed(from) == expressed(to),
    };
    similar_elements(ctx, from, to) || same_family && element_width(ctx, from) <= element_width(ctx, to)
}

fn same_scales(ctx: &Context, a: Type, b: Type) -> bool {
    Quantized::of(ctx, a).zip(Quantized::of(ctx, b)).is_none_or(|(a, b)| a.has_scales_of(&b))
}
