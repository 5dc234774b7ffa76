//! The `sparse_tensor` dialect.

mod encoding;
mod loops;

use mlirbc_ir::{Attr, Type};
use mlirbc_tables::OpView;
use mlirbc_text::{Arguments, Hook, HookSet, OpState, ParameterValues, Parser, Printed, Printer, Result};

pub(crate) const HOOKS: HookSet = HookSet {
    namespace: "sparse_tensor",
    hooks: &[
        ("encoding", Hook::Attr(encoding::parse, encoding::print)),
        ("StorageEncoding", Hook::Parameters(encoding::parse_for_storage, encoding::print_for_storage)),
        ("coiterate", Hook::Op(loops::parse_coiterate, loops::print_coiterate)),
        ("iterate", Hook::Op(loops::parse_iterate, loops::print_iterate)),
        ("LevelRange", Hook::Parameters(parse_type_levels, |p, values| print_levels(p, values[0]?, values[1]?))),
        ("LevelRange", Hook::Directive(parse_op_levels, print_op_levels)),
    ],
};

/// `level (to level)?`, as the first level and the one past the last
fn parse_levels(p: &mut Parser<'_>, ty: Type) -> Result<[Attr; 2]> {
    let first = i64::from(p.expect_integer::<u32>()?);
    let start = p.cursor;
    let end = if p.eat("to") { p.expect_integer()? } else { first + 1 };
    if end <= first {
        return Err(start.error("a range of levels cannot be empty"));
    }
    Ok([first, end].map(|level| p.ctx.integer(ty, level)))
}

fn print_levels(p: &mut Printer<'_>, first: Attr, end: Attr) -> Printed {
    let (first, end) = (p.ctx.as_integer(first)?, p.ctx.as_integer(end)?);
    p.integer(first);
    if first.checked_add(1) != Some(end) {
        p.text(" to ");
        p.integer(end);
    }
    Some(())
}

fn parse_type_levels(p: &mut Parser<'_>, values: &mut ParameterValues) -> Result<()> {
    parse_levels(p, Type::I64).map(|levels| values[..2].copy_from_slice(&levels.map(Some)))
}

fn parse_op_levels(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let [first, end] = parse_levels(p, Type::INDEX)?;
    arguments.set_property(op, 0, first);
    arguments.set_property(op, 1, end);
    Ok(())
}

fn print_op_levels(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    print_levels(p, arguments.property(op, 0)?, arguments.property(op, 1)?)
}
