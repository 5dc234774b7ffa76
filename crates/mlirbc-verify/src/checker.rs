//! Hooks of the verifier, and what they can ask.

use std::cell::RefCell;

use mlirbc_ir::{Context, Entity, IdMap, Importer, Module, OpName, OpRef, Type};
use mlirbc_tables::OpView;
use mlirbc_text::{EntryPrinter, Grammar};

use crate::Result;
use crate::rules::Rules;
use crate::symbols::SymbolTables;

/// Verifies one thing about an op. A table names it on a `checks`, `verify` or `verify-regions` line.
///
/// On a `checks` line it may look only at what is in the op's [`Signature`](mlirbc_ir::Signature):
/// it is not run again for an op that is like one before it.
pub type Check = fn(&Checker<'_>, OpView<'_>) -> Result;

/// The hooks of one dialect. A table names one as `namespace.name`.
#[derive(Clone, Copy, Debug)]
pub struct CheckSet {
    /// The part of the names before the first dot.
    pub namespace: &'static str,
    /// The hooks, by the rest of their names.
    pub checks: &'static [(&'static str, Check)],
}

/// What stays the same while a module is verified.
pub struct Checker<'a> {
    pub(crate) module: &'a Module,
    pub(crate) grammar: &'a Grammar,
    /// For each op that a table describes well enough to verify it.
    pub(crate) rules: IdMap<OpName, Option<Rules>>,
    pub(crate) symbol_tables: RefCell<SymbolTables>,
    /// A context in which hooks can derive types that the module lacks, and the way into it.
    pub(crate) scratch: RefCell<Option<(Context, Importer<'a>)>>,
}

impl<'a> Checker<'a> {
    pub(crate) fn new(module: &'a Module, grammar: &'a Grammar, sets: &[CheckSet]) -> Self {
        let rules = module.ctx.op_names().map(|name| Rules::new(&module.ctx, grammar, sets, name)).collect();
        Self { module, grammar, rules, symbol_tables: RefCell::default(), scratch: RefCell::default() }
    }

    #[inline]
    pub(crate) fn rules(&self, op: OpRef<'_>) -> Option<&Rules> {
        self.rules[op.body.name(op.id)].as_ref()
    }

    /// An op with its definition, if a table has one. It may not have been verified yet.
    pub fn view<'o>(&'o self, op: OpRef<'o>) -> Option<OpView<'o>> {
        Some(OpView { op, def: &self.rules(op)?.def })
    }

    /// An attribute or a type in quotes, for a message.
    pub fn describe(&self, entity: impl Into<Entity>) -> String {
        format!("'{}'", EntryPrinter::new(&self.module.ctx, self.grammar).describe(entity))
    }

    /// Some types in parentheses, for a message.
    pub fn describe_types(&self, types: impl IntoIterator<Item = Type>) -> String {
        let mut printer = EntryPrinter::new(&self.module.ctx, self.grammar);
        format!("({})", types.into_iter().map(|ty| printer.describe(ty)).collect::<Vec<_>>().join(", "))
    }
}
