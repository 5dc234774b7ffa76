//! The `ins` and `outs` that all structured ops have.

use mlirbc_ir::{Context, Type, TypeKind, Value};
use mlirbc_tables::OpView;
use mlirbc_text::{OpState, Parser, Printer, Result};

/// `prop-dict attr-dict (ins group)? (outs group)?`. Gives the sizes of the two groups.
pub(super) fn parse(p: &mut Parser<'_>, op: &mut OpState) -> Result<[usize; 2]> {
    p.prop_dict(op)?;
    p.attr_dict(op)?;
    Ok([parse_group(p, op, "ins")?, parse_group(p, op, "outs")?])
}

/// `(keyword ( operands : types ))?`
fn parse_group(p: &mut Parser<'_>, op: &mut OpState, keyword: &str) -> Result<usize> {
    if !p.eat(keyword) {
        return Ok(0);
    }
    p.between("(", ")", |p| {
        let operands = p.operand_list()?;
        p.expect(":")?;
        let types = p.type_list()?;
        p.resolve_each(op, &operands, &types)?;
        Ok(operands.len())
    })
}

pub(super) fn print(p: &mut Printer<'_>, op: OpView<'_>) {
    print_group(p, " ins(", op.operand_group(0));
    print_group(p, " outs(", op.operand_group(1));
}

fn print_group(p: &mut Printer<'_>, open: &str, values: &[Value]) {
    if !values.is_empty() {
        p.between(open, ")", |p| p.typed_values(values));
    }
}

/// The type of the body's argument for an operand.
pub(super) fn scalar_type(ctx: &Context, operand: Type) -> Type {
    match ctx[operand] {
        TypeKind::Tensor { element, .. } | TypeKind::MemRef { element, .. } => element,
        _ => operand,
    }
}
