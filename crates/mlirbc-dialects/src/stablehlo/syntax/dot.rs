//! The clauses of `dot` and `dot_general`.

use mlirbc_ir::{Attr, Type};
use mlirbc_tables::OpView;
use mlirbc_text::{Arguments, OpState, Parser, Printed, Printer, Result};

use super::lists::{parse_integers, print_integers};
use crate::common::cases;

const DIMENSIONS: &str = "stablehlo.dot";
const PRECISION: &str = "stablehlo.precision";
const ALGORITHM: &str = "stablehlo.dot_algorithm";

/// `[ integer,* ]`, as a parameter, which is absent if it is empty
fn parse_side(p: &mut Parser<'_>) -> Result<Option<Attr>> {
    let dimensions = parse_integers(p)?;
    Ok((!dimensions.is_empty()).then(|| p.ctx.integer_array(Type::I64, &dimensions)))
}

/// `= side x side`
fn parse_sides(p: &mut Parser<'_>) -> Result<[Option<Attr>; 2]> {
    Ok([p.between("=", "x", parse_side)?, parse_side(p)?])
}

fn print_sides(p: &mut Printer<'_>, keyword: &str, sides: [Option<Attr>; 2]) -> Printed {
    p.text(keyword);
    for (separator, side) in [" = ", " x "].into_iter().zip(sides) {
        p.text(separator);
        print_integers(p, &p.ctx.as_integers(side.unwrap_or(Attr::EMPTY_ARRAY))?);
    }
    Some(())
}

/// `(batching_dims sides ,)? contracting_dims sides`
pub(super) fn parse_dimensions(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let batching = if p.at("batching_dims") { p.between("batching_dims", ",", parse_sides)? } else { [None; 2] };
    p.expect("contracting_dims")?;
    let contracting = parse_sides(p)?;
    arguments.set_property(op, 0, p.ctx.dialect_attr(DIMENSIONS, [batching, contracting].as_flattened()));
    Ok(())
}

pub(super) fn print_dimensions(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let parameters = op.ctx.attr_parameters(arguments.property(op, 0)?, DIMENSIONS)?;
    let (&[batching, contracting], []) = parameters.as_chunks() else { return None };
    if batching != [None; 2] {
        print_sides(p, "batching_dims", batching)?;
        p.text(", ");
    }
    print_sides(p, "contracting_dims", contracting)
}

/// `DotOptions($precisions, $algorithm?)`: `(, precision = [ case,* ])? (, algorithm = algorithm)?`
pub(super) fn parse_options(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let takes_algorithm = arguments.property_def(op, 1).is_some();
    let mut more = p.eat(",");
    if more && !(takes_algorithm && p.at("algorithm")) {
        p.expect("precision")?;
        p.expect("=")?;
        let precisions = p.list_of("[", "]", |p| cases::parse(p, PRECISION))?;
        arguments.set_property(op, 0, p.ctx.array(&precisions));
        more = takes_algorithm && p.eat(",");
    }
    if more {
        p.expect("algorithm")?;
        p.expect("=")?;
        arguments.set_property(op, 1, p.stripped_attribute(ALGORITHM, None)?);
    }
    Ok(())
}

pub(super) fn print_options(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    if let Some(precisions) = arguments.property(op, 0) {
        p.text(", precision = [");
        p.try_comma_separated(op.ctx.as_array(precisions)?, |p, &precision| {
            op.ctx.attr_parameters(precision, PRECISION)?;
            cases::print::<false>(p, precision)
        })?;
        p.text("]");
    }
    if let Some(algorithm) = arguments.property(op, 1) {
        op.ctx.attr_parameters(algorithm, ALGORITHM)?;
        p.text(", algorithm = ");
        p.stripped(algorithm);
    }
    Some(())
}
