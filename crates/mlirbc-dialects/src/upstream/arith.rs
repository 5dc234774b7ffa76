//! The `arith` dialect.

use mlirbc_ir::{Type, TypeKind, Value};
use mlirbc_tables::OpView;
use mlirbc_text::{Arguments, Hook, HookSet, Namer, OpState, Parser, Printed, Printer, Result};

use crate::common::constants::{Word, constant_integer, name_boolean};

pub(crate) const HOOKS: HookSet = HookSet {
    namespace: "arith",
    hooks: &[
        ("constant", Hook::Names(name_constant)),
        ("muli", Hook::Names(name_product)),
        ("SelectTypes", Hook::Directive(parse_select_types, print_select_types)),
    ],
};

/// `%true`, `%c4` for an index, `%c-1_i32` for other integers, and `%cst` for the rest
fn name_constant(op: OpView<'_>, namer: &mut Namer) {
    let number = op.get("value").and_then(|value| Word::default().text("c").signed(op, value));
    let word = match (number, op.result_types().first().map(|&ty| op.ctx[ty])) {
        (None, _) => Word::default().text("cst"),
        (_, Some(TypeKind::Integer { width: 1, .. })) => return name_boolean(op, namer),
        (Some(number), Some(TypeKind::Integer { width, signedness })) => {
            number.text("_").text(signedness.prefix()).integer(width.into())
        }
        (Some(number), _) => number,
    };
    word.name_result(op, namer);
}

/// `%c4_vscale`, for a constant times `vector.vscale`
fn name_product(op: OpView<'_>, namer: &mut Namer) {
    let (&[lhs, rhs], [Type::INDEX]) = (op.operands(), op.result_types()) else { return };
    let factor = |constant: Value, scale: Value| {
        op.definer_of(scale).filter(|scale| scale.is("vector.vscale")).and_then(|_| constant_integer(*op, constant))
    };
    if let Some(factor) = factor(lhs, rhs).or_else(|| factor(rhs, lhs)) {
        Word::default().text("c").integer(factor).text("_vscale").name_result(op, namer);
    }
}

/// `(condition-type ,)? result-type`. The condition is an `i1` unless it has a type.
fn parse_select_types(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let first = p.ty()?;
    let (condition, result) = if p.eat(",") { (first, p.ty()?) } else { (Type::I1, first) };
    arguments.set_types(op, 0, &[condition]);
    arguments.set_types(op, 1, &[result]);
    Ok(())
}

fn print_select_types(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let condition = arguments.types(op, 0).into_iter().filter(|&ty| ty != Type::I1);
    p.types(condition.chain(arguments.types(op, 1)));
    Some(())
}
