//! The `bufferization` dialect.

use mlirbc_ir::Type;
use mlirbc_tables::OpView;
use mlirbc_text::{Arguments, Hook, HookSet, OpState, Parser, Printed, Printer, Result, Types};

pub(crate) const HOOKS: HookSet = HookSet {
    namespace: "bufferization",
    hooks: &[("UpdatedConditions", Hook::Directive(imply_conditions, check_conditions))],
};

/// No text: `dealloc` has one `i1` result for each memref that it retains.
fn imply_conditions(_: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let retained = arguments.parsed_operands(op, 0).len();
    arguments.set_types(op, 1, &Types::from_iter(std::iter::repeat_n(Type::I1, retained)));
    Ok(())
}

fn check_conditions(_: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let is_paired = op.operands_named("memrefs").len() == op.operands_named("conditions").len();
    (is_paired && op.results().len() == arguments.operands(op, 0).len()).then_some(())
}
