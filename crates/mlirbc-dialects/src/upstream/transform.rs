//! The `transform` dialect and its extensions.

use mlirbc_ir::{Attr, DYNAMIC, Type, Value};
use mlirbc_tables::{OpView, Presence};
use mlirbc_text::{Arguments, Hook, HookSet, OpState, Operands, Parser, Printed, Printer, Result};

use crate::common::index_list::{self, IndexList, SQUARE};
use crate::common::parameters::parse_entries;

pub(crate) const HOOKS: HookSet = HookSet {
    namespace: "transform",
    hooks: &[
        ("ApplyRegisteredPassOptions", Hook::Directive(parse_options, print_options)),
        ("ForeachMatchSymbols", Hook::Directive(parse_matchers, print_matchers)),
        ("IntegerOrValue", Hook::Directive(parse_integer_or_value, print_integer_or_value)),
        ("PackedOrDynamicIndexList", Hook::Directive(parse_packed_list, print_packed_list)),
        ("SemiFunctionType", Hook::Directive(parse_semi_function, print_semi_function)),
        ("SequenceOpOperands", Hook::Directive(parse_bindings, print_bindings)),
        ("TransformMatchDims", Hook::Directive(parse_positions, print_positions)),
    ],
};

/// Stands in a pass's options for the operand at an index.
const OPTION_OPERAND: &str = "transform.param_operand";

/// `{ ((word | string) = option),* }`
fn parse_options(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let mut operands = Operands::new();
    let entries = |p: &mut Parser<'_>| {
        if p.at("}") { Ok(Attr::EMPTY_DICTIONARY) } else { parse_entries(p, |p| parse_option(p, &mut operands)) }
    };
    arguments.set_property(op, 0, p.between("{", "}", entries)?);
    arguments.set_operands(op, 1, &operands);
    Ok(())
}

/// `operand | [ option,* ] | attribute`
fn parse_option(p: &mut Parser<'_>, operands: &mut Operands) -> Result<Attr> {
    if p.at("[") {
        let items = p.nested(|p| p.list_of("[", "]", |p| parse_option(p, operands)))?;
        return Ok(p.ctx.array(&items));
    }
    if !p.at("%") {
        return p.attribute();
    }
    let index = p.ctx.integer(Type::I64, operands.len() as i64);
    operands.push(p.operand()?);
    Ok(p.ctx.dialect_attr(OPTION_OPERAND, &[Some(index)]))
}

fn print_options(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    p.between("{", "}", |p| {
        p.try_comma_separated(op.ctx.as_dictionary(arguments.property(op, 0)?)?, |p, entry| {
            p.quoted(&op.ctx[entry.name]);
            p.text(" = ");
            print_option(p, entry.value, arguments.operands(op, 1))
        })
    })
}

fn print_option(p: &mut Printer<'_>, option: Attr, operands: &[Value]) -> Printed {
    let ctx = p.ctx;
    let mut printed = Some(());
    if let Some(items) = ctx.as_array(option) {
        let list = |p: &mut Printer<'_>| p.try_comma_separated(items, |p, &item| print_option(p, item, operands));
        p.nested(|p| printed = p.between("[", "]", list));
    } else if let Some(&[index]) = ctx.attr_parameters(option, OPTION_OPERAND) {
        p.value(*operands.get(usize::try_from(ctx.as_integer(index?)?).ok()?)?);
    } else {
        p.attribute(option);
    }
    printed
}

/// `(@matcher -> @action),+`
fn parse_matchers(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let (mut matchers, mut actions) = (Vec::new(), Vec::new());
    p.comma_list(|p| {
        matchers.push(p.symbol_ref()?);
        p.expect("->")?;
        actions.push(p.symbol_ref()?);
        Ok(())
    })?;
    arguments.set_property(op, 0, p.ctx.array(&matchers));
    arguments.set_property(op, 1, p.ctx.array(&actions));
    Ok(())
}

fn print_matchers(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let list = |position| op.ctx.as_array(arguments.property(op, position)?);
    let (matchers, actions) = (list(0)?, list(1)?);
    p.comma_separated(matchers.iter().zip(actions), |p, (&matcher, &action)| {
        p.indented(|p| p.indented(Printer::newline));
        p.attribute(matcher);
        p.text(" -> ");
        p.attribute(action);
    });
    (matchers.len() == actions.len()).then_some(())
}

