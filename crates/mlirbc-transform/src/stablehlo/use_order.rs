//! The use-list orders that jaxlib's conversions leave behind, and that bytecode keeps.
//!
//! MLIR converts an op by making a new one, whose uses go to the heads of their lists. The ops here change in place,
//! so their uses are moved as if they had been made anew.

use mlirbc_ir::{Body, IdMap, Op, Value};

/// The orders after each of `ops` was made anew, in turn.
pub(super) fn as_converted(body: &mut Body, ops: &[Op]) {
    for &op in ops {
        body.uses(op).for_each(|operand| body.move_use(operand, body.used_value(operand)));
    }
}

/// The orders after `ops`, which are in program order, were made anew once more, while all others stayed. Handing the
/// uses of a result over to its successor reverses them.
pub(super) fn as_replaced(body: &mut Body, root: Op, ops: &[Op]) {
    if ops.is_empty() {
        return;
    }
    as_converted(body, ops);
    let mut is_replaced = IdMap::<Value, bool>::with_len(body.value_count());
    ops.iter().flat_map(|&op| body.results(op).iter()).for_each(|result| is_replaced[result] = true);
    let uses = body.walk(root).flat_map(|op| body.uses(op));
    let mut uses: Vec<_> = uses.filter(|&operand| is_replaced[body.used_value(operand)]).collect();
    uses.sort_by_key(|&operand| body.use_time(operand));
    uses.into_iter().rev().for_each(|operand| body.move_use(operand, body.used_value(operand)));
}
