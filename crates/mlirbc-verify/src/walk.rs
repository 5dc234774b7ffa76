//! The walk that takes every op through the stages.

use std::mem;

use mlirbc_ir::{Block, IdMap, Module, OpName, OpRef, Signature, Signatures, stack};
use mlirbc_tables::{OpView, Traits};
use mlirbc_text::Grammar;

use crate::rules::Rules;
use crate::symbols::BadReferences;
use crate::visibility::Visibility;
use crate::{CheckSet, Checker, Fault, Result};

/// Verifies a module against the tables of `grammar`, whose verifier hooks are in `checks`.
///
/// It gives no fault if the module is valid, and otherwise one for each error that MLIR would report.
pub fn verify(module: &Module, grammar: &Grammar, checks: &[CheckSet]) -> Vec<Fault> {
    let checker = Checker::new(module, grammar, checks);
    let mut walk = Walk {
        checker: &checker,
        visibility: Visibility::new(&module.body),
        signatures: Signatures::default(),
        passed: IdMap::default(),
        known_to_be_allowed: IdMap::default(),
        bad_references: BadReferences::default(),
        depth: 0,
    };
    match walk.isolated_op(module.op(module.root), true) {
        Ok(()) => walk.bad_references.reported().map(|fault| *fault).into_iter().collect(),
        Err(Faults(faults)) => faults,
    }
}

/// One fault, or one for each of several ops that are isolated from above.
struct Faults(Vec<Fault>);

type Verdict = std::result::Result<(), Faults>;

impl From<Box<Fault>> for Faults {
    #[cold]
    fn from(fault: Box<Fault>) -> Self {
        Self(vec![*fault])
    }
}

struct Walk<'c> {
    checker: &'c Checker<'c>,
    visibility: Visibility,
    signatures: Signatures,
    /// The signatures that have passed the first three stages, which look at nothing else.
    passed: IdMap<Signature, bool>,
    /// The names of unknown ops that their dialects allow.
    known_to_be_allowed: IdMap<OpName, bool>,
    /// The bad symbol references of the current region.
    bad_references: BadReferences,
    depth: usize,
}

