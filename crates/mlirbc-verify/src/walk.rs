//! The walk that takes every op through the stages.

use mlirbc_ir::{Block, IdMap, Module, OpName, OpRef, Signature, Signatures, stack};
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
        signatures: Signatures::default(),
        passed: IdMap::default(),
        known_to_be_allowed: IdMap::default(),
        depth: 0,
    };
    walk.op(module.op(module.root), true)?;
    walk.visibility.undominated.map_or(Ok(()), Err)
}

struct Walk<'c> {
    checker: &'c Checker<'c>,
    visibility: Visibility,
    signatures: Signatures,
    /// The signatures that have passed the first three stages, which look at nothing else.
    passed: IdMap<Signature, bool>,
    /// The names of unknown ops that their dialects allow.
    known_to_be_allowed: IdMap<OpName, bool>,
    depth: usize,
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
        if rules.is_placed {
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
        let signature = self.signatures.of(op.body, op.id);
        if std::mem::replace(&mut self.passed[signature], true) { Ok(()) } else { self.check_signature(op, rules) }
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
