//! Shardy, which says how tensors are split over a mesh of devices.

use mlirbc_ir::{Attr, Type};
use mlirbc_tables::OpView;
use mlirbc_text::{Arguments, Hook, HookSet, OpState, ParameterValues, Parser, Printed, Printer, RegionStyle, Result};
use smallvec::SmallVec;

pub(crate) const HOOKS: HookSet = HookSet {
    namespace: "sdy",
    hooks: &[
        ("Body", Hook::Directive(parse_body, print_body)),
        ("Shardings", Hook::Directive(parse_shardings, print_shardings)),
        ("Mesh", Hook::Parameters(parse_mesh, print_mesh)),
        ("Dimension", Hook::Parameters(parse_dimension, print_dimension)),
        ("OtherAxes", Hook::Parameters(parse_other_axes, print_other_axes)),
        ("Factor", Hook::Parameters(parse_factor, print_factor)),
        ("Factors", Hook::Parameters(parse_factors, print_factors)),
        ("FactorSizes", Hook::Parameters(parse_factor_sizes, print_factor_sizes)),
        ("Custom", Hook::Parameters(parse_custom, print_custom)),
    ],
};

const AXIS: &str = "sdy.axis_ref";
const MESH: &str = "sdy.mesh";
const PER_VALUE: &str = "sdy.sharding_per_value";

/// `( argument,* ) region`
fn parse_body(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let inputs = p.list_of("(", ")", Parser::typed_argument)?;
    arguments.set_regions(op, 0, &[p.region(&inputs)?]);
    Ok(())
}

fn print_body(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let body = *arguments.regions(op, 0).first()?;
    let inputs = op.body.entry_arguments(body);
    p.between("(", ") ", |p| p.comma_separated(inputs.iter(), |p, input| p.argument(input, &[])));
    p.region(body, RegionStyle::BODY);
    Some(())
}

/// Attributes without their prefixes, and with commas between them.
fn print_stripped(p: &mut Printer<'_>, name: &str, array: Attr) -> Printed {
    p.comma_separated(p.ctx.as_array(array)?, |p, &item| p.stripped_as(name, item));
    Some(())
}

/// `[ sharding,* ]`
fn parse_shardings(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let shardings = p.list_of("[", "]", |p| p.stripped_attribute("sdy.sharding", None))?;
    let shardings = p.ctx.array(&shardings);
    arguments.set_property(op, 0, p.ctx.dialect_attr(PER_VALUE, &[Some(shardings)]));
    Ok(())
}

fn print_shardings(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let shardings = (*op.ctx.attr_parameters(arguments.property(op, 0)?, PER_VALUE)?.first()?)?;
    p.between("[", "]", |p| print_stripped(p, "sdy.sharding", shardings))
}

/// `@name | mesh mesh`
fn parse_mesh(p: &mut Parser<'_>, values: &mut ParameterValues) -> Result<()> {
    values[0] = Some(if p.eat("mesh") { p.stripped_attribute(MESH, None)? } else { p.symbol_ref()? });
    Ok(())
}

fn print_mesh(p: &mut Printer<'_>, values: &ParameterValues) -> Printed {
    let mesh = values[0]?;
    if p.ctx.attr_parameters(mesh, MESH).is_some() {
        p.text("mesh");
        p.stripped(mesh);
    } else {
        p.attribute(mesh);
    }
    Some(())
}

/// `Dimension($axes, $is_closed, $priority)`: `{ (axis | ?),* } priority?`. A `?` is last, and a priority is like `p2`.
fn parse_dimension(p: &mut Parser<'_>, values: &mut ParameterValues) -> Result<()> {
    let (mut axes, mut is_closed) = (SmallVec::<Attr, 8>::new(), true);
    p.delimited("{", "}", |p| {
        if !is_closed {
            return Err(p.error("nothing can follow '?'"));
        }
        is_closed = !p.eat("?");
        if is_closed {
            axes.push(p.stripped_attribute(AXIS, None)?);
        }
        Ok(())
    })?;
    values[..2].copy_from_slice(&[Some(p.ctx.array(&axes)), Some(is_closed.into())]);
    if let Some(digits) = p.peek_word().strip_prefix(b"p") {
        let priority = decimal(digits).ok_or_else(|| p.expected("a priority, such as p0"))?;
        values[2] = Some(p.ctx.integer(Type::I64, priority));
        p.eat_word();
    }
    Ok(())
}

fn decimal(digits: &[u8]) -> Option<i64> {
    str::from_utf8(digits).ok()?.parse().ok()
}

fn print_dimension(p: &mut Printer<'_>, values: &ParameterValues) -> Printed {
    p.text("{");
    print_stripped(p, AXIS, values[0]?)?;
    if values[1]? == Attr::FALSE {
        p.text(if values[0]? == Attr::EMPTY_ARRAY { "?" } else { ", ?" });
    }
    p.text("}");
    if let Some(priority) = values[2] {
        p.text("p");
        p.attribute_without_type(priority);
    }
    Some(())
}

const OTHER_AXES: [&str; 2] = ["replicated", "unreduced"];

