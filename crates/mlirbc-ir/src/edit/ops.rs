//! Inserting, moving and erasing ops.

use hashbrown::HashSet;
use smallvec::SmallVec;

use super::{EditError, EditErrorKind, EditResult, Editor};
use crate::{Attr, Block, Definition, Module, NewOp, Op, Type, Value};

/// A place for an op.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    /// Right before an op.
    Before(Op),
    /// Right after an op.
    After(Op),
    /// At the start of a block.
    Start(Block),
    /// At the end of a block.
    End(Block),
}

/// An op to [insert](Editor::insert), as generic form shows it.
#[derive(Clone, Copy, Debug)]
pub struct OpSpec<'a> {
    /// The full name, such as `arith.addi`.
    pub name: &'a str,
    /// The values that it uses.
    pub operands: &'a [Value],
    /// The types of its results.
    pub result_types: &'a [Type],
    /// Its attributes. Each becomes a property if the op has one of that name, and defaults are filled in.
    pub attributes: &'a [(&'a str, Attr)],
    /// The blocks that it may branch to.
    pub successors: &'a [Block],
    /// How many regions it has. They are empty until [`Editor::add_block`].
    pub regions: usize,
    /// Its location.
    pub location: Attr,
}

impl<'a> OpSpec<'a> {
    /// An op with no attributes, successors or regions, and an unknown location.
    pub fn new(name: &'a str, operands: &'a [Value], result_types: &'a [Type]) -> Self {
        let location = Attr::UNKNOWN_LOCATION;
        Self { name, operands, result_types, attributes: &[], successors: &[], regions: 0, location }
    }
}

