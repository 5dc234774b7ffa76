//! The `ml_program` dialect.

use mlirbc_ir::AttrKind;
use mlirbc_tables::OpView;
use mlirbc_text::{Arguments, Hook, HookSet, Namer, OpState, ParameterValues, Parser, Printed, Printer, Result};

use crate::common::function;

pub(crate) const HOOKS: HookSet = HookSet {
    namespace: "ml_program",
    hooks: &[
        ("SymbolVisibility", Hook::Directive(parse_visibility, print_visibility)),
        ("TokenOrdering", Hook::Directive(parse_ordering, print_ordering)),
        ("IgnoredType", Hook::Parameters(parse_ignored_type, |_, _| Some(()))),
        ("after_global", Hook::Names(name_after_global)),
    ],
};

/// `public | private | nested`
fn parse_visibility(p: &mut Parser<'_>, op: &mut OpState, _: Arguments<'_>) -> Result<()> {
    let start = p.offset();
    function::parse_visibility(p, op);
    if p.offset() > start { Ok(()) } else { Err(p.expected("'public', 'private' or 'nested'")) }
}

fn print_visibility(p: &mut Printer<'_>, op: OpView<'_>, _: Arguments<'_>) -> Printed {
    p.word_or_string(op.string("sym_visibility").unwrap_or(b"public"));
    Some(())
}

/// `ordering ( (( ) | operands) -> type )`
fn parse_ordering(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    p.expect("ordering")?;
    p.between("(", ")", |p| {
        if p.eat("(") {
            p.expect(")")?;
        } else {
            arguments.set_operands(op, 0, &p.operand_list()?);
        }
        p.expect("->")?;
        arguments.set_types(op, 1, &[p.ty()?]);
        Ok(())
    })
}

fn print_ordering(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    p.between(" ordering(", ")", |p| {
        match arguments.operands(op, 0) {
            [] => p.text("()"),
            tokens => p.values(tokens),
        }
        p.text(" -> ");
        p.types(arguments.types(op, 1));
    });
    Some(())
}

/// `(< type >)?`. MLIR's own documents spell `#ml_program.extern` so, but its parser drops the type.
fn parse_ignored_type(p: &mut Parser<'_>, _: &mut ParameterValues) -> Result<()> {
    if p.at("<") { p.between("<", ">", Parser::ty).map(drop) } else { Ok(()) }
}

/// Calls a loaded value by the last part of its global's name.
fn name_after_global(op: OpView<'_>, namer: &mut Namer) {
    let leaf = |global| {
        let AttrKind::SymbolRef { nested, .. } = op.ctx[global] else { return None };
        let AttrKind::SymbolRef { root, .. } = op.ctx[*op.ctx[nested].last().unwrap_or(&global)] else { return None };
        Some(root)
    };
    if let Some((result, name)) = op.results().get(0).zip(op.get("global").and_then(leaf)) {
        namer.name(result, &op.ctx[name]);
    }
}
