//! Finding and renaming symbols.
//!
//! A reference starts at the nearest op around it that directly holds a symbol of its first name. For valid IR that is
//! the nearest symbol table, and it also serves for ops that no table describes.

use hashbrown::HashMap;
use indexmap::IndexSet;
use smallvec::SmallVec;

use super::{EditError, EditErrorKind, EditResult, Editor};
use crate::{Attr, AttrKind, Block, Context, Entity, Module, Op, OpRef, Rewriter, Search, Str};

/// The attribute that names a symbol.
pub(super) const NAME: &str = "sym_name";

pub(super) fn as_name(ctx: &Context, attr: Attr) -> Option<Str> {
    if let AttrKind::String(name) = ctx[attr] { Some(name) } else { None }
}

pub(super) fn name_of(op: OpRef<'_>) -> Option<Str> {
    as_name(op.ctx, op.get(NAME)?)
}

/// Where symbols are defined and named. Entries stay when they no longer hold, so each is checked when it is read.
pub(super) struct SymbolIndex {
    definitions: HashMap<(Op, Str), Op>,
    /// The ops that have a name anywhere in a reference, or after an `@` in opaque text.
    mentions: HashMap<Vec<u8>, IndexSet<Op>>,
    /// The ops with undecoded bytes, which may name any symbol.
    undecoded: IndexSet<Op>,
    search: Search<fn(&Context, Entity) -> bool>,
}

/// Something in an op that may name a symbol.
enum Mention<'a> {
    Reference(Attr),
    Text(&'a [u8]),
    Undecoded,
}

impl<'a> Mention<'a> {
    fn of(ctx: &'a Context, entity: Entity) -> Option<Self> {
        match entity {
            Entity::Attr(attr) if matches!(ctx[attr], AttrKind::SymbolRef { .. }) => Some(Self::Reference(attr)),
            _ if ctx.is_undecoded(entity) => Some(Self::Undecoded),
            _ => ctx.verbatim_text(entity).filter(|text| text.contains(&b'@')).map(Self::Text),
        }
    }
}

/// The names of a reference, outermost first.
fn path(ctx: &Context, reference: Attr) -> SmallVec<Str, 2> {
    let first = |attr| if let AttrKind::SymbolRef { root, .. } = ctx[attr] { Some(root) } else { None };
    let AttrKind::SymbolRef { root, nested } = ctx[reference] else { return SmallVec::new() };
    [root].into_iter().chain(ctx[nested].iter().filter_map(|&part| first(part))).collect()
}

/// What follows each `@`, bare or in quotes.
fn names_in(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| byte == b'@').skip(1).filter_map(|rest| match rest {
        [b'"', quoted @ ..] => quoted.split(|&byte| byte == b'"').next(),
        _ => rest.split(|byte| !byte.is_ascii_alphanumeric() && !b"_$.".contains(byte)).next(),
    })
}

impl SymbolIndex {
    pub(super) fn of(module: &Module) -> Self {
        let mut index = Self {
            definitions: HashMap::new(),
            mentions: HashMap::new(),
            undecoded: IndexSet::new(),
            search: Search::new(|ctx, entity| Mention::of(ctx, entity).is_some()),
        };
        module.walk().for_each(|op| index.add(op));
        index
    }

    fn add(&mut self, op: OpRef<'_>) {
        if let Some((parent, name)) = op.parent().zip(name_of(op)) {
            self.definitions.insert((parent.id, name), op.id);
        }
        for mention in self.mentions_in(op) {
            let mut note = |name: &[u8]| _ = self.mentions.entry_ref(name).or_default().insert(op.id);
            match mention {
                Mention::Reference(reference) => path(op.ctx, reference).iter().for_each(|&name| note(&op.ctx[name])),
                Mention::Text(text) => names_in(text).for_each(note),
                Mention::Undecoded => _ = self.undecoded.insert(op.id),
            }
        }
    }

