//! The `shape` dialect.

use mlirbc_ir::Type;
use mlirbc_tables::OpView;
use mlirbc_text::{Arguments, Hook, HookSet, OpState, Parser, Printed, Printer, Result};

use crate::common::constants::name_integer;

pub(crate) const HOOKS: HookSet = HookSet {
    namespace: "shape",
    hooks: &[
        ("Extents", Hook::Directive(parse_extents, print_extents)),
        ("Results", Hook::Directive(parse_results, print_results::<false>)),
        ("ResultList", Hook::Directive(parse_results, print_results::<true>)),
        ("const_size", Hook::Names(|op, namer| name_integer(op, namer, "c"))),
    ],
};

/// `[ integer,* ]`, as a tensor of `index`
fn parse_extents(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let extents = p.list_of("[", "]", |p| p.expect_integer())?;
    let ty = p.ctx.tensor(&[extents.len() as i64], Type::INDEX);
    let extents = p.ctx.dense_integers(ty, &extents).ok_or_else(|| op.error("the extents do not fit a tensor"))?;
    arguments.set_property(op, 0, extents);
    Ok(())
}

fn print_extents(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let extents = op.ctx.as_integers(arguments.property(op, 0)?)?;
    p.between("[", "]", |p| p.integers(&extents));
    Some(())
}

/// `(-> (type | ( types )))?`
fn parse_results(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    p.optional_arrow_types().map(|types| arguments.set_types(op, 0, &types))
}

fn print_results<const ALWAYS_LIST: bool>(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    match *arguments.types(op, 0) {
        [only] if ALWAYS_LIST => p.between(" -> (", ")", |p| p.ty(only)),
        ref types => p.optional_arrow_types(types),
    }
    Some(())
}
