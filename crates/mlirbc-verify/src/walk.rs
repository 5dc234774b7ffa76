//! The walk that takes every op through the stages.

use mlirbc_ir::{Block, Id, IdMap, Module, Op, OpName, OpRef, stack};
use mlirbc_tables::{OpView, Traits};
use mlirbc_text::Grammar;

use crate::rules::Rules;
use crate::visibility::Visibility;
use crate::{CheckSet, Checker, Fault, Result, require};

/// Verifies a module against the tables of `grammar`, whose verifier hooks are in `checks`.
pub fn verify(module: &Module, grammar: &Grammar, checks: &[CheckSet]) -> Result {
    let checker = Checker::new(module, grammar, checks);
    let mut walk = Walk {
        checker: &checker,
        visibility: Visibility::new(&module.body),
        passed: vec![None; module.body.op_count().next_power_of_two().min(MOST_REMEMBERED)],
        known_to_be_allowed: IdMap::default(),
        depth: 0,
    };
    walk.op(module.op(module.root), true)?;
    walk.visibility.undominated.map_or(Ok(()), Err)
}

const MOST_REMEMBERED: usize = 4096;

struct Walk<'c> {
    checker: &'c Checker<'c>,
    visibility: Visibility,
    /// Ops that passed the first three stages, by a hash of all that those stages look at.
    /// Most ops are like one of them, and are spared the same work.
    passed: Vec<Option<Op>>,
    /// The names of unknown ops that their dialects allow.
    known_to_be_allowed: IdMap<OpName, bool>,
    depth: usize,
}

#[inline]
fn signature_hash(op: OpRef<'_>) -> usize {
    let mix = |hash: u64, part: usize| (hash.rotate_left(23) ^ part as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let properties = op.body.properties(op.id).map_or(0, Id::index);
    let hash = [op.body.name(op.id).index(), properties, op.body.attributes(op.id).index()].into_iter().fold(0, mix);
    (op.operand_types().chain(op.result_types().iter().copied()).map(Id::index).fold(hash, mix) >> 32) as usize
}

#[inline]
fn same_signature(a: OpRef<'_>, b: OpRef<'_>) -> bool {
    let head = |op: OpRef<'_>| (op.body.name(op.id), op.body.properties(op.id), op.body.attributes(op.id));
    head(a) == head(b) && a.result_types().iter().eq(b.result_types()) && a.operand_types().eq(b.operand_types())
}

impl Walk<'_> {
    #[inline]
    fn op(&mut self, op: OpRef<'_>, is_last: bool) -> Result {
        let checker = self.checker;
        let rules = checker.rules(op);
        let ends_block = !op.successors().is_empty() || rules.is_some_and(|rules| rules.has(Traits::TERMINATOR));
        require!(op, is_last || !ends_block, "must be the last op of its block");
        self.visibility.check_operands(op);
        let Some(rules) = rules else {
            if !std::mem::replace(&mut self.known_to_be_allowed[op.body.name(op.id)], true) {
                checker.check_unknown(op)?;
            }
            return self.regions(op, None);
        };
        let op = OpView { op, def: &rules.def };
        self.first_stages(op, rules)?;
        if !rules.def.parents.is_empty() && !checker.grammar.profile.switches().structure_only {
            checker.check_parent(op)?;
        }
        rules.verify.run(checker, op)?;
        if !op.regions().is_empty() {
            self.regions(*op, Some(rules))?;
            self.region_traits(op, rules)?;
        }
        rules.verify_regions.run(checker, op)
    }

    /// The first three stages, unless an op just like this one has passed them.
    #[inline]
    fn first_stages(&mut self, op: OpView<'_>, rules: &Rules) -> Result {
        if !op.regions().is_empty() || !op.successors().is_empty() {
            return self.check_signature(op, rules);
        }
        let slot = signature_hash(*op) & (self.passed.len() - 1);
        if !self.passed[slot].is_some_and(|passed| same_signature(op.at(passed), *op)) {
            self.check_signature(op, rules)?;
            self.passed[slot] = Some(op.id);
        }
        Ok(())
    }

    fn check_signature(&self, op: OpView<'_>, rules: &Rules) -> Result {
        self.checker.check_parts(op)?;
        self.checker.check_invariants(op, rules)?;
        if rules.has(Traits::SYMBOL) {
            self.checker.check_symbol(op)?;
        }
        if self.checker.grammar.profile.switches().structure_only {
            return Ok(());
        }
        self.checker.check_type_rules(op)?;
        rules.checks.run(self.checker, op)
    }

    fn region_traits(&mut self, op: OpView<'_>, rules: &Rules) -> Result {
        self.checker.check_implicit_terminator(op)?;
        if let Some((_, fault)) = self.visibility.escape.take_if(|(isolated, _)| *isolated == op.id) {
            return Err(fault);
        }
        if rules.has(Traits::SYMBOL_TABLE) { self.checker.check_symbol_table(op) } else { Ok(()) }
    }

    #[inline]
    fn regions(&mut self, op: OpRef<'_>, rules: Option<&Rules>) -> Result {
        if op.regions().is_empty() {
            return Ok(());
        }
        self.depth += 1;
        let outer_barrier = self.visibility.barrier;
        if rules.is_some_and(|rules| rules.has(Traits::ISOLATED)) {
            self.visibility.barrier = Some((op.id, self.depth));
        }
        // An unknown op's regions may be graphs.
        let is_graph = rules.is_none_or(|rules| rules.has(Traits::GRAPH_REGIONS));
        stack::descend(self.depth, || self.blocks(op, is_graph)).map_err(|too_deep| Fault::new(op, too_deep))??;
        self.visibility.barrier = outer_barrier;
        self.depth -= 1;
        Ok(())
    }

    fn blocks(&mut self, owner: OpRef<'_>, is_graph: bool) -> Result {
        for &region in owner.regions() {
            for &block in owner.body.blocks(region) {
                self.visibility.enter_block(owner.body, region, block, self.depth, is_graph);
                self.ops(owner, block)?;
                self.checker.check_block(owner, region, block)?;
            }
            self.visibility.leave_region(region);
        }
        Ok(())
    }

    fn ops(&mut self, owner: OpRef<'_>, block: Block) -> Result {
        let ops = owner.body.ops(block);
        for (position, &op) in ops.iter().enumerate() {
            self.op(owner.at(op), position + 1 == ops.len())?;
            self.visibility.define(block, owner.body.results(op));
        }
        Ok(())
    }
}
