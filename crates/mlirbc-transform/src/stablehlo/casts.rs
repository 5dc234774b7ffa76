//! The casts between VHLO's types and the builtin ones, where an artifact holds ops of other dialects.

use hashbrown::{HashMap, HashSet};
use mlirbc_ir::{
    Attr, Context, Definition, EditResult, Editor, IdMap, Op, OpRef, OpSpec, Operand, Position, Type, TypeKind, Value,
};

const CAST: &str = "builtin.unrealized_conversion_cast";

/// Whether an op uses or defines any value.
pub(super) fn has_values(op: OpRef<'_>) -> bool {
    !op.operands().is_empty() || !op.results().is_empty() || op.body.block_arguments(op.id).next().is_some()
}

/// Whether an op casts one value to or from a type of VHLO.
pub(super) fn is_at_border(op: OpRef<'_>) -> bool {
    let is_versioned = |ty| matches!(op.ctx[ty], TypeKind::Dialect { name, .. } if op.ctx[name].starts_with(b"vhlo."));
    match (op.operands(), op.result_types()) {
        (&[from], &[to]) => op.is(CAST) && (is_versioned(op.body.value_type(from)) || is_versioned(to)),
        _ => false,
    }
}

/// Removes those of `casts` that no longer change a type.
pub(super) fn remove(editor: &mut Editor<'_>, casts: &[Op]) -> EditResult {
    for &cast in casts {
        let op = editor.op(cast);
        if op.operand_types().eq(op.result_types().iter().copied()) {
            let operands = op.operands().to_vec();
            editor.replace_op(cast, &operands)?;
        }
    }
    Ok(())
}

/// Casts each value that passes between a `converted` op and a `foreign` one, once and right after its definition.
/// `old_types` has the type that each converted value had.
pub(super) fn insert(
    editor: &mut Editor<'_>,
    converted: &[Op],
    foreign: &[Op],
    old_types: &IdMap<Value, Option<Type>>,
    copy_of: &mut impl FnMut(&mut Context, Type) -> Type,
) -> EditResult {
    let (mut casts, mut uses) = (HashMap::new(), Vec::new());
    for &op in converted {
        for (position, value) in editor.op(op).operands().to_vec().into_iter().enumerate() {
            if old_types[value].is_some() {
                continue;
            }
            if !casts.contains_key(&value) {
                let ty = editor.module().body.value_type(value);
                let ty = copy_of(editor.ctx(), ty);
                casts.insert(value, cast(editor, value, ty, editor.op(op).location())?);
            }
            uses.push((Operand { op, position }, casts[&value]));
        }
    }
    // MLIR hands these uses over from a provisional cast, which reverses them.
    uses.into_iter().rev().try_for_each(|(operand, value)| editor.set_operand(operand, value))?;

    let body = &editor.module().body;
    let needed: HashSet<Value> = foreign.iter().flat_map(|&op| body.operands(op)).copied().collect();
    let values = converted.iter().flat_map(|&op| body.block_arguments(op).chain(body.results(op).iter()));
    let values: Vec<_> = values.filter(|value| needed.contains(value)).collect();
    let foreign: HashSet<Op> = foreign.iter().copied().collect();
    for value in values {
        let Some(ty) = old_types[value] else { continue };
        let old = cast(editor, value, ty, editor.module().body.value_location(value))?;
        let mut uses = editor.uses(value).into_iter().rev().filter(|operand| foreign.contains(&operand.op));
        uses.try_for_each(|operand| editor.set_operand(operand, old))?;
    }
    Ok(())
}

fn cast(editor: &mut Editor<'_>, value: Value, ty: Type, location: Attr) -> EditResult<Value> {
    let body = &editor.module().body;
    let position = match (body.definition(value), body.defining_block(value)) {
        (Definition::Result(op), _) => Position::After(op),
        (_, Some(block)) => Position::Start(block),
        (_, None) => return Ok(value),
    };
    let op = editor.insert(position, OpSpec { location, ..OpSpec::new(CAST, &[value], &[ty]) })?;
    Ok(editor.op(op).result().unwrap_or(value))
}
