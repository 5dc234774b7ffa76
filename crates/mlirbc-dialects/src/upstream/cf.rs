//! The `cf` dialect.

use mlirbc_tables::OpView;
use mlirbc_text::{Arguments, Hook, HookSet, OpState, Parser, Printed, Printer, Result};

use crate::common::successors::{self, Cases, Targets};

pub(crate) const HOOKS: HookSet =
    HookSet { namespace: "cf", hooks: &[("SwitchOpCases", Hook::Directive(parse_cases, print_cases))] };

/// Where the default target and the cases start among the directive's arguments.
const DEFAULT: usize = 1;
const CASES: usize = 4;

/// `default : target (, integer : target)*`
fn parse_cases(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let (mut default, mut cases) = (Targets::default(), Cases::new(p, op, arguments)?);
    p.expect("default")?;
    p.expect(":")?;
    default.parse_next(p)?;
    while p.eat(",") {
        cases.parse_next(p)?;
    }
    default.give_to(p, op, arguments, DEFAULT);
    cases.give_to(p, op, arguments, CASES);
    Ok(())
}

fn print_cases(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    p.text("  default: ");
    successors::print_target(p, *arguments.successors(op, DEFAULT).first()?, arguments.operands(op, DEFAULT + 1));
    successors::print_cases(p, op, arguments, CASES, |p, case| {
        p.text(",");
        p.newline();
        p.between("  ", ": ", |p| p.integer(case.bits));
        successors::print_target(p, case.block, case.operands);
    })?;
    if arguments.property(op, CASES).is_some() {
        p.newline();
    }
    Some(())
}
