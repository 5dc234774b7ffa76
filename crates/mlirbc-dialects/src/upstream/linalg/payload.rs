//! `map`, `reduce`, `transpose` and `broadcast`, whose results follow from their outputs.
//!
//! The first two have a short form, such as `{ arith.addf }`, for a body of one op: the payload.

use mlirbc_ir::{Attr, Context, OpName, OpRef, Type, TypeKind, Value, Values};
use mlirbc_tables::{Arity, OpDef, OpView};
use mlirbc_text::{OpState, Parser, Printed, Printer, RegionStyle, Result};
use smallvec::SmallVec;

use super::body::{add_body, add_yield, scalar_arguments};
use super::operands::{self, scalar_type};
use crate::common::cases;

/// The operands of a payload, from the arguments of the body and the number of inputs.
type Wiring = fn(Values, usize) -> SmallVec<Value, 4>;

const INPUTS_ONLY: Wiring = |arguments, inputs| arguments.iter().take(inputs).collect();
const ACCUMULATOR_FIRST: Wiring = |arguments, _| {
    let mut rest = arguments.iter();
    rest.next_back().into_iter().chain(rest).collect()
};

/// The list of dimensions that is an op's only property, if it has one.
fn dimensions_name(def: &OpDef) -> Option<&str> {
    def.properties.first().map(|property| property.name.as_str())
}

/// `operands (name = [ integer,* ])? attr-dict`. Gives the number of inputs.
fn parse_head(p: &mut Parser<'_>, op: &mut OpState) -> Result<usize> {
    let def = op.shared_def().unwrap_or_default();
    let [inputs, outputs] = operands::parse(p, op)?;
    let fits =
        |group: usize, count| def.operands.get(group).is_some_and(|group| group.arity != Arity::One || count == 1);
    if outputs == 0 || !fits(0, inputs) || !fits(1, outputs) {
        return Err(op.error(format!("'{}' cannot have {inputs} input(s) and {outputs} output(s)", def.name)));
    }
    let output_types = op.operands[inputs..].iter().map(|&output| p.body.value_type(output));
    op.result_types.extend(output_types.filter(|&ty| is_ranked_tensor(p.ctx, ty)));
    if let Some(name) = dimensions_name(&def) {
        p.expect(name)?;
        p.expect("=")?;
        let dimensions = p.between("[", "]", |p| p.dense_array_elements(Type::I64))?;
        p.set(op, name, dimensions);
    }
    p.attr_dict(op)?;
    Ok(inputs)
}

fn is_ranked_tensor(ctx: &Context, ty: Type) -> bool {
    matches!(ctx[ty], TypeKind::Tensor { .. })
}

pub(super) fn print_head(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    let implied = op.types_of(op.operand_group(1)).filter(|&ty| is_ranked_tensor(op.ctx, ty));
    if !implied.eq(op.result_types().iter().copied()) {
        return None;
    }
    operands::print(p, op);
    let name = dimensions_name(op.def);
    if let Some(name) = name {
        let dimensions = op.integers(name)?;
        p.between(" ", " = ", |p| p.text(name));
        p.between("[", "] ", |p| p.integers(&dimensions));
    }
    p.attr_dict(op, name.as_slice());
    Some(())
}

/// `head`, for an op whose body yields its input
pub(super) fn parse_rearrange(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    parse_head(p, op)?;
    let mut arguments = scalar_arguments(p, &op.operands);
    for (argument, &operand) in arguments.iter_mut().zip(&op.operands) {
        argument.location = p.location_of(operand);
    }
    let (block, location) = (add_body(p, op, &arguments)?, p.op_location(op));
    add_yield(p, block, location, p.body.arguments(block).get(0))
}

pub(super) fn parse_map(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    let with_outputs = op.def().is_some_and(|def| def.data.get("init-argument").is_some());
    parse_with_body(p, op, INPUTS_ONLY, with_outputs)
}

pub(super) fn print_map(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    print_with_body(p, op, INPUTS_ONLY)
}

pub(super) fn parse_reduce(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    parse_with_body(p, op, ACCUMULATOR_FIRST, true)
}

pub(super) fn print_reduce(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    print_with_body(p, op, ACCUMULATOR_FIRST)
}

/// `{ op-name dictionary? } head | head ( argument,* ) region`
fn parse_with_body(p: &mut Parser<'_>, op: &mut OpState, wiring: Wiring, with_outputs: bool) -> Result<()> {
    let short_form = |p: &mut Parser<'_>| Ok((p.custom_op_name()?, p.optional_dictionary()?));
    let payload: Option<(OpName, Attr)> = p.at("{").then(|| p.between("{", "}", short_form)).transpose()?;
    let inputs = parse_head(p, op)?;
    let Some((name, attributes)) = payload else {
        let arguments = p.list_of("(", ")", Parser::argument_with_attributes)?;
        op.regions.push(p.region(&arguments)?);
        return Ok(());
    };
    let arguments = scalar_arguments(p, &op.operands);
    let block = add_body(p, op, if with_outputs { &arguments } else { &arguments[..inputs] })?;
    let (name, location) = (p.ctx.lossy(p.ctx.op_name_str(name)).into_owned(), p.op_location(op));
    let payload = p.build_op(block, &name, location, |p, payload| {
        payload.operands.extend(wiring(p.body.arguments(block), inputs));
        payload.result_types.extend(arguments.last().map(|output| output.ty));
        p.set_attributes(payload, attributes);
        Ok(())
    })?;
    add_yield(p, block, location, p.body.results(payload).get(0))
}

/// The op that the short form would imply, if the body is no more than that.
fn find_payload<'a>(op: OpView<'a>, wiring: Wiring) -> Option<OpRef<'a>> {
    let &[block] = op.body.blocks(*op.regions().first()?) else { return None };
    let &[payload, last] = op.body.ops(block) else { return None };
    let (payload, last) = (op.at(payload), op.at(last));
    let wired = wiring(op.body.arguments(block), op.operand_group(0).len());
    let is_implied = !wired.is_empty()
        && *payload.operands() == *wired
        && *payload.result_types() == [scalar_type(op.ctx, op.operand_types().last()?)]
        && payload.regions().is_empty()
        && last.attributes().is_empty()
        && last.operands().iter().copied().eq(payload.results().iter());
    is_implied.then_some(payload)
}

fn print_with_body(p: &mut Printer<'_>, op: OpView<'_>, wiring: Wiring) -> Printed {
    if let Some(payload) = find_payload(op, wiring) {
        p.between(" { ", " }", |p| print_payload(p, payload));
        return print_head(p, op);
    }
    print_head(p, op)?;
    let region = *op.regions().first()?;
    p.indented(|p| {
        p.newline();
        let arguments = op.body.entry_arguments(region).iter();
        p.between("(", ") ", |p| p.comma_separated(arguments, |p, argument| p.argument(argument, &[])));
        p.region(region, RegionStyle::BODY);
    });
    Some(())
}

/// Of all defaults, the short form leaves out only that of the fast-math flags.
fn print_payload(p: &mut Printer<'_>, payload: OpRef<'_>) {
    p.text(payload.name());
    let mut entries = match p.def_of(payload) {
        Some(def) => p.attributes_except(OpView { op: payload, def: &def }, &[]),
        None => payload.attributes().into(),
    };
    if let Some(position) =
        entries.iter().position(|entry| cases::unwrap_named(p.ctx, entry.value, "arith.fastmath") == Some(0))
    {
        entries.remove(position);
    }
    p.optional_dictionary(" ", &entries);
}
