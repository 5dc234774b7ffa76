//! Prints affine expressions, maps and sets.

use mlirbc_ir::AffineExprKind::{Binary, Constant, Dim, Symbol};
use mlirbc_ir::AffineOp::{Add, Mul};
use mlirbc_ir::{AffineExpr, AffineMap, AffineOp, Context, IntegerSet};
use smallvec::SmallVec;

use crate::Output;

/// `(d0)[s0] -> (d0 + s0)`
pub fn print_affine_map(out: &mut Output, ctx: &Context, map: AffineMap) {
    print_names(out, map.dims, map.symbols);
    out.text(" -> ");
    print_list(out, *b"()", &ctx[map.results], |out, &result| {
        print_affine_expr_with(out, ctx, result, &mut print_name);
    });
}

/// `(d0)[s0] : (d0 - s0 >= 0)`
pub fn print_integer_set(out: &mut Output, ctx: &Context, set: IntegerSet) {
    print_names(out, set.dims, set.symbols);
    out.text(" : ");
    print_list(out, *b"()", ctx[set.constraints].iter().zip(&ctx[set.equalities]), |out, (&expr, &equality)| {
        print_affine_expr_with(out, ctx, expr, &mut print_name);
        out.text(if equality { " == 0" } else { " >= 0" });
    });
}

fn print_list<T>(
    out: &mut Output,
    brackets: [u8; 2],
    items: impl IntoIterator<Item = T>,
    print: impl Fn(&mut Output, T),
) {
    out.push(brackets[0]);
    for (index, item) in items.into_iter().enumerate() {
        if index > 0 {
            out.text(", ");
            out.flush_if_full();
        }
        print(out, item);
    }
    out.push(brackets[1]);
}

fn print_names(out: &mut Output, dims: u32, symbols: u32) {
    print_list(out, *b"()", 0..dims, |out, position| print_name(out, position, false));
    if symbols > 0 {
        print_list(out, *b"[]", 0..symbols, |out, position| print_name(out, position, true));
    }
}

fn print_name(out: &mut Output, position: u32, is_symbol: bool) {
    out.push(if is_symbol { b's' } else { b'd' });
    out.integer(position);
}

/// What is still to be printed.
#[derive(Clone, Copy)]
enum Piece {
    Bare(AffineExpr),
    /// In parentheses, unless it is a name or a constant.
    Operand(AffineExpr),
    Operator(AffineOp),
    Text(&'static str),
    Number(i64),
}

/// Prints an expression. `operand` prints a position, and is told whether it is that of a symbol.
pub fn print_affine_expr_with(
    out: &mut Output,
    ctx: &Context,
    expr: AffineExpr,
    operand: &mut dyn FnMut(&mut Output, u32, bool),
) {
    let mut pending: SmallVec<Piece, 16> = [Piece::Bare(expr)].into();
    while let Some(piece) = pending.pop() {
        match piece {
            Piece::Operand(expr) if matches!(ctx[expr], Binary(..)) => {
                out.push(b'(');
                pending.extend([Piece::Text(")"), Piece::Bare(expr)]);
            }
            Piece::Bare(expr) | Piece::Operand(expr) => match ctx[expr] {
                Dim(position) => operand(out, position, false),
                Symbol(position) => operand(out, position, true),
                // No literal has this value: MLIR prints one anyway, and then cannot read it.
                Constant(i64::MIN) => out.text("(-9223372036854775807 - 1)"),
                Constant(value) => out.integer(value),
                Binary(op, left, right) => pending.extend(spell_binary(ctx, op, left, right).into_iter().rev()),
            },
            Piece::Operator(op) => [" ", op.spelling(), " "].into_iter().for_each(|text| out.text(text)),
            Piece::Text(text) => out.text(text),
            Piece::Number(value) => out.integer(value),
        }
    }
}

/// Negative factors and terms are spelled with a minus sign.
fn spell_binary(ctx: &Context, op: AffineOp, left: AffineExpr, right: AffineExpr) -> SmallVec<Piece, 5> {
    use Piece::{Bare, Number, Operand, Operator, Text};
    const MINUS: Piece = Text(" - ");
    let negated = |expr| match ctx[expr] {
        Constant(value @ ..0) => value.checked_neg(),
        _ => None,
    };
    match (op, negated(right), ctx[right]) {
        (Mul, Some(1), _) => [Text("-"), Operand(left)].into(),
        (Add, Some(value), _) => [Bare(left), MINUS, Number(value)].into(),
        (Add, _, Binary(Mul, term, factor)) => match negated(factor) {
            Some(1) if matches!(ctx[term], Binary(Add, ..)) => [Bare(left), MINUS, Operand(term)].into(),
            Some(1) => [Bare(left), MINUS, Bare(term)].into(),
            Some(factor) => [Bare(left), MINUS, Operand(term), Operator(Mul), Number(factor)].into(),
            None => [Bare(left), Operator(Add), Bare(right)].into(),
        },
        (Add, ..) => [Bare(left), Operator(Add), Bare(right)].into(),
        _ => [Operand(left), Operator(op), Operand(right)].into(),
    }
}