impl Editor<'_> {
    /// Makes an op.
    pub fn insert(&mut self, position: Position, spec: OpSpec<'_>) -> EditResult<Op> {
        let (block, next) = self.resolve(position)?;
        let refusal = |kind, cause: &str| {
            EditError::without_op(kind, format!("cannot insert '{}': {cause}", spec.name.escape_debug()))
        };
        for &operand in spec.operands {
            let home = self.require_value(operand)?;
            if !self.sees(block, home) {
                return Err(refusal(EditErrorKind::OutOfScope, "an operand is defined where the op cannot see it"));
            }
        }
        if !self.may_branch(block, spec.successors)? {
            return Err(refusal(EditErrorKind::OutOfScope, "a successor is in another region"));
        }
        if !self.module.ctx[spec.location].is_location() {
            return Err(refusal(EditErrorKind::Attribute, "the attribute is no location"));
        }
        let name = self.module.ctx.op_name(spec.name);
        let mut given = (None, Attr::EMPTY_DICTIONARY);
        for &(key, value) in spec.attributes {
            given =
                self.with_attribute(name, given, key, Some(value)).map_err(|(kind, cause)| refusal(kind, &cause))?;
        }
        let sorted = self.schema.sort_attributes(&mut self.module.ctx, name, given);
        let (properties, attributes) = sorted.map_err(|cause| refusal(EditErrorKind::Attribute, &cause))?;
        let symbol = spec.attributes.iter().rfind(|(key, _)| *key == super::symbols::NAME);
        self.require_free_name(block, symbol.and_then(|&(_, name)| super::symbols::as_name(&self.module.ctx, name)))?;

        let Module { ctx, body, .. } = &mut *self.module;
        let regions: SmallVec<_, 2> = (0..spec.regions).map(|_| body.add_region()).collect();
        let results = body.add_values(spec.result_types.iter().copied());
        let OpSpec { operands, successors, location, .. } = spec;
        let new = NewOp { name, location, properties, attributes, operands, results, successors, regions: &regions };
        let op = body.add_op(new);
        body.link_before(block, next, op);
        self.schema.refresh(ctx, body, op);
        self.index_uses_of(op);
        self.index_symbols_of(op);
        Ok(op)
    }

    /// Gives an op a region for each of `sources`: its region at that position, or else a new, empty one. Each region
    /// that has blocks must be taken once.
    pub fn arrange_regions(&mut self, op: Op, sources: &[Option<usize>]) -> EditResult {
        self.require_op(op)?;
        let old = self.op(op).regions().to_vec();
        for (position, &region) in old.iter().enumerate() {
            let count = sources.iter().filter(|&&source| source == Some(position)).count();
            if count > 1 || (count == 0 && !self.module.body.blocks(region).is_empty()) {
                let cause = format!("its region {position} would be lost or repeated");
                return Err(self.cannot(EditErrorKind::StillUsed, "change", op, cause));
            }
        }
        let body = &mut self.module.body;
        let region =
            |source: &Option<usize>| source.and_then(|it| old.get(it).copied()).unwrap_or_else(|| body.add_region());
        let new: Vec<_> = sources.iter().map(region).collect();
        body.set_regions(op, &new);
        Ok(())
    }

    /// Adds a block at the end of one of an op's regions. Its arguments have the op's location.
    pub fn add_block(&mut self, op: Op, region: usize, argument_types: &[Type]) -> EditResult<Block> {
        self.require_op(op)?;
        let Some(&region) = self.op(op).regions().get(region) else {
            return Err(self.cannot(EditErrorKind::Missing, "change", op, format!("it has no region {region}")));
        };
        let block = self.module.body.add_block();
        self.module.body.push_block(region, block);
        self.add_arguments(block, argument_types)?;
        Ok(block)
    }

    /// Gives a block more arguments, with its op's location. Those that it had get new ids, which their uses follow.
    pub fn add_arguments(&mut self, block: Block, types: &[Type]) -> EditResult {
        let owner = self.require_block(block)?;
        let body = &mut self.module.body;
        let old = body.arguments(block);
        let locations: Vec<_> = old.iter().map(|argument| body.value_location(argument)).collect();
        let new = body.add_values([body.value_types(old), types].concat());
        body.set_arguments(block, new, locations.into_iter().chain(std::iter::repeat(body.location(owner))));
        body.forget_values(old);
        for (old, new) in old.iter().zip(new.iter()) {
            self.uses(old).into_iter().rev().for_each(|operand| self.move_use(operand, new));
        }
        self.index_symbols_of(owner);
        Ok(())
    }

    /// Gives an op results of other types, or more or fewer. The new ones take over the uses of the old ones in order.
    pub fn set_results(&mut self, op: Op, types: &[Type]) -> EditResult {
        self.require_op(op)?;
        let old = self.op(op).results();
        if old.iter().skip(types.len()).any(|result| !self.uses(result).is_empty()) {
            return Err(self.cannot(EditErrorKind::StillUsed, "change", op, "a result that would go is in use"));
        }
        let new = self.module.body.add_values(types.iter().copied());
        self.module.body.set_results(op, new);
        self.module.body.forget_values(old);
        for (old, new) in old.iter().zip(new.iter()) {
            self.uses(old).into_iter().rev().for_each(|operand| self.move_use(operand, new));
        }
        self.index_symbols_of(op);
        Ok(())
    }

    /// Moves an op, with all that is inside it.
    pub fn move_op(&mut self, op: Op, position: Position) -> EditResult {
        let old_block = self.require_inner_op("move", op)?;
        let (block, next) = self.resolve(position)?;
        if next == Some(op) {
            return Ok(());
        }
        let body = &self.module.body;
        if body.parent_region(block) != body.parent_region(old_block) {
            self.require_movable(op, block)?;
        }
        self.module.body.unlink(op);
        self.module.body.link_before(block, next, op);
        self.index_symbols_of(op);
        Ok(())
    }

    /// Fails unless all that an op uses and all its users are in scope once it is in `block`, of another region.
    fn require_movable(&mut self, op: Op, block: Block) -> EditResult {
        let body = &self.module.body;
        let inside: HashSet<Op> = body.walk(op).collect();
        let is_inside = |block| body.block_owner(block).is_some_and(|owner| inside.contains(&owner));
        let operands = body.walk(op).flat_map(|inner| body.operands(inner));
        let is_own = |value| body.definition(value) == Definition::Result(op);
        let homes = operands.filter(|&&value| !is_own(value)).filter_map(|&value| body.defining_block(value));
        let homes: Vec<_> = homes.filter(|&home| !is_inside(home)).collect();
        let mut obstacle = if is_inside(block) {
            Some("the place is inside it")
        } else if !body.successors(op).is_empty() {
            Some("its successors would be in another region")
        } else {
            homes.into_iter().any(|home| !self.sees(block, home)).then_some("it uses a value that is not seen there")
        };
        for result in self.op(op).results().iter() {
            for user in self.uses(result).into_iter().filter(|user| !inside.contains(&user.op)) {
                if !self.module.body.parent_block(user.op).is_some_and(|place| self.sees(place, block)) {
                    obstacle = obstacle.or(Some("a user of its result would not see it there"));
                }
            }
        }
        if let Some(cause) = obstacle {
            return Err(self.cannot(EditErrorKind::OutOfScope, "move", op, cause));
        }
        if self.module.body.block_owner(block) != self.module.body.parent_op(op) {
            self.require_unreferenced("move", op)?;
            self.require_free_name(block, super::symbols::name_of(self.op(op)))?;
        }
        Ok(())
    }

    /// Erases an op and all that is inside it, unless its results or its symbol are used outside of it.
    pub fn erase(&mut self, op: Op) -> EditResult {
        self.require_inner_op("erase", op)?;
        for result in self.op(op).results().iter() {
            if let Some(user) = self.uses(result).into_iter().find(|user| !self.module.body.is_within(user.op, op)) {
                let cause = format!("'{}' uses its result", self.op(user.op).name().escape_ascii());
                return Err(self.cannot(EditErrorKind::StillUsed, "erase", op, cause));
            }
        }
        self.require_unreferenced("erase", op)?;
        self.module.body.erase(op);
        Ok(())
    }

    /// Makes the uses of an op's results ones of `values`, and erases it.
    pub fn replace_op(&mut self, op: Op, values: &[Value]) -> EditResult {
        self.require_inner_op("replace", op)?;
        let results = self.op(op).results();
        if results.len() != values.len() {
            let cause = format!("it has {} results, not {}", results.len(), values.len());
            return Err(self.cannot(EditErrorKind::StillUsed, "replace", op, cause));
        }
        let mut moves = Vec::new();
        for (old, &new) in results.iter().zip(values) {
            let home = self.require_value(new)?;
            let body = &self.module.body;
            if results.position(new).is_some() || body.block_owner(home).is_some_and(|it| body.is_within(it, op)) {
                return Err(self.cannot(EditErrorKind::StillUsed, "replace", op, "a new value is its own"));
            }
            for operand in self.uses(old) {
                self.require_visible(operand.op, new)?;
                moves.push((operand, new));
            }
        }
        self.require_unreferenced("replace", op)?;
        moves.into_iter().for_each(|(operand, new)| self.move_use(operand, new));
        self.module.body.erase(op);
        Ok(())
    }

    /// The block of an op that is not the root.
    fn require_inner_op(&self, verb: &str, op: Op) -> EditResult<Block> {
        self.require_op(op)?;
        let is_root = || self.cannot(EditErrorKind::OutOfScope, verb, op, "it is the outermost op");
        self.module.body.parent_block(op).ok_or_else(is_root)
    }

    /// The block of a position, and the op after it.
    pub(super) fn resolve(&mut self, position: Position) -> EditResult<(Block, Option<Op>)> {
        let block = match position {
            Position::Before(op) | Position::After(op) => self.require_inner_op("put an op beside", op)?,
            Position::Start(block) | Position::End(block) => self.require_block(block).map(|_| block)?,
        };
        let next = match position {
            Position::Before(op) => Some(op),
            Position::After(op) => self.module.body.next_op(block, Some(op)),
            Position::Start(_) => self.module.body.next_op(block, None),
            Position::End(_) => None,
        };
        Ok((block, next))
    }

    fn may_branch(&self, block: Block, successors: &[Block]) -> EditResult<bool> {
        successors.iter().try_for_each(|&successor| self.require_block(successor).map(drop))?;
        let body = &self.module.body;
        Ok(successors.iter().all(|&successor| body.parent_region(successor) == body.parent_region(block)))
    }
}
