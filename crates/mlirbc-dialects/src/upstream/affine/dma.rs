//! `affine.dma_start` and `affine.dma_wait`. Their operands are one flat list, which their maps divide.

use mlirbc_ir::Type;
use mlirbc_tables::OpView;
use mlirbc_text::{OpState, Operand, Operands, Parser, Printed, Printer, Result, Types};
use smallvec::SmallVec;

use super::operands::{self, InlineMap};
use crate::upstream::memref::{has_only_indices_beside, parse_stride, print_stride};

const START_MAPS: &[&str] = &["src_map", "dst_map", "tag_map"];
const WAIT_MAPS: &[&str] = &["tag_map"];

/// `(operand [ inline-map ] ,)+ operand stride? : type,+`, with one access and one type for each of `maps`
fn parse(p: &mut Parser<'_>, op: &mut OpState, maps: &[&str], may_stride: bool) -> Result<()> {
    let mut accesses = SmallVec::<(Operand, Operands), 3>::new();
    for name in maps {
        let (memref, subscripts) = (p.operand()?, InlineMap::parse(p, "[", "]")?);
        let map = subscripts.attribute(p.ctx);
        p.set(op, name, map);
        accesses.push((memref, subscripts.operands()));
        p.expect(",")?;
    }
    let mut counts = Operands::from([p.operand()?]);
    if may_stride {
        counts.extend(parse_stride(p)?);
    }
    for (position, (memref, inputs)) in accesses.into_iter().enumerate() {
        p.expect(if position == 0 { ":" } else { "," })?;
        let ty = p.ty()?;
        p.resolve(op, memref, ty)?;
        p.resolve_as(op, &inputs, Type::INDEX)?;
    }
    p.resolve_as(op, &counts, Type::INDEX)
}

fn print(p: &mut Printer<'_>, op: OpView<'_>, maps: &[&str], may_stride: bool) -> Printed {
    let (mut rest, mut types) = (op.operands(), Types::new());
    p.text(" ");
    for name in maps {
        let (memref, map) = (*rest.split_off_first()?, op.ctx.as_affine_map(op.get(name)?)?);
        types.push(op.body.value_type(memref));
        p.value(memref);
        operands::print_subscripts(p, map, rest.split_off(..map.dims as usize + map.symbols as usize)?)?;
        p.text(", ");
    }
    p.value(*rest.split_off_first()?);
    print_stride(p, rest).filter(|()| may_stride || rest.is_empty())?;
    p.text(" : ");
    // The syntax has no place for other attributes.
    let has_only_maps = op.properties().len() + op.attributes().len() == maps.len();
    (has_only_maps && has_only_indices_beside(op, &types)).then(|| p.types(types))
}

pub(super) fn parse_start(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    parse(p, op, START_MAPS, true)
}

pub(super) fn print_start(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    print(p, op, START_MAPS, true)
}

pub(super) fn parse_wait(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    parse(p, op, WAIT_MAPS, false)
}

pub(super) fn print_wait(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    print(p, op, WAIT_MAPS, false)
}
