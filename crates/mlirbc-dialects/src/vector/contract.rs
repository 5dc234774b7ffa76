//! `vector.contract` and `vector.outerproduct`.

use mlirbc_ir::{Attr, NamedAttr, Type};
use mlirbc_tables::OpView;
use mlirbc_text::{OpState, Operands, Parser, Printed, Printer, Result};
use smallvec::SmallVec;

use super::{dimensions, vector_of};

/// The properties in the dictionary that opens a contraction.
const TRAITS: [&str; 3] = ["indexing_maps", "iterator_types", "kind"];
const ITERATOR_TYPE: &str = "vector.iterator_type";
const ITERATOR_ENUM: &str = "vector.IteratorType";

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

/// `["parallel", ...]`, as an array of `#vector.iterator_type`
fn iterator_types(p: &mut Parser<'_>, names: Attr) -> Option<Attr> {
    let enumeration = p.grammar.profile.enumeration(ITERATOR_ENUM)?;
    let mut items = SmallVec::<[Attr; 8]>::from_slice(p.ctx.as_array(names)?);
    for item in &mut items {
        let case = p.ctx.integer(Type::I64, enumeration.value_of(p.ctx.as_string(*item)?)? as i64);
        *item = p.ctx.dialect_attr(ITERATOR_TYPE, &[Some(case)]);
    }
    Some(p.ctx.array(&items))
}

/// `dictionary operand , operand , operand attr-dict : type , type into type`
pub(super) fn parse_contract(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    let start = p.cursor;
    let traits = p.attribute()?;
    op.attributes.extend_from_slice(p.ctx.as_dictionary(traits).ok_or_else(|| start.expected("a dictionary"))?);
    let iterators = p.get(op, "iterator_types").and_then(|names| iterator_types(p, names)).ok_or_else(|| {
        start.error("this dictionary needs 'iterator_types', an array of \"parallel\" and \"reduction\"")
    })?;
    p.set(op, "iterator_types", iterators);
    let (operands, lhs, rhs) = parse_factors(p, op)?;
    p.expect("into")?;
    let result = p.ty()?;
    op.result_types.push(result);
    p.resolve_each(op, &operands, &[lhs, rhs, result])
}

fn print_trait(p: &mut Printer<'_>, entry: &NamedAttr) -> Printed {
    let ctx = p.ctx;
    p.text(&ctx[entry.name]);
    p.text(" = ");
    if ctx[entry.name] != *b"iterator_types" {
        p.attribute(entry.value);
        return Some(());
    }
    p.between("[", "]", |p| {
        p.try_comma_separated(ctx.as_array(entry.value)?, |p, &item| {
            let case = ctx.as_unsigned((*ctx.attr_parameters(item, ITERATOR_TYPE)?.first()?)?)?;
            p.between("\"", "\"", |p| p.enum_case(ITERATOR_ENUM, case))
        })
    })
}

pub(super) fn print_contract(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    p.between(" {", "} ", |p| p.try_comma_separated(op.properties(), print_trait))?;
    p.values(op.operands());
    p.attr_dict(op, &TRAITS);
    print_factor_types(p, op)?;
    p.text(" into ");
    p.ty(*op.result_types().first()?);
    Some(())
}

/// `operand , operand (, operand)? attr-dict : vector-type , type`
pub(super) fn parse_outer_product(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    let (operands, lhs, rhs) = parse_factors(p, op)?;
    let mut shape = dimensions(p.ctx, lhs)
        .filter(|rows| rows.len() == 1)
        .ok_or_else(|| op.error("the first operand must be a vector of one dimension"))?;
    shape.extend(dimensions(p.ctx, rhs).and_then(|columns| columns.first().copied()));
    let result = vector_of(p.ctx, &shape, p.ctx.element_or_self(lhs));
    op.result_types.push(result);
    p.resolve_each(op, &operands, &[lhs, rhs, result][..operands.len().clamp(2, 3)])
}

pub(super) fn print_outer_product(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    p.text(" ");
    p.values(op.operands());
    // The kind says how to combine with the accumulator, so it means nothing without one.
    p.attr_dict(op, if op.operand("acc").is_some() { &[] } else { &["kind"] });
    print_factor_types(p, op)
}
