//! Ops on memory, aggregates and vectors.

use mlirbc_ir::{Type, TypeKind};
use mlirbc_tables::OpView;
use mlirbc_text::{Arguments, OpState, Operands, Parser, Printed, Printer, Result};
use smallvec::SmallVec;

use super::types;
use crate::common::{flag, function};

/// `inalloca? operand x type attr-dict : ( type ) -> type`. An alignment of 0 is the same as none.
pub(super) fn parse_alloca(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    flag::parse(p, op, "inalloca", "inalloca");
    let count = p.operand()?;
    p.expect("x")?;
    p.property(op, "elem_type")?;
    p.attr_dict(op)?;
    op.attributes.retain(|entry| p.ctx.as_integer(entry.value) != Some(0) || p.ctx[entry.name] != *b"alignment");
    p.expect(":")?;
    let (start, (inputs, results)) = (p.cursor, p.signature()?);
    let (&[input], &[result]) = (&inputs[..], &results[..]) else {
        return Err(start.expected("a function type with one input and one result"));
    };
    op.result_types.push(result);
    p.resolve(op, count, input)
}

pub(super) fn print_alloca(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    flag::print(p, op, "inalloca", "inalloca");
    p.between(" ", " x ", |p| p.values(op.operands()));
    p.attribute(op.get("elem_type")?);
    let elided = ["inalloca", "elem_type", "alignment"];
    function::print_dictionary(p, op, " ", if op.integer("alignment") == Some(0) { &elided } else { &elided[..2] });
    p.text(" : ");
    p.functional_type(op.operand_types(), op.result_types());
    Some(())
}

/// `" case "`
pub(super) fn parse_predicate(p: &mut Parser<'_>, op: &mut OpState, _: Arguments<'_>) -> Result<()> {
    if p.at("\"") { p.property(op, "predicate").map(drop) } else { Err(p.expected("a predicate in quotes")) }
}

pub(super) fn print_predicate(p: &mut Printer<'_>, op: OpView<'_>, _: Arguments<'_>) -> Printed {
    p.between("\"", "\"", |p| p.property(op, "predicate"))
}

/// Among the constant indices of `llvm.getelementptr`, this one stands for the next operand.
const DYNAMIC_INDEX: i64 = i32::MIN as i64;

/// `(integer | operand),+`
pub(super) fn parse_indices(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let (mut operands, mut constants) = (Operands::new(), SmallVec::<i64, 8>::new());
    p.comma_list(|p| {
        if p.at_integer() {
            constants.push(p.expect_integer::<i32>()?.into());
        } else {
            operands.push(p.operand()?);
            constants.push(DYNAMIC_INDEX);
        }
        Ok(())
    })?;
    arguments.set_operands(op, 0, &operands);
    arguments.set_property(op, 1, p.ctx.dense_array(Type::I32, &constants));
    Ok(())
}

pub(super) fn print_indices(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let mut operands = arguments.operands(op, 0).iter();
    p.try_comma_separated(op.ctx.as_integers(arguments.property(op, 1)?)?, |p, index| {
        if index == DYNAMIC_INDEX {
            p.value(*operands.next()?);
        } else {
            p.integer(index);
        }
        Some(())
    })?;
    operands.next().is_none().then_some(())
}

/// Gives the first argument the type that is found in an aggregate by a path of positions.
pub(super) fn derive_member_type(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let path = arguments.parsed_property(p, op, 2).and_then(|path| p.ctx.as_integers(path)).unwrap_or_default();
    let Some(mut ty) = arguments.parsed_types(op, 1).first().copied() else { return Ok(()) };
    for position in path {
        let missing = || op.error(format!("{} has no member at position {position}", p.describe(ty)));
        ty = types::member(p.ctx, ty, position).ok_or_else(missing)?;
    }
    arguments.set_types(op, 0, &[ty]);
    Ok(())
}

/// Gives the second argument the type of a vector like the first, with one element per mask entry.
pub(super) fn derive_shuffle_type(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let length = arguments.parsed_property(p, op, 2).and_then(|mask| Some(p.ctx.as_elements(mask)?.count));
    let source = arguments.parsed_types(op, 0).first().map(|&ty| p.ctx[ty]);
    let (Some(TypeKind::Vector { scalable, element, .. }), Some(length @ 1..)) = (source, length) else {
        return Err(op.error("a shuffle needs a vector type, and a mask that is not empty"));
    };
    let scalable = p.ctx[scalable].contains(&true);
    arguments.set_types(op, 1, &[p.ctx.vector(&[length as i64], &[scalable], element)]);
    Ok(())
}
