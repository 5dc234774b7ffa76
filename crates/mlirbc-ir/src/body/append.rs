//! Moving all the ops of one body into another.

use super::{Block, BlockData, BlockOps, Body, Definition, Op, OpData, Region, RegionData, Span, Value, Values};
use crate::{Context, EditError, EditResult, Id, Importer};

/// Turns the ids of a body that was [appended](Body::append) into those of its new home.
#[derive(Clone, Copy, Debug)]
pub struct Shift {
    ops: usize,
    values: usize,
    blocks: usize,
    regions: usize,
    uses: usize,
}

impl Shift {
    /// The new id of an op.
    pub fn op(self, op: Op) -> Op {
        Op::at(self.ops + op.index())
    }

    /// The new id of a value.
    pub fn value(self, value: Value) -> Value {
        Value::at(self.values + value.index())
    }

    fn values(self, values: Values) -> Values {
        Values(values.0.shifted(self.values))
    }

    fn block(self, block: Block) -> Block {
        Block::at(self.blocks + block.index())
    }

    fn region(self, region: Region) -> Region {
        Region::at(self.regions + region.index())
    }
}

impl Span {
    fn shifted(self, by: usize) -> Self {
        Self { start: self.start + by as u32, end: self.end + by as u32 }
    }
}

impl Body {
    /// Adds all that `later` holds, as if it had been made here and now. `importer` is from its context to `ctx`.
    ///
    /// Resources come along. It fails, and adds nothing, if one of them [clashes](Importer::clashes).
    pub fn append(&mut self, later: Self, importer: &mut Importer<'_>, ctx: &mut Context) -> EditResult<Shift> {
        if importer.any_clashes(ctx) {
            return Err(EditError::resource_clash());
        }
        let shift = Shift {
            ops: self.ops.len(),
            values: self.value_types.len(),
            blocks: self.blocks.len(),
            regions: self.regions.len(),
            uses: self.operands.len(),
        };
        self.blocks.extend(later.blocks.iter().enumerate().map(|(index, block)| BlockData {
            arguments: shift.values(block.arguments),
            ops: BlockOps::Listed(later.ops(Block::at(index)).iter().map(|&op| shift.op(op)).collect()),
            parent: block.parent.map(|region| shift.region(region)),
        }));
        let Self { ops, regions, value_types, definitions, operands, use_times, clock, successors, op_regions, .. } =
            later;
        self.ops.extend(ops.into_iter().map(|op| OpData {
            name: importer.op_name(ctx, op.name),
            location: importer.attr(ctx, op.location),
            properties: op.properties.map(|properties| importer.attr(ctx, properties)),
            attributes: importer.attr(ctx, op.attributes),
            parent: op.parent.map(|block| shift.block(block)),
            operands: op.operands.shifted(shift.uses),
            results: shift.values(op.results),
            successors: op.successors.shifted(self.successors.len()),
            regions: op.regions.shifted(self.op_regions.len()),
        }));
        self.regions.extend(regions.into_iter().map(|RegionData { mut blocks, parent }| {
            blocks.iter_mut().for_each(|block| *block = shift.block(*block));
            RegionData { blocks, parent: parent.map(|op| shift.op(op)) }
        }));
        self.value_types.extend(value_types.into_iter().map(|ty| importer.ty(ctx, ty)));
        self.definitions.extend(definitions.into_iter().map(|definition| match definition {
            Definition::Result(op) => Definition::Result(shift.op(op)),
            Definition::Argument { block, location } => {
                Definition::Argument { block: shift.block(block), location: importer.attr(ctx, location) }
            }
            Definition::Pending => Definition::Pending,
        }));
        self.operands.extend(operands.into_iter().map(|value| shift.value(value)));
        self.use_times.extend(use_times.into_iter().map(|time| time + self.clock));
        self.clock += clock;
        self.successors.extend(successors.into_iter().map(|block| shift.block(block)));
        self.op_regions.extend(op_regions.into_iter().map(|region| shift.region(region)));
        Ok(shift)
    }
}
