//! Reads affine expressions, maps and sets.

use hashbrown::HashMap;
use mlirbc_ir::affine::AffineRules;
use mlirbc_ir::stack::descend;
use mlirbc_ir::{AffineExpr, AffineExprKind, AffineMap, AffineOp, Context, IntegerSet};
use mlirbc_tables::Switches;
use smallvec::SmallVec;

use crate::{Cursor, Result};

/// Takes a `%name`, is told whether it stands in `symbol(...)`, and gives its dimension or symbol.
type OperandParser<'a, 'f> = &'f mut dyn FnMut(&mut Cursor<'a>, bool) -> Result<AffineExprKind>;

/// `names '->' '(' (expr (',' expr)*)? ')'`
pub fn parse_affine_map(cursor: &mut Cursor, ctx: &mut Context, switches: &Switches) -> Result<AffineMap> {
    let (names, dims, symbols) = parse_names(cursor)?;
    cursor.expect("->")?;
    let mut parser = Parser { ctx, rules: switches.affine, leaves: Leaves::Names(&names), depth: 0 };
    let mut results: SmallVec<AffineExpr, 8> = SmallVec::new();
    parse_list(cursor, "(", ")", |cursor| parser.sum(cursor).map(|result| results.push(result)))?;
    Ok(AffineMap { dims, symbols, results: ctx.list(&results) })
}

/// `names ':' '(' (constraint (',' constraint)*)? ')'`
pub fn parse_integer_set(cursor: &mut Cursor, ctx: &mut Context, switches: &Switches) -> Result<IntegerSet> {
    let (names, dims, symbols) = parse_names(cursor)?;
    cursor.expect(":")?;
    let mut parser = Parser { ctx, rules: switches.affine, leaves: Leaves::Names(&names), depth: 0 };
    let mut parsed = Vec::new();
    parse_list(cursor, "(", ")", |cursor| parser.constraint(cursor).map(|constraint| parsed.push(constraint)))?;
    if parsed.is_empty() {
        parsed.push((ctx.affine_constant(0), true));
    }
    let (constraints, equalities): (Vec<_>, Vec<_>) = parsed.into_iter().unzip();
    Ok(IntegerSet { dims, symbols, constraints: ctx.list(&constraints), equalities: ctx.list(&equalities) })
}

/// An expression over values, such as `%i + symbol(%n)`.
pub(crate) fn parse_affine_expr_with<'a>(
    cursor: &mut Cursor<'a>,
    ctx: &mut Context,
    switches: &Switches,
    operand: OperandParser<'a, '_>,
) -> Result<AffineExpr> {
    Parser { ctx, rules: switches.affine, leaves: Leaves::Operands(operand), depth: 0 }.sum(cursor)
}

/// An expression over dimensions and symbols that were declared with these names.
pub fn parse_affine_expr<'a>(
    cursor: &mut Cursor<'a>,
    ctx: &mut Context,
    switches: &Switches,
    names: &AffineNames<'a>,
) -> Result<AffineExpr> {
    Parser { ctx, rules: switches.affine, leaves: Leaves::Names(names), depth: 0 }.sum(cursor)
}

/// `open (item (',' item)*)? close`
fn parse_list<'a>(
    cursor: &mut Cursor<'a>,
    open: &str,
    close: &str,
    mut item: impl FnMut(&mut Cursor<'a>) -> Result<()>,
) -> Result<()> {
    cursor.expect(open)?;
    let mut more = !cursor.at(close);
    while more {
        item(cursor)?;
        more = cursor.eat(",");
    }
    cursor.expect(close)
}

/// The dimension or symbol that each name stands for.
pub type AffineNames<'a> = HashMap<&'a [u8], AffineExprKind>;

/// `'(' words ')' ('[' words ']')?`. Also gives the numbers of dimensions and of symbols.
fn parse_names<'a>(cursor: &mut Cursor<'a>) -> Result<(AffineNames<'a>, u32, u32)> {
    let mut names = AffineNames::new();
    let mut declare = |cursor: &mut Cursor<'a>, open, close, kind: fn(u32) -> AffineExprKind| {
        let mut count = 0;
        parse_list(cursor, open, close, |cursor| {
            let start = *cursor;
            let name = cursor.expect_word("a name")?;
            if names.insert(name, kind(count)).is_some() {
                return Err(start.error(format!("'{}' is declared twice", name.escape_ascii())));
            }
            count += 1;
            Ok(())
        })
        .map(|()| count)
    };
    let dims = declare(cursor, "(", ")", AffineExprKind::Dim)?;
    let symbols = if cursor.at("[") { declare(cursor, "[", "]", AffineExprKind::Symbol)? } else { 0 };
    Ok((names, dims, symbols))
}

/// What stands for the dimensions and symbols.
enum Leaves<'a, 'f> {
    Names(&'f AffineNames<'a>),
    Operands(OperandParser<'a, 'f>),
}

