//! `scf.for` and `scf.while`.

use mlirbc_ir::Type;
use mlirbc_tables::OpView;
use mlirbc_text::{OpState, Parser, Printed, Printer, RegionStyle, Result};

use crate::common::assignments::{self, Assignments};
use crate::common::flag;
use crate::common::regions::{self, LoopBody};

/// `unsigned? %name = operand to operand step operand (iter_args carried)? (: type)? body attr-dict`
pub(super) fn parse_for(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    flag::parse(p, op, "unsigned", "unsignedCmp");
    let mut variable = p.argument_name(Type::INDEX)?;
    let mut operand_after = |token| p.expect(token).and_then(|()| p.operand());
    let range = [operand_after("=")?, operand_after("to")?, operand_after("step")?];
    let mut carried = Assignments::parse_carried(p, op, "iter_args")?;
    if p.eat(":") {
        variable.ty = p.ty()?;
    }
    p.resolve_as(op, &range, variable.ty)?;
    carried.resolve_as_results(p, op)?;
    carried.arguments.insert(0, variable);
    regions::parse_body(p, op, &carried.arguments)?;
    p.attr_dict(op)
}

pub(super) fn print_for(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    let (range, initial) = op.operands().split_at_checked(3)?;
    let ty = op.body.value_type(range[0]);
    let body = LoopBody::of(op, 1, ty, initial).filter(|_| op.types_of(range).all(|other| other == ty))?;
    flag::print(p, op, "unsigned", "unsignedCmp");
    p.text(" ");
    p.value(body.induction_variables.get(0)?);
    for (token, &value) in [" = ", " to ", " step "].into_iter().zip(range) {
        p.text(token);
        p.value(value);
    }
    body.print_carried(p, " iter_args");
    if ty != Type::INDEX {
        p.text(" ");
        p.colon_type(ty);
    }
    regions::print_body(p, op, body.region);
    p.attr_dict(op, &["unsignedCmp"]);
    Some(())
}

/// `assignments? : function-type region do region attr-dict-with-keyword`
pub(super) fn parse_while(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    let mut carried = if p.at("(") { Assignments::parse(p)? } else { Assignments::default() };
    p.expect(":")?;
    let (inputs, results) = p.signature()?;
    carried.resolve(p, op, &inputs)?;
    op.result_types.extend(results);
    op.regions.push(p.region(&carried.arguments)?);
    p.expect("do")?;
    op.regions.push(p.region(&[])?);
    p.attr_dict_with_keyword(op)
}

pub(super) fn print_while(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    let &[before, after] = op.regions() else { return None };
    assignments::print(p, " ", regions::arguments_of(op, before, op.operand_types())?, op.operands());
    p.between(" : ", " ", |p| p.functional_type(op.operand_types(), op.result_types()));
    p.region(before, RegionStyle::BODY);
    p.text(" do ");
    p.region(after, RegionStyle::FULL);
    p.attr_dict_with_keyword(op, &[]);
    Some(())
}
