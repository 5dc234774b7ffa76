//! Listing and changing the uses of values.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::{EditErrorKind, EditResult, Editor};
use crate::{Block, IdMap, Module, Op, Use, Value};

/// One use of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand {
    /// The op that uses it.
    pub op: Op,
    /// Which of that op's operands it is.
    pub position: usize,
}

/// The uses of each value. An entry stays when its use goes, and is dropped when its list is next read.
pub(super) struct UseIndex(IdMap<Value, SmallVec<Entry, 1>>);

#[derive(Clone, Copy)]
struct Entry {
    op: Op,
    position: u32,
    /// No two uses have one time, so this tells whether the operand has been set since.
    time: u32,
}

impl UseIndex {
    fn of(module: &Module) -> Self {
        let mut index = Self(IdMap::with_len(module.body.value_count()));
        module.body.walk(module.root).for_each(|op| index.add_op(module, op));
        index
    }

    fn add_op(&mut self, module: &Module, op: Op) {
        module.body.uses(op).enumerate().for_each(|(position, operand)| self.add(module, op, position, operand));
    }

    fn add(&mut self, Module { body, .. }: &Module, op: Op, position: usize, operand: Use) {
        self.0[body.used_value(operand)].push(Entry { op, position: position as u32, time: body.use_time(operand) });
    }
}

impl Editor<'_> {
    /// The uses of a value in the order of its use list, which as a rule has the latest first.
    pub fn uses(&mut self, value: Value) -> Vec<Operand> {
        let module = &*self.module;
        let entries = &mut self.uses.get_or_insert_with(|| UseIndex::of(module)).0[value];
        entries.retain(|&Entry { op, position, time }| {
            let operand = module.body.uses(op).nth(position as usize);
            module.contains(op) && operand.is_some_and(|operand| module.body.use_time(operand) == time)
        });
        entries.sort_by_key(|entry| Reverse(entry.time));
        entries.iter().map(|entry| Operand { op: entry.op, position: entry.position as usize }).collect()
    }

    /// Makes one operand another value.
    pub fn set_operand(&mut self, operand @ Operand { op, position }: Operand, value: Value) -> EditResult {
        self.require_op(op)?;
        if position >= self.op(op).operands().len() {
            return Err(self.cannot(EditErrorKind::Missing, "change", op, format!("it has no operand {position}")));
        }
        self.require_visible(op, value)?;
        self.move_use(operand, value);
        Ok(())
    }

    /// Gives an op other operands. One with several variadic groups then needs its segment sizes set too.
    pub fn set_operands(&mut self, op: Op, values: &[Value]) -> EditResult {
        self.require_op(op)?;
        values.iter().try_for_each(|&value| self.require_visible(op, value))?;
        self.module.body.set_operands(op, values);
        self.index_uses_of(op);
        Ok(())
    }

    /// Makes every use of `old` one of `new`.
    pub fn replace_uses(&mut self, old: Value, new: Value) -> EditResult {
        self.replace_uses_if(old, new, |_| true)
    }

    /// Makes the uses of `old` that `should_replace` chooses ones of `new`.
    pub fn replace_uses_if(&mut self, old: Value, new: Value, should_replace: impl Fn(Operand) -> bool) -> EditResult {
        self.require_value(old)?;
        self.require_value(new)?;
        let mut uses = self.uses(old);
        uses.retain(|&operand| old != new && should_replace(operand));
        uses.iter().try_for_each(|operand| self.require_visible(operand.op, new))?;
        uses.into_iter().for_each(|operand| self.move_use(operand, new));
        Ok(())
    }

    pub(super) fn move_use(&mut self, Operand { op, position }: Operand, value: Value) {
        let Some(operand) = self.module.body.uses(op).nth(position) else { return };
        self.module.body.move_use(operand, value);
        if let Some(index) = &mut self.uses {
            index.add(self.module, op, position, operand);
        }
    }

    pub(super) fn index_uses_of(&mut self, op: Op) {
        if let Some(index) = &mut self.uses {
            index.add_op(self.module, op);
        }
    }

    pub(super) fn require_visible(&mut self, user: Op, value: Value) -> EditResult {
        let home = self.require_value(value)?;
        if self.module.body.parent_block(user).is_some_and(|block| self.sees(block, home)) {
            return Ok(());
        }
        Err(self.cannot(EditErrorKind::OutOfScope, "change", user, "the value is defined where the op cannot see it"))
    }

    /// Whether the ops in `block` may use the values of `home`.
    pub(super) fn sees(&mut self, block: Block, home: Block) -> bool {
        let Module { ctx, body, .. } = &mut *self.module;
        let mut region = body.parent_region(block);
        while region != body.parent_region(home) {
            let Some(owner) = region.and_then(|region| body.region_owner(region)) else { return false };
            if self.schema.is_isolated(ctx, body.name(owner)) {
                return false;
            }
            region = body.parent_block(owner).and_then(|block| body.parent_region(block));
        }
        true
    }
}