struct Parser<'a, 'c, 'f> {
    ctx: &'c mut Context,
    rules: AffineRules,
    leaves: Leaves<'a, 'f>,
    depth: usize,
}

impl<'a> Parser<'a, '_, '_> {
    /// `sum ('>=' | '<=' | '==') sum`. Gives what is compared with zero, and whether for equality.
    fn constraint(&mut self, cursor: &mut Cursor<'a>) -> Result<(AffineExpr, bool)> {
        let left = self.sum(cursor)?;
        let (start, relation) = (*cursor, cursor.peek());
        if !((cursor.eat(">") || cursor.eat("<") || cursor.eat("=")) && cursor.eat("=")) {
            return Err(start.expected("'>=', '<=' or '=='"));
        }
        let right = self.sum(cursor)?;
        let (larger, smaller) = if relation == b'<' { (right, left) } else { (left, right) };
        Ok((self.ctx.affine_subtract(self.rules, larger, smaller), relation == b'='))
    }

    /// `product (('+' | '-') product)*`
    fn sum(&mut self, cursor: &mut Cursor<'a>) -> Result<AffineExpr> {
        let mut sum = self.product(cursor)?;
        loop {
            sum = if cursor.eat("+") {
                let term = self.product(cursor)?;
                self.ctx.affine_binary(self.rules, AffineOp::Add, sum, term)
            } else if cursor.eat("-") {
                let term = self.product(cursor)?;
                self.ctx.affine_subtract(self.rules, sum, term)
            } else {
                return Ok(sum);
            };
        }
    }

    /// `factor (('*' | 'mod' | 'floordiv' | 'ceildiv') factor)*`
    fn product(&mut self, cursor: &mut Cursor<'a>) -> Result<AffineExpr> {
        const OPERATORS: [AffineOp; 4] = [AffineOp::Mul, AffineOp::Mod, AffineOp::FloorDiv, AffineOp::CeilDiv];
        let mut product = self.factor(cursor)?;
        loop {
            let at_operator = *cursor;
            let Some(op) = OPERATORS.into_iter().find(|op| cursor.eat(op.spelling())) else { return Ok(product) };
            let factor = self.factor(cursor)?;
            let affine = self.ctx.is_symbolic(factor) || (op == AffineOp::Mul && self.ctx.is_symbolic(product));
            if !affine {
                let side = if op == AffineOp::Mul { "one" } else { "the right" };
                let message = format!("not affine: {side} operand of '{}' must be free of dimensions", op.spelling());
                return Err(at_operator.error(message));
            }
            product = self.ctx.affine_binary(self.rules, op, product, factor);
            if op == AffineOp::FloorDiv {
                self.ctx.admit_affine_division().map_err(|limit| at_operator.error(limit.to_string()))?;
            }
        }
    }

    /// `'(' sum ')' | '-' factor | integer | leaf`
    fn factor(&mut self, cursor: &mut Cursor<'a>) -> Result<AffineExpr> {
        let start = *cursor;
        if cursor.eat("(") {
            let inner = self.nested(cursor, Self::sum)?;
            cursor.expect(")").map(|()| inner)
        } else if cursor.eat("-") {
            self.nested(cursor, Self::factor).map(|inner| self.ctx.affine_negate(self.rules, inner))
        } else if cursor.peek().is_ascii_digit() {
            let value =
                i64::try_from(cursor.expect_u64()?).map_err(|_| start.error("constant is too large for index"))?;
            Ok(self.ctx.affine_constant(value))
        } else {
            self.leaf(cursor).map(|leaf| self.ctx.affine_expr(leaf))
        }
    }

    fn nested(
        &mut self,
        cursor: &mut Cursor<'a>,
        rule: fn(&mut Self, &mut Cursor<'a>) -> Result<AffineExpr>,
    ) -> Result<AffineExpr> {
        self.depth += 1;
        let inner = descend(self.depth, || rule(self, cursor));
        self.depth -= 1;
        inner.map_err(|too_deep| cursor.error(too_deep.to_string()))?
    }

    /// `word`, or in an op `value | 'symbol' '(' value ')'`
    fn leaf(&mut self, cursor: &mut Cursor<'a>) -> Result<AffineExprKind> {
        let start = *cursor;
        match &mut self.leaves {
            Leaves::Names(names) => {
                let name = cursor.expect_word("an affine expression")?;
                let undeclared = || start.error(format!("'{}' is not a dimension or a symbol", name.escape_ascii()));
                names.get(name).copied().ok_or_else(undeclared)
            }
            Leaves::Operands(operand) if cursor.peek() == b'%' => operand(cursor, false),
            Leaves::Operands(operand) => {
                if !cursor.eat("symbol") {
                    return Err(cursor.expected("an affine expression of values"));
                }
                cursor.expect("(")?;
                let leaf = operand(cursor, true)?;
                cursor.expect(")").map(|()| leaf)
            }
        }
    }
}
