//! How a quantized type stores its values: the parameters `flags`, `storage`, `min` and `max`.

use mlirbc_ir::{Attr, Context, FloatKind, Signedness, Type, TypeKind};
use mlirbc_text::{Grammar, Parser, Printed, Printer, Result};

use super::quantile;
use super::range::{Range, WIDTHS, integer_range, parse_range, print_range};

const SIGNED_FLAG: u64 = 1;

/// The range that text leaves out. Gives `None` if the type cannot be a storage type.
fn full_range(ctx: &Context, storage: Type, signed: bool) -> Option<Range> {
    match ctx[storage] {
        TypeKind::Integer { width, .. } => WIDTHS.contains(&width).then(|| integer_range(signed, width)),
        TypeKind::Float(FloatKind::F4E2M1FN) => Some((-6, 6)),
        TypeKind::Float(FloatKind::F8E4M3FN) => Some((-448, 448)),
        TypeKind::Float(FloatKind::F8E5M2) => Some((-57344, 57344)),
        _ => quantile::indices(ctx, storage).map(|indices| indices.range),
    }
}

/// `u[0-9]+ | type`, and whether it is signed
fn parse_type(p: &mut Parser<'_>) -> Result<(Type, bool)> {
    let unsigned_width = p.peek_word().strip_prefix(b"u").and_then(|digits| str::from_utf8(digits).ok()?.parse().ok());
    if let Some(width) = unsigned_width {
        p.eat_word();
        return Ok((p.ctx.integer_type(width), false));
    }
    let ty = p.ty()?;
    Ok(match p.ctx[ty] {
        TypeKind::Integer { signedness, .. } => (ty, signedness != Signedness::Unsigned),
        _ => (ty, quantile::indices(p.ctx, ty).is_none_or(|indices| indices.signed)),
    })
}

/// `storage-type range?`, as the first four of `values`
pub(super) fn parse(p: &mut Parser<'_>, values: &mut [Option<Attr>]) -> Result<()> {
    let start = p.cursor;
    let (storage, signed) = parse_type(p)?;
    let (least, greatest) = full_range(p.ctx, storage, signed).ok_or_else(|| {
        start.expected("a storage type: an integer of 1 to 32 bits, f4E2M1FN, f8E4M3FN, f8E5M2 or a !quant.quantile")
    })?;
    let (min, max) = if p.at("<") { parse_range(p)? } else { (least, greatest) };
    if min < least || max > greatest || min >= max {
        return Err(start.error(format!("the storage range must rise, and lie within {least}:{greatest}")));
    }
    let [flags, min, max] = [signed.into(), min, max].map(|number| p.ctx.integer(Type::I64, number));
    values[..4].copy_from_slice(&[flags, p.ctx.type_attr(storage), min, max].map(Some));
    Ok(())
}

/// A producer that has only integer storage prints `si8` as `i8`, and `ui8` as `u8`.
fn has_only_integers(grammar: &Grammar) -> bool {
    grammar
        .profile
        .ty(b"quant.uniform")
        .is_none_or(|def| def.parameters.iter().any(|parameter| parameter.integers_only))
}

pub(super) fn print(p: &mut Printer<'_>, values: &[Option<Attr>]) -> Printed {
    let &[Some(flags), Some(storage), Some(min), Some(max), ..] = values else { return None };
    let (storage, signed) = (p.ctx.as_type(storage)?, p.ctx.as_unsigned(flags)? & SIGNED_FLAG != 0);
    let (range, full_range) = ((p.ctx.as_integer(min)?, p.ctx.as_integer(max)?), full_range(p.ctx, storage, signed)?);
    match p.ctx[storage] {
        TypeKind::Integer { width, signedness }
            if signedness == Signedness::Signless || has_only_integers(p.grammar) =>
        {
            p.text(if signed { "i" } else { "u" });
            p.integer(width);
        }
        _ => p.ty(storage),
    }
    if range != full_range {
        print_range(p, range);
    }
    Some(())
}
