//! The `scf` dialect: its conditionals here, and its loops in two modules.

mod parallel;
mod sequential;

use mlirbc_ir::{Region, Type};
use mlirbc_tables::OpView;
use mlirbc_text::{Arguments, Hook, HookSet, OpState, Parser, Printed, Printer, RegionStyle, Result};
use smallvec::SmallVec;

use crate::common::{flag, regions};

pub(crate) const HOOKS: HookSet = HookSet {
    namespace: "scf",
    hooks: &[
        ("execute_region", Hook::Op(parse_execute_region, print_execute_region)),
        ("for", Hook::Op(sequential::parse_for, sequential::print_for)),
        ("forall", Hook::Op(parallel::parse_forall, parallel::print_forall)),
        ("if", Hook::Op(parse_if, print_if)),
        ("parallel", Hook::Op(parallel::parse_parallel, parallel::print_parallel)),
        ("while", Hook::Op(sequential::parse_while, sequential::print_while)),
        ("SwitchCases", Hook::Directive(parse_cases, print_cases)),
    ],
};

/// `(-> result-types)? no_inline? region attr-dict`
fn parse_execute_region(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    op.result_types.extend(p.optional_arrow_types()?);
    flag::parse(p, op, "no_inline", "no_inline");
    regions::parse_body(p, op, &[])?;
    p.attr_dict(op)
}

fn print_execute_region(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    p.optional_arrow_types(op.result_types());
    flag::print(p, op, "no_inline", "no_inline");
    regions::print_branch(p, op, *op.regions().first()?);
    p.attr_dict(op, &["no_inline"]);
    Some(())
}

/// `operand branches attr-dict`
fn parse_if(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    let condition = p.operand()?;
    p.resolve(op, condition, Type::I1)?;
    regions::parse_branches(p, op)?;
    p.attr_dict(op)
}

fn print_if(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    op.operand_types().eq([Type::I1]).then(|| {
        p.text(" ");
        p.values(op.operands());
        regions::print_result_tuple(p, op.result_types());
        regions::print_branches(p, op);
        p.attr_dict(op, &[]);
    })
}

/// `(case integer region)*`
fn parse_cases(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let (mut values, mut regions) = (SmallVec::<i64, 8>::new(), SmallVec::<Region, 8>::new());
    while p.eat("case") {
        values.push(p.expect_integer()?);
        regions.push(p.region(&[])?);
    }
    arguments.set_property(op, 0, p.ctx.dense_array(Type::I64, &values));
    arguments.set_regions(op, 1, &regions);
    Ok(())
}

fn print_cases(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let regions = arguments.regions(op, 1);
    let values = op.ctx.as_integers(arguments.property(op, 0)?).filter(|values| values.len() == regions.len())?;
    for (value, &region) in values.into_iter().zip(regions) {
        p.newline();
        p.between("case ", " ", |p| p.integer(value));
        p.region(region, RegionStyle::FULL);
    }
    Some(())
}
