//! The shape of ops, regions and blocks: the first stage, and the part of the fifth that is not symbols.

use mlirbc_ir::{Block, OpRef, Region};
use mlirbc_tables::{OpView, PartDef, Traits};

use crate::{Checker, Fault, Result, require};

/// `count` of a noun, with its plural.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn check_count(op: OpView<'_>, parts: &[PartDef], count: usize, noun: &str) -> Result {
    let variadic = parts.last().is_some_and(|last| last.variadic);
    let (fixed, at_least) = (parts.len() - usize::from(variadic), if variadic { "at least " } else { "" });
    require!(
        op,
        count == fixed || (variadic && count > fixed),
        "needs {at_least}{}, but has {count}",
        counted(fixed, noun)
    );
    Ok(())
}

impl Checker<'_> {
    /// An op that no table describes is fine, unless its dialect's table claims to list them all.
    pub(crate) fn check_unknown(&self, op: OpRef<'_>) -> Result {
        let profile = &self.grammar.profile;
        let dialect = profile.dialect(&op.ctx[op.ctx.op_dialect(op.body.name(op.id))]);
        // A name without a dot belongs to no dialect, even if it is that of one.
        let dialect = dialect.filter(|_| op.name().contains(&b'.'));
        let is_open = dialect.is_none_or(|dialect| dialect.open_ops || dialect.layouts_only);
        require!(op, is_open || profile.switches().structure_only, "does not exist in {}", profile.name());
        Ok(())
    }

    /// The numbers of regions and successors, and the traits about regions.
    pub(crate) fn check_parts(&self, op: OpView<'_>) -> Result {
        check_count(op, &op.def.regions, op.regions().len(), "region")?;
        check_count(op, &op.def.successors, op.successors().len(), "successor")?;
        for (index, &region) in op.regions().iter().enumerate() {
            let has = |flag| op.def.traits.contains(flag);
            let blocks = op.body.blocks(region).len();
            require!(
                op,
                !has(Traits::SINGLE_BLOCK) || blocks <= 1,
                "region #{index} may have one block, but has {blocks}"
            );
            let takes_none = op.body.entry_arguments(region).is_empty();
            require!(op, !has(Traits::NO_REGION_ARGUMENTS) || takes_none, "region #{index} may have no arguments");
        }
        Ok(())
    }

    /// Whether an op stands in one of the ops that may hold it.
    pub(crate) fn check_parent(&self, op: OpView<'_>) -> Result {
        let parents = &op.def.parents;
        let is_allowed =
            parents.is_empty() || op.parent().is_some_and(|parent| parents.iter().any(|name| parent.is(name)));
        require!(op, is_allowed, "must stand directly in '{}'", parents.join("' or '"));
        let is_symbol = op.def.traits.contains(Traits::SYMBOL) && op.get("sym_name").is_some();
        let in_table = || op.parent().is_none_or(|parent| self.may_be_symbol_table(parent));
        require!(op, !is_symbol || in_table(), "is a symbol, so it must stand directly in a symbol table");
        Ok(())
    }

    /// Whether a block ends as it must, and branches only within its region.
    pub(crate) fn check_block(&self, owner: OpRef<'_>, region: Region, block: Block) -> Result {
        let blocks = owner.body.blocks(region);
        let needs_end = blocks.len() > 1 || self.rules(owner).is_some_and(|rules| !rules.has(Traits::NO_TERMINATOR));
        let Some(last) = owner.body.ops(block).last().map(|&last| owner.at(last)) else {
            require!(owner, !needs_end, "has an empty block, which needs a terminator");
            return Ok(());
        };
        for (index, &target) in last.successors().iter().enumerate() {
            require!(last, owner.body.parent_region(target) == Some(region), "successor #{index} is in another region");
            require!(last, target != blocks[0], "branches to the entry block of its region");
        }
        let may_end = self.rules(last).is_none_or(|rules| rules.has(Traits::TERMINATOR));
        require!(last, may_end || !needs_end, "ends its block, but is not a terminator");
        Ok(())
    }

    /// Whether each region of one block ends with the terminator that custom syntax would imply.
    pub(crate) fn check_implicit_terminator(&self, op: OpView<'_>) -> Result {
        let Some(name) = op.def.implicit_terminator.as_ref() else { return Ok(()) };
        let blocks = op.regions().iter().map(|&region| op.body.blocks(region));
        let blocks = blocks.filter_map(|blocks| if let [only] = *blocks { Some(only) } else { None });
        match blocks.filter_map(|block| op.body.ops(block).last()).find(|&&last| !op.at(last).is(name)) {
            Some(&last) => Err(Fault::new(*op, format_args!("needs its regions to end with '{name}'"))
                .with_note(last, "one ends with this op")),
            None => Ok(()),
        }
    }
}
