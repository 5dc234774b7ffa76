//! Lists of dimensions, sizes and ranges.

use mlirbc_ir::{Attr, Str, Type};
use mlirbc_tables::OpView;
use mlirbc_text::{Arguments, OpState, ParameterValues, Parser, Printed, Printer, Result, Shape};

/// `[ integer,* ]`
pub(super) fn parse_integers(p: &mut Parser<'_>) -> Result<Shape> {
    p.list_of("[", "]", |p| p.expect_integer())
}

pub(super) fn print_integers(p: &mut Printer<'_>, integers: &[i64]) {
    p.between("[", "]", |p| p.integers(integers));
}

/// `[ size,* ]`
fn sizes(p: &mut Parser<'_>) -> Result<Attr> {
    let sizes = p.list_of("[", "]", Parser::integer_or_dynamic)?;
    Ok(p.ctx.integer_array(Type::I64, &sizes))
}

pub(super) fn parse_sizes(p: &mut Parser<'_>, values: &mut ParameterValues) -> Result<()> {
    values[0] = Some(sizes(p)?);
    Ok(())
}

pub(super) fn print_sizes(p: &mut Printer<'_>, values: &ParameterValues) -> Printed {
    let sizes = p.ctx.as_integers(values[0]?)?;
    p.between("[", "]", |p| p.comma_separated(sizes, Printer::integer_or_dynamic));
    Some(())
}

/// `< bounds = sizes >`, which is another spelling of `#stablehlo.bounds`
pub(super) fn parse_type_extensions(p: &mut Parser<'_>, _: Str) -> Result<Attr> {
    ["<", "bounds", "="].into_iter().try_for_each(|token| p.expect(token))?;
    let bounds = sizes(p)?;
    p.expect(">")?;
    Ok(p.ctx.dialect_attr("stablehlo.bounds", &[Some(bounds)]))
}

/// `Ranges($starts, $limits, $strides)`: `[ (start : limit (: stride)?),* ]`
pub(super) fn parse_ranges(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let [mut starts, mut limits, mut strides] = <[Shape; 3]>::default();
    p.delimited("[", "]", |p| {
        starts.push(p.expect_integer()?);
        p.expect(":")?;
        limits.push(p.expect_integer()?);
        strides.push(if p.eat(":") { p.expect_integer()? } else { 1 });
        Ok(())
    })?;
    for (position, list) in [starts, limits, strides].iter().enumerate() {
        arguments.set_property(op, position, p.ctx.dense_array(Type::I64, list));
    }
    Ok(())
}

pub(super) fn print_ranges(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let list = |position| op.ctx.as_integers(arguments.property(op, position)?);
    let (starts, limits, strides) = (list(0)?, list(1)?, list(2)?);
    if starts.len() != limits.len() || starts.len() != strides.len() {
        return None;
    }
    p.between("[", "]", |p| {
        p.comma_separated(0..starts.len(), |p, dimension| {
            p.integer(starts[dimension]);
            p.text(":");
            p.integer(limits[dimension]);
            if strides[dimension] != 1 {
                p.text(":");
                p.integer(strides[dimension]);
            }
        });
    });
    Some(())
}
