//! Symbols and their tables.

use hashbrown::HashMap;
use hashbrown::hash_map::Entry;
use mlirbc_ir::{Attr, AttrKind, Op, OpRef, Str};
use mlirbc_tables::{OpView, Traits};

use crate::{Checker, Fault, Result, require};

/// What is remembered between look-ups.
#[derive(Default)]
pub(crate) struct SymbolTables {
    /// The symbols of each table that was looked into.
    symbols: HashMap<Op, HashMap<Str, Op>>,
    /// For each op that a look-up has passed on its way out, the table that it came to.
    nearest: HashMap<Op, Option<Op>>,
    /// How many look-ups there have been.
    pub(crate) look_ups: usize,
}

/// The bad symbol references of a region, of which MLIR reports one. It looks at a region's own ops first, and then at
/// the regions in them from the last to the first.
#[derive(Default)]
pub(crate) struct BadReferences {
    pub(crate) first_own: Option<Box<Fault>>,
    pub(crate) last_nested: Option<Box<Fault>>,
}

impl BadReferences {
    pub(crate) fn reported(self) -> Option<Box<Fault>> {
        self.first_own.or(self.last_nested)
    }
}

/// What a symbol reference leads to.
#[derive(Clone, Copy, Debug)]
pub enum Symbol<'a> {
    /// The op that defines it.
    Found(OpRef<'a>),
    /// Nothing.
    Missing,
    /// It cannot be told, because an op of an unknown dialect may be a symbol table.
    Unknown,
}

impl<'a> Checker<'a> {
    fn symbol_name(&self, op: OpRef<'_>) -> Option<Str> {
        let AttrKind::String(name) = op.ctx[op.get("sym_name")?] else { return None };
        // MLIR does not look into the properties of an op that it does not know.
        let is_attribute = || op.ctx.lookup(op.body.attributes(op.id), "sym_name").is_some();
        (self.rules(op).is_some() || is_attribute() || self.grammar.profile.op(op.name()).is_some()).then_some(name)
    }

    pub(crate) fn may_be_symbol_table(&self, op: OpRef<'_>) -> bool {
        self.rules(op).is_none_or(|rules| rules.has(Traits::SYMBOL_TABLE))
    }

    pub(crate) fn check_symbol(&self, op: OpView<'_>) -> Result {
        let Some(visibility) = op.get("sym_name").and(op.get("sym_visibility")) else { return Ok(()) };
        let is_known = matches!(op.ctx.as_string(visibility), Some(b"public" | b"private" | b"nested"));
        require!(op, is_known, "has the visibility {}, not public, private or nested", self.describe(visibility));
        Ok(())
    }

    pub(crate) fn check_symbol_table(&self, table: OpView<'_>) -> Result {
        let blocks = table.regions().iter().map(|&region| table.body.blocks(region).len());
        require!(table, blocks.eq([1]), "is a symbol table, so it needs one region of one block");
        let mut symbols = HashMap::new();
        for (name, op) in table.children().filter_map(|op| Some((self.symbol_name(op)?, op))) {
            match symbols.entry(name) {
                Entry::Vacant(entry) => entry.insert(op.id),
                Entry::Occupied(first) => {
                    let fault = Fault::new(op, format_args!("redefines the symbol '{}'", op.ctx[name].escape_ascii()));
                    return Err(fault.with_note(*first.get(), "first defined here"));
                }
            };
        }
        Ok(())
    }

    /// What a symbol reference in an op refers to.
    pub fn symbol(&self, user: OpRef<'_>, reference: Attr) -> Symbol<'a> {
        self.symbol_tables.borrow_mut().look_ups += 1;
        let ctx = &self.module.ctx;
        let AttrKind::SymbolRef { root, nested } = ctx[reference] else { return Symbol::Missing };
        let Some(mut found) = self.table_around(user.id) else { return Symbol::Unknown };
        let inner = ctx[nested].iter().filter_map(|&part| match ctx[part] {
            AttrKind::SymbolRef { root, .. } => Some(root),
            _ => None,
        });
        for name in [root].into_iter().chain(inner) {
            match (self.rules(found), self.symbol_in(found, name)) {
                (Some(_), Some(op)) => found = op,
                (Some(_), None) => return Symbol::Missing,
                _ => return Symbol::Unknown,
            }
        }
        Symbol::Found(found)
    }

    /// The innermost op around `user` that may be a symbol table.
    fn table_around(&self, user: Op) -> Option<OpRef<'a>> {
        let nearest = &mut self.symbol_tables.borrow_mut().nearest;
        let mut passed = Vec::new();
        let mut around = self.module.body.parent_op(user);
        while let Some(op) = around.filter(|&op| !self.may_be_symbol_table(self.module.op(op))) {
            around = nearest.get(&op).copied().unwrap_or_else(|| {
                passed.push(op);
                self.module.body.parent_op(op)
            });
        }
        nearest.extend(passed.into_iter().map(|op| (op, around)));
        around.map(|table| self.module.op(table))
    }

    fn symbol_in(&self, table: OpRef<'a>, name: Str) -> Option<OpRef<'a>> {
        let mut tables = self.symbol_tables.borrow_mut();
        let symbols = || table.children().filter_map(|op| Some((self.symbol_name(op)?, op.id))).collect();
        tables.symbols.entry(table.id).or_insert_with(symbols).get(&name).map(|&op| table.at(op))
    }
}
