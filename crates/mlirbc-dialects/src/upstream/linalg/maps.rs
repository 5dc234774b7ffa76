//! The indexing maps that a table states in an op's `with maps` line.

use mlirbc_ir::affine::AffineRules;
use mlirbc_ir::limits::MAX_AFFINE_INPUTS;
use mlirbc_ir::{AffineExpr, AffineExprKind, AffineMap, AffineOp, Attr, AttrKind, Body, Context, NamedAttr, Op, OpRef};
use mlirbc_tables::{Profile, Term};
use mlirbc_text::Entries;
use smallvec::SmallVec;

/// The attribute in which MLIR's verifier leaves a named op's maps.
pub(crate) const MEMOIZED: &str = "linalg.memoized_indexing_maps";

/// What the loops of each window are multiplied by. Any that is missing is 1.
#[derive(Default)]
pub(super) struct Windows {
    rules: AffineRules,
    strides: SmallVec<i64, 8>,
    dilations: SmallVec<i64, 8>,
}

impl Windows {
    /// The array of the maps, unless the terms are malformed.
    pub(super) fn maps(&self, ctx: &mut Context, terms: &[Term]) -> Option<Attr> {
        let dims = Some(loop_count(terms)).filter(|&dims| dims <= MAX_AFFINE_INPUTS)?;
        let maps = terms.iter().map(|term| self.map(ctx, dims, term)).collect::<Option<SmallVec<Attr, 8>>>()?;
        Some(ctx.array(&maps))
    }

    fn map(&self, ctx: &mut Context, dims: u32, term: &Term) -> Option<Attr> {
        let Term::List(items) = term else { return None };
        let (mut strides, mut dilations) = (self.strides.iter(), self.dilations.iter());
        let mut results = SmallVec::<AffineExpr, 8>::new();
        for item in items {
            results.push(match item {
                &Term::Number(position) => ctx.affine_expr(AffineExprKind::Dim(position)),
                Term::List(window) => {
                    let [Term::Number(outer), Term::Number(inner)] = window[..] else { return None };
                    let outer = self.scaled(ctx, outer, strides.next());
                    let inner = self.scaled(ctx, inner, dilations.next());
                    ctx.affine_binary(self.rules, AffineOp::Add, outer, inner)
                }
                Term::Word(_) => return None,
            });
        }
        let map = AffineMap { dims, symbols: 0, results: ctx.list(&results) };
        Some(ctx.attr(AttrKind::AffineMap(map)))
    }

    fn scaled(&self, ctx: &mut Context, position: u32, factor: Option<&i64>) -> AffineExpr {
        let (dim, factor) =
            (ctx.affine_expr(AffineExprKind::Dim(position)), ctx.affine_constant(*factor.unwrap_or(&1)));
        ctx.affine_binary(self.rules, AffineOp::Mul, dim, factor)
    }
}

fn loop_count(terms: &[Term]) -> u32 {
    let count = |term: &Term| match term {
        Term::Number(position) => position.saturating_add(1),
        Term::List(items) => loop_count(items),
        Term::Word(_) => 0,
    };
    terms.iter().map(count).max().unwrap_or(0)
}

/// Whether `maps` is an array of just the maps that terms without windows state.
pub(super) fn are_stated_by(ctx: &Context, maps: Attr, terms: &[Term]) -> bool {
    let dims = loop_count(terms);
    let is_stated = |(&map, term): (&Attr, &Term)| {
        let (Some(map), Term::List(items)) = (ctx.as_affine_map(map), term) else { return false };
        let loops =
            items.iter().map(|item| if let Term::Number(n) = *item { Some(AffineExprKind::Dim(n)) } else { None });
        (map.dims, map.symbols) == (dims, 0) && loops.eq(ctx[map.results].iter().map(|&result| Some(ctx[result])))
    };
    ctx.as_array(maps).is_some_and(|maps| maps.len() == terms.len() && maps.iter().zip(terms).all(is_stated))
}

/// Adds [`MEMOIZED`] to an op that lacks it.
pub(super) fn memoize(ctx: &mut Context, body: &mut Body, id: Op, profile: &Profile) {
    let op = OpRef { ctx, body, id };
    if op.get(MEMOIZED).is_some_and(|maps| ctx.as_array(maps).is_some()) {
        return;
    }
    let Some(def) = profile.op(op.name()) else { return };
    let factors = |name| def.property(name).and_then(|_| op.integers(name)).unwrap_or_default();
    let windows =
        Windows { rules: profile.switches().affine, strides: factors("strides"), dilations: factors("dilations") };
    let mut entries = Entries::from(op.attributes());
    let Some(value) = def.data.get("maps").and_then(|terms| windows.maps(ctx, terms)) else { return };
    let name = ctx.str(MEMOIZED);
    entries.retain(|entry| entry.name != name);
    entries.push(NamedAttr { name, value });
    body.set_attributes(id, ctx.dictionary(&mut entries));
}