    fn mentions_in<'a>(&mut self, op: OpRef<'a>) -> Vec<Mention<'a>> {
        self.search.all(op.ctx, op.entities()).filter_map(|entity| Mention::of(op.ctx, entity)).collect()
    }

    fn definition(&self, module: &Module, table: Op, name: Str) -> Option<Op> {
        let op = *self.definitions.get(&(table, name))?;
        (module.body.parent_op(op) == Some(table) && name_of(module.op(op)) == Some(name)).then_some(op)
    }

    /// The symbols along a path that `user` gives, as far as they exist.
    fn resolve(&self, module: &Module, user: Op, path: &[Str]) -> SmallVec<Op, 2> {
        let around = std::iter::successors(module.body.parent_op(user), |&op| module.body.parent_op(op));
        let Some(&first) = path.first() else { return SmallVec::new() };
        let Some(mut op) = around.chain([user]).find(|&op| self.definition(module, op, first).is_some()) else {
            return SmallVec::new();
        };
        path.iter().map_while(|&name| self.definition(module, op, name).inspect(|&found| op = found)).collect()
    }

    /// The symbols that an op names, in references or in opaque text, and the tables on the way to them.
    pub(super) fn named_by(&mut self, module: &Module, user: Op) -> Vec<Op> {
        let ctx = &module.ctx;
        let paths = self.mentions_in(module.op(user)).into_iter().flat_map(|mention| match mention {
            Mention::Reference(reference) => vec![path(ctx, reference)],
            Mention::Text(text) => names_in(text).filter_map(|name| Some([ctx.find_str(name)?].into())).collect(),
            Mention::Undecoded => Vec::new(),
        });
        paths.collect::<Vec<_>>().iter().flat_map(|path| self.resolve(module, user, path)).collect()
    }

    /// The ops that refer to a symbol or through it, and those that may do so in something opaque.
    fn users(&mut self, module: &Module, symbol: Op, name: Str) -> (Vec<Op>, Vec<Op>) {
        let (ctx, mut users, mut opaque) = (&module.ctx, Vec::new(), Vec::new());
        let mentions = self.mentions.get(&ctx[name]).into_iter().flatten();
        let candidates: IndexSet<Op> = mentions.chain(&self.undecoded).copied().collect();
        for op in candidates.into_iter().filter(|&op| module.contains(op)) {
            let mentions = self.mentions_in(module.op(op));
            let is_reference = |mention: &Mention<'_>| match *mention {
                Mention::Reference(reference) => self.resolve(module, op, &path(ctx, reference)).contains(&symbol),
                _ => false,
            };
            let is_opaque = |mention: &Mention<'_>| match *mention {
                Mention::Reference(_) => false,
                Mention::Text(text) => names_in(text).any(|other| *other == ctx[name]),
                Mention::Undecoded => true,
            };
            users.extend(mentions.iter().any(is_reference).then_some(op));
            opaque.extend(mentions.iter().any(is_opaque).then_some(op));
        }
        (users, opaque)
    }
}

