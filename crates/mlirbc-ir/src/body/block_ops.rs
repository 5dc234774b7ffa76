//! The ops of a block: a vector while they are only appended, and a linked list from the first other edit on.

use std::sync::OnceLock;

use smallvec::SmallVec;

use super::{Block, Body, Op};
use crate::Id;

#[derive(Clone)]
pub(super) enum BlockOps {
    Listed(SmallVec<Op, 4>),
    Linked(Box<Linked>),
}

impl Default for BlockOps {
    fn default() -> Self {
        Self::Listed(SmallVec::new())
    }
}

/// The ends of a list whose links are in [`Body::links`].
#[derive(Clone)]
pub(super) struct Linked {
    first: Option<Op>,
    last: Option<Op>,
    /// Made when it is asked for, so that a run of edits pays for it once.
    listed: OnceLock<Vec<Op>>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Links {
    previous: Option<Op>,
    next: Option<Op>,
}

impl Body {
    /// The ops of a block.
    #[inline]
    pub fn ops(&self, block: Block) -> &[Op] {
        match &self.blocks[block.index()].ops {
            BlockOps::Listed(ops) => ops,
            BlockOps::Linked(linked) => self.list(linked),
        }
    }

    #[cold]
    fn list<'a>(&self, linked: &'a Linked) -> &'a [Op] {
        linked.listed.get_or_init(|| std::iter::successors(linked.first, |&op| self.links[op].next).collect())
    }

    /// Puts an op at the end of a block.
    #[inline]
    pub fn push_op(&mut self, block: Block, op: Op) {
        self.ops[op.index()].parent = Some(block);
        match &mut self.blocks[block.index()].ops {
            BlockOps::Listed(ops) => ops.push(op),
            BlockOps::Linked(_) => self.link_before(block, None, op),
        }
    }

    /// Takes the last op out of a block.
    pub fn pop_op(&mut self, block: Block) -> Option<Op> {
        let op = match &mut self.blocks[block.index()].ops {
            BlockOps::Listed(ops) => ops.pop()?,
            BlockOps::Linked(linked) => linked.last.inspect(|&last| self.unlink(last))?,
        };
        self.ops[op.index()].parent = None;
        Some(op)
    }

    /// The op after `op` in `block`, or without one the first.
    pub(crate) fn next_op(&mut self, block: Block, op: Option<Op>) -> Option<Op> {
        let first = self.linked(block).first;
        op.map_or(first, |op| self.links[op].next)
    }

    /// Puts an op that is in no block before `next`, or without one at the end.
    pub(crate) fn link_before(&mut self, block: Block, next: Option<Op>, op: Op) {
        let last = self.linked(block).last;
        let previous = next.map_or(last, |next| self.links[next].previous);
        self.connect(block, previous, Some(op));
        self.connect(block, Some(op), next);
        self.ops[op.index()].parent = Some(block);
    }

    /// Takes an op out of its block.
    pub(crate) fn unlink(&mut self, op: Op) {
        let Some(block) = self.ops[op.index()].parent.take() else { return };
        self.linked(block);
        let Links { previous, next } = self.links[op];
        self.connect(block, previous, next);
    }

    fn connect(&mut self, block: Block, previous: Option<Op>, next: Option<Op>) {
        self.linked(block).listed.take();
        match previous {
            Some(previous) => self.links[previous].next = next,
            None => self.linked(block).first = next,
        }
        match next {
            Some(next) => self.links[next].previous = previous,
            None => self.linked(block).last = previous,
        }
    }

    fn linked(&mut self, block: Block) -> &mut Linked {
        let ops = &mut self.blocks[block.index()].ops;
        if let BlockOps::Listed(listed) = ops {
            for (position, &op) in listed.iter().enumerate() {
                let previous = position.checked_sub(1).map(|previous| listed[previous]);
                self.links[op] = Links { previous, next: listed.get(position + 1).copied() };
            }
            let (first, last) = (listed.first().copied(), listed.last().copied());
            *ops = BlockOps::Linked(Box::new(Linked { first, last, listed: listed.to_vec().into() }));
        }
        let BlockOps::Linked(linked) = ops else { unreachable!("it was just linked") };
        linked
    }
}
