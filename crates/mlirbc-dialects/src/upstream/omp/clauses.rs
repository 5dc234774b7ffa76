//! What stands in the parentheses of clauses.

use mlirbc_ir::{Attr, Type, Value};
use mlirbc_tables::OpView;
use mlirbc_text::{Arguments, OpState, Operands, Parser, Printed, Printer, Result, Types};

use crate::common::cases;

/// Operands that a clause spells each with its type.
#[derive(Default)]
struct Variables {
    operands: Operands,
    types: Types,
}

impl Variables {
    /// `operand middle : type`
    fn parse_one(&mut self, p: &mut Parser<'_>, middle: impl FnOnce(&mut Parser<'_>) -> Result<()>) -> Result<()> {
        self.operands.push(p.operand()?);
        middle(p)?;
        self.types.push(p.colon_type()?);
        Ok(())
    }

    /// `operand : type`
    fn parse_plain(&mut self, p: &mut Parser<'_>) -> Result<()> {
        self.parse_one(p, |_| Ok(()))
    }

    /// Fills the argument at a position, and the next one with the types.
    fn set(&self, op: &mut OpState, arguments: Arguments<'_>, position: usize) {
        arguments.set_operands(op, position, &self.operands);
        arguments.set_types(op, position + 1, &self.types);
    }
}

