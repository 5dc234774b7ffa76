//! `!quant.quantile`, a storage type whose values are indices into a table of numbers.

use mlirbc_ir::{AttrKind, Context, Signedness, Str, Type, TypeKind};
use mlirbc_text::literal::{Scalar, print_number};
use mlirbc_text::{Parser, Printed, Printer, Result};

use super::range::{self, Range, WIDTHS};

const NAME: &str = "quant.quantile";

/// The values that a quantile type stores.
pub(super) struct Indices {
    pub signed: bool,
    pub range: Range,
}

/// The indices of `ty`, if it is a quantile type. Those of a float type are its bits, as a signed integer.
pub(super) fn indices(ctx: &Context, ty: Type) -> Option<Indices> {
    let &[Some(storage), _, _, min, max] = ctx.type_parameters(ty, NAME)? else { return None };
    let storage = ctx[ctx.as_type(storage)?];
    let signed = matches!(storage, TypeKind::Float(_) | TypeKind::Integer { signedness: Signedness::Signed, .. });
    let range = match min.zip(max) {
        Some((min, max)) => (ctx.as_integer(min)?, ctx.as_integer(max)?),
        None => range::integer_range(signed, storage.bit_width().filter(|width| WIDTHS.contains(width))?),
    };
    Some(Indices { signed, range })
}

/// `< number-type : number-type , { float,+ } (, range)? >`
pub(super) fn parse(p: &mut Parser<'_>, name: Str) -> Result<Type> {
    let start = p.cursor;
    let number_type = |p: &mut Parser<'_>| {
        let (start, ty) = (p.cursor, p.ty()?);
        match p.ctx[ty] {
            TypeKind::Integer { .. } | TypeKind::Float(_) => Ok(p.ctx.type_attr(ty)),
            _ => Err(start.expected("an integer or float type")),
        }
    };
    let (storage, expressed) = (p.between("<", ":", number_type)?, number_type(p)?);
    p.expect(",")?;
    let table = p.list_of("{", "}", |p| {
        let (start, value) = (p.cursor, Scalar::parse(p)?.build(p.ctx, Type::F64, p.grammar.profile.switches())?);
        let is_finite = matches!(p.ctx[value], AttrKind::Float { bits, .. } if f64::from_bits(bits[0]).is_finite());
        if is_finite { Ok(value) } else { Err(start.error("a quantile must be finite")) }
    })?;
    let range = p.eat(",").then(|| range::parse_range(p)).transpose()?;
    p.expect(">")?;

    let [min, max] = range.map_or([None; 2], |(min, max)| [min, max].map(|end| Some(p.ctx.integer(Type::I64, end))));
    let values = [Some(storage), Some(expressed), Some(p.ctx.array(&table)), min, max];
    let parameters = p.ctx.list(&values);
    let ty = p.ctx.ty(TypeKind::Dialect { name, parameters });
    match indices(p.ctx, ty).map(|indices| indices.range) {
        Some((min, max)) if min < max && max.abs_diff(min).checked_add(1) == Some(table.len() as u64) => Ok(ty),
        _ => Err(start.error("the storage range must rise, and each of its values must have one quantile")),
    }
}

pub(super) fn print(p: &mut Printer<'_>, ty: Type) -> Printed {
    let ctx = p.ctx;
    let &[Some(storage), Some(expressed), Some(table), min, max] = ctx.type_parameters(ty, NAME)? else { return None };
    p.between("<", ":", |p| p.attribute(storage));
    p.attribute(expressed);
    p.text(", {");
    for (position, &quantile) in ctx.as_array(table)?.iter().enumerate() {
        p.text(if position > 0 { "," } else { "" });
        print_number(p, ctx, quantile);
    }
    p.text("}");
    if min.is_some() || max.is_some() {
        p.text(", ");
        range::print_range(p, (ctx.as_integer(min?)?, ctx.as_integer(max?)?));
    }
    p.text(">");
    Some(())
}
