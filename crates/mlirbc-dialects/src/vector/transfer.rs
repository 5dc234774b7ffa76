//! `vector.transfer_read` and `vector.transfer_write`, whose text may leave out the permutation map
//! and the bounds, and always leaves out the type of the mask.

use mlirbc_ir::{AffineExprKind, AffineMap, Attr, AttrKind, Context, Type, TypeKind};
use mlirbc_tables::{OPERAND_SEGMENTS, OpView, Presence};
use mlirbc_text::{OpState, Operand, Operands, Parser, Printed, Printer, Result};
use smallvec::SmallVec;

use super::{Dimension, Dimensions, dimensions, vector_of};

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
        let (TypeKind::MemRef { shape, element, .. } | TypeKind::Tensor { shape, element, .. }) = p.ctx[base] else {
            return Err(op.error(format!("{} is neither a ranked memref nor a ranked tensor", p.describe(base))));
        };
        let sizes =
            dimensions(p.ctx, vector).ok_or_else(|| op.error(format!("{} is no vector", p.describe(vector))))?;
        let map = match p.get(op, MAP) {
            Some(map) => p.ctx.as_affine_map(map).ok_or_else(|| op.error(format!("'{MAP}' must be an affine map")))?,
            None => {
                let rank = p.ctx[shape].len();
                let map = default_map(p.ctx, rank, element, &sizes)
                    .ok_or_else(|| op.error(format!("a transfer between types of these ranks needs a '{MAP}'")))?;
                let attr = p.ctx.attr(AttrKind::AffineMap(map));
                p.set(op, MAP, attr);
                map
            }
        };
        let is_required =
            op.def().and_then(|def| def.property(IN_BOUNDS)).is_some_and(|flags| flags.presence == Presence::Required);
        if is_required && p.get(op, IN_BOUNDS).is_none() {
            let unknown = SmallVec::<[Attr; 8]>::from_elem(Attr::FALSE, p.ctx[map.results].len());
            let unknown = p.ctx.array(&unknown);
            p.set(op, IN_BOUNDS, unknown);
        }
        let Some(mask) = self.mask else { return Ok(()) };
        if matches!(p.ctx[element], TypeKind::Vector { .. }) {
            return Err(op.error("a transfer of elements that are vectors cannot have a mask"));
        }
        let ty = mask_type(p.ctx, map, &sizes)
            .ok_or_else(|| op.error(format!("'{MAP}' must have one result for each dimension of the vector")))?;
        p.resolve(op, mask, ty)
    }
}

/// The map that picks the last dimensions of the base: those of the vector, less those of an element.
fn default_map(ctx: &mut Context, rank: usize, element: Type, vector: &[Dimension]) -> Option<AffineMap> {
    let picked = vector.len().checked_sub(dimensions(ctx, element).map_or(0, |inner| inner.len()))?;
    Some(ctx.projection_map(rank as u32, rank.checked_sub(picked)? as u32..rank as u32))
}

/// A mask has the vector's dimensions in the order of the base, without those that are broadcast.
fn mask_type(ctx: &mut Context, map: AffineMap, vector: &[Dimension]) -> Option<Type> {
    let results = Some(&ctx[map.results]).filter(|results| results.len() == vector.len())?;
    let mut masked = SmallVec::<[(u32, Dimension); 8]>::new();
    for (&result, &dimension) in results.iter().zip(vector) {
        if let AffineExprKind::Dim(position) = ctx[result] {
            masked.push((position, dimension));
        }
    }
    masked.sort_by_key(|&(position, _)| position);
    let masked: Dimensions = masked.into_iter().map(|(_, dimension)| dimension).collect();
    Some(vector_of(ctx, if masked.is_empty() { &[(1, false)] } else { &masked }, Type::I1))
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

/// Whether a map picks its last dimensions, in order.
fn is_minor_identity(ctx: &Context, map: AffineMap) -> bool {
    let results = &ctx[map.results];
    let last = (0..map.dims).rev().take(results.len()).map(AffineExprKind::Dim);
    map.symbols == 0 && results.iter().rev().map(|&result| ctx[result]).eq(last)
}

/// ` %before[%indices], %after attr-dict : type, type`
fn print(p: &mut Printer<'_>, op: OpView<'_>, before: usize, types: [Type; 2]) -> Printed {
    let indices = op.operands_named("indices");
    let (before, after) = (op.operands().get(..before)?, op.operands().get(before + indices.len()..)?);
    p.between(" ", "[", |p| p.values(before));
    p.values(indices);
    p.text(if after.is_empty() { "]" } else { "], " });
    p.values(after);
    let mut elided = SmallVec::<[&str; 3]>::from_elem(OPERAND_SEGMENTS, 1);
    elided.extend(is_minor_identity(op.ctx, op.ctx.as_affine_map(op.get(MAP)?)?).then_some(MAP));
    let in_bounds = op.ctx.as_array(op.get(IN_BOUNDS).unwrap_or(Attr::EMPTY_ARRAY))?;
    elided.extend(in_bounds.iter().all(|&flag| flag == Attr::FALSE).then_some(IN_BOUNDS));
    p.attr_dict(op, &elided);
    p.text(" : ");
    p.types(types);
    Some(())
}

pub(super) fn print_read(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    print(p, op, 1, [op.operand_type("base")?, *op.result_types().first()?])
}

pub(super) fn print_write(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    let base = op.operand_type("base")?;
    if op.result_types() != op.ctx[base].is_tensor().then_some(base).as_slice() {
        return None;
    }
    print(p, op, 2, [op.operand_type("valueToStore")?, base])
}
