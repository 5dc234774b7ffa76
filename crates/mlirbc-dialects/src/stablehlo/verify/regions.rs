//! Ops whose regions or decompositions must be of a certain form.

use mlirbc_ir::{OpRef, Region};
use mlirbc_tables::{OpView, Term, Traits};
use mlirbc_text::Types;
use mlirbc_verify::{Checker, Result, compatible_shapes, require};

use super::kinds::awaited;
use super::relations::alike;
use crate::checks::control_flow::{call, require_types};

/// Where the trait `single-block` allows an empty region, StableHLO does not.
pub(super) fn one_block_each(op: OpView<'_>) -> Result {
    let empty = op.regions().iter().position(|&region| op.body.entry_block(region).is_none());
    if let Some(index) = empty {
        require!(op, !op.def.traits.contains(Traits::SINGLE_BLOCK), "needs a block in region #{index}");
    }
    Ok(())
}

fn ops<'a>(op: OpView<'a>, region: Region) -> impl DoubleEndedIterator<Item = OpRef<'a>> {
    let ops = op.body.entry_block(region).map(|block| op.body.ops(block)).unwrap_or_default();
    ops.iter().map(move |&inner| op.at(inner))
}

/// The last region yields the first half of what it takes. This runs for each of a model's many reductions, which is
/// why it is no rule.
pub(super) fn combiner(checker: &Checker<'_>, op: OpView<'_>) -> Result {
    let Some((&region, end)) = op.regions().last().and_then(|last| Some((last, ops(op, *last).next_back()?))) else {
        return Ok(());
    };
    let (ctx, arguments) = (op.ctx, op.body.value_types(op.body.entry_arguments(region)));
    let accumulators = arguments[..arguments.len() / 2].iter().copied();
    let fits = |(a, b)| a == b || ctx.element_or_self(a) == ctx.element_or_self(b) && compatible_shapes(ctx, a, b);
    require!(
        op,
        end.operands().len() == accumulators.len() && end.operand_types().zip(accumulators.clone()).all(fits),
        "has a region that yields {}, but accumulates {}",
        checker.describe_types(end.operand_types()),
        checker.describe_types(accumulators),
    );
    Ok(())
}

/// Each branch of `if` or `case` takes nothing and yields the op's results.
pub(super) fn branches(checker: &Checker<'_>, op: OpView<'_>) -> Result {
    let mut first: Option<Types> = None;
    for (index, &region) in op.regions().iter().enumerate() {
        require!(op, op.body.entry_arguments(region).is_empty(), "needs branch #{index} to have no arguments");
        let Some(end) = ops(op, region).next_back() else { continue };
        let types: Types = end.operand_types().collect();
        let first = first.get_or_insert_with(|| types.clone());
        for (whose, wanted) in [("branch #0 yields", &**first), ("its results are", op.result_types())] {
            require!(
                op,
                types.len() == wanted.len() && types.iter().zip(wanted).all(|(&a, &b)| alike(op.ctx, a, b)),
                "has branch #{index} yield {}, but {whose} {}",
                checker.describe_types(types.iter().copied()),
                checker.describe_types(wanted.iter().copied()),
            );
        }
    }
    Ok(())
}

/// The region is one of the ops in `with starts`, and a return. The future holds that op's results.
pub(super) fn async_start(checker: &Checker<'_>, op: OpView<'_>) -> Result {
    let inner: Vec<_> = op.regions().iter().flat_map(|&region| ops(op, region)).collect();
    require!(op, inner.len() == 2, "needs one op and a return in its region, but has {} ops", inner.len());
    let mut allowed = op.def.data.get("starts").unwrap_or_default().iter();
    let is_allowed = allowed.any(|name| matches!(name, Term::Word(name) if inner[0].is(name)));
    require!(op, is_allowed, "can start only a collective or a slice, but got '{}'", inner[0].display_name());
    let Some(awaited) = op.result_types().first().and_then(|&ty| awaited(op.ctx, ty)) else {
        return Ok(());
    };
    require_types(checker, op, ("has a region that yields", inner[1].operand_types()), ("its future holds", &awaited))
}

/// The op is named as one of a dialect would be, and has the type of its decomposition.
pub(super) fn composite(checker: &Checker<'_>, op: OpView<'_>) -> Result {
    let name = op.string("name").unwrap_or_default();
    let is_identifier = |part: &[u8]| {
        !part.is_empty() && part.iter().all(|&byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$'))
    };
    let starts_well = name.first().is_some_and(|&byte| byte.is_ascii_alphabetic() || byte == b'_');
    let is_namespaced = starts_well && name.contains(&b'.') && name.split(|&byte| byte == b'.').all(is_identifier);
    require!(op, is_namespaced, "needs a name like 'namespace.op', but got '{}'", name.escape_ascii());
    call(checker, op)
}
