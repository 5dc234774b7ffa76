//! Globals, exports, and the references to them.

use mlirbc_ir::{Attr, AttrKind, Context, Type};
use mlirbc_tables::OpView;
use mlirbc_text::{Arguments, OpState, Parser, Printed, Printer, Result};

/// `EntryPoints($symbols)`: `symbol-ref | { symbol-ref,* }`
pub(super) fn parse_entry_points(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let symbols = if p.at("{") { p.list_of("{", "}", Parser::symbol_ref)? } else { [p.symbol_ref()?].into() };
    arguments.set_property(op, 0, p.ctx.array(&symbols));
    Ok(())
}

pub(super) fn print_entry_points(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let symbols = op.ctx.as_array(arguments.property(op, 0)?)?;
    let (open, close) = if symbols.len() == 1 { ("", "") } else { ("{", "}") };
    let is_symbol = |symbol| matches!(op.ctx[symbol], AttrKind::SymbolRef { .. });
    p.between(open, close, |p| p.try_comma_separated(symbols, |p, &it| is_symbol(it).then(|| p.attribute(it))))
}

/// `SymbolAlias($sym_name, $function_ref)`: `@function (as ( string ))?`, where the string is the op's own name
pub(super) fn parse_alias(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let function = p.symbol_name()?;
    let name = if p.eat("as") { p.between("(", ")", Parser::string)? } else { function };
    arguments.set_property(op, 0, p.ctx.string_attr(name));
    arguments.set_property(op, 1, p.ctx.symbol_ref(function));
    Ok(())
}

pub(super) fn print_alias(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let name = op.ctx.as_string(arguments.property(op, 0)?)?;
    let function = flat_symbol(op.ctx, arguments.property(op, 1)?)?;
    p.symbol_name(function);
    if name != function {
        p.between(" as(", ")", |p| p.quoted(name));
    }
    Some(())
}

/// The name that a reference without `::` holds.
pub(super) fn flat_symbol(ctx: &Context, reference: Attr) -> Option<&[u8]> {
    match ctx[reference] {
        AttrKind::SymbolRef { root, nested } if ctx[nested].is_empty() => Some(&ctx[root]),
        _ => None,
    }
}

fn type_of(ctx: &Context, value: Attr) -> Type {
    ctx[value].ty().unwrap_or(Type::NONE)
}

/// `GlobalType($type, $initial_value)`: `: type | (: type)? = attribute`
pub(super) fn parse_global_type(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let mut ty = if p.at("=") { None } else { Some(p.colon_type()?) };
    if p.eat("=") {
        let value = p.attribute()?;
        arguments.set_property(op, 1, value);
        ty.get_or_insert(type_of(p.ctx, value));
    }
    arguments.set_property(op, 0, p.ctx.type_attr(ty.unwrap_or(Type::NONE)));
    Ok(())
}

pub(super) fn print_global_type(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let (ty, value) = (op.ctx.as_type(arguments.property(op, 0)?)?, arguments.property(op, 1));
    let shows_type = value.is_none_or(|value| type_of(op.ctx, value) != ty);
    if shows_type {
        p.text(": ");
        p.ty(ty);
    }
    if let Some(value) = value {
        p.text(if shows_type { " = " } else { "= " });
        p.attribute(value);
    }
    Some(())
}
