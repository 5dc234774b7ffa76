//! Hashes of ops and blocks that are equal for equal contents in two modules, however each numbers them.

use std::hash::Hash;

use mlirbc_ir::{Block, Body, Definition, Entity, Id, IdMap, Module, Op, Value};

use super::entity_hashes::{EntityHashes, Seed};

/// The hashes of one module.
pub struct Fingerprints {
    pub entities: EntityHashes,
    /// By op.
    pub ops: IdMap<Op, OpPrint>,
    /// The arguments and ops of each block.
    pub blocks: IdMap<Block, u64>,
}

/// Hashes of an op that cover more and more of it. None covers locations.
#[derive(Clone, Copy, Default)]
pub struct OpPrint {
    /// The name.
    pub name: u64,
    /// Also the attributes, the result types and the number of operands.
    pub head: u64,
    /// Also everything in the regions.
    pub whole: u64,
    /// Also what the operands come from and how often the results are used, which tells look-alikes apart.
    pub in_context: u64,
}

impl Fingerprints {
    pub fn of(module: &Module, seed: &Seed) -> Self {
        let mut prints = Self {
            entities: EntityHashes::of(&module.ctx, seed),
            ops: IdMap::with_len(module.body.op_count()),
            blocks: IdMap::with_len(module.body.block_count()),
        };
        prints.hash_ops(module);
        prints
    }

    /// The hash of an attribute or a type, apart from the locations in it.
    pub fn entity(&self, entity: impl Into<Entity>) -> u64 {
        self.entities.get(entity).without_locations
    }

    /// The types of some values.
    pub fn value_types(&self, body: &Body, values: impl Iterator<Item = Value>) -> u64 {
        self.entities.hash_all(values.map(|value| self.entity(body.value_type(value))))
    }

    pub fn hash(&self, value: impl Hash) -> u64 {
        self.entities.hash(value)
    }

    fn hash_ops(&mut self, Module { ctx, body, root, .. }: &Module) {
        let ops: Vec<Op> = body.walk(*root).collect();
        let names: Vec<u64> = ctx.op_names().map(|name| self.hash(&ctx[name])).collect();
        let mut use_counts = IdMap::<Value, u32>::with_len(body.value_count());
        // Backwards, so that an op comes after all that it holds.
        for &op in ops.iter().rev() {
            body.operands(op).iter().for_each(|&operand| use_counts[operand] += 1);
            let name = names[body.name(op).index()];
            let attributes =
                (body.properties(op).map(|properties| self.entity(properties)), self.entity(body.attributes(op)));
            let counts = (body.operands(op).len(), body.successors(op).len(), body.regions(op).len());
            let head = self.hash((name, attributes, self.value_types(body, body.results(op).iter()), counts));
            let mut whole = head;
            for &block in body.regions(op).iter().flat_map(|&region| body.blocks(region)) {
                let contents = self.entities.hash_all(body.ops(block).iter().map(|&op| self.ops[op].whole));
                self.blocks[block] = self.hash((self.value_types(body, body.arguments(block).iter()), contents));
                whole = self.hash((whole, self.blocks[block]));
            }
            self.ops[op] = OpPrint { name, head, whole, in_context: 0 };
        }
        for op in ops {
            let origins = self.entities.hash_all(body.operands(op).iter().map(|&value| match body.definition(value) {
                Definition::Result(op) => (self.ops[op].head, body.results(op).position(value)),
                Definition::Argument { block, .. } => (0, body.arguments(block).position(value)),
                Definition::Pending => (0, None),
            }));
            let uses = self.entities.hash_all(body.results(op).iter().map(|value| use_counts[value]));
            self.ops[op].in_context = self.hash((self.ops[op].whole, origins, uses));
        }
    }
}
