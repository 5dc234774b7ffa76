//! The `complex` dialect.

use mlirbc_ir::{Attr, AttrKind, FloatKind, Str, Type, TypeKind};
use mlirbc_text::literal::{Scalar, print_number};
use mlirbc_text::{Hook, HookSet, Parser, Printed, Printer, Result};

pub(crate) const HOOKS: HookSet =
    HookSet { namespace: "complex", hooks: &[("number", Hook::Attr(parse_number, print_complex_number))] };

/// `< : float-type float , float >`
fn parse_number(p: &mut Parser<'_>, name: Str) -> Result<Attr> {
    p.expect("<")?;
    p.expect(":")?;
    let start = p.cursor;
    let part = p.ty()?;
    let TypeKind::Float(kind) = p.ctx[part] else { return Err(start.expected("a float type")) };
    let real = parse_part(p, part, kind)?;
    p.expect(",")?;
    let imaginary = parse_part(p, part, kind)?;
    p.expect(">")?;
    let (parameters, ty) = (p.ctx.list(&[Some(real), Some(imaginary)]), p.ctx.ty(TypeKind::Complex(part)));
    Ok(p.ctx.attr(AttrKind::Dialect { name, parameters, ty: Some(ty) }))
}

/// `float`. A bit pattern that is too wide for the type is that of a double.
fn parse_part(p: &mut Parser<'_>, ty: Type, kind: FloatKind) -> Result<Attr> {
    let (literal, switches) = (Scalar::parse(&mut p.cursor)?, p.switches());
    literal.build(p.ctx, ty, switches).or_else(|error| {
        match literal.build(p.ctx, Type::F64, switches).map(|double| p.ctx[double]) {
            Ok(AttrKind::Float { bits: [bits, _], .. }) if !literal.is_float() => {
                Ok(p.ctx.float(ty, kind.from_f64(f64::from_bits(bits))))
            }
            _ => Err(error),
        }
    })
}

fn print_complex_number(p: &mut Printer<'_>, attr: Attr) -> Printed {
    let ctx = p.ctx;
    let &[Some(real), Some(imaginary)] = ctx.attr_parameters(attr, "complex.number")? else { return None };
    p.text("<:");
    p.ty(ctx[real].ty()?);
    p.between(" ", ">", |p| p.comma_separated([real, imaginary], |p, part| _ = print_number(p, ctx, part)));
    Some(())
}
