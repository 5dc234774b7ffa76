//! What a body holds, by id.

use super::{Block, Body, Definition, Dictionaries, Op, Region, Use, Value, Values};
use crate::{Attr, Id, OpName, Type};

impl Body {
    /// How many ops were made, which bounds their indices.
    pub fn op_count(&self) -> usize {
        self.ops.len()
    }

    /// How many values were made, which bounds their indices.
    pub fn value_count(&self) -> usize {
        self.value_types.len()
    }

    /// How many blocks were made, which bounds their indices.
    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    /// The name of an op.
    #[inline]
    pub fn name(&self, op: Op) -> OpName {
        self.ops[op.index()].name
    }

    /// The location of an op.
    #[inline]
    pub fn location(&self, op: Op) -> Attr {
        self.ops[op.index()].location
    }

    /// The properties of an op, as generic form shows them between `<` and `>`.
    ///
    /// For an op that a table describes this is a dictionary by name, or `None` if that would be
    /// empty. It includes segment sizes and the properties that bytecode stores as plain numbers.
    #[inline]
    pub fn properties(&self, op: Op) -> Option<Attr> {
        self.ops[op.index()].properties
    }

    /// The dictionary of an op's attributes that are not properties.
    #[inline]
    pub fn attributes(&self, op: Op) -> Attr {
        self.ops[op.index()].attributes
    }

    /// The properties and the attribute dictionary of an op.
    #[inline]
    pub fn dictionaries(&self, op: Op) -> Dictionaries {
        (self.properties(op), self.attributes(op))
    }

    /// The values that an op uses.
    #[inline]
    pub fn operands(&self, op: Op) -> &[Value] {
        &self.operands[self.ops[op.index()].operands.range()]
    }

    /// The operands of an op, as places.
    #[inline]
    pub fn uses(&self, op: Op) -> impl ExactSizeIterator<Item = Use> + DoubleEndedIterator + use<> {
        self.ops[op.index()].operands.range().map(Use::at)
    }

    /// The value that an operand refers to.
    #[inline]
    pub fn used_value(&self, operand: Use) -> Value {
        self.operands[operand.index()]
    }

    /// When a use joined its value's use list, which has the latest at its head.
    #[inline]
    pub fn use_time(&self, operand: Use) -> u32 {
        self.use_times[operand.index()]
    }

    /// The results of an op.
    #[inline]
    pub fn results(&self, op: Op) -> Values {
        self.ops[op.index()].results
    }

    /// The blocks that an op may branch to.
    #[inline]
    pub fn successors(&self, op: Op) -> &[Block] {
        &self.successors[self.ops[op.index()].successors.range()]
    }

    /// The regions of an op.
    #[inline]
    pub fn regions(&self, op: Op) -> &[Region] {
        &self.op_regions[self.ops[op.index()].regions.range()]
    }

    /// The blocks of a region.
    #[inline]
    pub fn blocks(&self, region: Region) -> &[Block] {
        &self.regions[region.index()].blocks
    }

    /// The first block of a region.
    pub fn entry_block(&self, region: Region) -> Option<Block> {
        self.blocks(region).first().copied()
    }

    /// The arguments of a region's first block.
    pub fn entry_arguments(&self, region: Region) -> Values {
        self.entry_block(region).map(|block| self.arguments(block)).unwrap_or_default()
    }

    /// The arguments of a block.
    #[inline]
    pub fn arguments(&self, block: Block) -> Values {
        self.blocks[block.index()].arguments
    }

    /// The arguments of all blocks of an op's regions.
    pub fn block_arguments(&self, op: Op) -> impl Iterator<Item = Value> {
        self.regions(op).iter().flat_map(|&region| self.blocks(region)).flat_map(|&block| self.arguments(block).iter())
    }

    /// The type of a value.
    #[inline]
    pub fn value_type(&self, value: Value) -> Type {
        self.value_types[value.index()]
    }

    /// The types of consecutive values.
    #[inline]
    pub fn value_types(&self, values: Values) -> &[Type] {
        &self.value_types[values.0.range()]
    }

    /// Where a value comes from.
    #[inline]
    pub fn definition(&self, value: Value) -> Definition {
        self.definitions[value.index()]
    }

    /// The location of a block argument, or of a result's op.
    #[inline]
    pub fn value_location(&self, value: Value) -> Attr {
        match self.definition(value) {
            Definition::Result(op) => self.location(op),
            Definition::Argument { location, .. } => location,
            Definition::Pending => Attr::UNKNOWN_LOCATION,
        }
    }

    /// The block that a value is defined in.
    #[inline]
    pub fn defining_block(&self, value: Value) -> Option<Block> {
        match self.definition(value) {
            Definition::Result(op) => self.parent_block(op),
            Definition::Argument { block, .. } => Some(block),
            Definition::Pending => None,
        }
    }

    /// The block that holds an op.
    #[inline]
    pub fn parent_block(&self, op: Op) -> Option<Block> {
        self.ops[op.index()].parent
    }

    /// The region that holds a block.
    #[inline]
    pub fn parent_region(&self, block: Block) -> Option<Region> {
        self.blocks[block.index()].parent
    }

    /// The op that holds a region.
    #[inline]
    pub fn region_owner(&self, region: Region) -> Option<Op> {
        self.regions[region.index()].parent
    }

    /// The op that holds a block.
    #[inline]
    pub fn block_owner(&self, block: Block) -> Option<Op> {
        self.region_owner(self.parent_region(block)?)
    }

    /// The op that holds an op.
    #[inline]
    pub fn parent_op(&self, op: Op) -> Option<Op> {
        self.block_owner(self.parent_block(op)?)
    }

    /// Whether an op is `outer`, or lies inside it.
    pub fn is_within(&self, op: Op, outer: Op) -> bool {
        std::iter::successors(Some(op), |&op| self.parent_op(op)).any(|op| op == outer)
    }

    /// An op and all the ops inside it, each before its own contents, in program order.
    pub fn walk(&self, root: Op) -> impl Iterator<Item = Op> {
        let mut root = Some(root);
        let mut block = [].iter();
        let mut suspended = Vec::new();
        std::iter::from_fn(move || {
            let op = loop {
                match root.take().or_else(|| block.next().copied()) {
                    Some(op) => break op,
                    None => block = suspended.pop()?,
                }
            };
            if !self.regions(op).is_empty() {
                suspended.push(std::mem::take(&mut block));
                let inner = self.regions(op).iter().flat_map(|&region| self.blocks(region));
                suspended.extend(inner.rev().map(|&block| self.ops(block).iter()));
            }
            Some(op)
        })
    }
}
