//! The simplifications that MLIR applies whenever it builds an affine expression.

use hashbrown::HashMap;

use super::AffineExprKind::{Binary, Constant, Dim, Symbol};
use super::AffineOp::{Add, CeilDiv, FloorDiv, Mod, Mul};
use super::{AffineExpr, AffineExprKind, AffineOp};
use crate::stack::descend;
use crate::{Context, Id, TooLarge};

/// The ways in which producers differ when they simplify an expression. The default is mlir-opt 22.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AffineRules {
    /// Division by a negative constant is left alone, as up to release 17.
    pub keeps_negative_divisors: bool,
    /// `a + (a floordiv q) * -q` is `a mod q` even if `q` is no positive constant, as up to release 19.
    pub remainder_of_any_divisor: bool,
    /// `d1 + d0` stays in that order, as up to release 20.
    pub keeps_name_order: bool,
    /// `x + y + (z floordiv q) * k` is not simplified by its last two terms, as up to release 20.
    pub keeps_sum_grouping: bool,
    /// `x floordiv x` and `x ceildiv x` are 1 and `x mod x` is 0, as after release 22.
    pub folds_self_division: bool,
}

/// What the rules ask about an expression. It is kept for each, so that asking takes no walk.
#[derive(Clone, Copy)]
pub(crate) struct Facts {
    symbolic: bool,
    /// The largest number known to divide every value.
    divisor: i64,
}

impl Context {
    pub(super) fn derive_facts(&self, kind: AffineExprKind) -> Facts {
        let (op, left, right) = match kind {
            Dim(_) => return Facts { symbolic: false, divisor: 1 },
            Symbol(_) => return Facts { symbolic: true, divisor: 1 },
            Constant(value) => return Facts { symbolic: true, divisor: value.wrapping_abs() },
            Binary(op, left, right) => (op, left, right),
        };
        let (a, b) = (self.facts(left), self.facts(right));
        let divisor = match (op, self[right]) {
            (Mul, _) => a.divisor.wrapping_mul(b.divisor),
            (Add | Mod, _) => gcd(a.divisor as u64, b.divisor as u64) as i64,
            (_, Constant(c)) if divides(c, a.divisor) => a.divisor.wrapping_div(c).wrapping_abs(),
            _ => 1,
        };
        Facts { symbolic: a.symbolic && b.symbolic, divisor }
    }

    fn facts(&self, expr: AffineExpr) -> Facts {
        self.expression_facts[expr.index()]
    }

    /// Whether an expression is free of dimensions.
    pub fn is_symbolic(&self, expr: AffineExpr) -> bool {
        self.facts(expr).symbolic
    }

    /// Accounts for dividing one sum term by term, which a text could ask for again and again. Once this fails,
    /// quotients are no longer simplified.
    pub fn admit_affine_division(&mut self) -> Result<(), TooLarge> {
        const COST: usize = 64;
        self.expand(1, COST)
    }

    /// A constant expression.
    pub fn affine_constant(&mut self, value: i64) -> AffineExpr {
        self.affine_expr(Constant(value))
    }

    /// `a op b`, simplified.
    pub fn affine_binary(&mut self, rules: AffineRules, op: AffineOp, a: AffineExpr, b: AffineExpr) -> AffineExpr {
        Simplifier { ctx: self, rules, depth: 0 }.build(op, a, b)
    }

    /// `-a`, which is `a * -1`.
    pub fn affine_negate(&mut self, rules: AffineRules, a: AffineExpr) -> AffineExpr {
        Simplifier { ctx: self, rules, depth: 0 }.build_with(Mul, a, -1)
    }

    /// `a - b`, which is `a + b * -1`.
    pub fn affine_subtract(&mut self, rules: AffineRules, a: AffineExpr, b: AffineExpr) -> AffineExpr {
        let negated = self.affine_negate(rules, b);
        self.affine_binary(rules, Add, a, negated)
    }

