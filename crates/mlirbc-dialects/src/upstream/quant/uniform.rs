//! `!quant.uniform`, with a scale for the whole tensor, for each slice along an axis, or for each block.

use std::ops::Range;

use mlirbc_ir::{Attr, Str, Type, TypeKind};
use mlirbc_text::{Parser, Printed, Printer, Result};

use super::scales::{self, Scales};
use super::storage;

/// Where the parameters are. A type has those of just one of the three ranges.
const STORAGE: usize = 1;
const EXPRESSED: usize = 4;
const PER_TENSOR: Range<usize> = 5..7;
const PER_AXIS: Range<usize> = 7..10;
const PER_BLOCK: Range<usize> = 10..14;

/// `< storage : float-type (, scale | : per-axis | : per-block) >`
pub(super) fn parse(p: &mut Parser<'_>, name: Str) -> Result<Type> {
    let mut values = [None; PER_BLOCK.end];
    p.expect("<")?;
    storage::parse(p, &mut values)?;
    p.expect(":")?;
    let (start, expressed) = (p.cursor, p.ty()?);
    let TypeKind::Float(kind) = p.ctx[expressed] else { return Err(start.expected("a float type")) };
    values[EXPRESSED] = Some(p.ctx.type_attr(expressed));
    let mut scales = Scales::new(kind);
    if !p.eat(":") {
        p.expect(",")?;
        scales.parse_one(p)?;
        values[PER_TENSOR]
            .copy_from_slice(&[scales.scales[0], p.ctx.integer(Type::I64, scales.zero_points[0])].map(Some));
    } else if p.at("{") {
        let storage = values[STORAGE].and_then(|storage| p.ctx.as_type(storage)).unwrap_or(Type::NONE);
        values[PER_BLOCK].copy_from_slice(&parse_per_block(p, scales, storage)?.map(Some));
    } else {
        values[PER_AXIS].copy_from_slice(&parse_per_axis(p, scales)?.map(Some));
    }
    p.expect(">")?;
    let parameters = p.ctx.list(&values);
    Ok(p.ctx.ty(TypeKind::Dialect { name, parameters }))
}

/// An integer from 0 to 2^31 - 1.
fn parse_axis(p: &mut Parser<'_>) -> Result<i64> {
    let start = p.cursor;
    let axis: i32 = p.expect_integer()?;
    if axis < 0 { Err(start.error("an axis cannot be negative")) } else { Ok(axis.into()) }
}

/// `axis , scale-list`
fn parse_per_axis(p: &mut Parser<'_>, mut scales: Scales) -> Result<[Attr; 3]> {
    let axis = parse_axis(p)?;
    p.expect(",")?;
    scales.parse_list(p)?;
    Ok([
        p.ctx.integer(Type::I64, axis),
        p.ctx.array(&scales.scales),
        p.ctx.integer_array(Type::I64, &scales.zero_points),
    ])
}

/// `{ (axis : block-size),* } , scale-list`
fn parse_per_block(p: &mut Parser<'_>, mut scales: Scales, storage: Type) -> Result<[Attr; 4]> {
    if !matches!(p.ctx[storage], TypeKind::Integer { .. }) {
        return Err(p.error("scales for blocks need an integer storage type"));
    }
    let (mut axes, mut sizes) = (Vec::new(), Vec::new());
    p.delimited("{", "}", |p| {
        axes.push(parse_axis(p)?);
        p.expect(":")?;
        sizes.push(p.expect_integer()?);
        Ok(())
    })?;
    p.expect(",")?;
    let start = p.cursor;
    let mut shape = scales.parse_list(p)?;
    shape.reverse();
    let [scales, zero_points] =
        scales.dense(p.ctx, &shape, storage).ok_or_else(|| start.error("these scales do not fit dense elements"))?;
    Ok([p.ctx.integer_array(Type::I64, &axes), p.ctx.integer_array(Type::I64, &sizes), scales, zero_points])
}

pub(super) fn print(p: &mut Printer<'_>, ty: Type) -> Printed {
    let ctx = p.ctx;
    let TypeKind::Dialect { parameters, .. } = ctx[ty] else { return None };
    let values = ctx[parameters].get(..PER_BLOCK.end)?;
    p.text("<");
    storage::print(p, values)?;
    p.text(":");
    p.ty(ctx.as_type(values[EXPRESSED]?)?);
    if let [Some(scale), Some(zero_point)] = values[PER_TENSOR] {
        p.text(", ");
        scales::print_one(p, scale, zero_point)?;
    } else if let [Some(axis), Some(scales), Some(zero_points)] = values[PER_AXIS] {
        print_per_axis(p, ctx.as_integer(axis)?, pairs(p, scales, zero_points)?)?;
    } else if let [Some(axes), Some(sizes), Some(scales), Some(zero_points)] = values[PER_BLOCK] {
        print_blocks(p, pairs(p, axes, sizes)?)?;
        scales::print_dense(p, scales, zero_points)?;
    } else {
        return None;
    }
    p.text(">");
    Some(())
}

/// The items of two arrays of one length.
fn pairs<'a>(p: &Printer<'a>, left: Attr, right: Attr) -> Option<impl Iterator<Item = (&'a Attr, &'a Attr)> + use<'a>> {
    let (left, right) = (p.ctx.as_array(left)?, p.ctx.as_array(right)?);
    (left.len() == right.len()).then(|| left.iter().zip(right))
}

fn print_per_axis<'a>(p: &mut Printer<'_>, axis: i64, pairs: impl Iterator<Item = (&'a Attr, &'a Attr)>) -> Printed {
    p.between(":", ", {", |p| p.integer(axis));
    for (position, (&scale, &zero_point)) in pairs.enumerate() {
        if position > 0 {
            p.text(",");
        }
        scales::print_one(p, scale, zero_point)?;
    }
    p.text("}");
    Some(())
}

fn print_blocks<'a>(p: &mut Printer<'_>, pairs: impl Iterator<Item = (&'a Attr, &'a Attr)>) -> Printed {
    p.between(":{", "}, ", |p| {
        p.try_comma_separated(pairs, |p, (&axis, &size)| {
            p.out.integer(p.ctx.as_integer(axis)?);
            p.text(":");
            p.out.integer(p.ctx.as_integer(size)?);
            Some(())
        })
    })
}
