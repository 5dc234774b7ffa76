//! How a quantized type stores its values: the parameters `flags`, `storage`, `min` and `max`.

use std::ops::RangeInclusive;

use mlirbc_ir::{Attr, Signedness, Type, TypeKind};
use mlirbc_text::{Parser, Printed, Printer, Result};

const SIGNED_FLAG: u64 = 1;
const WIDTHS: RangeInclusive<u32> = 1..=32;

/// The least and the greatest integer of a width among [`WIDTHS`].
fn full_range(signed: bool, width: u32) -> (i64, i64) {
    if signed { (-(1 << (width - 1)), (1 << (width - 1)) - 1) } else { (0, (1 << width) - 1) }
}

/// `(integer-type | u[0-9]+) (< integer : integer >)?`, as the first four of `values`
pub(super) fn parse(p: &mut Parser<'_>, values: &mut [Option<Attr>]) -> Result<()> {
    let start = p.cursor;
    let unsigned_width = p.peek_word().strip_prefix(b"u").and_then(|digits| str::from_utf8(digits).ok()?.parse().ok());
    let kind = match unsigned_width {
        Some(width) => {
            p.eat_word();
            TypeKind::Integer { width, signedness: Signedness::Signless }
        }
        None => p.ty().map(|ty| p.ctx[ty])?,
    };
    let (signed, width) = match kind {
        TypeKind::Integer { width, signedness } if WIDTHS.contains(&width) => {
            (unsigned_width.is_none() && signedness != Signedness::Unsigned, width)
        }
        _ => return Err(start.expected("an integer type of 1 to 32 bits, such as i8 or u8")),
    };
    let (least, greatest) = full_range(signed, width);
    let (min, max) = if p.at("<") { parse_range(p)? } else { (least, greatest) };
    if min < least || max > greatest || min >= max {
        return Err(start.error(format!("the storage range must rise, and lie within {least}:{greatest}")));
    }
    let storage = p.ctx.ty(kind);
    let [flags, min, max] = [signed.into(), min, max].map(|number| p.ctx.integer(Type::I64, number));
    values[..4].copy_from_slice(&[flags, p.ctx.type_attr(storage), min, max].map(Some));
    Ok(())
}

/// `< integer : integer >`
fn parse_range(p: &mut Parser<'_>) -> Result<(i64, i64)> {
    p.between("<", ">", |p| {
        let min = p.expect_integer()?;
        p.expect(":")?;
        Ok((min, p.expect_integer()?))
    })
}

pub(super) fn print(p: &mut Printer<'_>, values: &[Option<Attr>]) -> Printed {
    let &[Some(flags), Some(storage), Some(min), Some(max), ..] = values else { return None };
    let width = p.ctx[p.ctx.as_type(storage)?].bit_width().filter(|width| WIDTHS.contains(width))?;
    let signed = p.ctx.as_unsigned(flags)? & SIGNED_FLAG != 0;
    let (min, max) = (p.ctx.as_integer(min)?, p.ctx.as_integer(max)?);
    p.text(if signed { "i" } else { "u" });
    p.integer(width);
    if (min, max) != full_range(signed, width) {
        p.between("<", ":", |p| p.integer(min));
        p.integer(max);
        p.text(">");
    }
    Some(())
}
