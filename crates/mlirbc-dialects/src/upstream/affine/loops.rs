//! `affine.for`.

use mlirbc_ir::{AffineExprKind, Attr, AttrKind, Type, Value};
use mlirbc_tables::{OPERAND_SEGMENTS, OpView};
use mlirbc_text::{OpState, Operands, Parser, Printed, Printer, Result};

use super::operands::{self, map_attribute};
use crate::common::assignments::Assignments;
use crate::common::regions::{self, LoopBody};

/// One end of a loop's range.
struct Bound {
    /// What stands before it.
    token: &'static str,
    /// The keyword that says which of several results counts.
    extreme: &'static str,
    property: &'static str,
}

const BOUNDS: [Bound; 2] = [
    Bound { token: "=", extreme: "max", property: "lowerBoundMap" },
    Bound { token: "to", extreme: "min", property: "upperBoundMap" },
];

/// `extreme? (operand | integer | affine-map inputs)`
fn parse_bound(p: &mut Parser<'_>, extreme: &str) -> Result<(Attr, Operands)> {
    let has_extreme = p.eat(extreme);
    if p.at("%") {
        let symbol = p.ctx.affine_expr(AffineExprKind::Symbol(0));
        return Ok((map_attribute(p.ctx, 0, 1, &[symbol]), Operands::from([p.operand()?])));
    }
    let start = p.cursor;
    let attr = p.attribute_of(Some(Type::INDEX))?;
    if let AttrKind::AffineMap(map) = p.ctx[attr] {
        if p.ctx[map.results].len() > 1 && !has_extreme {
            return Err(start.error(format!("a bound with several results needs '{extreme}' before it")));
        }
        return Ok((attr, operands::parse_inputs(p, Some(map.dims), map.dims.saturating_add(map.symbols))?));
    }
    let value = p.ctx.as_integer(attr).ok_or_else(|| start.expected("a value, an integer or an affine map"))?;
    let constant = p.ctx.affine_constant(value);
    Ok((map_attribute(p.ctx, 0, 0, &[constant]), Operands::new()))
}

fn print_bound(p: &mut Printer<'_>, extreme: &str, attr: Attr, inputs: &[Value]) -> Printed {
    let map = p.ctx.as_affine_map(attr)?;
    let &[result] = &p.ctx[map.results] else {
        p.text(extreme);
        p.text(" ");
        return operands::print_applied(p, attr, inputs);
    };
    match (map.dims, map.symbols, p.ctx[result], inputs) {
        (0, 0, AffineExprKind::Constant(value), []) => p.integer(value),
        (0, 1, AffineExprKind::Symbol(0), &[value]) => p.value(value),
        _ => operands::print_applied(p, attr, inputs)?,
    }
    Some(())
}

/// `(step integer)?`
fn parse_step(p: &mut Parser<'_>) -> Result<Attr> {
    if !p.eat("step") {
        return Ok(p.ctx.integer(Type::INDEX, 1));
    }
    let start = p.cursor;
    let step = p.attribute_of(Some(Type::INDEX))?;
    if p.ctx.as_integer(step).is_some_and(|step| step >= 0) { Ok(step) } else { Err(start.expected("a positive step")) }
}

/// `%name trailing-location = bound to bound (step integer)? (iter_args carried)? body attr-dict`
pub(super) fn parse_for(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    let variable = p.untyped_argument(Type::INDEX)?;
    let mut sizes = [0; 3];
    for (bound, size) in BOUNDS.iter().zip(&mut sizes) {
        p.expect(bound.token)?;
        let (map, inputs) = parse_bound(p, bound.extreme)?;
        p.set(op, bound.property, map);
        p.resolve_as(op, &inputs, Type::INDEX)?;
        *size = inputs.len();
    }
    let step = parse_step(p)?;
    p.set(op, "step", step);
    let mut carried = Assignments::parse_carried(p, op, "iter_args")?;
    carried.resolve_as_results(p, op)?;
    sizes[2] = carried.values.len();
    p.set_operand_segments(op, &sizes);
    carried.arguments.insert(0, variable);
    regions::parse_body(p, op, &carried.arguments)?;
    p.attr_dict(op)
}

pub(super) fn print_for(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    let body = LoopBody::of(op, 1, Type::INDEX, op.operand_group(2))?;
    let variable = body.induction_variables.get(0)?;
    p.text(" ");
    p.value(variable);
    p.argument_location(variable);
    for (group, bound) in BOUNDS.iter().enumerate() {
        p.between(" ", " ", |p| p.text(bound.token));
        print_bound(p, bound.extreme, op.get(bound.property)?, op.operand_group(group))?;
    }
    let step = op.integer("step")?;
    if step != 1 {
        p.text(" step ");
        p.integer(step);
    }
    body.print_carried(p, " iter_args");
    regions::print_body(p, op, body.region);
    p.attr_dict(op, &[BOUNDS[0].property, BOUNDS[1].property, "step", OPERAND_SEGMENTS]);
    Some(())
}
