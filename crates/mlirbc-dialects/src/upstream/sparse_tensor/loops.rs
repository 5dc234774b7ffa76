//! Loops over iteration spaces. A body's arguments are the carried values, the coordinates and
//! then the iterators.

use mlirbc_ir::{Context, Type, Value, Values};
use mlirbc_tables::{OPERAND_SEGMENTS, OpView};
use mlirbc_text::{Argument, OpState, Operand, Parser, Printed, Printer, Result};

use crate::common::assignments::{self, Assignments, BlockArguments};
use crate::common::regions;

const ITERATION_SPACE: &str = "sparse_tensor.iter_space";
/// The property with a bit for each level whose coordinate is an argument.
const USED_LEVELS: &str = "crdUsedLvls";
/// The property with, for each region, a bit for each space whose iterator is an argument.
const CASES: &str = "cases";

/// `(%name | _),+`, as a bit for each position that has a name, and those names
fn parse_used(p: &mut Parser<'_>, ty_at: impl Fn(usize) -> Option<Type>) -> Result<(i64, BlockArguments)> {
    let (mut bits, mut arguments, mut position) = (0, BlockArguments::new(), 0);
    p.comma_list(|p| {
        let ty = ty_at(position).filter(|_| position < 64).ok_or_else(|| p.error("this list is too long"))?;
        if !p.eat("_") {
            bits |= 1 << position;
            arguments.push(p.untyped_argument(ty)?);
        }
        position += 1;
        Ok(())
    })?;
    Ok((bits, arguments))
}

fn print_used(p: &mut Printer<'_>, bits: i64, count: usize, arguments: Values) -> Printed {
    let mut arguments = arguments.iter();
    p.try_comma_separated(0..count.min(64), |p, position| {
        if bits >> position & 1 == 0 {
            p.text("_")
        } else {
            p.value(arguments.next()?)
        }
        Some(())
    })
}

/// What stands between a loop's spaces and its types.
struct Header {
    coordinates: BlockArguments,
    carried: Assignments,
}

impl Header {
    /// `(at ( used ))? (iter_args assignments)? :`
    fn parse(p: &mut Parser<'_>, op: &mut OpState) -> Result<Self> {
        let list = |p: &mut Parser<'_>| p.between("(", ")", |p| parse_used(p, |_| Some(Type::INDEX)));
        let (used, coordinates) = p.eat("at").then(|| list(p)).transpose()?.unwrap_or_default();
        let used = p.ctx.integer(Type::I64, used);
        p.set(op, USED_LEVELS, used);
        let carried = p.eat("iter_args").then(|| Assignments::parse(p)).transpose()?.unwrap_or_default();
        p.expect(":").map(|()| Self { coordinates, carried })
    }

    /// `(-> types)?`, after the types of the spaces. Gives the types of their iterators.
    fn resolve(
        &mut self,
        p: &mut Parser<'_>,
        op: &mut OpState,
        spaces: &[Operand],
        types: &[Type],
    ) -> Result<Vec<Type>> {
        p.resolve_each(op, spaces, types)?;
        op.result_types.extend(p.optional_arrow_types()?);
        self.carried.resolve_as_results(p, op)?;
        let iterator = |&space: &Type| {
            let parameters = p.ctx.type_parameters(space, ITERATION_SPACE)?.to_vec();
            Some(p.ctx.dialect_type("sparse_tensor.iterator", &parameters))
        };
        types.iter().map(iterator).collect::<Option<_>>().ok_or_else(|| op.error("expected iteration spaces"))
    }

    fn parse_body(&self, p: &mut Parser<'_>, op: &mut OpState, iterators: &[Argument]) -> Result<()> {
        regions::parse_body(p, op, &[&self.carried.arguments[..], &self.coordinates, iterators].concat())
    }
}

fn level_count(ctx: &Context, space: Type) -> Option<usize> {
    let &[_, first, end] = ctx.type_parameters(space, ITERATION_SPACE)? else { return None };
    ctx.as_integer(end?)?.checked_sub(ctx.as_integer(first?)?)?.try_into().ok()
}

/// Prints the header with the names of the first body's arguments, and gives how many it shows.
fn print_header(p: &mut Printer<'_>, op: OpView<'_>, space: Value) -> Option<usize> {
    let (initial, used) = (op.operands_named("initArgs"), op.integer(USED_LEVELS)?);
    let arguments = op.body.entry_arguments(*op.regions().first()?);
    let shown = Some(initial.len() + used.count_ones() as usize).filter(|&shown| shown <= arguments.len())?;
    if used != 0 {
        let levels = level_count(op.ctx, op.body.value_type(space))?;
        p.between(" at(", ")", |p| print_used(p, used, levels, arguments.slice(initial.len()..shown)))?;
    }
    assignments::print(p, " iter_args", arguments, initial);
    Some(shown)
}

/// `%iterator in operand header type (-> types)? region attr-dict`
pub(super) fn parse_iterate(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    let mut iterator = p.untyped_argument(Type::NONE)?;
    p.expect("in")?;
    let space = p.operand()?;
    let mut header = Header::parse(p, op)?;
    let ty = p.ty()?;
    iterator.ty = header.resolve(p, op, &[space], &[ty])?[0];
    header.parse_body(p, op, &[iterator])?;
    p.attr_dict(op)
}

pub(super) fn print_iterate(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    let (space, body) = (op.operand("iterSpace")?, *op.regions().first()?);
    let iterator = op.body.entry_arguments(body).iter().next_back()?;
    p.between(" ", " in ", |p| p.value(iterator));
    p.value(space);
    print_header(p, op, space)?;
    p.between(" : ", " ", |p| p.value_types(&[space]));
    p.optional_arrow_types(op.result_types());
    regions::print_body(p, op, body);
    p.attr_dict(op, &[USED_LEVELS]);
    Some(())
}

/// `( operands ) header ( types ) (-> types)? (case used region)+ attr-dict`
pub(super) fn parse_coiterate(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    let spaces = p.operands_in("(", ")")?;
    let mut header = Header::parse(p, op)?;
    let types = p.between("(", ")", Parser::type_list)?;
    let iterator_types = header.resolve(p, op, &spaces, &types)?;
    p.set_operand_segments(op, &[spaces.len(), header.carried.values.len()]);
    let mut cases = Vec::new();
    while p.eat("case") {
        let (case, iterators) = parse_used(p, |position| iterator_types.get(position).copied())?;
        cases.push(case);
        header.parse_body(p, op, &iterators)?;
    }
    let cases = p.ctx.integer_array(Type::I64, &cases);
    p.set(op, CASES, cases);
    p.attr_dict(op)
}

pub(super) fn print_coiterate(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    let spaces = op.operands_named("iterSpaces");
    p.between(" (", ")", |p| p.values(spaces));
    let shown = print_header(p, op, *spaces.first()?)?;
    p.between(" : (", ")", |p| p.value_types(spaces));
    p.optional_arrow_types(op.result_types());
    let first = op.body.entry_arguments(*op.regions().first()?);
    let cases = op.integers(CASES).filter(|cases| cases.len() == op.regions().len())?;
    for (case, &body) in cases.into_iter().zip(op.regions()) {
        let arguments = op.body.entry_arguments(body);
        arguments.iter().zip(first.iter()).take(shown).for_each(|(argument, named)| p.shadow(argument, named));
        p.newline();
        p.text("case ");
        print_used(p, case, spaces.len(), arguments.slice(shown..arguments.len()))?;
        regions::print_body(p, op, body);
    }
    p.attr_dict(op, &[USED_LEVELS, CASES, OPERAND_SEGMENTS]);
    Some(())
}
