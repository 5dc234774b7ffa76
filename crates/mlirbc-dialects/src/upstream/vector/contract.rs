//! `vector.contract` and `vector.outerproduct`.

use mlirbc_ir::{Context, Type};
use mlirbc_tables::OpView;
use mlirbc_text::{OpState, Operands, Parser, Printed, Printer, Result};
use smallvec::SmallVec;

use super::{Implied, dimensions};
use crate::common::iterators;

/// The properties in the dictionary that opens a contraction.
const LEADING: [&str; 3] = ["indexing_maps", "iterator_types", "kind"];
const ITERATOR_ATTRIBUTE: &str = "vector.iterator_type";

/// `operand,* attr-dict : type , type`
fn parse_factors(p: &mut Parser<'_>, op: &mut OpState) -> Result<(Operands, Type, Type)> {
    let operands = p.operand_list()?;
    p.attr_dict(op)?;
    let lhs = p.colon_type()?;
    p.expect(",")?;
    Ok((operands, lhs, p.ty()?))
}

/// ` : type, type`, if the accumulator is typed like the result.
fn print_factor_types(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    let (factors, accumulator) = op.operands().split_at_checked(2)?;
    p.text(" : ");
    p.value_types(factors);
    op.types_of(accumulator).all(|ty| op.result_types() == [ty]).then_some(())
}

/// `dictionary operand , operand , operand attr-dict : type , type into type`
pub(super) fn parse_contract(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    iterators::parse_leading(p, op, ITERATOR_ATTRIBUTE)?;
    let (operands, lhs, rhs) = parse_factors(p, op)?;
    p.expect("into")?;
    let result = p.ty()?;
    op.result_types.push(result);
    p.resolve_each(op, &operands, &[lhs, rhs, result])
}

pub(super) fn print_contract(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    iterators::print_leading(p, op, &LEADING, ITERATOR_ATTRIBUTE)?;
    p.text(" ");
    p.values(op.operands());
    // Only producers after release 22 have this property.
    let has_default_flags = p.is_default(op, "fastmath");
    let elided: SmallVec<&str, 4> = LEADING.into_iter().chain(has_default_flags.then_some("fastmath")).collect();
    p.attr_dict(op, &elided);
    print_factor_types(p, op)?;
    p.text(" into ");
    p.ty(*op.result_types().first()?);
    Some(())
}

/// The rows are those of `lhs`. There are columns if `rhs` is a vector too.
fn outer_product(ctx: &Context, lhs: Type, rhs: Type) -> Option<Implied> {
    let mut shape = dimensions(ctx, lhs).filter(|rows| rows.len() == 1)?;
    shape.extend(dimensions(ctx, rhs).and_then(|columns| columns.first().copied()));
    Some(Implied { dimensions: shape, element: ctx[lhs].element()? })
}

/// `operand , operand (, operand)? attr-dict : vector-type , type`
pub(super) fn parse_outer_product(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    let (operands, lhs, rhs) = parse_factors(p, op)?;
    let unfit = || op.error("the first operand must be a vector of one dimension");
    let result = outer_product(p.ctx, lhs, rhs).ok_or_else(unfit)?.intern(p.ctx);
    op.result_types.push(result);
    p.resolve_each(op, &operands, &[lhs, rhs, result][..operands.len().clamp(2, 3)])
}

pub(super) fn print_outer_product(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    if !outer_product(op.ctx, op.operand_type("lhs")?, op.operand_type("rhs")?)?.is(op.ctx, *op.result_types().first()?)
    {
        return None;
    }
    p.text(" ");
    p.values(op.operands());
    // The kind says how to combine with the accumulator, so it means nothing without one.
    p.attr_dict(op, if op.operand("acc").is_some() { &[] } else { &["kind"] });
    print_factor_types(p, op)
}
