//! Ops, values, blocks and regions, stored in vectors.

mod append;
mod block_ops;
mod read;

use std::ops::Range;

use smallvec::SmallVec;

pub use self::append::Shift;
use self::block_ops::{BlockOps, Links};
use crate::id::define_id;
use crate::{Attr, Id, IdMap, OpName, Type};

define_id! {
    /// An operation.
    Op
}
define_id! {
    /// An op's result or a block's argument.
    Value
}
define_id! {
    /// A list of ops, with arguments.
    Block
}
define_id! {
    /// A list of blocks.
    Region
}
define_id! {
    /// One operand of one op.
    Use
}

/// A run of entries in one of the body's pools.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Span {
    start: u32,
    end: u32,
}

impl Span {
    #[inline]
    fn append<T: Copy>(pool: &mut Vec<T>, items: &[T]) -> Self {
        let start = pool.len() as u32;
        // A loop beats `memcpy` for lists this short.
        pool.reserve(items.len());
        items.iter().for_each(|&item| pool.push(item));
        Self { start, end: pool.len() as u32 }
    }

    #[inline]
    fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// Consecutive values: the results of an op, or the arguments of a block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Values(Span);

impl Values {
    /// How many values there are.
    #[inline]
    pub fn len(self) -> usize {
        self.0.range().len()
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// The value at a position.
    #[inline]
    pub fn get(self, position: usize) -> Option<Value> {
        self.0.range().nth(position).map(Value::at)
    }

    /// Where a value stands among these.
    #[inline]
    pub fn position(self, value: Value) -> Option<usize> {
        self.0.range().contains(&value.index()).then(|| value.index() - self.0.start as usize)
    }

    /// The values at a range of positions, or as many of them as there are.
    #[inline]
    pub fn slice(self, range: Range<usize>) -> Self {
        let at = |position: usize| self.0.start + position.min(self.len()) as u32;
        Self(Span { start: at(range.start), end: at(range.end.max(range.start)) })
    }

    /// The values in order.
    #[inline]
    pub fn iter(self) -> impl ExactSizeIterator<Item = Value> + DoubleEndedIterator + Clone {
        self.0.range().map(Value::at)
    }
}

/// Where a value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Definition {
    /// It is a result of this op.
    Result(Op),
    /// It is an argument of a block.
    Argument {
        /// The block.
        block: Block,
        /// The argument's own location.
        location: Attr,
    },
    /// It was made ahead of its op or block, or has been replaced.
    Pending,
}

/// The [properties](Body::properties) of an op, and the dictionary of its other attributes.
pub type Dictionaries = (Option<Attr>, Attr);

/// The parts of an op, for [`Body::add_op`].
#[derive(Clone, Copy, Debug)]
pub struct NewOp<'a> {
    /// The op's name.
    pub name: OpName,
    /// Its location.
    pub location: Attr,
    /// See [`Body::properties`].
    pub properties: Option<Attr>,
    /// The dictionary of its other attributes.
    pub attributes: Attr,
    /// The values it uses.
    pub operands: &'a [Value],
    /// Values from [`Body::add_values`] that nothing defines yet.
    pub results: Values,
    /// The blocks it may branch to.
    pub successors: &'a [Block],
    /// Regions that no op holds yet. They may be filled before or after.
    pub regions: &'a [Region],
}

impl NewOp<'_> {
    /// An op with nothing but a name and a location.
    pub fn new(name: OpName, location: Attr) -> Self {
        Self {
            name,
            location,
            properties: None,
            attributes: Attr::EMPTY_DICTIONARY,
            operands: &[],
            results: Values::default(),
            successors: &[],
            regions: &[],
        }
    }
}

#[derive(Clone)]
struct OpData {
    name: OpName,
    location: Attr,
    properties: Option<Attr>,
    attributes: Attr,
    parent: Option<Block>,
    operands: Span,
    results: Values,
    successors: Span,
    regions: Span,
}

