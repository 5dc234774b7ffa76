//! The structured ops of linalg: operands, indexing maps, body and results must agree.

use mlirbc_ir::{AffineExprKind, Context, DYNAMIC, Type, TypeKind, Value};
use mlirbc_tables::OpView;
use mlirbc_text::Types;
use mlirbc_verify::{Checker, Fault, Result, require};
use smallvec::SmallVec;

use super::maps::MEMOIZED;
use crate::checks::control_flow::require_types;

/// The shape that the loops run over, and what the body gets. Anything but a tensor or a memref is one scalar.
fn shape_and_element(ctx: &Context, ty: Type) -> (&[i64], Type) {
    match ctx[ty] {
        TypeKind::Tensor { shape, element, .. } | TypeKind::MemRef { shape, element, .. } => (&ctx[shape], element),
        _ => (&[], ty),
    }
}

fn is_ranked(ctx: &Context, ty: Type) -> bool {
    !matches!(ctx[ty], TypeKind::UnrankedTensor { .. } | TypeKind::UnrankedMemRef { .. })
}

/// The last group of operands.
fn outputs(op: OpView<'_>) -> &[Value] {
    op.operand_group(op.def.operands.len().saturating_sub(1))
}

/// There is a result for each output that is a tensor, and the body takes an element of each operand.
pub(super) fn structured(checker: &Checker<'_>, op: OpView<'_>) -> Result {
    let tensors: Types = op.types_of(outputs(op)).filter(|&ty| op.ctx[ty].is_tensor()).collect();
    let results = op.result_types().iter().copied();
    require_types(checker, op, ("has the results", results), ("its tensor outputs are", &tensors))?;
    if !op.operand_types().all(|ty| is_ranked(op.ctx, ty)) {
        return Ok(());
    }
    check_maps(op)?;
    let elements: Types = op.operand_types().map(|ty| shape_and_element(op.ctx, ty).1).collect();
    let arguments = op.regions().first().map(|&body| op.body.value_types(op.body.entry_arguments(body)));
    let arguments = arguments.unwrap_or_default().iter().copied();
    require_types(checker, op, ("has a body that takes", arguments), ("its operands hold", &elements))
}

fn check_maps(op: OpView<'_>) -> Result {
    let ctx = op.ctx;
    let name = if op.def.property("indexing_maps").is_some() { "indexing_maps" } else { MEMOIZED };
    let Some(maps) = op.get(name).and_then(|maps| ctx.as_array(maps)) else { return Ok(()) };
    let operands = op.operands().len();
    require!(op, maps.len() == operands, "has {} indexing maps for {operands} operands", maps.len());
    let iterators = op.def.property("iterator_types").and_then(|def| ctx.as_array(op.get(&def.name)?));
    let mut loops = Loops::of(op);
    for (index, (&map, ty)) in maps.iter().zip(op.operand_types()).enumerate() {
        let map = ctx.as_affine_map(map).ok_or_else(|| Fault::new(*op, "has an indexing map that is no affine map"))?;
        let (dims, results, shape) = (map.dims as usize, &ctx[map.results], shape_and_element(ctx, ty).0);
        let count = iterators.map_or(dims, <[_]>::len);
        require!(op, dims == count, "has {count} loops, but indexing map #{index} has {dims} dimensions");
        let (rank, indexed) = (shape.len(), results.len());
        require!(op, rank == indexed, "operand #{index} has rank {rank}, but its indexing map has {indexed} results");
        for (&result, &size) in results.iter().zip(shape) {
            if let AffineExprKind::Dim(position) = ctx[result] {
                loops.meet(index, position, size)?;
            }
        }
    }
    Ok(())
}

/// A named op that has no maps in its attributes, because one loop runs over each dimension of all its operands.
/// One of rank 0 is the same in every step.
pub(super) fn elementwise(_: &Checker<'_>, op: OpView<'_>) -> Result {
    let Some(output) = op.operand_types().last().and_then(|ty| op.ctx.shape(ty)) else { return Ok(()) };
    let mut loops = Loops::of(op);
    for (index, ty) in op.operand_types().enumerate().filter(|&(_, ty)| is_ranked(op.ctx, ty)) {
        let (shape, wanted) = (shape_and_element(op.ctx, ty).0, output.len());
        let is_scalar = shape.is_empty();
        require!(
            op,
            is_scalar || shape.len() == wanted,
            "operand #{index} has rank {}, but the output has {wanted}",
            shape.len()
        );
        (0..).zip(shape).try_for_each(|(position, &size)| loops.meet(index, position, size))?;
    }
    Ok(())
}

/// The sizes that operands have given to loops so far.
struct Loops<'a> {
    op: OpView<'a>,
    /// MLIR compares no sizes once a loop's is dynamic, and passes over empty dimensions.
    compared: bool,
    sizes: SmallVec<Option<i64>, 16>,
}

impl<'a> Loops<'a> {
    fn of(op: OpView<'a>) -> Self {
        let sizes = op.operand_types().flat_map(|ty| shape_and_element(op.ctx, ty).0);
        let compared = sizes.clone().all(|&size| size != DYNAMIC && size != 0);
        // Each loop takes its size from some dimension, so there are no more loops than those.
        Self { op, compared, sizes: sizes.map(|_| None).collect() }
    }

    fn meet(&mut self, operand: usize, position: u32, size: i64) -> Result {
        let Some(known) = self.sizes.get_mut(position as usize).filter(|_| self.compared) else { return Ok(()) };
        let known = *known.get_or_insert(size);
        require!(self.op, known == size, "operand #{operand} has size {size} along loop {position}, which has {known}");
        Ok(())
    }
}

/// `linalg.yield` gives an element of each output.
pub(super) fn structured_yield(checker: &Checker<'_>, op: OpView<'_>) -> Result {
    let parent = op.parent().and_then(|parent| checker.view(parent));
    let Some(parent) = parent.filter(|parent| parent.def.name.starts_with("linalg.")) else { return Ok(()) };
    let elements: Types = op.types_of(outputs(parent)).map(|ty| op.ctx.element_or_self(ty)).collect();
    require_types(checker, op, ("yields", op.operand_types()), ("the outputs hold", &elements))
}