/// `integer | operand`. With an operand, an integer that the op must have is the dynamic marker.
fn parse_integer_or_value(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let is_required = arguments.property_def(op, 0).is_some_and(|property| property.presence == Presence::Required);
    let integer = if p.at("%") {
        arguments.set_operands(op, 1, &[p.operand()?]);
        is_required.then_some(DYNAMIC)
    } else {
        Some(p.expect_integer()?)
    };
    if let Some(integer) = integer {
        arguments.set_property(op, 0, p.ctx.integer(if is_required { Type::I64 } else { Type::INDEX }, integer));
    }
    Ok(())
}

fn print_integer_or_value(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let integer = arguments.property(op, 0).and_then(|integer| op.ctx.as_integer(integer));
    match (integer, arguments.operands(op, 1)) {
        (None | Some(DYNAMIC), &[value]) => p.value(value),
        (Some(integer), []) => p.integer(integer),
        _ => return None,
    }
    Some(())
}

/// `* ( operand ) | index-list`
fn parse_packed_list(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let list = if p.eat("*") {
        arguments.set_operands(op, 0, &[p.between("(", ")", Parser::operand)?]);
        IndexList::default()
    } else {
        IndexList::parse(p, SQUARE, false)?
    };
    arguments.set_operands(op, 1, &list.values);
    arguments.set_property(op, 2, list.attribute(p));
    Ok(())
}

fn print_packed_list(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    if let &[packed] = arguments.operands(op, 0) {
        p.between("*(", ")", |p| p.value(packed));
        return arguments.operands(op, 1).is_empty().then_some(());
    }
    index_list::print(p, SQUARE, arguments.operands(op, 1), &op.ctx.as_integers(arguments.property(op, 2)?)?)
}

/// `type | ( type ) -> results`. The first form is only for ops that may have no result.
fn parse_semi_function(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    if !p.at("(") && arguments.text(2) != Some("false") {
        return p.ty().map(|ty| arguments.set_types(op, 0, &[ty]));
    }
    arguments.set_types(op, 0, &[p.between("(", ")", Parser::ty)?]);
    p.expect("->")?;
    p.result_types().map(|types| arguments.set_types(op, 1, &types))
}

fn print_semi_function(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    match *arguments.types(op, 1) {
        [] => p.types(arguments.types(op, 0)),
        ref results => p.functional_type(arguments.types(op, 0), results),
    }
    Some(())
}

/// `(operands : (types | ( types )))?`, of which the first is the root
fn parse_bindings(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let operands = p.operand_list()?;
    let Some((&root, extra)) = operands.split_first() else { return Ok(()) };
    p.expect(":")?;
    let types = if p.at("(") { p.between("(", ")", Parser::type_list)? } else { p.type_list()? };
    arguments.set_operands(op, 0, &[root]);
    arguments.set_types(op, 1, &types[..1]);
    arguments.set_operands(op, 2, extra);
    arguments.set_types(op, 3, &types[1..]);
    Ok(())
}

fn print_bindings(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let (open, close) = match (arguments.operands(op, 0), arguments.operands(op, 2)) {
        ([], extra) => return extra.is_empty().then_some(()),
        (_, []) => (" : ", ""),
        _ => (" : (", ")"),
    };
    p.values(op.operands());
    p.between(open, close, |p| p.types(op.operand_types()));
    Some(())
}

/// `all | except ( integer,+ ) | integer,+`
fn parse_positions(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let mut positions = Vec::new();
    let mut list = |p: &mut Parser<'_>| p.comma_list(|p| p.expect_integer().map(|position| positions.push(position)));
    if p.eat("all") {
        arguments.set_property(op, 2, Attr::UNIT);
    } else if p.eat("except") {
        arguments.set_property(op, 1, Attr::UNIT);
        p.between("(", ")", list)?;
    } else {
        list(p)?;
    }
    arguments.set_property(op, 0, p.ctx.dense_array(Type::I64, &positions));
    Ok(())
}

fn print_positions(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let positions = op.ctx.as_integers(arguments.property(op, 0)?)?;
    let (open, close) = match (arguments.property(op, 1), arguments.property(op, 2)) {
        (None, None) => ("", ""),
        (Some(_), None) => ("except(", ")"),
        (None, Some(_)) if positions.is_empty() => ("all", ""),
        _ => return None,
    };
    p.between(open, close, |p| p.integers(&positions));
    Some(())
}
