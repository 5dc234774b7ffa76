//! The syntax of `torch`'s ops, and the names of their results.

use mlirbc_ir::{Attr, AttrKind, FloatKind};
use mlirbc_tables::OpView;
use mlirbc_text::literal::print_affine_map;
use mlirbc_text::{Arguments, Namer, OpState, Operands, Parser, Printed, Printer, Result, Types};
use smallvec::SmallVec;

use crate::common::constants::Word;

/// `operand,* attr-dict : operand-types -> result-types`. The arrow is there only with both kinds of type.
pub(super) fn parse_plain(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    let (operand_count, result_count) = op.def().map_or((0, 0), |def| (def.operands.len(), def.results.len()));
    let operands = exactly(p, operand_count, Parser::operand)?;
    p.attr_dict(op)?;
    if operand_count + result_count > 0 {
        p.expect(":")?;
    }
    let types = exactly(p, operand_count, Parser::ty)?;
    p.resolve_each(op, &operands, &types)?;
    if operand_count > 0 && result_count > 0 {
        p.expect("->")?;
    }
    op.result_types.extend(exactly(p, result_count, Parser::ty)?);
    Ok(())
}

/// So many items, with commas between them.
fn exactly<'a, T>(
    p: &mut Parser<'a>,
    count: usize,
    item: impl Fn(&mut Parser<'a>) -> Result<T>,
) -> Result<SmallVec<T, 8>> {
    (0..count).map(|position| if position == 0 { item(p) } else { p.expect(",").and_then(|()| item(p)) }).collect()
}

pub(super) fn print_plain(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    let (operands, results) = (op.operands(), op.result_types());
    if (operands.len(), results.len()) != (op.def.operands.len(), op.def.results.len()) {
        return None;
    }
    if !operands.is_empty() {
        p.text(" ");
        p.values(operands);
    }
    p.attr_dict(op, &[]);
    if !operands.is_empty() {
        p.text(" : ");
        p.value_types(operands);
    }
    if !results.is_empty() {
        p.text(if operands.is_empty() { " : " } else { " -> " });
        p.types(results.iter().copied());
    }
    Some(())
}

/// `Slots($names, $values, type($values))`: `[ (@name ( operand : type ))* ]`
pub(super) fn parse_slots(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let (mut names, mut values, mut types) = (Vec::new(), Operands::new(), Types::new());
    p.expect("[")?;
    while !p.eat("]") {
        let name = p.symbol_name()?;
        names.push(p.ctx.symbol_ref(name));
        let (value, ty) = p.between("(", ")", |p| Ok((p.operand()?, p.colon_type()?)))?;
        values.push(value);
        types.push(ty);
    }
    arguments.set_property(op, 0, p.ctx.array(&names));
    arguments.set_operands(op, 1, &values);
    arguments.set_types(op, 2, &types);
    Ok(())
}

pub(super) fn print_slots(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let (names, values) = (op.ctx.as_array(arguments.property(op, 0)?)?, arguments.operands(op, 1));
    let is_flat =
        |&name: &Attr| matches!(op.ctx[name], AttrKind::SymbolRef { nested, .. } if op.ctx[nested].is_empty());
    if names.len() != values.len() || !names.iter().all(is_flat) {
        return None;
    }
    p.text("[");
    p.indented(|p| {
        for (&name, &value) in names.iter().zip(values) {
            p.newline();
            p.attribute(name);
            p.between("(", ")", |p| p.typed_value(value));
        }
    });
    p.newline();
    p.text("]");
    Some(())
}

/// `InlineMap($map)`: an affine map, which is never printed as an alias
pub(super) fn parse_inline_map(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    arguments.set_property(op, 0, p.attribute()?);
    Ok(())
}

pub(super) fn print_inline_map(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let map = op.ctx.as_affine_map(arguments.property(op, 0)?)?;
    p.between("affine_map<", ">", |p| print_affine_map(p, op.ctx, map));
    Some(())
}

/// `%float2.550000e02`, `%float-Inf` or `%floatNaN`, after the op's `value`
pub(super) fn name_float(op: OpView<'_>, namer: &mut Namer) {
    let Some(AttrKind::Float { bits: [bits, _], .. }) = op.get("value").map(|value| op.ctx[value]) else { return };
    let mut digits = Vec::new();
    if !FloatKind::F64.write_six_digits(bits.into(), &mut digits) {
        digits = f64::from_bits(bits).to_string().replace("inf", "Inf").into_bytes();
    }
    digits.retain(|&byte| byte != b'+');
    Word::default().text("float").text(digits).name_result(op, namer);
}