    /// Replaces dimensions and symbols by position, and simplifies what changes. Those past the end
    /// of their list stay.
    pub fn affine_substitute(
        &mut self,
        rules: AffineRules,
        expr: AffineExpr,
        dims: &[AffineExpr],
        symbols: &[AffineExpr],
    ) -> AffineExpr {
        let mut replaced: HashMap<AffineExpr, AffineExpr> = HashMap::new();
        let mut pending = vec![expr];
        while let Some(&next) = pending.last() {
            let replacement = match self[next] {
                Dim(position) => dims.get(position as usize).copied().unwrap_or(next),
                Symbol(position) => symbols.get(position as usize).copied().unwrap_or(next),
                Constant(_) => next,
                Binary(op, left, right) => match (replaced.get(&left), replaced.get(&right)) {
                    (Some(&a), Some(&b)) if (a, b) == (left, right) => next,
                    (Some(&a), Some(&b)) => self.affine_binary(rules, op, a, b),
                    (a, _) => {
                        pending.push(if a.is_none() { left } else { right });
                        continue;
                    }
                },
            };
            replaced.insert(next, replacement);
            pending.pop();
        }
        replaced[&expr]
    }
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

fn divides(divisor: i64, multiple: i64) -> bool {
    divisor != 0 && multiple.wrapping_rem(divisor) == 0
}

/// Each rule gives `None` if nothing fits, and the first that fits wins.
struct Simplifier<'a> {
    ctx: &'a mut Context,
    rules: AffineRules,
    depth: usize,
}

