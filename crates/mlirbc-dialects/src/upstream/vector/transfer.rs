//! `vector.transfer_read` and `vector.transfer_write`, whose text may leave out the permutation map
//! and the bounds, and always leaves out the type of the mask.

use std::ops::Range;

use mlirbc_ir::{AffineExprKind, AffineMap, Attr, AttrKind, Context, Type, TypeKind};
use mlirbc_tables::{OPERAND_SEGMENTS, OpView, Presence};
use mlirbc_text::{OpState, Operand, Operands, Parser, Printed, Printer, Result};
use smallvec::SmallVec;

use super::{Dimension, Dimensions, Implied, dimensions};

const MAP: &str = "permutation_map";
const IN_BOUNDS: &str = "in_bounds";

/// What reads and writes have in common.
struct Transfer {
    base: Operand,
    indices: Operands,
    mask: Option<Operand>,
}

impl Transfer {
    /// `operand [ operand,* ]`
    fn parse_access(p: &mut Parser<'_>) -> Result<Self> {
        Ok(Self { base: p.operand()?, indices: p.operands_in("[", "]")?, mask: None })
    }

    /// `(, operand)? attr-dict : type , type`
    fn parse_rest(&mut self, p: &mut Parser<'_>, op: &mut OpState) -> Result<(Type, Type)> {
        if p.eat(",") {
            self.mask = Some(p.operand()?);
        }
        p.attr_dict(op)?;
        let first = p.colon_type()?;
        p.expect(",")?;
        Ok((first, p.ty()?))
    }

    fn resolve_access(&self, p: &mut Parser<'_>, op: &mut OpState, base: Type) -> Result<()> {
        p.resolve(op, self.base, base)?;
        p.resolve_as(op, &self.indices, Type::INDEX)
    }

    /// Fills in the properties that the text left out, and appends the mask.
    fn finish(&self, p: &mut Parser<'_>, op: &mut OpState, base: Type, vector: Type) -> Result<()> {
        let (TypeKind::MemRef { element, .. } | TypeKind::Tensor { element, .. }) = p.ctx[base] else {
            return Err(op.error(format!("{} is neither a ranked memref nor a ranked tensor", p.describe(base))));
        };
        let sizes =
            dimensions(p.ctx, vector).ok_or_else(|| op.error(format!("{} is no vector", p.describe(vector))))?;
        let map = match p.get(op, MAP) {
            Some(map) => p.ctx.as_affine_map(map).ok_or_else(|| op.error(format!("'{MAP}' must be an affine map")))?,
            None => {
                let picked = default_dimensions(p.ctx, base, sizes.len())
                    .ok_or_else(|| op.error(format!("a transfer between types of these ranks needs a '{MAP}'")))?;
                let map = p.ctx.projection_map(picked.end, picked);
                let attr = p.ctx.attr(AttrKind::AffineMap(map));
                p.set(op, MAP, attr);
                map
            }
        };
        let is_required =
            op.def().and_then(|def| def.property(IN_BOUNDS)).is_some_and(|flags| flags.presence == Presence::Required);
        if is_required && p.get(op, IN_BOUNDS).is_none() {
            let unknown = SmallVec::<Attr, 8>::from_iter(std::iter::repeat_n(Attr::FALSE, p.ctx[map.results].len()));
            let unknown = p.ctx.array(&unknown);
            p.set(op, IN_BOUNDS, unknown);
        }
        let Some(mask) = self.mask else { return Ok(()) };
        if matches!(p.ctx[element], TypeKind::Vector { .. }) {
            return Err(op.error("a transfer of elements that are vectors cannot have a mask"));
        }
        let ty = mask_type(p.ctx, map, &sizes)
            .ok_or_else(|| op.error(format!("'{MAP}' must have one result for each dimension of the vector")))?;
        let ty = ty.intern(p.ctx);
        p.resolve(op, mask, ty)
    }
}

/// What the default map picks: the base's last dimensions, one for each of the vector's that its element lacks.
fn default_dimensions(ctx: &Context, base: Type, vector_rank: usize) -> Option<Range<u32>> {
    let rank = ctx.shape(base)?.len();
    let picked = vector_rank.checked_sub(dimensions(ctx, ctx[base].element()?).map_or(0, |inner| inner.len()))?;
    Some(rank.checked_sub(picked)? as u32..rank as u32)
}

