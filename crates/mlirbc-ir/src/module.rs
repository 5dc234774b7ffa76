//! One file's worth of IR.

use crate::{Attr, Block, Body, Context, ExternalResources, Id, NewOp, Op, OpRef};

/// A root op, with everything it refers to.
#[derive(Clone)]
pub struct Module {
    /// The attributes, types and dialect resources.
    pub ctx: Context,
    /// The ops.
    pub body: Body,
    /// The outermost op, as a rule a `builtin.module`.
    pub root: Op,
    /// Resources that belong to no dialect, in input order.
    pub external_resources: Vec<ExternalResources>,
}

impl Module {
    /// A `builtin.module` with no ops, at an unknown location.
    pub fn empty() -> Self {
        let (mut ctx, mut body) = (Context::new(), Body::default());
        let (region, block) = (body.add_region(), body.add_block());
        body.push_block(region, block);
        let name = ctx.op_name("builtin.module");
        let root = body.add_op(NewOp { regions: &[region], ..NewOp::new(name, Attr::UNKNOWN_LOCATION) });
        Self { ctx, body, root, external_resources: Vec::new() }
    }

    /// The first block of the root op.
    pub fn top_block(&self) -> Option<Block> {
        self.op(self.root).entry_block()
    }

    /// Whether an op is part of the module, and has not been erased.
    #[inline]
    pub fn contains(&self, op: Op) -> bool {
        op == self.root || op.index() < self.body.op_count() && self.body.parent_block(op).is_some()
    }

    /// A view of one op.
    #[inline]
    pub fn op(&self, id: Op) -> OpRef<'_> {
        OpRef { ctx: &self.ctx, body: &self.body, id }
    }

    /// Every op in program order, the root first.
    pub fn walk(&self) -> impl Iterator<Item = OpRef<'_>> {
        self.body.walk(self.root).map(|id| self.op(id))
    }
}

impl std::fmt::Debug for Module {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Module").field("root", &self.op(self.root)).finish_non_exhaustive()
    }
}