impl Simplifier<'_> {
    fn build(&mut self, op: AffineOp, a: AffineExpr, b: AffineExpr) -> AffineExpr {
        self.simplify(op, a, b).unwrap_or_else(|| {
            let sorts = matches!(op, Add | Mul) && !self.rules.keeps_name_order;
            let out_of_order = match (self.ctx[a], self.ctx[b]) {
                (Dim(first), Dim(second)) | (Symbol(first), Symbol(second)) => first > second,
                (Symbol(_), Dim(_)) => true,
                _ => false,
            };
            self.ctx.affine_expr(if sorts && out_of_order { Binary(op, b, a) } else { Binary(op, a, b) })
        })
    }

    fn build_with(&mut self, op: AffineOp, a: AffineExpr, constant: i64) -> AffineExpr {
        let b = self.ctx.affine_constant(constant);
        self.build(op, a, b)
    }

    /// An expression too deep to follow is left as it is, which keeps its value.
    fn simplify(&mut self, op: AffineOp, a: AffineExpr, b: AffineExpr) -> Option<AffineExpr> {
        self.depth += 1;
        let simplified = descend(self.depth, || match op {
            Add => self.add(a, b),
            Mul => self.multiply(a, b),
            _ if a == b && self.rules.folds_self_division && self.constant(a).is_none() => {
                Some(self.ctx.affine_constant((op != Mod).into()))
            }
            Mod => self.remainder(a, self.constant(b)?),
            FloorDiv | CeilDiv => self.divide(op, a, self.constant(b)?),
        });
        self.depth -= 1;
        simplified.ok().flatten()
    }

    fn constant(&self, expr: AffineExpr) -> Option<i64> {
        match self.ctx[expr] {
            Constant(value) => Some(value),
            _ => None,
        }
    }

    fn operands(&self, wanted: AffineOp, expr: AffineExpr) -> Option<(AffineExpr, AffineExpr)> {
        match self.ctx[expr] {
            Binary(op, a, b) if op == wanted => Some((a, b)),
            _ => None,
        }
    }

    /// Matches `x op c`.
    fn with_constant(&self, op: AffineOp, expr: AffineExpr) -> Option<(AffineExpr, i64)> {
        let (x, c) = self.operands(op, expr)?;
        Some((x, self.constant(c)?))
    }

    fn is_multiple(&self, expr: AffineExpr, of: i64) -> bool {
        divides(of, self.ctx.facts(expr).divisor)
    }

    fn add(&mut self, a: AffineExpr, b: AffineExpr) -> Option<AffineExpr> {
        let offset = self.with_constant(Add, a);
        match (self.constant(a), self.constant(b), offset) {
            (Some(c), Some(k), _) => return Some(self.ctx.affine_constant(c.checked_add(k)?)),
            (Some(_), None, _) => return Some(self.build(Add, b, a)),
            _ if self.ctx.is_symbolic(a) && !self.ctx.is_symbolic(b) => return Some(self.build(Add, b, a)),
            (_, Some(0), _) => return Some(a),
            (_, Some(k), Some((x, c))) => return Some(self.build_with(Add, x, c.wrapping_add(k))),
            _ => {}
        }
        let [(x, c), (y, k)] = [a, b].map(|term| self.with_constant(Mul, term).unwrap_or((term, 1)));
        if x == y {
            return Some(self.build_with(Mul, x, c.wrapping_add(k)));
        }
        if let Some((x, c)) = offset {
            let sum = self.build(Add, x, b);
            return Some(self.build_with(Add, sum, c));
        }
        self.add_multiple_of_quotient(a, b)
    }

    /// Finds the remainder in `a - (a floordiv q) * q`.
    ///
    /// Up to release 22 MLIR also finds it in `a + ((a floordiv q) * q - 1)`, which has another
    /// value. That is not imitated.
    fn add_multiple_of_quotient(&mut self, a: AffineExpr, b: AffineExpr) -> Option<AffineExpr> {
        let (left, factor) = self.operands(Mul, b)?;
        if let (Some((quotient, q)), Some(-1)) = (self.operands(Mul, left), self.constant(factor)) {
            return (self.operands(FloorDiv, quotient)? == (a, q)).then(|| self.build(Mod, a, q));
        }
        let (dividend, q) = self.operands(FloorDiv, left)?;
        let allowed = self.rules.remainder_of_any_divisor || self.constant(q).is_some_and(|q| q > 0);
        if allowed && dividend == a && q == self.build_with(Mul, factor, -1) {
            return Some(self.build(Mod, a, q));
        }
        let (x, y) = self.operands(Add, a).filter(|_| !self.rules.keeps_sum_grouping)?;
        let tail = self.simplify(Add, y, b)?;
        Some(self.build(Add, x, tail))
    }

    fn multiply(&mut self, a: AffineExpr, b: AffineExpr) -> Option<AffineExpr> {
        Some(match (self.constant(a), self.constant(b), self.with_constant(Mul, a)) {
            (Some(c), Some(k), _) => self.ctx.affine_constant(c.checked_mul(k)?),
            (Some(_), None, _) => self.build(Mul, b, a),
            _ if !self.ctx.is_symbolic(b) => self.ctx.is_symbolic(a).then(|| self.build(Mul, b, a))?,
            (_, Some(1), _) => a,
            (_, Some(0), _) => b,
            (_, Some(k), Some((x, c))) => self.build_with(Mul, x, c.wrapping_mul(k)),
            (_, None, Some((x, c))) => {
                let product = self.build(Mul, x, b);
                self.build_with(Mul, product, c)
            }
            _ => return None,
        })
    }

    fn divide(&mut self, op: AffineOp, a: AffineExpr, c: i64) -> Option<AffineExpr> {
        if c == 0 || (c < 0 && self.rules.keeps_negative_divisors) {
            return None;
        }
        if let Some(k) = self.constant(a) {
            let (truncated, inexact, positive) = (k.checked_div(c)?, k % c != 0, (k < 0) == (c < 0));
            let step = if op == CeilDiv { i64::from(inexact && positive) } else { -i64::from(inexact && !positive) };
            return Some(self.ctx.affine_constant(truncated + step));
        }
        if c == 1 {
            return Some(a);
        }
        if let Some((x, k)) = self.with_constant(Mul, a) {
            return divides(c, k).then(|| self.build_with(Mul, x, k.wrapping_div(c)));
        }
        let (x, y) = self.operands(Add, a).filter(|_| op == FloorDiv)?;
        let splits = self.is_multiple(x, c) || self.is_multiple(y, c);
        (splits && self.ctx.admit_affine_division().is_ok()).then(|| {
            let [x, y] = [x, y].map(|term| self.build_with(FloorDiv, term, c));
            self.build(Add, x, y)
        })
    }

    fn remainder(&mut self, a: AffineExpr, c: i64) -> Option<AffineExpr> {
        let rest = match self.ctx[a] {
            _ if c < 1 => return None,
            Constant(k) => return Some(self.ctx.affine_constant(k.rem_euclid(c))),
            _ if self.is_multiple(a, c) => return Some(self.ctx.affine_constant(0)),
            Binary(Add, x, y) if self.is_multiple(x, c) => y,
            Binary(Add, x, y) if self.is_multiple(y, c) => x,
            Binary(Mod, x, k) if self.constant(k).is_some_and(|k| k >= 1 && divides(c, k)) => x,
            _ => return None,
        };
        Some(self.build_with(Mod, rest, c))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn substitution_simplifies_what_it_changes() {
        let (mut ctx, rules) = (Context::new(), AffineRules::default());
        let [d0, d1, s0, one] = [Dim(0), Dim(1), Symbol(0), Constant(1)].map(|kind| ctx.affine_expr(kind));
        let scaled = ctx.affine_binary(rules, Mul, d0, s0);
        let sum = ctx.affine_binary(rules, Add, scaled, d1);
        assert_eq!(ctx.affine_substitute(rules, sum, &[], &[one]), ctx.affine_expr(Binary(Add, d0, d1)));
    }
}
