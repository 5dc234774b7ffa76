//! Which values an op may use: dominance, and isolation from above.

use mlirbc_ir::{Block, Body, Definition, IdMap, Op, OpRef, Region, Value, Values};

use crate::Fault;
use crate::dominators::Dominators;

/// The block of a region that the walk is in.
#[derive(Clone, Copy)]
struct Open {
    block: Block,
    depth: usize,
    /// Whether uses may come before their definitions, as in a graph or in a block that nothing reaches.
    any_order: bool,
}

/// Follows a walk in program order, and keeps the first use of each kind that is not allowed.
#[derive(Default)]
pub(crate) struct Visibility {
    /// The block of each value whose definition the walk has passed.
    defined_in: IdMap<Value, Option<Block>>,
    /// How deep each block is that the walk is in, counted from 1.
    depths: IdMap<Block, u32>,
    open: IdMap<Region, Option<Open>>,
    /// The innermost op that is isolated from above, and the depth of its blocks.
    pub(crate) barrier: Option<(Op, usize)>,
    dominators: Dominators,
    /// A use across a barrier, by the op that it escapes from.
    pub(crate) escape: Option<(Op, Box<Fault>)>,
    pub(crate) undominated: Option<Box<Fault>>,
}

impl Visibility {
    pub(crate) fn new(body: &Body) -> Self {
        Self { defined_in: IdMap::with_len(body.value_count()), ..Self::default() }
    }

    pub(crate) fn enter_block(&mut self, body: &Body, region: Region, block: Block, depth: usize, is_graph: bool) {
        let has_branches = body.blocks(region).len() > 1;
        match self.open[region] {
            Some(previous) => self.depths[previous.block] = 0,
            None if has_branches => self.dominators.add_region(body, region),
            None => {}
        }
        let any_order = if has_branches { !self.dominators.is_reachable(block) } else { is_graph };
        self.open[region] = Some(Open { block, depth, any_order });
        self.depths[block] = depth as u32;
        self.define(block, body.arguments(block));
    }

    pub(crate) fn leave_region(&mut self, region: Region) {
        if let Some(last) = self.open[region].take() {
            self.depths[last.block] = 0;
        }
    }

    #[inline]
    pub(crate) fn define(&mut self, block: Block, values: Values) {
        values.iter().for_each(|value| self.defined_in[value] = Some(block));
    }

    #[inline]
    pub(crate) fn check_operands(&mut self, op: OpRef<'_>) {
        let barrier = self.barrier.map_or(1, |(_, depth)| depth);
        for (index, &value) in op.operands().iter().enumerate() {
            if self.defined_in[value].is_none_or(|block| (self.depths[block] as usize) < barrier) {
                self.check_distant_use(op, index, value);
            }
        }
    }

    /// MLIR lets an op that no branch leads to use any value.
    fn is_reachable(&self, op: OpRef<'_>) -> bool {
        let is_dead = |block| {
            let has_branches = op.body.parent_region(block).is_some_and(|region| op.body.blocks(region).len() > 1);
            has_branches && !self.dominators.is_reachable(block)
        };
        !op.body.parent_block(op.id).is_some_and(is_dead)
    }

    /// A use whose definition does not simply come before it in a block around it.
    fn check_distant_use(&mut self, op: OpRef<'_>, index: usize, value: Value) {
        let home = op.body.defining_block(value);
        let open = home.and_then(|home| self.open[op.body.parent_region(home)?]);
        if let Some(((isolated, depth), open)) = self.barrier.zip(open)
            && open.depth < depth
        {
            let fault = || {
                Fault::new(op, format_args!("operand #{index} is defined outside an op that is isolated from above"))
            };
            self.escape.get_or_insert_with(|| (isolated, fault().with_note(isolated, "the isolated op")));
            return;
        }
        let is_dominated = home.zip(open).is_some_and(|(home, open)| {
            if home == open.block { open.any_order } else { self.dominators.dominates(home, open.block) }
        });
        if !is_dominated && self.undominated.is_none() && self.is_reachable(op) {
            let fault = Fault::new(op, format_args!("operand #{index} does not dominate this use"));
            self.undominated = Some(match op.body.definition(value) {
                Definition::Result(definer) => fault.with_note(definer, "the operand is defined here"),
                _ => fault,
            });
        }
    }
}
