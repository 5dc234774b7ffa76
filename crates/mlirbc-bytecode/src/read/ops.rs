//! Building ops, blocks and regions from the events of the IR section.

use mlirbc_builtin::may_be_location;
use mlirbc_container::{self as wire, Error, Event, Result, SectionId};
use mlirbc_ir::limits::MAX_REGION_NESTING;
use mlirbc_ir::stack::TooDeep;
use mlirbc_ir::{Attr, Block, Body, IdMap, Module, NewOp, Op, Region, Type, Use, Value, Values};
use mlirbc_text::FinishHook;

use super::decoder::Gap;
use super::header::{Header, Headers, StoredHeader};
use super::properties::stored_name;
use super::{Decoder, Locations};

/// The most ops that room is made for before they are read.
const MOST_RESERVED: usize = 1 << 20;
/// Decoding the definitions of fewer is not worth a thread.
const MANY_OP_NAMES: usize = 48;

impl Decoder<'_> {
    /// Reads all the IR. Also gives what the profile did not describe.
    pub(crate) fn into_module(self, locations: Locations) -> Result<(Module, Vec<Gap>)> {
        let (tables, profile) = (self.tables, &self.grammar.profile);
        let name_count = tables.names.ops.len();
        let execution = &self.grammar.execution;
        if !execution.wants_thread(name_count >= MANY_OP_NAMES) {
            return self.build(locations);
        }
        // The profile keeps what it decodes, so a second thread can have definitions ready before they are needed.
        let decode_definitions = || (0..name_count).for_each(|index| _ = profile.op(&stored_name(tables, index)));
        execution.join(true, || self.build(locations), decode_definitions).0
    }

    fn build(mut self, locations: Locations) -> Result<(Module, Vec<Gap>)> {
        let tables = self.tables;
        let mut builder = Builder { locations, ..Builder::default() };
        // As a rule each op has a location of its own, so the attributes tell how many ops to expect.
        let expected = tables.attributes.len().min(MOST_RESERVED);
        builder.body.reserve(expected);
        self.ctx.reserve_attrs(expected);
        let mut walk = tables.walk();
        while let Some((range, event)) = walk.next_event()? {
            builder.offset = range.start;
            match event {
                Event::Op(op) => {
                    builder.op(&mut self, &op).map_err(|error| error.in_op(tables.names.full_name(op.name)))?
                }
                Event::Block(block) => builder.block(&mut self, &block)?,
                Event::Region(region) => builder.enter_region(region),
                Event::EndRegion => {}
                Event::EndOp => builder.leave_op(),
            }
        }
        let root = builder.root.ok_or_else(|| builder.error("the file holds no op"))?;
        builder.apply_use_orders(root)?;
        for (op, finish) in builder.unfinished {
            finish(&mut self.ctx, &mut builder.body, op, &self.grammar.profile);
        }
        self.pin_unreferenced_resources();
        let gaps = self.take_gaps();
        Ok((Module { ctx: self.ctx, body: builder.body, root, external_resources: self.external_resources }, gaps))
    }
}

/// Ops are made before their regions are filled, so their uses are in canonical order unless a record says otherwise.
#[derive(Default)]
struct Builder {
    locations: Locations,
    body: Body,
    root: Option<Op>,
    frame: Frame,
    outer_frames: Vec<Frame>,
    /// The values of the regions that are open.
    values: Vec<Value>,
    headers: Headers,
    use_orders: Vec<UseRecord>,
    unfinished: Vec<(Op, FinishHook)>,
    /// Where the current event starts.
    offset: usize,
    operands: Vec<Value>,
    successors: Vec<Block>,
    regions: Vec<Region>,
}

/// How far the regions of one op have been built. The outermost frame has no op.
#[derive(Default)]
struct Frame {
    owner: Option<Op>,
    regions_entered: usize,
    region: Option<Region>,
    blocks_entered: usize,
    block: Option<Block>,
    /// Where in [`Builder::values`] the value numbered 0 is, and the first of this op's regions.
    value_zero: usize,
    first_value: usize,
    /// The region's values that nothing defines yet.
    undefined: Values,
}

struct UseRecord {
    value: Value,
    is_pairs: bool,
    numbers: Vec<u32>,
    offset: usize,
}

impl Builder {
    #[cold]
    fn error(&self, message: impl Into<String>) -> Error {
        Error::new(Some(SectionId::IR), self.offset, message.into())
    }

    /// Makes a region's blocks and values ahead, since ops may refer forward to both.
    fn enter_region(&mut self, stored: wire::Region) {
        let frame = &mut self.frame;
        let region = self.body.regions(frame.owner.expect("a region follows its op"))[frame.regions_entered];
        for _ in 0..stored.block_count {
            let block = self.body.add_block();
            self.body.push_block(region, block);
        }
        frame.undefined = self.body.add_values(std::iter::repeat_n(Type::NONE, stored.value_count as usize));
        (frame.region, frame.regions_entered, frame.blocks_entered) = (Some(region), frame.regions_entered + 1, 0);
        self.values.truncate(frame.first_value);
        self.values.extend(frame.undefined.iter());
    }

    fn leave_op(&mut self) {
        self.values.truncate(self.frame.first_value);
        self.frame = self.outer_frames.pop().expect("an op ends after it starts");
    }