/// `OtherAxes($replicated, $unreduced)`: `(, keyword = { axis,* })*`, each keyword once
fn parse_other_axes(p: &mut Parser<'_>, values: &mut ParameterValues) -> Result<()> {
    while p.eat(",") {
        let position =
            (0..OTHER_AXES.len()).find(|&position| values[position].is_none() && p.eat(OTHER_AXES[position]));
        let position = position.ok_or_else(|| p.expected("'replicated' or 'unreduced', each once"))?;
        p.expect("=")?;
        let axes = p.list_of("{", "}", |p| p.stripped_attribute(AXIS, None))?;
        values[position] = (!axes.is_empty()).then(|| p.ctx.array(&axes));
    }
    Ok(())
}

fn print_other_axes(p: &mut Printer<'_>, values: &ParameterValues) -> Printed {
    for (keyword, axes) in OTHER_AXES.into_iter().zip(values) {
        if let &Some(axes) = axes {
            p.between(", ", "=", |p| p.text(keyword));
            p.between("{", "}", |p| print_stripped(p, AXIS, axes))?;
        }
    }
    Some(())
}

/// The index of the factor `z`. The factors of a sharding rule are named `i` to `z`, and then `z_1` and so on.
const LAST_LETTER: i64 = (b'z' - b'i') as i64;

/// Takes the name of one factor off the front of a word.
fn take_factor(word: &mut &[u8]) -> Option<i64> {
    if let Some(rest) = word.strip_prefix(b"z_") {
        let (digits, rest) = rest.split_at(rest.iter().take_while(|byte| byte.is_ascii_digit()).count());
        *word = rest;
        return decimal(digits).filter(|&past| past > 0)?.checked_add(LAST_LETTER);
    }
    word.split_off_first().filter(|letter| (b'i'..=b'z').contains(letter)).map(|letter| (letter - b'i').into())
}

/// The names of factors, run together in one word, such as `ij`
fn factors(p: &mut Parser<'_>) -> Result<SmallVec<i64, 8>> {
    let (mut word, mut factors) = (p.peek_word(), SmallVec::new());
    while factors.is_empty() || !word.is_empty() {
        factors.push(take_factor(&mut word).ok_or_else(|| p.expected("a factor: i to z, or z_1 and so on"))?);
    }
    p.eat_word();
    Ok(factors)
}

/// The name of one factor
fn factor(p: &mut Parser<'_>) -> Result<i64> {
    let start = p.cursor;
    if let [factor] = factors(p)?[..] { Ok(factor) } else { Err(start.expected("one factor")) }
}

fn print_factor_name(p: &mut Printer<'_>, factor: i64) -> Printed {
    match factor {
        ..0 => return None,
        0..=LAST_LETTER => p.text([b'i' + factor as u8]),
        _ => {
            p.text("z_");
            p.integer(factor - LAST_LETTER);
        }
    }
    Some(())
}

fn parse_factor(p: &mut Parser<'_>, values: &mut ParameterValues) -> Result<()> {
    factor(p).map(|factor| values[0] = Some(p.ctx.integer(Type::I64, factor)))
}

fn print_factor(p: &mut Printer<'_>, values: &ParameterValues) -> Printed {
    print_factor_name(p, p.ctx.as_integer(values[0]?)?)
}

fn parse_factors(p: &mut Parser<'_>, values: &mut ParameterValues) -> Result<()> {
    factors(p).map(|factors| values[0] = Some(p.ctx.integer_array(Type::I64, &factors)))
}

fn print_factors(p: &mut Printer<'_>, values: &ParameterValues) -> Printed {
    p.ctx.as_integers(values[0]?)?.into_iter().try_for_each(|factor| print_factor_name(p, factor))
}

/// `(factor = integer),+`, with the factors in order
fn parse_factor_sizes(p: &mut Parser<'_>, values: &mut ParameterValues) -> Result<()> {
    let mut sizes = SmallVec::<i64, 8>::new();
    p.comma_list(|p| {
        let start = p.cursor;
        if factor(p)? != sizes.len() as i64 {
            return Err(start.error("the factors must be in order, from i on"));
        }
        p.expect("=")?;
        sizes.push(p.expect_integer()?);
        Ok(())
    })?;
    values[0] = Some(p.ctx.integer_array(Type::I64, &sizes));
    Ok(())
}

fn print_factor_sizes(p: &mut Printer<'_>, values: &ParameterValues) -> Printed {
    p.try_comma_separated((0..).zip(p.ctx.as_integers(values[0]?)?), |p, (factor, size)| {
        print_factor_name(p, factor)?;
        p.text("=");
        p.integer(size);
        Some(())
    })
}

/// `custom`, as a flag that is set
fn parse_custom(p: &mut Parser<'_>, values: &mut ParameterValues) -> Result<()> {
    values[0] = Some(Attr::TRUE);
    p.expect("custom")
}

fn print_custom(p: &mut Printer<'_>, _: &ParameterValues) -> Printed {
    p.text("custom");
    Some(())
}