#[derive(Clone, Default)]
struct BlockData {
    arguments: Values,
    ops: BlockOps,
    parent: Option<Region>,
}

#[derive(Clone, Default)]
struct RegionData {
    blocks: SmallVec<Block, 2>,
    parent: Option<Op>,
}

/// The ops of a module. Parts are added and linked, but never freed: what the root op does not
/// reach is simply not written.
#[derive(Clone, Default)]
pub struct Body {
    ops: Vec<OpData>,
    blocks: Vec<BlockData>,
    regions: Vec<RegionData>,
    value_types: Vec<Type>,
    definitions: Vec<Definition>,
    operands: Vec<Value>,
    /// When each use joined its value's use list. The latest is at the head.
    use_times: Vec<u32>,
    /// The time of the next use.
    clock: u32,
    /// The neighbours of the ops in blocks that were edited.
    links: IdMap<Op, Links>,
    successors: Vec<Block>,
    op_regions: Vec<Region>,
}

/// Building.
impl Body {
    /// Makes room for this many more ops, each with a result and two operands, and for a region to every other one.
    pub fn reserve(&mut self, ops: usize) {
        self.ops.reserve(ops);
        self.blocks.reserve(ops / 2);
        self.regions.reserve(ops / 2);
        self.value_types.reserve(ops);
        self.definitions.reserve(ops);
        self.operands.reserve(2 * ops);
        self.use_times.reserve(2 * ops);
    }

    /// Makes values for an op or a block that comes later.
    #[inline]
    pub fn add_values(&mut self, types: impl IntoIterator<Item = Type>) -> Values {
        let start = self.value_types.len() as u32;
        for ty in types {
            self.value_types.push(ty);
            self.definitions.push(Definition::Pending);
        }
        Values(Span { start, end: self.value_types.len() as u32 })
    }

    /// Makes an op that is in no block yet. Its uses go to the heads of their use lists.
    #[inline]
    pub fn add_op(&mut self, new: NewOp<'_>) -> Op {
        let op = Op::at(self.ops.len());
        let operands = self.add_uses(new.operands);
        self.definitions[new.results.0.range()].fill(Definition::Result(op));
        for region in new.regions {
            self.regions[region.index()].parent = Some(op);
        }
        self.ops.push(OpData {
            name: new.name,
            location: new.location,
            properties: new.properties,
            attributes: new.attributes,
            parent: None,
            operands,
            results: new.results,
            successors: Span::append(&mut self.successors, new.successors),
            regions: Span::append(&mut self.op_regions, new.regions),
        });
        op
    }

    #[inline]
    fn add_uses(&mut self, values: &[Value]) -> Span {
        let first = self.clock;
        self.clock += values.len() as u32;
        self.use_times.extend(first..self.clock);
        Span::append(&mut self.operands, values)
    }

    /// Makes an op like `model`, with other operands, new results, and no regions or successors.
    #[inline]
    pub fn copy_op(&mut self, model: Op, operands: &[Value]) -> Op {
        let OpData { name, location, properties, attributes, results, .. } = self.ops[model.index()];
        let start = self.value_types.len() as u32;
        for value in results.0.range() {
            self.add_values([self.value_types[value]]);
        }
        let results = Values(Span { start, end: self.value_types.len() as u32 });
        self.add_op(NewOp { properties, attributes, operands, results, ..NewOp::new(name, location) })
    }

    /// Makes an empty block that is in no region yet.
    pub fn add_block(&mut self) -> Block {
        self.blocks.push(BlockData::default());
        Block::at(self.blocks.len() - 1)
    }

    /// Makes an empty region that no op holds yet.
    pub fn add_region(&mut self) -> Region {
        self.regions.push(RegionData::default());
        Region::at(self.regions.len() - 1)
    }

