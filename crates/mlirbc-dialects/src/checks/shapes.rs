//! Traits that relate the shapes and the elements of an op's operands and results.

use mlirbc_ir::{Context, Type, TypeKind};
use mlirbc_tables::OpView;
use mlirbc_text::Types;
use mlirbc_verify::{Checker, Result, compatible_shapes, require};

fn operand_and_result_types(op: OpView<'_>) -> Types {
    op.operand_types().chain(op.result_types().iter().copied()).collect()
}

/// Requires that the builtin ones among some types agree with the first of them.
fn require_alike(
    checker: &Checker<'_>,
    op: OpView<'_>,
    types: Types,
    what: &str,
    alike: impl Fn(&Context, Type, Type) -> bool,
) -> Result {
    let mut builtin = types.into_iter().filter(|&ty| op.ctx[ty].is_builtin());
    let Some(first) = builtin.next() else { return Ok(()) };
    for ty in builtin {
        require!(
            op,
            alike(op.ctx, first, ty),
            "requires {what}, but got {} and {}",
            checker.describe(first),
            checker.describe(ty)
        );
    }
    Ok(())
}

fn equal_elements(ctx: &Context, a: Type, b: Type) -> bool {
    ctx.element_or_self(a) == ctx.element_or_self(b)
}

pub(super) fn same_operand_shapes(checker: &Checker<'_>, op: OpView<'_>) -> Result {
    require_alike(checker, op, op.operand_types().collect(), "the same shape for all operands", compatible_shapes)
}

pub(super) fn same_shapes(checker: &Checker<'_>, op: OpView<'_>) -> Result {
    let what = "the same shape for all operands and results";
    require_alike(checker, op, operand_and_result_types(op), what, compatible_shapes)
}

pub(super) fn same_operand_elements(checker: &Checker<'_>, op: OpView<'_>) -> Result {
    require_alike(checker, op, op.operand_types().collect(), "the same element type for all operands", equal_elements)
}

pub(super) fn same_elements(checker: &Checker<'_>, op: OpView<'_>) -> Result {
    let what = "the same element type for all operands and results";
    require_alike(checker, op, operand_and_result_types(op), what, equal_elements)
}

pub(super) fn same_ranks(checker: &Checker<'_>, op: OpView<'_>) -> Result {
    let mut types = operand_and_result_types(op);
    types.retain(|ty| op.ctx.shape(*ty).is_some());
    let rank = |ctx: &Context, ty| ctx.shape(ty).map(<[i64]>::len);
    require_alike(checker, op, types, "the same rank for all operands and results", |ctx, a, b| {
        rank(ctx, a) == rank(ctx, b)
    })
}

/// If any operand is a vector or a tensor, so is every result, and all of those have one shape.
pub(super) fn elementwise(checker: &Checker<'_>, op: OpView<'_>) -> Result {
    let is_mapped = |ty: Type| op.ctx[ty].is_tensor() || matches!(op.ctx[ty], TypeKind::Vector { .. });
    let mut types: Types = op.operand_types().filter(|&ty| is_mapped(ty) || !op.ctx[ty].is_builtin()).collect();
    if types.is_empty() {
        require!(
            op,
            !op.result_types().iter().any(|&ty| is_mapped(ty)),
            "has a shaped result, but only scalar operands"
        );
        return Ok(());
    }
    if types.iter().any(|&ty| is_mapped(ty)) {
        types.extend(op.result_types());
    }
    let alike =
        |ctx: &Context, a: Type, b: Type| ctx[a].is_tensor() == ctx[b].is_tensor() && compatible_shapes(ctx, a, b);
    require_alike(checker, op, types, "the same shape for all shaped operands and for all results", alike)
}

/// A cast has `index` elements on exactly one side.
pub(super) fn index_cast(_: &Checker<'_>, op: OpView<'_>) -> Result {
    let types = operand_and_result_types(op);
    let indices = types.iter().filter(|&&ty| op.ctx.element_or_self(ty) == Type::INDEX).count();
    let is_known = types.iter().all(|&ty| op.ctx[ty].is_builtin());
    require!(op, indices == 1 || !is_known, "must cast an integer to 'index', or 'index' to an integer");
    Ok(())
}
