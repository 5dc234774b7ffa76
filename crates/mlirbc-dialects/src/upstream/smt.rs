//! The `smt` dialect.

use mlirbc_ir::number::IntegerFormat;
use mlirbc_ir::{Attr, AttrKind, Context, Signedness, Str, Type, TypeKind};
use mlirbc_tables::OpView;
use mlirbc_text::{Arguments, Hook, HookSet, Namer, Number, OpState, Parser, Printed, Printer, Result};

use crate::common::constants::{Word, name_boolean};
use crate::common::parameters::types_at;

pub(crate) const HOOKS: HookSet = HookSet {
    namespace: "smt",
    hooks: &[
        ("bv", Hook::Attr(parse_bits, print_bits)),
        ("bv.repeat", Hook::Op(parse_repeat, print_repeat)),
        ("bv.concat", Hook::Infer(infer_concatenation)),
        ("InputType", Hook::Directive(parse_input_type, print_input_type)),
        ("Integer", Hook::Directive(parse_integer, print_integer)),
        ("DomainType", Hook::Transform(types_at::<0>)),
        ("DomainTypes", Hook::Transform(types_at::<0>)),
        ("RangeType", Hook::Transform(types_at::<1>)),
        ("constant", Hook::Names(name_boolean)),
        ("names", Hook::Names(name_result)),
    ],
};

const BIT_VECTOR: &str = "smt.bv";

fn width_of(ctx: &Context, ty: Type) -> Option<i64> {
    ctx.as_integer((*ctx.type_parameters(ty, BIT_VECTOR)?.first()?)?).filter(|&width| width > 0)
}

fn bit_vector(ctx: &mut Context, width: i64) -> Type {
    let width = ctx.integer(Type::I64, width);
    ctx.dialect_type(BIT_VECTOR, &[Some(width)])
}

/// `< integer >`, held as an `i128`. The width is that of the type that follows.
fn parse_bits(p: &mut Parser<'_>, _: Str) -> Result<Attr> {
    let value: i128 = p.between("<", ">", |p| p.expect_integer())?;
    let ty = p.ctx.integer_type(128);
    let value = p.ctx.integer_from_words(ty, &[value as u64, (value >> 64) as u64]);
    Ok(p.ctx.dialect_attr(BIT_VECTOR, &[Some(value)]))
}

/// The bits of a `#smt.bv` as a signed number, if they fit its type, and its width.
fn signed_bits(ctx: &Context, attr: Attr) -> Option<(i128, i64)> {
    let AttrKind::WideInteger { words, .. } = ctx[(*ctx.attr_parameters(attr, BIT_VECTOR)?.first()?)?] else {
        return None;
    };
    let value = ctx[words].iter().rev().fold(0, |value, &word| value << 64 | i128::from(word));
    let width = width_of(ctx, ctx[attr].ty()?)?;
    let unused = 128 - width.min(128);
    let signed = value << unused >> unused;
    (signed == value || value >> (width.min(127)) == 0).then_some((signed, width))
}

fn print_bits(p: &mut Printer<'_>, attr: Attr) -> Printed {
    let (value, _) = signed_bits(p.ctx, attr)?;
    p.between("<", ">", |p| p.integer(value));
    Some(())
}

/// `count times operand attr-dict : type`
fn parse_repeat(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    let count: i64 = p.expect_integer()?;
    p.expect("times")?;
    let input = p.operand()?;
    p.attr_dict(op)?;
    let ty = p.colon_type()?;
    let width = width_of(p.ctx, ty).and_then(|width| width.checked_mul(count)).filter(|&width| width > 0);
    let width = width.ok_or_else(|| op.error("expected a bit vector and a positive count whose product fits"))?;
    op.result_types.push(bit_vector(p.ctx, width));
    p.resolve(op, input, ty)
}

