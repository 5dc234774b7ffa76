//! `stablehlo.reduce`, which has a short form for a body that applies one commutative op.

use mlirbc_ir::{Attr, Block, Type, TypeKind, Values};
use mlirbc_tables::OpView;
use mlirbc_text::{Argument, OpState, Operands, Parser, Printed, Printer, RegionStyle, Result};

use super::lists::{parse_integers, print_integers};
use crate::common::assignments::BlockArguments;

/// The ops that the short form can name.
const COMMUTATIVE: [&str; 7] = [
    "stablehlo.add",
    "stablehlo.and",
    "stablehlo.maximum",
    "stablehlo.minimum",
    "stablehlo.multiply",
    "stablehlo.or",
    "stablehlo.xor",
];
const RETURN: &str = "stablehlo.return";

/// `(( operand init : operand )),* (applies op-name tail | tail reducer)`, where
/// `tail` is `across dimensions = [ integer,* ] attr-dict : function-type`
pub(super) fn parse(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    // StableHLO locates this op at what follows its name.
    let name_position = std::mem::replace(&mut op.position, p.position());
    let location = p.op_location(op);
    op.position = name_position;

    let operands = parse_operands(p)?;
    let applied = p.eat("applies").then(|| parse_applied(p)).transpose()?;
    ["across", "dimensions", "="].into_iter().try_for_each(|token| p.expect(token))?;
    let dimensions = parse_integers(p).map(|dimensions| p.ctx.dense_array(Type::I64, &dimensions))?;
    p.set(op, "dimensions", dimensions);
    p.attr_dict(op)?;
    p.expect(":")?;
    let (inputs, results) = p.signature()?;
    p.resolve_each(op, &operands, &inputs)?;
    op.result_types.extend(results);
    match (applied, inputs.first()) {
        (None, _) => parse_reducer(p, op),
        (Some(applied), Some(&input)) => build_body(p, op, applied, input, location),
        (Some(_), None) => Err(op.error("there is no input to apply the op to")),
    }
}

/// `(( operand init : operand )),*`, as the inputs and then the initial values
fn parse_operands(p: &mut Parser<'_>) -> Result<Operands> {
    let (mut inputs, mut initial) = (Operands::new(), Operands::new());
    if p.at("(") {
        p.comma_list(|p| {
            inputs.push(p.between("(", "init", Parser::operand)?);
            initial.push(p.between(":", ")", Parser::operand)?);
            Ok(())
        })?;
    }
    inputs.append(&mut initial);
    Ok(inputs)
}

fn parse_applied(p: &mut Parser<'_>) -> Result<&'static str> {
    let start = p.cursor;
    let name = p.custom_op_name()?;
    let known = COMMUTATIVE.into_iter().find(|known| p.ctx[name] == *known.as_bytes());
    known.ok_or_else(|| start.expected(format_args!("one of {}", COMMUTATIVE.join(", "))))
}

/// `reducer (( argument , argument ))* region`. The block takes all the first arguments, and then all the second.
fn parse_reducer(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    p.expect("reducer")?;
    let (mut first, mut second) = (BlockArguments::new(), BlockArguments::new());
    while p.at("(") {
        first.push(p.between("(", ",", Parser::typed_argument)?);
        second.push(p.typed_argument()?);
        p.expect(")")?;
    }
    first.append(&mut second);
    op.regions.push(p.region(&first)?);
    Ok(())
}

/// Makes the body of the short form. All of it is located where the op is.
fn build_body(p: &mut Parser<'_>, op: &mut OpState, applied: &str, input: Type, implied: Attr) -> Result<()> {
    // The op's own location is still to be parsed, so this only looks ahead.
    let end = p.cursor;
    let location = p.trailing_location()?.unwrap_or(implied.into());
    p.cursor = end;

    let scalar = p.ctx.tensor(&[], p.ctx.element_or_self(input));
    let region = p.body.add_region();
    op.regions.push(region);
    let block = p.add_block(region, &[Argument { location, ..Argument::unnamed(scalar, implied) }; 2])?;
    let mut operands = p.body.arguments(block);
    for (name, result) in [(applied, Some(scalar)), (RETURN, None)] {
        let inner = p.build_op(block, name, implied, |_, inner| {
            inner.operands.extend(operands.iter());
            inner.result_types.extend(result);
            Ok(())
        })?;
        p.locate_op(inner, location);
        operands = p.body.results(inner);
    }
    Ok(())
}

/// The op that the short form would name, if the body is no more than that.
fn find_applied(op: OpView<'_>, block: Block) -> Option<&'static str> {
    let &[applied, last] = op.body.ops(block) else { return None };
    let (applied, last, arguments) = (op.at(applied), op.at(last), op.body.arguments(block));
    let &[scalar] = applied.result_types() else { return None };
    let TypeKind::Tensor { shape, element, encoding: None } = op.ctx[scalar] else { return None };
    let is_implied = op.ctx[shape].is_empty()
        && element == op.ctx.element_or_self(op.operand_types().next()?)
        && op.body.value_types(arguments) == [scalar; 2]
        && applied.operands().iter().copied().eq(arguments.iter())
        && last.is(RETURN)
        && last.operands().iter().copied().eq(applied.results().iter())
        && [applied, last].iter().all(|inner| inner.attributes().is_empty() && inner.regions().is_empty());
    COMMUTATIVE.into_iter().find(|name| is_implied && applied.is(name))
}

pub(super) fn print(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    let region = *op.regions().first()?;
    let &[block] = op.body.blocks(region) else { return None };
    let applied = find_applied(op, block);
    p.comma_separated(op.operand_group(0).iter().zip(op.operand_group(1)), |p, (&input, &initial)| {
        p.between("(", " init: ", |p| p.value(input));
        p.value(initial);
        p.text(")");
    });
    if let Some(applied) = applied {
        p.text(" applies ");
        p.text(applied);
    }
    p.text(" across dimensions = ");
    print_integers(p, &op.integers("dimensions")?);
    p.attr_dict(op, &["dimensions"]);
    p.text(" : ");
    p.functional_type(op.operand_types(), op.result_types());
    if applied.is_none() {
        print_reducer_arguments(p, op.body.arguments(block))?;
        p.region(region, RegionStyle::BODY);
    }
    Some(())
}

fn print_reducer_arguments(p: &mut Printer<'_>, arguments: Values) -> Printed {
    let pairs = arguments.len().is_multiple_of(2).then(|| arguments.len() / 2)?;
    p.newline();
    p.text(" reducer");
    for (first, second) in arguments.iter().zip(arguments.iter().skip(pairs)) {
        p.between("(", ") ", |p| p.comma_separated([first, second], |p, argument| p.argument(argument, &[])));
    }
    p.text(" ");
    Some(())
}
