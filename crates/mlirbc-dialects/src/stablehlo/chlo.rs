//! CHLO, the ops that frameworks use and StableHLO decomposes.

use mlirbc_ir::Type;
use mlirbc_tables::{OPERAND_SEGMENTS, OpView, RESULT_SEGMENTS};
use mlirbc_text::{Hook, HookSet, OpState, Parser, Printed, Printer, RegionStyle, Result};

use crate::common::regions;

pub(crate) const HOOKS: HookSet = HookSet {
    namespace: "chlo",
    hooks: &[
        ("scan", Hook::Op(parse_scan, print_scan)),
        ("scan", Hook::Names(|op, namer| regions::name_arguments(op, namer, "input", "carry"))),
    ],
};

/// `( operand,* ) inits ( operand,* ) dimension = integer (attributes dictionary)? region : function-type`
///
/// The last results are the carries, one for each initial value.
fn parse_scan(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    let mut operands = p.operands_in("(", ")")?;
    let inputs = operands.len();
    p.expect("inits")?;
    operands.extend(p.operands_in("(", ")")?);
    let carries = operands.len() - inputs;
    p.expect("dimension")?;
    p.expect("=")?;
    let dimension = p.expect_integer().map(|dimension| p.ctx.integer(Type::I64, dimension))?;
    p.set(op, "dimension", dimension);
    p.attr_dict_with_keyword(op)?;
    op.regions.push(p.region(&[])?);
    p.expect(":")?;
    let (types, results) = p.signature()?;
    let outputs = results.len().checked_sub(carries).ok_or_else(|| op.error("each initial value needs a result"))?;
    p.set_operand_segments(op, &[inputs, carries]);
    p.set_sizes(op, RESULT_SEGMENTS, [outputs, carries]);
    op.result_types.extend(results);
    p.resolve_each(op, &operands, &types)
}

fn print_scan(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    let initial = Some(op.operand_group(1)).filter(|initial| initial.len() == op.result_group(1).len())?;
    p.between("(", ")", |p| p.values(op.operand_group(0)));
    p.between(" inits (", ")", |p| p.values(initial));
    p.between(" dimension=", " ", |p| p.property(op, "dimension"))?;
    p.attr_dict_with_keyword(op, &["dimension", OPERAND_SEGMENTS, RESULT_SEGMENTS]);
    p.text(" ");
    p.region(*op.regions().first()?, RegionStyle::FULL);
    p.text(" : ");
    p.functional_type(op.operand_types(), op.result_types());
    Some(())
}
