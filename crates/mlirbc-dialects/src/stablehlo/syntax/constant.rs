//! `stablehlo.constant`, whose syntax `sdy.constant` shares.

use mlirbc_ir::TypeKind;
use mlirbc_tables::OpView;
use mlirbc_text::{Namer, OpState, Parser, Printed, Printer, Result};

/// `attr-dict elements | generic-form`. A quantized constant needs the second, since its value is of another type.
pub(super) fn parse(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    if p.at("(") {
        return p.generic_op_after_name(op);
    }
    p.attr_dict(op)?;
    let start = p.cursor;
    let value = p.attribute()?;
    let kind = p.ctx[value];
    op.result_types.push(kind.ty().filter(|_| kind.is_elements()).ok_or_else(|| start.expected("elements"))?);
    p.set(op, "value", value);
    Ok(())
}

pub(super) fn print(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    let value = op.get("value").filter(|&value| op.ctx[value].is_elements())?;
    if op.result_types() == op.ctx[value].ty().as_slice() {
        p.attr_dict(op, &["value"]);
        p.text(" ");
        p.attribute(value);
    } else {
        p.generic_op_after_name(*op);
    }
    Some(())
}

/// `%c` for integers, and `%cst` for the rest
pub(super) fn name(op: OpView<'_>, namer: &mut Namer) {
    let Some(result) = op.results().get(0) else { return };
    let element = op.ctx.element_or_self(op.body.value_type(result));
    namer.name(result, if matches!(op.ctx[element], TypeKind::Integer { .. }) { "c" } else { "cst" });
}
