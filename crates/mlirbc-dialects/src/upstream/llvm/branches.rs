//! Branches with many destinations, and the pad that an exception lands on.

use mlirbc_tables::OpView;
use mlirbc_text::{Arguments, OpState, Parser, Printed, Printer, Result};

use crate::common::flag;
use crate::common::successors::{self, Cases, Targets};

/// `[ (integer : target),* ]`
pub(super) fn parse_cases(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let mut cases = Cases::new(p, op, arguments)?;
    p.delimited("[", "]", |p| cases.parse_next(p))?;
    cases.give_to(p, op, arguments, 1);
    Ok(())
}

pub(super) fn print_cases(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let mut separator = "";
    p.text("[");
    successors::print_cases(p, op, arguments, 1, |p, case| {
        p.text(std::mem::replace(&mut separator, ","));
        p.newline();
        p.between("  ", ": ", |p| p.integer(case.signed));
        successors::print_target(p, case.block, case.operands);
    })?;
    p.newline();
    p.text("]");
    Some(())
}

/// `[ target,* ]`
pub(super) fn parse_destinations(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let mut targets = Targets::default();
    p.delimited("[", "]", |p| targets.parse_next(p))?;
    targets.give_to(p, op, arguments, 1);
    Ok(())
}

pub(super) fn print_destinations(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let blocks = arguments.successors(op, 1);
    let forwarded = arguments.nested_operands(op, 2).filter(|lists| lists.len() == blocks.len())?;
    p.text("[");
    for (position, (&block, values)) in blocks.iter().zip(forwarded).enumerate() {
        if position > 0 {
            p.text(",");
        }
        p.newline();
        successors::print_target(p, block, values);
    }
    if !blocks.is_empty() {
        p.newline();
    }
    p.text("]");
    Some(())
}

/// `cleanup? (( (catch | filter) operand : type ))* attr-dict : type`
pub(super) fn parse_landingpad(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    flag::parse(p, op, "cleanup", "cleanup");
    while p.eat("(") {
        if !p.eat("catch") && !p.eat("filter") {
            return Err(p.expected("'catch' or 'filter'"));
        }
        let (clause, ty) = (p.operand()?, p.colon_type()?);
        p.resolve(op, clause, ty)?;
        p.expect(")")?;
    }
    p.attr_dict(op)?;
    op.result_types.push(p.colon_type()?);
    Ok(())
}

pub(super) fn print_landingpad(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    flag::print(p, op, "cleanup", "cleanup");
    p.text(" ");
    for (&clause, ty) in op.operands().iter().zip(op.operand_types()) {
        let open = if op.ctx.type_parameters(ty, "llvm.array").is_some() { "(filter " } else { "(catch " };
        p.between(open, ") ", |p| p.typed_value(clause));
    }
    p.attr_dict(op, &["cleanup"]);
    p.text(": ");
    p.ty(*op.result_types().first()?);
    Some(())
}
