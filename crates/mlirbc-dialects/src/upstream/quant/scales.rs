//! Scales with their zero points: one, or a list of any rank.

use mlirbc_ir::number::sign_extend;
use mlirbc_ir::{Attr, AttrKind, Context, ElementLayout, FloatKind, Type, TypeKind};
use mlirbc_text::literal::{Scalar, print_f64};
use mlirbc_text::{Parser, Printed, Printer, Result, Shape};

/// The most that are printed for one type. A splat in bytecode can stand for any number.
const MOST_PRINTED: u64 = 1 << 26;

/// Parsed scales, as `f64` attributes, and their zero points.
pub(super) struct Scales {
    expressed: FloatKind,
    pub(super) scales: Vec<Attr>,
    pub(super) zero_points: Vec<i64>,
}

/// The value of an `f64` attribute.
fn as_f64(ctx: &Context, attr: Attr) -> Option<f64> {
    if let AttrKind::Float { ty: Type::F64, bits } = ctx[attr] { Some(f64::from_bits(bits[0])) } else { None }
}

impl Scales {
    pub(super) fn new(expressed: FloatKind) -> Self {
        Self { expressed, scales: Vec::new(), zero_points: Vec::new() }
    }

    /// `float (: integer)?`
    pub(super) fn parse_one(&mut self, p: &mut Parser<'_>) -> Result<()> {
        let start = p.cursor;
        let scale = Scalar::parse(p)?.build(p.ctx, Type::F64, p.grammar.profile.switches())?;
        let rounded = self.expressed.to_f64(self.rounded(p.ctx, scale));
        if !(rounded > 0.0 && rounded.is_finite()) {
            return Err(
                start.error(format!("a scale must be positive, and within the range of {}", self.expressed.name()))
            );
        }
        self.scales.push(scale);
        self.zero_points.push(if p.eat(":") { p.expect_integer()? } else { 0 });
        Ok(())
    }

    /// The bits of a scale in the expressed type.
    fn rounded(&self, ctx: &Context, scale: Attr) -> u128 {
        self.expressed.from_f64(as_f64(ctx, scale).unwrap_or_default())
    }

    /// `{ (one | list) (, (one | list))* }`. Gives its sizes, innermost first.
    pub(super) fn parse_list(&mut self, p: &mut Parser<'_>) -> Result<Shape> {
        let (mut inner, mut count) = (None, 0);
        p.between("{", "}", |p| {
            p.comma_list(|p| {
                let start = p.cursor;
                let sizes = if p.at("{") {
                    p.nested(|p| self.parse_list(p))?
                } else {
                    self.parse_one(p).map(|()| Shape::new())?
                };
                count += 1;
                match &inner {
                    None => inner = Some(sizes),
                    Some(first) if *first == sizes => {}
                    Some(_) => return Err(start.error("this item has another shape than the first of its list")),
                }
                Ok(())
            })
        })?;
        let mut sizes = inner.unwrap_or_default();
        sizes.push(count);
        Ok(sizes)
    }

    /// The scales in the expressed type and the zero points in the storage type, as dense elements.
    pub(super) fn dense(&self, ctx: &mut Context, shape: &[i64], storage: Type) -> Option<[Attr; 2]> {
        let expressed = ctx.ty(TypeKind::Float(self.expressed));
        let scales: Vec<u128> = self.scales.iter().map(|&scale| self.rounded(ctx, scale)).collect();
        let zero_points: Vec<u128> = self.zero_points.iter().map(|&zero_point| zero_point as u128).collect();
        Some([dense(ctx, shape, expressed, &scales)?, dense(ctx, shape, storage, &zero_points)?])
    }
}

/// Elements are cut to whole bytes and not to their width, since MLIR stores -1 in `i4` as `0xFF` here.
fn dense(ctx: &mut Context, shape: &[i64], element: Type, values: &[u128]) -> Option<Attr> {
    let layout = ElementLayout::of(ctx, element)?;
    let bytes: Vec<u8> = if layout.is_packed() {
        values.chunks(8).map(|bits| bits.iter().rev().fold(0, |byte, &bit| byte << 1 | u8::from(bit == 1))).collect()
    } else {
        values.iter().flat_map(|value| value.to_le_bytes().into_iter().take(layout.size())).collect()
    };
    let ty = ctx.tensor(shape, element);
    ctx.dense(ty, bytes.into())
}

/// Prints an `f64` attribute and an integer one.
pub(super) fn print_one(p: &mut Printer<'_>, scale: Attr, zero_point: Attr) -> Printed {
    let (scale, zero_point) = (as_f64(p.ctx, scale)?, p.ctx.as_integer(zero_point)?);
    print_f64(p, scale);
    print_zero_point(p, zero_point);
    Some(())
}

fn print_zero_point(p: &mut Printer<'_>, zero_point: i64) {
    if zero_point != 0 {
        p.text(":");
        p.integer(zero_point);
    }
}

/// Prints dense elements as nested lists. Zero points show as signed, whatever the storage is.
pub(super) fn print_dense(p: &mut Printer<'_>, scales: Attr, zero_points: Attr) -> Printed {
    let ctx = p.ctx;
    let (of_scales, of_points) = (ctx[scales].ty()?, ctx[zero_points].ty()?);
    let shape = ctx.shape(of_scales).filter(|&shape| !shape.is_empty() && Some(shape) == ctx.shape(of_points))?;
    let TypeKind::Float(expressed) = ctx[ctx[of_scales].element()?] else { return None };
    let width = ctx[ctx[of_points].element()?].bit_width().filter(|width| (1..=64).contains(width))?;
    let (scales, zero_points) = (ctx.as_elements(scales)?, ctx.as_elements(zero_points)?);
    if !(1..=MOST_PRINTED / shape.len() as u64).contains(&scales.count) {
        return None;
    }
    // How many lists start at an element, which is also how many end just before it.
    let boundaries = |index: u64| {
        let spans = shape.iter().rev().scan(1, |span, &size| {
            *span *= size as u64;
            Some(*span)
        });
        spans.take_while(|&span| index.is_multiple_of(span)).count()
    };
    p.comma_separated(0..scales.count, |p, index| {
        (0..boundaries(index)).for_each(|_| p.text("{"));
        let bits = scales.get(index).iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte));
        expressed.write(bits, &mut p.out);
        print_zero_point(p, sign_extend(zero_points.bits(index), width));
        (0..boundaries(index + 1)).for_each(|_| p.text("}"));
    });
    Some(())
}
