//! Affine expressions, maps and sets.

mod simplify;

use std::ops::Index;

use smallvec::SmallVec;

pub use self::simplify::AffineRules;
pub(crate) use self::simplify::Facts;
use crate::id::define_id;
use crate::{Context, Id, List};

define_id! {
    /// An interned affine expression. Index its context with it to get the [`AffineExprKind`].
    AffineExpr
}

/// A binary operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AffineOp {
    /// `+`
    Add,
    /// `*`
    Mul,
    /// `mod`
    Mod,
    /// `floordiv`
    FloorDiv,
    /// `ceildiv`
    CeilDiv,
}

impl AffineOp {
    /// The operator in text.
    pub const fn spelling(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Mul => "*",
            Self::Mod => "mod",
            Self::FloorDiv => "floordiv",
            Self::CeilDiv => "ceildiv",
        }
    }
}

/// What an [`AffineExpr`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AffineExprKind {
    /// `d0`
    Dim(u32),
    /// `s0`
    Symbol(u32),
    /// `7`
    Constant(i64),
    /// An operator and its two operands
    Binary(AffineOp, AffineExpr, AffineExpr),
}

/// `(dims)[symbols] -> (results)`
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AffineMap {
    /// The number of dimensions.
    pub dims: u32,
    /// The number of symbols.
    pub symbols: u32,
    /// The results.
    pub results: List<AffineExpr>,
}

/// `(dims)[symbols] : (constraints)`
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct IntegerSet {
    /// The number of dimensions.
    pub dims: u32,
    /// The number of symbols.
    pub symbols: u32,
    /// Expressions that are compared with zero.
    pub constraints: List<AffineExpr>,
    /// For each constraint, whether it is `== 0` instead of `>= 0`.
    pub equalities: List<bool>,
}

impl Context {
    /// Interns an expression as it is given, without simplifying it.
    pub fn affine_expr(&mut self, kind: AffineExprKind) -> AffineExpr {
        let position = self.expressions.intern(kind);
        if position == self.expression_facts.len() {
            self.expression_facts.push(self.derive_facts(kind));
        }
        AffineExpr::at(position)
    }

    /// `(d0, d1, ...) -> (d0, d1, ...)`
    pub fn identity_map(&mut self, dims: u32) -> AffineMap {
        self.projection_map(dims, 0..dims)
    }

    /// The map with no symbols whose results are the dimensions at `positions`.
    pub fn projection_map(&mut self, dims: u32, positions: impl IntoIterator<Item = u32>) -> AffineMap {
        let results: SmallVec<AffineExpr, 8> =
            positions.into_iter().map(|position| self.affine_expr(AffineExprKind::Dim(position))).collect();
        AffineMap { dims, symbols: 0, results: self.list(&results) }
    }

    /// Whether the results of a map are its dimensions in order. It may have symbols.
    pub fn is_identity(&self, map: AffineMap) -> bool {
        self[map.results].iter().map(|&result| self[result]).eq((0..map.dims).map(AffineExprKind::Dim))
    }
}

impl Index<AffineExpr> for Context {
    type Output = AffineExprKind;

    #[inline]
    fn index(&self, expr: AffineExpr) -> &AffineExprKind {
        &self.expressions.values[expr.index()]
    }
}
