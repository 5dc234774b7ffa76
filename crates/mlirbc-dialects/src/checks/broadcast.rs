//! The trait of ops whose operands are broadcast to the shape of their results, as in NumPy.

use mlirbc_ir::{Context, DYNAMIC, Type, TypeKind};
use mlirbc_tables::OpView;
use mlirbc_text::Shape;
use mlirbc_verify::{Checker, Fault, Result, compatible_sizes, require};

/// The shape that two shapes broadcast to, lined up at their last dimensions.
pub(super) fn broadcast(a: &[i64], b: &[i64]) -> Option<Shape> {
    let (mut long, short) = if a.len() < b.len() { (Shape::from(b), a) } else { (Shape::from(a), b) };
    for (size, &other) in long.iter_mut().rev().zip(short.iter().rev()) {
        *size = match (*size, other) {
            (1, size) | (size, 1) => size,
            // A dynamic size must turn out to be 1 or the other size, unless that is 0.
            (DYNAMIC, size) | (size, DYNAMIC) if size > 0 => size,
            (DYNAMIC, _) | (_, DYNAMIC) => DYNAMIC,
            (size, other) => Some(size).filter(|&size| size == other)?,
        };
    }
    Some(long)
}

fn spelled(shape: &[i64]) -> String {
    shape.iter().map(|&size| if size == DYNAMIC { "?".into() } else { size.to_string() }).collect::<Vec<_>>().join("x")
}

/// The shape of a ranked type. A scalar is left out, like an unranked type.
fn ranked(ctx: &Context, types: impl Iterator<Item = Type>) -> impl Iterator<Item = &[i64]> {
    types.filter_map(|ty| ctx.shape(ty))
}

pub(super) fn broadcastable(_: &Checker<'_>, op: OpView<'_>) -> Result {
    check(op, compatible_sizes)
}

/// In 2022 a result could also widen a dimension that is 1 in all ranked operands.
pub(super) fn broadcastable_2022(_: &Checker<'_>, op: OpView<'_>) -> Result {
    check(op, |result, operands| operands == 1 || compatible_sizes(result, operands))
}

fn check(op: OpView<'_>, size_fits: fn(i64, i64) -> bool) -> Result {
    let kinds = || op.operand_types().chain(op.result_types().iter().copied()).map(|ty| op.ctx[ty]);
    let is_mixed = kinds().any(TypeKind::is_tensor) && kinds().any(|kind| matches!(kind, TypeKind::Vector { .. }));
    require!(op, !is_mixed, "cannot broadcast vector with tensor");
    if ranked(op.ctx, op.operand_types()).next().is_none() {
        return Ok(());
    }
    // These two messages are MLIR's, since tests of this trait expect them.
    let shape = ranked(op.ctx, op.operand_types()).try_fold(Shape::new(), |shape, next| broadcast(&shape, next));
    let shape = shape.ok_or_else(|| Fault::new(*op, "operands don't have broadcast-compatible shapes"))?;
    for result in ranked(op.ctx, op.result_types().iter().copied()) {
        // An unranked operand may account for more leading dimensions.
        let tail = result.len().checked_sub(shape.len()).map(|start| &result[start..]);
        require!(
            op,
            tail.is_some_and(|tail| tail.iter().zip(&shape).all(|(&a, &b)| size_fits(a, b))),
            "result type '{}' not broadcast compatible with broadcasted operands's shapes '{}'",
            spelled(result),
            spelled(&shape),
        );
    }
    Ok(())
}
