//! Affine maps and integer sets, for the producers that do not store them as text.

use mlirbc_ir::limits::MAX_AFFINE_INPUTS;
use mlirbc_ir::stack::descend;
use mlirbc_ir::{AffineExpr, AffineExprKind, AffineMap, AffineOp, Context, IntegerSet, List};
use mlirbc_varint::{Cursor, Result};
use smallvec::SmallVec;

use crate::attribute_codes as code;
use crate::{Fields, Sink, Source};

/// The forms of a map, in the low two bits of its first field. The writer takes the lowest that applies.
mod form {
    pub const IDENTITY: u64 = 0;
    pub const PERMUTATION: u64 = 1;
    pub const PROJECTION: u64 = 2;
    pub const GENERAL: u64 = 3;
}

/// What leads an expression, which is stored in prefix order.
mod tag {
    pub const DIM: u64 = 0;
    pub const SYMBOL: u64 = 1;
    pub const CONSTANT: u64 = 2;
    pub const FIRST_OPERATOR: u64 = 3;
}

/// In the order of their tags.
const OPERATORS: [AffineOp; 5] = [AffineOp::Add, AffineOp::Mul, AffineOp::Mod, AffineOp::FloorDiv, AffineOp::CeilDiv];

/// Whether a map or a set is small enough for a form that only counts its inputs. A larger one is stored as text.
pub(crate) fn has_few_inputs(dims: u32, symbols: u32) -> bool {
    dims.max(symbols) <= MAX_AFFINE_INPUTS
}

fn input_count(count: u64, start: Cursor<'_>) -> Result<u32> {
    let too_many =
        || start.error(format!("{count} dimensions or symbols are more than the limit of {MAX_AFFINE_INPUTS}"));
    u32::try_from(count).ok().filter(|&count| count <= MAX_AFFINE_INPUTS).ok_or_else(too_many)
}

pub(crate) fn encode_map<S: Sink>(ctx: &Context, map: AffineMap, sink: &mut S) {
    let positions = distinct_dims(ctx, map);
    let form = match &positions {
        None => form::GENERAL,
        Some(_) if ctx.is_identity(map) => form::IDENTITY,
        Some(positions) if positions.len() == map.dims as usize => form::PERMUTATION,
        Some(_) => form::PROJECTION,
    };
    sink.varint(code::AFFINE_MAP);
    sink.varint(u64::from(map.dims) << 2 | form);
    match (form, positions.unwrap_or_default()) {
        (form::IDENTITY, _) => {}
        (form::PERMUTATION, positions) => positions.into_iter().for_each(|position| sink.varint(position)),
        (form::PROJECTION, positions) => sink.list(&positions, S::varint),
        _ => {
            sink.varint(map.symbols.into());
            sink.list(&ctx[map.results], |sink, result| encode_expr(ctx, result, sink));
        }
    }
}

/// The positions of a map's results, if it has no symbols and they are all different dimensions.
fn distinct_dims(ctx: &Context, map: AffineMap) -> Option<SmallVec<u64, 8>> {
    let position = |&result: &AffineExpr| match ctx[result] {
        AffineExprKind::Dim(position) => Some(u64::from(position)),
        _ => None,
    };
    let positions: SmallVec<u64, 8> = ctx[map.results].iter().map(position).collect::<Option<_>>()?;
    let mut sorted = positions.clone();
    sorted.sort_unstable();
    (map.symbols == 0 && sorted.is_sorted_by(|a, b| a < b)).then_some(positions)
}

pub(crate) fn encode_set(ctx: &Context, set: IntegerSet, sink: &mut impl Sink) {
    sink.varint(code::INTEGER_SET);
    sink.varint(set.dims.into());
    sink.varint(set.symbols.into());
    sink.list(&ctx[set.constraints], |sink, constraint| encode_expr(ctx, constraint, sink));
    ctx[set.equalities].iter().for_each(|&is_equality| sink.byte(is_equality.into()));
}

fn encode_expr(ctx: &Context, expr: AffineExpr, sink: &mut impl Sink) {
    let mut pending = SmallVec::<AffineExpr, 8>::from(&[expr]);
    while let Some(expr) = pending.pop() {
        match ctx[expr] {
            AffineExprKind::Dim(position) => {
                sink.varint(tag::DIM);
                sink.varint(position.into());
            }
            AffineExprKind::Symbol(position) => {
                sink.varint(tag::SYMBOL);
                sink.varint(position.into());
            }
            AffineExprKind::Constant(value) => {
                sink.varint(tag::CONSTANT);
                sink.signed(value);
            }
            AffineExprKind::Binary(operator, left, right) => {
                let earlier = OPERATORS.iter().take_while(|&&other| other != operator).count();
                sink.varint(tag::FIRST_OPERATOR + earlier as u64);
                pending.extend([right, left]);
            }
        }
    }
}

pub(crate) fn decode_map<S: Source>(fields: &mut Fields<'_, S>) -> Result<AffineMap> {
    let start = fields.cursor;
    let header = fields.varint()?;
    let dims = input_count(header >> 2, start)?;
    let position = |fields: &mut Fields<'_, S>| Ok(fields.cursor.index("dimension", dims as usize)? as u32);
    let positions = match header & 3 {
        form::IDENTITY => (0..dims).collect(),
        form::PERMUTATION => fields.repeat(dims as usize, position)?,
        form::PROJECTION => fields.items(position)?,
        _ => {
            let scope = Scope { dims, symbols: input_count(fields.varint()?, start)? };
            return Ok(AffineMap { dims, symbols: scope.symbols, results: scope.exprs(fields)? });
        }
    };
    Ok(fields.ctx().projection_map(dims, positions))
}

pub(crate) fn decode_set<S: Source>(fields: &mut Fields<'_, S>) -> Result<IntegerSet> {
    let start = fields.cursor;
    let (dims, symbols) = (input_count(fields.varint()?, start)?, input_count(fields.varint()?, start)?);
    let constraints = Scope { dims, symbols }.exprs(fields)?;
    let count = fields.ctx()[constraints].len();
    let equalities = fields.repeat(count, Fields::flag)?;
    Ok(IntegerSet { dims, symbols, constraints, equalities: fields.ctx().list(&equalities) })
}

/// How many dimensions and symbols an expression may refer to.
#[derive(Clone, Copy)]
struct Scope {
    dims: u32,
    symbols: u32,
}

impl Scope {
    fn exprs<S: Source>(self, fields: &mut Fields<'_, S>) -> Result<List<AffineExpr>> {
        fields.list(|fields| self.expr(fields, 0))
    }

    fn expr<S: Source>(self, fields: &mut Fields<'_, S>, depth: usize) -> Result<AffineExpr> {
        let start = fields.cursor;
        let kind = match fields.cursor.index("affine tag", tag::FIRST_OPERATOR as usize + OPERATORS.len())? as u64 {
            tag::DIM => AffineExprKind::Dim(fields.cursor.index("dimension", self.dims as usize)? as u32),
            tag::SYMBOL => AffineExprKind::Symbol(fields.cursor.index("symbol", self.symbols as usize)? as u32),
            tag::CONSTANT => AffineExprKind::Constant(fields.signed()?),
            tag => {
                let mut operand = || {
                    descend(depth, || self.expr(fields, depth + 1)).map_err(|limit| start.error(limit.to_string()))?
                };
                AffineExprKind::Binary(OPERATORS[(tag - tag::FIRST_OPERATOR) as usize], operand()?, operand()?)
            }
        };
        Ok(fields.ctx().affine_expr(kind))
    }
}