fn print_repeat(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    let ty = op.operand_type("input")?;
    let (part, whole) = (width_of(op.ctx, ty)?, width_of(op.ctx, *op.result_types().first()?)?);
    p.between(" ", " times ", |p| p.integer(whole / part));
    p.values(op.operands());
    p.attr_dict(op, &[]);
    p.colon_type(ty);
    (whole % part == 0).then_some(())
}

fn infer_concatenation(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    let add = |sum: i64, &value| sum.checked_add(width_of(p.ctx, p.body.value_type(value))?);
    let width = op.operands.iter().try_fold(0, add).ok_or_else(|| op.error("expected two bit vectors"))?;
    op.result_types.push(bit_vector(p.ctx, width));
    Ok(())
}

/// `type`, which all the inputs have
fn parse_input_type(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let types = vec![p.ty()?; arguments.parsed_operands(op, 0).len()];
    arguments.set_types(op, 1, &types);
    Ok(())
}

fn print_input_type(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let types = arguments.types(op, 1);
    let first = *types.first()?;
    types.iter().all(|&ty| ty == first).then(|| p.ty(first))
}

/// `-? digits`, as an unsigned type that holds its two's complement.
///
/// MLIR gives it four bits a digit, and one more if the top one is set. Zero gets 64. With `with doubling-width` in the
/// table, it starts with 64 bits and doubles them whenever the next digit might not fit.
fn parse_integer(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let start = p.cursor;
    let negative = p.eat("-");
    let (digits, radix) = match p.eat_number() {
        Some(Number::Decimal(digits)) => (digits, 10),
        Some(Number::Hex(digits)) => (digits, 16),
        _ => return Err(start.expected("an integer")),
    };
    let digits = &digits[digits.iter().take_while(|&&digit| digit == b'0').count()..];
    let doubles = op.def().is_some_and(|def| def.data.get("doubling-width").is_some());
    let (width, words) = match digits {
        [] => Some((64, Vec::new())),
        _ => twos_complement(negative, digits, radix, doubles),
    }
    .ok_or_else(|| start.error("this integer has too many digits"))?;
    let ty = p.ctx.ty(TypeKind::Integer { width, signedness: Signedness::Unsigned });
    arguments.set_property(op, 0, p.ctx.integer_from_words(ty, &words));
    Ok(())
}

/// The width and the words of a number that has no leading zero.
fn twos_complement(negative: bool, digits: &[u8], radix: u32, doubles: bool) -> Option<(u32, Vec<u64>)> {
    let format = |width| IntegerFormat::of(TypeKind::Integer { width, signedness: Signedness::Signed });
    let mut width = u32::from(u16::try_from(4 * digits.len()).ok()?);
    if doubles {
        let earlier = format(width + 65)?.wide_bits(false, &[b"0", &digits[..digits.len() - 1]].concat(), radix)?;
        let top = earlier.iter().rposition(|&word| word != 0);
        let bits = top.map_or(0, |top| 64 * top as u32 + earlier[top].ilog2() + 1);
        width = (bits + 4).next_power_of_two().max(64);
    }
    let roomy = format(width + 65)?;
    let top = roomy
        .wide_bits(false, digits, radix)?
        .get((width as usize - 1) / 64)
        .map_or(0, |word| word >> ((width - 1) % 64));
    Some((width + top as u32, roomy.wide_bits(negative, digits, radix)?))
}

fn print_integer(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    p.text(Word::default().signed(op, arguments.property(op, 0)?)?);
    Some(())
}

/// A constant is named for its value, and a declaration for its prefix.
fn name_result(op: OpView<'_>, namer: &mut Namer) {
    let name = match op.get("value").map(|value| (value, signed_bits(op.ctx, value))) {
        None => op.string("namePrefix").map(|prefix| Word::default().text(prefix)),
        Some((_, Some((bits, width)))) => Some(Word::default().text(format!("c{bits}_bv{width}"))),
        Some((value, None)) => Word::default().text("c").signed(op, value),
    };
    if let Some(name) = name {
        name.name_result(op, namer);
    }
}