    /// Makes values from [`Self::add_values`] the arguments of a block, each with its location.
    pub fn set_arguments(&mut self, block: Block, arguments: Values, locations: impl IntoIterator<Item = Attr>) {
        self.blocks[block.index()].arguments = arguments;
        for (definition, location) in self.definitions[arguments.0.range()].iter_mut().zip(locations) {
            *definition = Definition::Argument { block, location };
        }
    }

    /// Puts a block at the end of a region.
    pub fn push_block(&mut self, region: Region, block: Block) {
        self.blocks[block.index()].parent = Some(region);
        self.regions[region.index()].blocks.push(block);
    }
}

/// Changing, with no checks. An [`Editor`](crate::Editor) has those.
impl Body {
    /// Changes the type of a value.
    #[inline]
    pub fn set_value_type(&mut self, value: Value, ty: Type) {
        self.value_types[value.index()] = ty;
    }

    /// Changes the location of a block argument.
    pub fn set_argument_location(&mut self, argument: Value, new: Attr) {
        if let Definition::Argument { location, .. } = &mut self.definitions[argument.index()] {
            *location = new;
        }
    }

    /// Gives an op other results, from [`Self::add_values`]. The old ones must not be in use.
    pub fn set_results(&mut self, op: Op, results: Values) {
        self.ops[op.index()].results = results;
        self.definitions[results.0.range()].fill(Definition::Result(op));
    }

    /// Gives an op other regions.
    pub(crate) fn set_regions(&mut self, op: Op, regions: &[Region]) {
        for region in regions {
            self.regions[region.index()].parent = Some(op);
        }
        self.ops[op.index()].regions = Span::append(&mut self.op_regions, regions);
    }

    /// Changes the name of an op.
    pub fn set_name(&mut self, op: Op, name: OpName) {
        self.ops[op.index()].name = name;
    }

    /// Changes the location of an op.
    pub fn set_location(&mut self, op: Op, location: Attr) {
        self.ops[op.index()].location = location;
    }

    /// Changes the properties of an op.
    pub fn set_properties(&mut self, op: Op, properties: Option<Attr>) {
        self.ops[op.index()].properties = properties;
    }

    /// Changes the attribute dictionary of an op.
    pub fn set_attributes(&mut self, op: Op, attributes: Attr) {
        self.ops[op.index()].attributes = attributes;
    }

    /// Changes the properties and the attribute dictionary of an op.
    pub fn set_dictionaries(&mut self, op: Op, (properties, attributes): Dictionaries) {
        self.set_properties(op, properties);
        self.set_attributes(op, attributes);
    }

    /// Gives an op other operands, which go to the heads of their use lists.
    pub(crate) fn set_operands(&mut self, op: Op, values: &[Value]) {
        self.ops[op.index()].operands = self.add_uses(values);
    }

    /// Makes an operand refer to another value, and puts it at the head of that value's use list.
    pub fn move_use(&mut self, operand: Use, value: Value) {
        self.set_used_value(operand, value);
        self.use_times[operand.index()] = self.clock;
        self.clock += 1;
    }

    /// Marks values as no longer defined.
    pub(crate) fn forget_values(&mut self, values: Values) {
        self.definitions[values.0.range()].fill(Definition::Pending);
    }

    /// Takes an op out of its block, and leaves no op inside it with a parent.
    pub(crate) fn erase(&mut self, op: Op) {
        self.unlink(op);
        for inner in self.walk(op).collect::<Vec<_>>() {
            self.ops[inner.index()].parent = None;
        }
    }

    /// Makes an operand refer to another value, as if it always had.
    pub fn set_used_value(&mut self, operand: Use, value: Value) {
        self.operands[operand.index()] = value;
    }

    /// Reorders uses of one value among themselves: `head_first` is their new order in its use list.
    pub fn order_uses(&mut self, head_first: &[Use]) {
        let mut times: SmallVec<u32, 8> = head_first.iter().map(|&operand| self.use_time(operand)).collect();
        times.sort_unstable();
        for (operand, time) in head_first.iter().rev().zip(times) {
            self.use_times[operand.index()] = time;
        }
    }
}
