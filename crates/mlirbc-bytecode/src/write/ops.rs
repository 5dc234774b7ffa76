//! Emitting ops, blocks and regions, and the property blobs as ops first need them.

use mlirbc_container::{self as wire, Chunks, IrWriter, PropertyWriter, StringWriter, Version};
use mlirbc_ir::{Attr, Block, Body, Module, Op, Region, UseOrders, Values};
use mlirbc_tables::Profile;

use super::emit::Emitter;
use super::{BlobPayload, Numbering, Scopes, StoredProperties};

pub(super) struct OpWriter<'a> {
    body: &'a Body,
    scopes: &'a Scopes,
    stored: &'a StoredProperties,
    numbering: &'a Numbering<'a>,
    strings: StringWriter,
    use_orders: &'a UseOrders,
    ascending_use_orders: bool,
    ir: IrWriter,
    properties: PropertyWriter,
    /// The index of each distinct blob, once it has one.
    blob_indices: Vec<Option<u32>>,
    pending: Vec<Step<'a>>,
    scratch: Scratch,
}

/// What is left to write. The next step is the last.
enum Step<'a> {
    Ops(&'a [Op]),
    Block(Block),
    Region(Region),
    EndOp,
}

/// Buffers that every op uses again.
#[derive(Default)]
struct Scratch {
    numbers: Vec<u32>,
    arguments: Vec<wire::Argument>,
    records: wire::UseOrders,
    blob: Chunks<BlobPayload>,
}

impl<'a> OpWriter<'a> {
    pub fn new(
        module: &'a Module,
        scopes: &'a Scopes,
        stored: &'a StoredProperties,
        numbering: &'a Numbering<'a>,
        use_orders: &'a UseOrders,
        profile: &Profile,
        version: Version,
    ) -> Self {
        let body = &module.body;
        Self {
            body,
            scopes,
            stored,
            numbering,
            strings: StringWriter::default(),
            use_orders,
            ascending_use_orders: profile.switches().ascending_use_orders,
            ir: IrWriter::new(version),
            properties: PropertyWriter::default(),
            blob_indices: vec![None; stored.count()],
            pending: vec![Step::Ops(std::slice::from_ref(&module.root))],
            scratch: Scratch::default(),
        }
    }

    pub fn run(mut self, strings: &mut StringWriter) -> (IrWriter, PropertyWriter) {
        self.strings = std::mem::take(strings);
        self.ir.block(&wire::Block { op_count: 1, arguments: &[], use_orders: wire::UseOrders::NONE });
        while let Some(step) = self.pending.pop() {
            match step {
                Step::Ops(ops) => self.ops(ops),
                Step::Block(block) => self.block(block),
                Step::Region(region) => {
                    let blocks = self.body.blocks(region);
                    self.ir.region(blocks.len() as u32, self.scopes.value_count(region));
                    self.pending.extend(blocks.iter().rev().map(|&block| Step::Block(block)));
                }
                Step::EndOp => self.ir.end_op(),
            }
        }
        *strings = self.strings;
        (self.ir, self.properties)
    }

    fn block(&mut self, block: Block) {
        let (body, numbering) = (self.body, self.numbering);
        let (arguments, ops) = (body.arguments(block), body.ops(block));
        let may_leave_out = self.ir.version().has_optional_argument_locations();
        self.collect_use_orders(arguments);
        self.scratch.arguments.clear();
        self.scratch.arguments.extend(arguments.iter().map(|argument| {
            let location = body.value_location(argument);
            let is_stored = !(may_leave_out && location == Attr::UNKNOWN_LOCATION);
            let ty = numbering.types.index(body.value_type(argument));
            wire::Argument { ty, location: is_stored.then(|| numbering.attrs.index(location)) }
        }));
        let Scratch { arguments, records, .. } = &self.scratch;
        self.ir.block(&wire::Block { op_count: ops.len() as u32, arguments, use_orders: records });
        self.pending.push(Step::Ops(ops));
    }

    /// Writes ops up to the first that has regions, and leaves those and the other ops for later.
    fn ops(&mut self, mut ops: &'a [Op]) {
        while let Some(&op) = ops.split_off_first() {
            self.op(op);
            let regions = self.body.regions(op);
            if !regions.is_empty() {
                self.pending.extend([Step::Ops(ops), Step::EndOp]);
                return self.pending.extend(regions.iter().rev().map(|&region| Step::Region(region)));
            }
        }
    }

    #[inline]
    fn op(&mut self, op: Op) {
        let Self { body, scopes, stored, numbering, .. } = *self;
        let properties = stored.has_blob(op).then(|| self.blob_index(op));
        self.collect_use_orders(body.results(op));
        let numbers = &mut self.scratch.numbers;
        numbers.clear();
        numbers.extend(body.value_types(body.results(op)).iter().map(|&ty| numbering.types.index(ty)));
        numbers.extend(body.operands(op).iter().map(|&operand| scopes.value_number(operand)));
        numbers.extend(body.successors(op).iter().map(|&successor| scopes.block_number(successor)));
        let (results, rest) = numbers.split_at(body.results(op).len());
        let (operands, successors) = rest.split_at(body.operands(op).len());
        self.ir.op(&wire::Op {
            name: numbering.op_names.index(stored.stored_name(body.name(op))),
            location: numbering.attrs.index(body.location(op)),
            attributes: stored.dictionary(op).map(|dictionary| numbering.attrs.index(dictionary)),
            properties,
            results,
            operands,
            successors,
            use_orders: &self.scratch.records,
            region_count: body.regions(op).len() as u32,
            is_isolated: scopes.is_isolated(op),
        });
    }

    #[inline]
    fn blob_index(&mut self, op: Op) -> u32 {
        *self.blob_indices[self.stored.index(op)].get_or_insert_with(|| {
            let out = &mut self.scratch.blob;
            out.buffer().clear();
            self.stored.encode_blob(op, &mut Emitter { numbering: self.numbering, strings: &mut self.strings, out });
            self.properties.insert(out.buffer())
        })
    }

    #[inline]
    fn collect_use_orders(&mut self, values: Values) {
        if self.use_orders.is_empty() {
            return;
        }
        let records = &mut self.scratch.records;
        records.clear();
        for (value, position) in values.iter().zip(0..) {
            if let Some(permutation) = self.use_orders.get(value) {
                records.push(position, permutation);
            }
        }
        if !self.ascending_use_orders {
            records.sort_by_hash_slot();
        }
    }
}