/// Prints each of the first argument's operands with its item of the array that is the third.
fn print_pairs(
    p: &mut Printer<'_>,
    op: OpView<'_>,
    arguments: Arguments<'_>,
    pair: impl Fn(&mut Printer<'_>, Value, Attr) -> Printed,
) -> Printed {
    let values = arguments.operands(op, 0);
    let items = op.ctx.as_array(arguments.property(op, 2)?).filter(|items| items.len() == values.len())?;
    p.try_comma_separated(values.iter().zip(items), |p, (&value, &item)| pair(p, value, item))
}

/// `pair,+`, where a pair gives one of the first argument's operands, and its item of the third
fn parse_pairs(
    p: &mut Parser<'_>,
    op: &mut OpState,
    arguments: Arguments<'_>,
    pair: impl Fn(&mut Parser<'_>, &mut Variables) -> Result<Attr>,
) -> Result<()> {
    let (mut variables, mut items) = (Variables::default(), Vec::new());
    p.comma_list(|p| pair(p, &mut variables).map(|item| items.push(item)))?;
    variables.set(op, arguments, 0);
    arguments.set_property(op, 2, p.ctx.array(&items));
    Ok(())
}

/// `(operand : type -> alignment),+`
pub(super) fn parse_aligned(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    parse_pairs(p, op, arguments, |p, variables| {
        variables.parse_plain(p)?;
        p.expect("->")?;
        p.attribute()
    })
}

pub(super) fn print_aligned(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    print_pairs(p, op, arguments, |p, value, alignment| {
        p.typed_value(value);
        p.text(" -> ");
        p.attribute(alignment);
        Some(())
    })
}

/// `(operand -> @function : type),+`
pub(super) fn parse_copyprivate(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    parse_pairs(p, op, arguments, |p, variables| {
        let mut function = Attr::UNIT;
        variables.parse_one(p, |p| p.expect("->").and_then(|()| p.symbol_ref()).map(|symbol| function = symbol))?;
        Ok(function)
    })
}

pub(super) fn print_copyprivate(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    print_pairs(p, op, arguments, |p, value, function| {
        p.value(value);
        p.text(" -> ");
        p.attribute(function);
        p.colon_type(p.body.value_type(value));
        Some(())
    })
}

/// `(kind -> operand : type),+`
pub(super) fn parse_depend(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    parse_pairs(p, op, arguments, |p, variables| {
        let kind = cases::parse(p, "omp.clause_task_depend")?;
        p.expect("->")?;
        variables.parse_plain(p).map(|()| kind)
    })
}

pub(super) fn print_depend(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    print_pairs(p, op, arguments, |p, value, kind| {
        cases::print::<false>(p, kind)?;
        p.text(" -> ");
        p.typed_value(value);
        Some(())
    })
}

/// `(allocator : type -> operand : type),+`
pub(super) fn parse_allocate(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let (mut variables, mut allocators) = (Variables::default(), Variables::default());
    p.comma_list(|p| {
        allocators.parse_plain(p)?;
        p.expect("->")?;
        variables.parse_plain(p)
    })?;
    variables.set(op, arguments, 0);
    allocators.set(op, arguments, 2);
    Ok(())
}

pub(super) fn print_allocate(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let (variables, allocators) = (arguments.operands(op, 0), arguments.operands(op, 2));
    p.comma_separated(allocators.iter().zip(variables), |p, (&allocator, &variable)| {
        p.typed_value(allocator);
        p.text(" -> ");
        p.typed_value(variable);
    });
    (variables.len() == allocators.len()).then_some(())
}

/// `(operand = step : type),+`
pub(super) fn parse_linear(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let (mut variables, mut steps) = (Variables::default(), Operands::new());
    p.comma_list(|p| {
        variables.parse_one(p, |p| p.expect("=").and_then(|()| p.operand()).map(|step| steps.push(step)))
    })?;
    variables.set(op, arguments, 0);
    arguments.set_operands(op, 2, &steps);
    Ok(())
}

pub(super) fn print_linear(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    p.try_comma_separated(arguments.operands(op, 0).iter().enumerate(), |p, (position, &variable)| {
        p.value(variable);
        p.text(" = ");
        p.value(*arguments.operands(op, 2).get(position)?);
        p.colon_type(p.body.value_type(variable));
        Some(())
    })
}

/// `(modifier ,)? operand : type`
pub(super) fn parse_granularity(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    if !p.at("%") {
        cases::parse_argument(p, op, arguments, 0)?;
        p.expect(",")?;
    }
    let mut size = Variables::default();
    size.parse_plain(p).map(|()| size.set(op, arguments, 1))
}

pub(super) fn print_granularity(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    if let Some(modifier) = arguments.property(op, 0) {
        cases::print::<false>(p, modifier)?;
        p.text(", ");
    }
    let size = *arguments.operands(op, 1).first()?;
    p.value(size);
    p.text(": ");
    p.value_types(&[size]);
    Some(())
}

/// `(modifier :)? kind`
pub(super) fn parse_order(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    if !p.at("concurrent") {
        cases::parse_argument(p, op, arguments, 1)?;
        p.expect(":")?;
    }
    cases::parse_argument(p, op, arguments, 0)
}

pub(super) fn print_order(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    if let Some(modifier) = arguments.property(op, 1) {
        cases::print::<false>(p, modifier)?;
        p.text(":");
    }
    arguments.property(op, 0).map_or(Some(()), |kind| cases::print::<false>(p, kind))
}

/// `kind (= operand : type)? (, modifier)? (, simd)?`. With only `simd`, the modifier is `none`.
pub(super) fn parse_schedule(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    cases::parse_argument(p, op, arguments, 0)?;
    if p.eat("=") {
        let mut chunk = Variables::default();
        chunk.parse_plain(p)?;
        chunk.set(op, arguments, 3);
    }
    if !p.eat(",") {
        return Ok(());
    }
    if p.at("simd") {
        arguments.set_property(op, 1, cases::wrap(p, "omp.sched_mod", 0));
    } else {
        cases::parse_argument(p, op, arguments, 1)?;
        if !p.eat(",") {
            return Ok(());
        }
    }
    arguments.set_property(op, 2, Attr::UNIT);
    p.expect("simd")
}

pub(super) fn print_schedule(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    cases::print::<false>(p, arguments.property(op, 0)?)?;
    if let &[chunk] = arguments.operands(op, 3) {
        p.text(" = ");
        p.typed_value(chunk);
    }
    if let Some(modifier) = arguments.property(op, 1) {
        p.text(", ");
        cases::print::<false>(p, modifier)?;
    }
    if arguments.property(op, 2).is_some() {
        p.text(", simd");
    }
    Some(())
}

/// Prints the flags of a clause, which `omp.table` lists as an enum in the order of printing.
fn print_flags(p: &mut Printer<'_>, enumeration: &str, mut flags: u64) -> Printed {
    let enumeration = p.grammar.profile.enumeration(enumeration)?;
    if flags == 0 {
        return p.case_of(&enumeration, 0);
    }
    let take = |case: &&mlirbc_tables::EnumCase| {
        let is_set = case.value != 0 && flags & case.value == case.value;
        flags &= if is_set { !case.value } else { !0 };
        is_set
    };
    p.comma_separated(enumeration.cases.iter().filter(take), |p, case| p.text(&case.name));
    (flags == 0).then_some(())
}

pub(super) fn parse_hints(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let hints = p.enum_case("omp.HintKeywords")?;
    arguments.set_property(op, 0, p.ctx.integer(Type::I64, hints as i64));
    Ok(())
}

pub(super) fn print_hints(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    print_flags(p, "omp.HintKeywords", op.ctx.as_unsigned(arguments.property(op, 0)?)?)
}

pub(super) fn parse_map_flags(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let flags = p.enum_case("omp.MapKeywords")?;
    arguments.set_property(op, 0, cases::wrap(p, "omp.clause_map_flags", flags));
    Ok(())
}

pub(super) fn print_map_flags(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    print_flags(p, "omp.MapKeywords", cases::unwrap(op.ctx, arguments.property(op, 0)?)?)
}

/// `[ integer,+ ],*`
pub(super) fn parse_members(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    if p.at("[") {
        let mut members = Vec::new();
        p.comma_list(|p| p.attribute().map(|indices| members.push(indices)))?;
        arguments.set_property(op, 0, p.ctx.array(&members));
    }
    Ok(())
}

pub(super) fn print_members(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let members = op.ctx.as_array(arguments.property(op, 0).unwrap_or(Attr::EMPTY_ARRAY))?;
    p.comma_separated(members, |p, &indices| p.attribute(indices));
    Some(())
}