    fn block(&mut self, decoder: &mut Decoder<'_>, stored: &wire::Block<'_>) -> Result<()> {
        let Some(region) = self.frame.region else {
            let is_one_op = stored.op_count == 1 && stored.arguments.is_empty();
            return if is_one_op {
                Ok(())
            } else {
                Err(self.error("the outermost block must hold one op and nothing else"))
            };
        };
        let block = self.body.blocks(region)[self.frame.blocks_entered];
        (self.frame.block, self.frame.blocks_entered) = (Some(block), self.frame.blocks_entered + 1);
        let arguments = self.define(decoder, stored.arguments.iter().map(|argument| argument.ty), stored.use_orders)?;
        self.body.set_arguments(block, arguments, std::iter::repeat(Attr::UNKNOWN_LOCATION));
        for (argument, stored) in arguments.iter().zip(stored.arguments) {
            if let Some(index) = stored.location {
                let location = self.location(decoder, index)?;
                self.body.set_argument_location(argument, location);
            }
        }
        Ok(())
    }

    #[inline]
    fn op(&mut self, decoder: &mut Decoder<'_>, stored: &wire::Op<'_>) -> Result<()> {
        if self.frame.owner.is_none() {
            self.frame.undefined = self.body.add_values(stored.results.iter().map(|_| Type::NONE));
            self.values.extend(self.frame.undefined.iter());
        }
        let Header { name, properties, attributes, finish } =
            self.headers.get(decoder, &StoredHeader::of(stored, self.offset))?;
        let location = self.location(decoder, stored.location)?;
        let results = self.define(decoder, stored.results.iter().copied(), stored.use_orders)?;

        let Self { body, frame, values, operands, successors, regions, .. } = self;
        operands.clear();
        operands.extend(stored.operands.iter().map(|&number| values[frame.value_zero + number as usize]));
        successors.clear();
        if let Some(region) = frame.region {
            successors.extend(stored.successors.iter().map(|&position| body.blocks(region)[position as usize]));
        }
        regions.clear();
        regions.extend((0..stored.region_count).map(|_| body.add_region()));
        let op = body.add_op(NewOp { name, location, properties, attributes, operands, results, successors, regions });
        match frame.block {
            Some(block) => body.push_op(block, op),
            None => self.root = Some(op),
        }
        self.unfinished.extend(finish.map(|finish| (op, finish)));
        if stored.region_count > 0 {
            // An implicit module may stand around all that text can nest.
            if self.outer_frames.len() > MAX_REGION_NESTING {
                return Err(self.error(TooDeep::Regions.to_string()));
            }
            let first_value = values.len();
            let value_zero = if stored.is_isolated { first_value } else { frame.value_zero };
            let inner = Frame { owner: Some(op), value_zero, first_value, ..Frame::default() };
            self.outer_frames.push(std::mem::replace(frame, inner));
        }
        Ok(())
    }

    #[inline]
    fn location(&self, decoder: &mut Decoder<'_>, index: u32) -> Result<Attr> {
        if self.locations == Locations::Skipped {
            return Ok(Attr::UNKNOWN_LOCATION);
        }
        if decoder.grammar.execution.uses_caches()
            && let Some(location) = decoder.new_file_location(index as usize)
        {
            return Ok(location);
        }
        let attr = decoder.attribute(index as usize)?;
        if may_be_location(decoder.ctx[attr]) {
            Ok(attr)
        } else {
            Err(self.error(format!("attribute {index} is not a location")))
        }
    }

    /// Gives the region's next values their types.
    #[inline]
    fn define(
        &mut self,
        decoder: &mut Decoder<'_>,
        types: impl ExactSizeIterator<Item = u32>,
        use_orders: &wire::UseOrders,
    ) -> Result<Values> {
        let undefined = self.frame.undefined;
        let values = undefined.slice(0..types.len());
        self.frame.undefined = undefined.slice(types.len()..undefined.len());
        for (value, ty) in values.iter().zip(types) {
            self.body.set_value_type(value, decoder.type_at(ty as usize)?);
        }
        for order in use_orders.iter() {
            let (is_pairs, numbers, offset) = (order.is_pairs, order.numbers.to_vec(), self.offset);
            let value = values.get(order.position as usize);
            self.use_orders.extend(value.map(|value| UseRecord { value, is_pairs, numbers, offset }));
        }
        Ok(values)
    }

    fn apply_use_orders(&mut self, root: Op) -> Result<()> {
        if self.use_orders.is_empty() {
            return Ok(());
        }
        let mut slots = IdMap::<Value, Option<u32>>::default();
        self.use_orders.iter().zip(0..).for_each(|(record, slot)| slots[record.value] = Some(slot));
        let mut uses = vec![Vec::<Use>::new(); self.use_orders.len()];
        for operand in self.body.walk(root).flat_map(|op| self.body.uses(op)) {
            if let Some(slot) = slots[self.body.used_value(operand)] {
                uses[slot as usize].push(operand);
            }
        }
        for (UseRecord { is_pairs, numbers, offset, .. }, uses) in
            std::mem::take(&mut self.use_orders).into_iter().zip(uses)
        {
            self.offset = offset;
            let permutation = wire::UseOrder { position: 0, is_pairs, numbers: &numbers }.permutation(uses.len());
            let permutation =
                permutation.ok_or_else(|| self.error(format!("a use-list order does not fit {} uses", uses.len())))?;
            let mut head_first = uses.clone();
            permutation
                .iter()
                .zip(uses.iter().rev())
                .for_each(|(&place, &operand)| head_first[place as usize] = operand);
            self.body.order_uses(&head_first);
        }
        Ok(())
    }
}