/// A mask has the vector's dimensions in the order of the base, without those that are broadcast.
fn mask_type(ctx: &Context, map: AffineMap, vector: &[Dimension]) -> Option<Implied> {
    let results = Some(&ctx[map.results]).filter(|results| results.len() == vector.len())?;
    let mut masked = SmallVec::<(u32, Dimension), 8>::new();
    for (&result, &dimension) in results.iter().zip(vector) {
        if let AffineExprKind::Dim(position) = ctx[result] {
            masked.push((position, dimension));
        }
    }
    masked.sort_by_key(|&(position, _)| position);
    let mut dimensions: Dimensions = masked.into_iter().map(|(_, dimension)| dimension).collect();
    if dimensions.is_empty() {
        dimensions.push((1, false));
    }
    Some(Implied { dimensions, element: Type::I1 })
}

/// `access , padding (, mask)? attr-dict : base-type , vector-type`
pub(super) fn parse_read(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    let mut transfer = Transfer::parse_access(p)?;
    p.expect(",")?;
    let padding = p.operand()?;
    let (base, vector) = transfer.parse_rest(p, op)?;
    transfer.resolve_access(p, op, base)?;
    p.resolve(op, padding, p.ctx.element_or_self(base))?;
    p.set_operand_segments(op, &[1, transfer.indices.len(), 1, transfer.mask.is_some().into()]);
    op.result_types.push(vector);
    transfer.finish(p, op, base, vector)
}

/// `operand , access (, mask)? attr-dict : vector-type , base-type`
pub(super) fn parse_write(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    let value = p.operand()?;
    p.expect(",")?;
    let mut transfer = Transfer::parse_access(p)?;
    let (vector, base) = transfer.parse_rest(p, op)?;
    p.resolve(op, value, vector)?;
    transfer.resolve_access(p, op, base)?;
    p.set_operand_segments(op, &[1, 1, transfer.indices.len(), transfer.mask.is_some().into()]);
    op.result_types.extend(p.ctx[base].is_tensor().then_some(base));
    transfer.finish(p, op, base, vector)
}

/// Whether the parser would give the padding and the mask the types that they have.
fn has_implied_types(op: OpView<'_>, map: AffineMap, vector: Type) -> Option<bool> {
    let (base, vector) = (op.operand_type("base")?, dimensions(op.ctx, vector)?);
    let (TypeKind::MemRef { element, .. } | TypeKind::Tensor { element, .. }) = op.ctx[base] else { return None };
    let is_mask = |ty| mask_type(op.ctx, map, &vector).is_some_and(|mask| mask.is(op.ctx, ty));
    Some(op.operand_type("padding").is_none_or(|ty| ty == element) && op.operand_type("mask").is_none_or(is_mask))
}

/// Whether the parser would choose this map if the text left it out.
fn is_default_map(op: OpView<'_>, map: AffineMap, vector: Type) -> Option<bool> {
    let base = op.operand_type("base")?;
    let picked = default_dimensions(op.ctx, base, op.ctx.shape(vector)?.len())?;
    let results = op.ctx[map.results].iter().map(|&result| op.ctx[result]);
    Some((map.dims, map.symbols) == (picked.end, 0) && results.eq(picked.map(AffineExprKind::Dim)))
}

/// ` %before[%indices], %after attr-dict : type, type`
fn print(p: &mut Printer<'_>, op: OpView<'_>, before: usize, vector: Type, types: [Type; 2]) -> Printed {
    let map = op.ctx.as_affine_map(op.get(MAP)?)?;
    if !has_implied_types(op, map, vector)? {
        return None;
    }
    let indices = op.operands_named("indices");
    let (before, after) = (op.operands().get(..before)?, op.operands().get(before + indices.len()..)?);
    p.between(" ", "[", |p| p.values(before));
    p.values(indices);
    p.text(if after.is_empty() { "]" } else { "], " });
    p.values(after);
    let mut elided = SmallVec::<&str, 3>::from([OPERAND_SEGMENTS]);
    let in_bounds = op.ctx.as_array(op.get(IN_BOUNDS).unwrap_or(Attr::EMPTY_ARRAY))?;
    elided.extend(in_bounds.iter().all(|&flag| flag == Attr::FALSE).then_some(IN_BOUNDS));
    elided.extend((is_default_map(op, map, vector) == Some(true)).then_some(MAP));
    p.attr_dict(op, &elided);
    p.text(" : ");
    p.types(types);
    Some(())
}

pub(super) fn print_read(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    let vector = *op.result_types().first()?;
    print(p, op, 1, vector, [op.operand_type("base")?, vector])
}

pub(super) fn print_write(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    let (vector, base) = (op.operand_type("valueToStore")?, op.operand_type("base")?);
    if op.result_types() != op.ctx[base].is_tensor().then_some(base).as_slice() {
        return None;
    }
    print(p, op, 2, vector, [vector, base])
}
