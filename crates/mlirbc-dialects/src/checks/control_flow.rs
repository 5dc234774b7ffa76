//! Functions, returns, calls and branches: the types on both sides of each must agree.

use mlirbc_ir::{OpRef, Type};
use mlirbc_tables::{Arity, OpView};
use mlirbc_verify::{Checker, Fault, Result, Symbol, require};

/// The inputs and results of a function whose type is a builtin one.
fn signature(function: OpRef<'_>) -> Option<(&[Type], &[Type])> {
    function.ctx.as_function(function.ctx.as_type(function.get("function_type")?)?)
}

/// Requires that the types an op `has` are those that something else `wants`.
pub(super) fn require_types(
    checker: &Checker<'_>,
    op: OpView<'_>,
    (has, types): (&str, impl Iterator<Item = Type> + Clone),
    (wants, wanted): (&str, &[Type]),
) -> Result {
    let wanted = wanted.iter().copied();
    let agree = types.clone().eq(wanted.clone());
    require!(op, agree, "{has} {}, but {wants} {}", checker.describe_types(types), checker.describe_types(wanted));
    Ok(())
}

/// The body starts with the arguments that the type lists. Some functions have more after those.
pub(super) fn function(checker: &Checker<'_>, op: OpView<'_>) -> Result {
    let Some((inputs, results)) = signature(*op) else { return Ok(()) };
    for (name, count) in [("arg_attrs", inputs.len()), ("res_attrs", results.len())] {
        let given = op.get(name).and_then(|attr| op.ctx.as_array(attr)).map_or(count, <[_]>::len);
        require!(op, given == count, "has {given} dictionaries in '{name}', for {count} in its type");
    }
    let Some(entry) = op.regions().first().and_then(|&body| op.body.entry_block(body)) else { return Ok(()) };
    let arguments = op.body.value_types(op.body.arguments(entry)).iter().take(inputs.len()).copied();
    require_types(checker, op, ("has a body that takes", arguments), ("its type takes", inputs))
}

pub(super) fn function_return(checker: &Checker<'_>, op: OpView<'_>) -> Result {
    let Some((_, results)) = op.parent().and_then(signature) else { return Ok(()) };
    require_types(checker, op, ("returns", op.operand_types()), ("its function returns", results))
}

pub(super) fn call(checker: &Checker<'_>, op: OpView<'_>) -> Result {
    let Some(callee) = op.get("callee") else { return Ok(()) };
    let function = match checker.symbol(*op, callee) {
        Symbol::Found(function) => function,
        Symbol::Missing => {
            return Err(Fault::new(*op, format_args!("calls {}, which is not defined", checker.describe(callee))));
        }
        Symbol::Unknown => return Ok(()),
    };
    let Some((inputs, results)) = signature(function) else { return Ok(()) };
    require_types(checker, op, ("passes", op.operand_types()), ("its callee takes", inputs))
        .and_then(|()| {
            require_types(
                checker,
                op,
                ("has the results", op.result_types().iter().copied()),
                ("its callee returns", results),
            )
        })
        .map_err(|fault| fault.with_note(function.id, "the callee"))
}

/// For an op that has one variadic operand group for each successor, in the same order.
pub(super) fn branch(checker: &Checker<'_>, op: OpView<'_>) -> Result {
    let groups = (0..op.def.operands.len()).filter(|&index| op.def.operands[index].arity == Arity::Variadic);
    groups.zip(op.successors()).try_for_each(|(group, &target)| {
        let arguments = op.body.value_types(op.body.arguments(target));
        require_types(checker, op, ("passes", op.types_of(op.operand_group(group))), ("its successor takes", arguments))
    })
}
