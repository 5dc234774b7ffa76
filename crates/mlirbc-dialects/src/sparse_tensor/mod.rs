//! The `sparse_tensor` dialect.

mod encoding;

use mlirbc_ir::{Attr, Context, Type};
use mlirbc_tables::OpView;
use mlirbc_text::{
    Arguments, Hook, HookSet, OpState, Operands, ParameterValues, Parser, Printed, Printer, RegionStyle, Result,
};

pub(crate) const HOOKS: HookSet = HookSet {
    namespace: "sparse_tensor",
    hooks: &[
        ("encoding", Hook::Attr(encoding::parse, encoding::print)),
        ("bound", Hook::Parameters(encoding::parse_bound, encoding::print_bound)),
        ("iterate", Hook::Op(parse_iterate, print_iterate)),
        ("LevelRange", Hook::Parameters(parse_type_levels, |p, values| print_levels(p, values[0]?, values[1]?))),
        ("LevelRange", Hook::Directive(parse_op_levels, print_op_levels)),
    ],
};

const ITERATION_SPACE: &str = "sparse_tensor.iter_space";
/// The property with a bit for each level whose coordinate is an argument.
const USED_LEVELS: &str = "crdUsedLvls";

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
        p.between(" to ", "", |p| p.integer(end));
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

/// `%iterator in operand (at ( (%name | _),* ))? (iter_args ( (%name = operand),* ))? : type (-> types)?
/// region attr-dict`
///
/// The region's arguments are the carried values, the coordinates and then the iterator.
fn parse_iterate(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    let mut iterator = p.untyped_argument(Type::NONE)?;
    p.expect("in")?;
    let space = p.operand()?;
    let mut coordinates = Vec::new();
    if p.eat("at") {
        let coordinate = |p: &mut Parser<'_>| (!p.eat("_")).then(|| p.untyped_argument(Type::INDEX)).transpose();
        coordinates = p.list_of("(", ")", coordinate)?.into_vec();
    }
    if coordinates.len() > 64 {
        return Err(op.error("a space has at most 64 levels"));
    }
    let used = coordinates.iter().rev().fold(0, |bits, coordinate| bits << 1 | i64::from(coordinate.is_some()));
    let used = p.ctx.integer(Type::I64, used);
    p.set(op, USED_LEVELS, used);
    let (mut arguments, mut initial) = (Vec::new(), Operands::new());
    if p.eat("iter_args") {
        p.delimited("(", ")", |p| {
            arguments.push(p.untyped_argument(Type::NONE)?);
            p.expect("=")?;
            p.operand().map(|value| initial.push(value))
        })?;
    }
    let start = p.cursor;
    let ty = p.colon_type()?;
    let parameters =
        p.ctx.type_parameters(ty, ITERATION_SPACE).ok_or_else(|| start.expected("an iteration space"))?.to_vec();
    iterator.ty = p.ctx.dialect_type("sparse_tensor.iterator", &parameters);
    let types = p.optional_arrow_types()?;
    p.resolve(op, space, ty)?;
    p.resolve_each(op, &initial, &types)?;
    arguments.iter_mut().zip(&types).for_each(|(argument, &ty)| argument.ty = ty);
    arguments.extend(coordinates.into_iter().flatten().chain([iterator]));
    op.result_types.extend(types);
    let body = p.region(&arguments)?;
    op.regions.push(body);
    p.ensure_terminator(op, body)?;
    p.attr_dict(op)
}

fn level_count(ctx: &Context, space: Type) -> Option<i64> {
    let &[_, first, end] = ctx.type_parameters(space, ITERATION_SPACE)? else { return None };
    ctx.as_integer(end?)?.checked_sub(ctx.as_integer(first?)?).filter(|&count| count <= 64)
}

fn print_iterate(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    let (&space, initial) = op.operands().split_first()?;
    let (body, ty, used) = (*op.regions().first()?, op.body.value_type(space), op.integer(USED_LEVELS)?);
    let arguments = op.body.entry_arguments(body);
    let mut coordinates = arguments.iter().skip(initial.len());
    let iterator = coordinates.next_back()?;
    p.between(" ", " in ", |p| p.value(iterator));
    p.value(space);
    if used != 0 {
        let coordinate = |p: &mut Printer<'_>, level| match used >> level & 1 {
            0 => Some(()).inspect(|()| p.text("_")),
            _ => coordinates.next().map(|coordinate| p.value(coordinate)),
        };
        p.between(" at(", ")", |p| p.try_comma_separated(0..level_count(op.ctx, ty)?, coordinate))?;
    }
    if !initial.is_empty() {
        p.between(" iter_args(", ")", |p| {
            p.comma_separated(arguments.iter().zip(initial), |p, (argument, &value)| {
                p.between("", " = ", |p| p.value(argument));
                p.value(value);
            });
        });
    }
    p.between("", " ", |p| p.colon_type(ty));
    p.optional_arrow_types(op.result_types());
    p.text(" ");
    p.region(body, RegionStyle { arguments: false, terminator: !initial.is_empty() });
    p.attr_dict(op, &[USED_LEVELS]);
    Some(())
}
