//! The `affine` dialect.

mod dma;
mod loops;
mod operands;
mod parallel;

use mlirbc_ir::{AttrKind, Type};
use mlirbc_tables::OpView;
use mlirbc_text::{Arguments, Hook, HookSet, OpState, Parser, Printed, Printer, Result};

use self::operands::InlineMap;
use crate::common::regions;

pub(crate) const HOOKS: HookSet = HookSet {
    namespace: "affine",
    hooks: &[
        ("dma_start", Hook::Op(dma::parse_start, dma::print_start)),
        ("dma_wait", Hook::Op(dma::parse_wait, dma::print_wait)),
        ("for", Hook::Op(loops::parse_for, loops::print_for)),
        ("if", Hook::Op(parse_if, print_if)),
        ("parallel", Hook::Op(parallel::parse, parallel::print)),
        ("Application", Hook::Directive(parse_application, print_application)),
        ("Subscripts", Hook::Directive(parse_subscripts, print_subscripts)),
    ],
};

/// `affine-map inputs`
fn parse_application(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let start = p.cursor;
    let attr = p.attribute()?;
    let map = p.ctx.as_affine_map(attr).ok_or_else(|| start.expected("an affine map"))?;
    // Only `affine.apply` minds which brackets an input stands in.
    let dims = arguments.text(2).is_some().then_some(map.dims);
    arguments.set_property(op, 0, attr);
    arguments.set_operands(op, 1, &operands::parse_inputs(p, dims, map.dims.saturating_add(map.symbols))?);
    Ok(())
}

fn print_application(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    operands::print_applied(p, arguments.property(op, 0)?, arguments.operands(op, 1))
}

/// `[ inline-map ]`
fn parse_subscripts(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let subscripts = InlineMap::parse(p, "[", "]")?;
    arguments.set_property(op, 0, subscripts.attribute(p.ctx));
    arguments.set_operands(op, 1, &subscripts.operands());
    Ok(())
}

fn print_subscripts(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    operands::print_subscripts(p, op.ctx.as_affine_map(arguments.property(op, 0)?)?, arguments.operands(op, 1))
}

/// `integer-set inputs branches attr-dict`
fn parse_if(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    let start = p.cursor;
    let condition = p.attribute()?;
    let AttrKind::IntegerSet(set) = p.ctx[condition] else { return Err(start.expected("an integer set")) };
    p.set(op, "condition", condition);
    let inputs = operands::parse_inputs(p, Some(set.dims), set.dims.saturating_add(set.symbols))?;
    p.resolve_as(op, &inputs, Type::INDEX)?;
    regions::parse_branches(p, op)?;
    p.attr_dict(op)
}

fn print_if(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    p.text(" ");
    operands::print_applied(p, op.get("condition")?, op.operands())?;
    p.optional_arrow_types(op.result_types());
    regions::print_branches(p, op);
    p.attr_dict(op, &["condition"]);
    Some(())
}