impl Walk<'_> {
    /// Verifies an op whose faults are its own, dominance included. The walk can go on after one.
    fn isolated_op(&mut self, op: OpRef<'_>, is_last: bool) -> Verdict {
        let outer_escape = self.visibility.escape.take();
        let outer_undominated = self.visibility.undominated.take();
        let verdict = self.op(op, is_last);
        // A remaining use across a barrier is an operand of this op, and so the fault of an enclosing one.
        let escape = self.visibility.escape.take().filter(|(isolated, _)| *isolated != op.id);
        self.visibility.escape = outer_escape.or(escape);
        let undominated = mem::replace(&mut self.visibility.undominated, outer_undominated);
        verdict.and(undominated.map_or(Ok(()), |fault| Err(fault.into())))
    }

    #[inline]
    fn op(&mut self, op: OpRef<'_>, is_last: bool) -> Verdict {
        let checker = self.checker;
        let rules = checker.rules(op);
        let ends_block = !op.successors().is_empty() || rules.is_some_and(|rules| rules.has(Traits::TERMINATOR));
        if ends_block && !is_last {
            return Err(Fault::new(op, "must be the last op of its block").into());
        }
        self.visibility.check_operands(op);
        let Some(rules) = rules else {
            let name = op.body.name(op.id);
            if !self.known_to_be_allowed[name] {
                checker.check_unknown(op)?;
                self.known_to_be_allowed[name] = true;
            }
            return self.regions(op, None);
        };
        let op = OpView { op, def: &rules.def };
        self.first_stages(op, rules)?;
        if rules.is_placed {
            checker.check_parent(op)?;
        }
        self.own_verifier(op, rules)?;
        if rules.has(Traits::SYMBOL_TABLE) {
            self.symbol_table(op, rules)?;
        } else if !op.regions().is_empty() {
            self.regions(*op, Some(rules))?;
            self.region_traits(op)?;
        }
        Ok(rules.verify_regions.run(checker, op)?)
    }

    /// The fourth stage. A fault that follows a look-up of a symbol is held back until its table ends.
    #[inline]
    fn own_verifier(&mut self, op: OpView<'_>, rules: &Rules) -> Result {
        let look_ups = || self.checker.symbol_tables.borrow().look_ups;
        let before = look_ups();
        match rules.verify.run(self.checker, op) {
            Err(fault) if look_ups() > before => {
                self.bad_references.first_own.get_or_insert(fault);
                Ok(())
            }
            result => result,
        }
    }

    /// The regions of a symbol table, and its fifth stage.
    fn symbol_table(&mut self, op: OpView<'_>, rules: &Rules) -> Verdict {
        let outer = mem::take(&mut self.bad_references);
        let verdict = self.regions(*op, Some(rules));
        let bad_reference = mem::replace(&mut self.bad_references, outer).reported();
        verdict?;
        self.region_traits(op)?;
        self.checker.check_symbol_table(op)?;
        bad_reference.map_or(Ok(()), |fault| Err(fault.into()))
    }

    /// The first three stages, unless an op just like this one has passed them.
    #[inline]
    fn first_stages(&mut self, op: OpView<'_>, rules: &Rules) -> Result {
        let signature = self.signatures.of(op.body, op.id);
        if !self.passed[signature] || !self.checker.grammar.execution.uses_caches() {
            self.check_signature(op, rules)?;
            self.passed[signature] = true;
        }
        Ok(())
    }

    fn check_signature(&self, op: OpView<'_>, rules: &Rules) -> Result {
        self.checker.check_parts(op)?;
        self.checker.check_invariants(op, rules)?;
        if rules.has(Traits::SYMBOL) {
            self.checker.check_symbol(op)?;
        }
        if rules.structure_only {
            return Ok(());
        }
        self.checker.check_type_rules(op)?;
        rules.checks.run(self.checker, op)
    }

    fn region_traits(&mut self, op: OpView<'_>) -> Result {
        self.checker.check_implicit_terminator(op)?;
        self.visibility.escape.take_if(|(isolated, _)| *isolated == op.id).map_or(Ok(()), |(_, fault)| Err(fault))
    }

    #[inline]
    fn regions(&mut self, op: OpRef<'_>, rules: Option<&Rules>) -> Verdict {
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
        let verdict = stack::descend(self.depth, || self.blocks(op, is_graph));
        self.visibility.barrier = outer_barrier;
        self.depth -= 1;
        verdict.map_err(|too_deep| Fault::new(op, too_deep))?
    }

    /// MLIR comes to the isolated ops last, so their faults count only if the other ops have none.
    fn blocks(&mut self, owner: OpRef<'_>, is_graph: bool) -> Verdict {
        let mut of_isolated = Vec::new();
        for &region in owner.regions() {
            let outer = mem::take(&mut self.bad_references);
            let verdict = owner.body.blocks(region).iter().try_for_each(|&block| -> Verdict {
                self.visibility.enter_block(owner.body, region, block, self.depth, is_graph);
                self.ops(owner, block, &mut of_isolated)?;
                Ok(self.checker.check_block(owner, region, block)?)
            });
            self.visibility.leave_region(region);
            if let Some(fault) = mem::replace(&mut self.bad_references, outer).reported() {
                self.bad_references.last_nested = Some(fault);
            }
            verdict?;
        }
        if of_isolated.is_empty() { Ok(()) } else { Err(Faults(of_isolated)) }
    }

    fn ops(&mut self, owner: OpRef<'_>, block: Block, of_isolated: &mut Vec<Fault>) -> Verdict {
        let ops = owner.body.ops(block);
        for (position, &op) in ops.iter().enumerate() {
            let (op, is_last) = (owner.at(op), position + 1 == ops.len());
            if op.regions().is_empty() || !self.checker.rules(op).is_some_and(|rules| rules.has(Traits::ISOLATED)) {
                self.op(op, is_last)?;
            } else if let Err(Faults(faults)) = self.isolated_op(op, is_last) {
                of_isolated.extend(faults);
            }
            self.visibility.define(block, owner.body.results(op.id));
        }
        Ok(())
    }
}
