//! One file's worth of IR.

use crate::{Body, Context, ExternalResources, Op, OpRef};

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