impl Editor<'_> {
    /// The symbol with a name directly inside `table`.
    pub fn lookup_symbol(&mut self, table: Op, name: &str) -> Option<Op> {
        let (module, index) = self.symbol_index();
        index.definition(module, table, module.ctx.find_str(name)?)
    }

    /// The ops that refer to a symbol, or to another through it. Opaque attributes may hold more references.
    pub fn symbol_users(&mut self, symbol: Op) -> EditResult<Vec<Op>> {
        let name = self.require_symbol("find the users of", symbol)?;
        let (module, index) = self.symbol_index();
        Ok(index.users(module, symbol, name).0)
    }

    /// Renames a symbol, and every reference to it.
    pub fn rename_symbol(&mut self, symbol: Op, new_name: &str) -> EditResult {
        self.require_symbol("rename", symbol)?;
        let new = self.module.ctx.str(new_name);
        self.set_symbol_name(symbol, new)
    }

    pub(super) fn set_symbol_name(&mut self, symbol: Op, new: Str) -> EditResult {
        self.require_op(symbol)?;
        let (old, value) = (name_of(self.op(symbol)), Some(self.module.ctx.string_attr(new)));
        if let Some(block) = self.module.body.parent_block(symbol).filter(|_| old != Some(new)) {
            self.require_free_name(block, Some(new))?;
        }
        let Some(old) = old.filter(|&old| old != new) else { return self.store_attribute(symbol, NAME, value) };
        let (module, index) = self.symbol_index();
        let (users, opaque) = index.users(module, symbol, old);
        self.require_no_opaque_user("rename", symbol, opaque.first())?;

        // Every reference is resolved before any changes.
        let (module, index) = self.symbol_index();
        let mut changes = Vec::new();
        for &user in &users {
            let mut renamed = HashMap::new();
            for mention in index.mentions_in(module.op(user)) {
                let Mention::Reference(reference) = mention else { continue };
                let mut path = path(&module.ctx, reference);
                if let Some(position) = index.resolve(module, user, &path).iter().position(|&op| op == symbol) {
                    path[position] = new;
                    renamed.insert(Entity::Attr(reference), path);
                }
            }
            changes.push((user, renamed));
        }
        self.store_attribute(symbol, NAME, value)?;
        for (user, renamed) in changes {
            let rename = |ctx: &mut Context, entity| {
                Ok::<_, std::convert::Infallible>(renamed.get(&entity).map_or(entity, |path| reference(ctx, path)))
            };
            let Ok(()) = Rewriter::for_one_op(rename).op(self.module, user);
            self.index_symbols_of(user);
        }
        Ok(())
    }

    /// Fails if an op is a symbol that anything outside of it may refer to.
    pub(super) fn require_unreferenced(&mut self, verb: &str, op: Op) -> EditResult {
        let Some(name) = name_of(self.op(op)) else { return Ok(()) };
        let (module, index) = self.symbol_index();
        let (users, opaque) = index.users(module, op, name);
        let is_outside = |user: &&Op| !self.module.body.is_within(**user, op);
        if let Some(&user) = users.iter().find(is_outside) {
            let (user, name) = (self.op(user).name().escape_ascii(), self.module.ctx[name].escape_ascii());
            return Err(self.cannot(EditErrorKind::StillUsed, verb, op, format!("'{user}' refers to @{name}")));
        }
        self.require_no_opaque_user(verb, op, opaque.iter().find(is_outside))
    }

    fn require_no_opaque_user(&self, verb: &str, symbol: Op, user: Option<&Op>) -> EditResult {
        let Some(&user) = user else { return Ok(()) };
        let cause = format!("something opaque in '{}' may refer to it", self.op(user).name().escape_ascii());
        Err(self.cannot(EditErrorKind::Opaque, verb, symbol, cause))
    }

    /// Fails if the op that holds `block` has a symbol of this name.
    pub(super) fn require_free_name(&mut self, block: Block, name: Option<Str>) -> EditResult {
        let Some((table, name)) = self.module.body.block_owner(block).zip(name) else { return Ok(()) };
        let (module, index) = self.symbol_index();
        index.definition(module, table, name).map_or(Ok(()), |taken| {
            let message = format!("the symbol @{} exists already", module.ctx[name].escape_ascii());
            Err(EditError::new(EditErrorKind::Symbol, taken, message))
        })
    }

    fn require_symbol(&self, verb: &str, op: Op) -> EditResult<Str> {
        self.require_op(op)?;
        name_of(self.op(op)).ok_or_else(|| self.cannot(EditErrorKind::Symbol, verb, op, "it is no symbol"))
    }

    fn symbol_index(&mut self) -> (&Module, &mut SymbolIndex) {
        (self.module, self.symbols.get_or_insert_with(|| SymbolIndex::of(self.module)))
    }

    #[inline]
    pub(super) fn index_symbols_of(&mut self, op: Op) {
        if let Some(index) = &mut self.symbols {
            index.add(self.module.op(op));
        }
    }
}

fn reference(ctx: &mut Context, path: &[Str]) -> Entity {
    let nested: SmallVec<Attr, 2> = path[1..].iter().map(|&name| ctx.symbol_ref(name)).collect();
    let nested = ctx.list(&nested);
    ctx.attr(AttrKind::SymbolRef { root: path[0], nested }).into()
}
