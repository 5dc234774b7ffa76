//! `scf.forall` and `scf.parallel`.

use std::iter::repeat_n;

use mlirbc_ir::{DYNAMIC, Type, Value};
use mlirbc_tables::{OPERAND_SEGMENTS, OpView};
use mlirbc_text::{Argument, OpState, Operands, Parser, Printed, Printer, RegionStyle, Result};

use crate::common::assignments::Assignments;
use crate::common::constants::constant_integer;
use crate::common::flag;
use crate::common::index_list::{self, IndexList, ROUND};
use crate::common::regions::{self, LoopBody};

/// The properties that hold the constant parts of a `forall`'s range.
const STATIC_RANGE: [&str; 3] = ["staticLowerBound", "staticUpperBound", "staticStep"];

/// What stands before the lower bounds, the upper bounds and the steps.
const RANGE_TOKENS: [&str; 3] = ["=", "to", "step"];

/// `in index-list | = index-list to index-list step index-list`
fn parse_forall_range(p: &mut Parser<'_>, rank: usize) -> Result<[IndexList; 3]> {
    let is_normalized = p.at("in");
    let mut list_after = |token| p.expect(token).and_then(|()| IndexList::parse(p, ROUND, false));
    if is_normalized {
        return Ok([IndexList::repeated(0, rank), list_after("in")?, IndexList::repeated(1, rank)]);
    }
    Ok([list_after("=")?, list_after("to")?, list_after("step")?])
}

/// `induction-variables range (shared_outs carried)? region attr-dict`
pub(super) fn parse_forall(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    let mut arguments = regions::parse_induction_variables(p)?;
    let range = parse_forall_range(p, arguments.len())?;
    for (list, name) in range.iter().zip(STATIC_RANGE) {
        p.resolve_as(op, &list.values, Type::INDEX)?;
        let constants = list.attribute(p);
        p.set(op, name, constants);
    }
    let mut shared = Assignments::parse_carried(p, op, "shared_outs")?;
    shared.resolve_as_results(p, op)?;
    let [lower, upper, steps] = range.map(|list| list.values.len());
    p.set_operand_segments(op, &[lower, upper, steps, shared.values.len()]);
    arguments.extend(shared.arguments);
    parse_forall_body(p, op, &arguments)?;
    p.attr_dict(op)
}

/// The implied terminator has a region of its own, with an empty block.
fn parse_forall_body(p: &mut Parser<'_>, op: &mut OpState, arguments: &[Argument]) -> Result<()> {
    let region = p.region(arguments)?;
    op.regions.push(region);
    p.ensure_terminator_with(op, region, "scf.forall.in_parallel", |p, terminator| {
        let region = p.body.add_region();
        terminator.regions.push(region);
        p.ensure_block(region).map(drop)
    })
}

/// Whether each item of a list is `wanted`, be it as a number or as the result of a constant.
fn all_equal(op: OpView<'_>, values: &[Value], constants: &[i64], wanted: i64) -> bool {
    constants.iter().all(|&constant| constant == wanted || constant == DYNAMIC)
        && values.iter().all(|&value| constant_integer(*op, value) == Some(wanted))
}

pub(super) fn print_forall(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    let [lower, upper, steps] = STATIC_RANGE.map(|name| op.integers(name));
    let (lower, upper, steps) = (lower?, upper?, steps?);
    let same_ranks = lower.len() == upper.len() && steps.len() == upper.len();
    let body = LoopBody::of(op, upper.len(), Type::INDEX, op.operand_group(3)).filter(|_| same_ranks)?;
    regions::print_induction_variables(p, body.induction_variables);
    if all_equal(op, op.operand_group(0), &lower, 0) && all_equal(op, op.operand_group(2), &steps, 1) {
        p.text(" in ");
        index_list::print(p, ROUND, op.operand_group(1), &upper)?;
    } else {
        for (group, constants) in [lower, upper, steps].iter().enumerate() {
            p.between(" ", " ", |p| p.text(RANGE_TOKENS[group]));
            index_list::print(p, ROUND, op.operand_group(group), constants)?;
        }
    }
    body.print_carried(p, " shared_outs");
    regions::print_body(p, op, body.region);
    p.attr_dict(op, &[STATIC_RANGE[0], STATIC_RANGE[1], STATIC_RANGE[2], OPERAND_SEGMENTS]);
    Some(())
}

/// The property of a `parallel` whose bounds are unsigned, which only later producers have.
const UNSIGNED: &str = "unsignedCmp";

/// `unsigned? induction-variables = ( operands ) to ( operands ) step ( operands ) (init ( operands ))?
/// (-> result-types)? body attr-dict`
pub(super) fn parse_parallel(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    if op.def().is_some_and(|def| def.property(UNSIGNED).is_some()) {
        flag::parse(p, op, "unsigned", UNSIGNED);
    }
    let variables = regions::parse_induction_variables(p)?;
    let rank = variables.len();
    for token in RANGE_TOKENS {
        p.expect(token)?;
        let start = p.cursor;
        let operands = p.operands_in("(", ")")?;
        if operands.len() != rank {
            return Err(start.expected(format_args!("{rank} operand(s), one for each induction variable")));
        }
        p.resolve_as(op, &operands, Type::INDEX)?;
    }
    let initial = if p.eat("init") { p.operands_in("(", ")")? } else { Operands::new() };
    let types = p.optional_arrow_types()?;
    p.resolve_each(op, &initial, &types)?;
    op.result_types.extend(types);
    p.set_operand_segments(op, &[rank, rank, rank, initial.len()]);
    regions::parse_body(p, op, &variables)?;
    p.attr_dict(op)
}

pub(super) fn print_parallel(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    let (region, rank, initial) = (*op.regions().first()?, op.operand_group(2).len(), op.operand_group(3));
    if !op.types_of(initial).eq(op.result_types().iter().copied()) {
        return None;
    }
    let has_flag = op.def.property(UNSIGNED).is_some();
    if has_flag {
        flag::print(p, op, "unsigned", UNSIGNED);
    }
    regions::print_induction_variables(p, regions::arguments_of(op, region, repeat_n(Type::INDEX, rank))?);
    for (group, token) in RANGE_TOKENS.into_iter().enumerate() {
        p.between(" ", " (", |p| p.text(token));
        p.values(op.operand_group(group));
        p.text(")");
    }
    if !initial.is_empty() {
        p.between(" init (", ")", |p| p.values(initial));
    }
    p.optional_arrow_types(op.result_types());
    p.text(" ");
    p.region(region, RegionStyle::BODY);
    p.attr_dict(op, if has_flag { &[OPERAND_SEGMENTS, UNSIGNED] } else { &[OPERAND_SEGMENTS] });
    Some(())
}
