//! Short spellings of an op's types.
//!
//! Each directive takes `(ref(operands), type(operands), type(results))`. Most fall back on a
//! function type where the short spelling does not hold.

use mlirbc_ir::{Context, Type, TypeKind};
use mlirbc_tables::OpView;
use mlirbc_text::{Arguments, OpState, Parser, Printed, Printer, Result, Types};

/// `function-type | type ...`. From that first type, `expand` finds the types of the operands and of the result.
fn parse_short(
    p: &mut Parser<'_>,
    op: &mut OpState,
    arguments: Arguments<'_>,
    expand: impl FnOnce(&mut Parser<'_>, Type) -> Result<(Types, Type)>,
) -> Result<()> {
    let first = p.ty()?;
    if let Some((inputs, results)) = p.ctx.as_function(first) {
        set_types(op, arguments, inputs, results);
    } else {
        let (inputs, result) = expand(p, first)?;
        set_types(op, arguments, &inputs, &[result]);
    }
    Ok(())
}

fn set_types(op: &mut OpState, arguments: Arguments<'_>, inputs: &[Type], results: &[Type]) {
    arguments.set_types(op, 1, inputs);
    arguments.set_types(op, 2, results);
}

/// The type of the only result if it `implies` the others, or else a function type.
fn print_short(p: &mut Printer<'_>, op: OpView<'_>, implies: impl FnOnce(&mut Printer<'_>, Type) -> bool) -> Printed {
    match *op.result_types() {
        [result] if op.ctx.as_function(result).is_none() && implies(p, result) => p.ty(result),
        _ => p.functional_type(op.operand_types(), op.result_types()),
    }
    Some(())
}

/// `function-type | type`, the one type of the operands and the result
pub(super) fn parse_same(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let count = arguments.parsed_operands(op, 0).len();
    parse_short(p, op, arguments, |_, ty| Ok((Types::from_iter(std::iter::repeat_n(ty, count)), ty)))
}

pub(super) fn print_same(p: &mut Printer<'_>, op: OpView<'_>, _: Arguments<'_>) -> Printed {
    print_short(p, op, |_, result| op.operand_types().all(|ty| ty == result))
}

/// The tensor of the real parts of a tensor of complex numbers.
fn real_parts(ctx: &Context, tensor: Type) -> Option<TypeKind> {
    let TypeKind::Complex(part) = ctx[ctx[tensor].element()?] else { return None };
    ctx[tensor].with_element(part)
}

/// `function-type | type`, that of a complex result
pub(super) fn parse_complex(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let start = p.cursor;
    parse_short(p, op, arguments, |p, result| {
        let parts = real_parts(p.ctx, result).ok_or_else(|| start.expected("a tensor of complex numbers"))?;
        Ok((Types::from_iter(std::iter::repeat_n(p.ctx.ty(parts), 2)), result))
    })
}

pub(super) fn print_complex(p: &mut Printer<'_>, op: OpView<'_>, _: Arguments<'_>) -> Printed {
    print_short(p, op, |_, result| op.operand_types().all(|ty| Some(op.ctx[ty]) == real_parts(op.ctx, result)))
}

/// `function-type | type , type`, those of the predicate and of the rest
pub(super) fn parse_select(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    parse_short(p, op, arguments, |p, predicate| {
        p.expect(",")?;
        p.ty().map(|ty| (Types::from(&[predicate, ty, ty]), ty))
    })
}

pub(super) fn print_select(p: &mut Printer<'_>, op: OpView<'_>, _: Arguments<'_>) -> Printed {
    let predicate = op.operand_types().next().filter(|&ty| op.ctx.as_function(ty).is_none())?;
    print_short(p, op, |p, result| {
        let is_short = op.operand_types().skip(1).all(|ty| ty == result);
        if is_short {
            p.ty(predicate);
            p.text(", ");
        }
        is_short
    })
}

/// `tuple-type`, whose items are the types of the operands
pub(super) fn parse_tuple(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let start = p.cursor;
    let tuple = p.ty()?;
    let TypeKind::Tuple(items) = p.ctx[tuple] else { return Err(start.expected("a tuple type")) };
    set_types(op, arguments, &p.ctx[items], &[tuple]);
    Ok(())
}

pub(super) fn print_tuple(p: &mut Printer<'_>, op: OpView<'_>, _: Arguments<'_>) -> Printed {
    let tuple = *op.result_types().first()?;
    let TypeKind::Tuple(items) = op.ctx[tuple] else { return None };
    op.operand_types().eq(op.ctx[items].iter().copied()).then(|| p.ty(tuple))
}

/// `type,+`, each that of an operand and of its result
pub(super) fn parse_paired(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    p.type_list().map(|types| set_types(op, arguments, &types, &types))
}

pub(super) fn print_paired(p: &mut Printer<'_>, op: OpView<'_>, _: Arguments<'_>) -> Printed {
    op.operand_types().eq(op.result_types().iter().copied()).then(|| p.types(op.operand_types()))
}
