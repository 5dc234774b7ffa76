//! The ops of `util` that have a syntax of their own.

use mlirbc_ir::{Attr, AttrKind, Context, Type};
use mlirbc_tables::OpView;
use mlirbc_text::{Arguments, OpState, Operands, Parser, Printed, Printer, Result};

const ASSUMPTION: &str = "util.int.assumption";

/// `(operand (assumption | [ assumption,* ])),+ : types attr-dict`
pub(super) fn parse_assume_int(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    let (mut operands, mut lists) = (Operands::new(), Vec::new());
    let assumption = |p: &mut Parser<'_>| p.stripped_attribute(ASSUMPTION, None);
    p.comma_list(|p| {
        operands.push(p.operand()?);
        let list = if p.at("[") { p.list_of("[", "]", assumption)? } else { [assumption(p)?].into() };
        lists.push(p.ctx.array(&list));
        Ok(())
    })?;
    let lists = p.ctx.array(&lists);
    p.set(op, "assumptions", lists);
    p.expect(":")?;
    let types = p.type_list()?;
    p.resolve_each(op, &operands, &types)?;
    op.result_types.extend(types);
    p.attr_dict(op)
}

pub(super) fn print_assume_int(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    let (operands, lists) = (op.operands(), op.ctx.as_array(op.get("assumptions")?)?);
    if operands.is_empty() || lists.len() != operands.len() || !op.operand_types().eq(op.result_types().iter().copied())
    {
        return None;
    }
    let line = |p: &mut Printer<'_>, indent: &str| {
        p.newline();
        p.text(indent);
    };
    p.text(" ");
    p.try_comma_separated(operands.iter().zip(lists), |p, (&operand, &list)| {
        if operands.len() > 1 {
            line(p, "    ");
        }
        p.value(operand);
        let list = op.ctx.as_array(list)?;
        let (open, close) = if list.len() == 1 { ("", "") } else { ("[", "]") };
        p.between(open, close, |p| p.comma_separated(list, |p, &it| p.stripped_as(ASSUMPTION, it)));
        Some(())
    })?;
    if operands.len() > 1 {
        line(p, " ");
    }
    p.text(" : ");
    p.value_types(operands);
    p.attr_dict(op, &["assumptions"]);
    Some(())
}

/// `attr-dict (symbol-ref : type | attribute)`
pub(super) fn parse_unfoldable_constant(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    p.attr_dict(op)?;
    let (start, value) = (p.cursor, p.attribute()?);
    let ty = match p.ctx[value] {
        AttrKind::SymbolRef { .. } => p.colon_type()?,
        kind => kind.ty().ok_or_else(|| start.expected("an attribute with a type"))?,
    };
    p.set(op, "value", value);
    op.result_types.push(ty);
    Ok(())
}

pub(super) fn print_unfoldable_constant(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    let (value, ty) = (op.get("value")?, *op.result_types().first()?);
    let is_symbol = matches!(op.ctx[value], AttrKind::SymbolRef { .. });
    (is_symbol || op.ctx[value].ty() == Some(ty)).then_some(())?;
    p.text(" ");
    p.attr_dict(op, &["value"]);
    if !op.attributes().is_empty() {
        p.text(" ");
    }
    p.attribute(value);
    if is_symbol {
        p.colon_type(ty);
    }
    Some(())
}

/// The parameter of a `!util.list`, which `!util.list<?>` lacks.
fn list_element(ctx: &Context, list: Type) -> Option<Option<Attr>> {
    ctx.type_parameters(list, "util.list")?.first().copied()
}

/// `ListElement(type($a), type($b), "list last"?)`: `type (-> type)?`, where one is a list and the other an item of it.
/// The list alone implies an item of its element type.
pub(super) fn parse_list_element(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let (start, first) = (p.cursor, p.ty()?);
    let types = if p.eat("->") {
        [first, p.ty()?]
    } else {
        let element = list_element(p.ctx, first).ok_or_else(|| start.expected("a '!util.list'"))?;
        let element = element.and_then(|element| p.ctx.as_type(element));
        let element = element.unwrap_or_else(|| p.ctx.dialect_type("util.variant", &[]));
        if arguments.text(2) == Some("list last") { [element, first] } else { [first, element] }
    };
    arguments.set_types(op, 0, &types[..1]);
    arguments.set_types(op, 1, &types[1..]);
    Ok(())
}

pub(super) fn print_list_element(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let (first, second) = (*arguments.types(op, 0).first()?, *arguments.types(op, 1).first()?);
    let (list, item) = if arguments.text(2) == Some("list last") { (second, first) } else { (first, second) };
    let is_implied = match list_element(op.ctx, list)? {
        Some(element) => op.ctx.as_type(element) == Some(item),
        None => op.ctx.type_parameters(item, "util.variant").is_some(),
    };
    if is_implied {
        p.ty(list);
    } else {
        p.ty(first);
        p.text(" -> ");
        p.ty(second);
    }
    Some(())
}
