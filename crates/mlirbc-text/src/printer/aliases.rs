//! Aliases such as `#map1` and `#loc7`.
//!
//! Their definitions come first, and only what the text shows gets one. So the printer first runs
//! with its text thrown away, and notes the entities it visits. An op without regions is skipped if it has
//! the signature of an earlier one.

use std::borrow::Cow;

use hashbrown::HashMap;
use mlirbc_ir::{Attr, AttrKind, Entity, EntityMap, Op, TypeKind};
use mlirbc_tables::Alias;

use super::Printer;
use super::dialect_symbol::Symbol;
use super::entity::{Form, TextMap};
use super::names::sanitize;
use crate::Output;
use crate::find_hook;

/// Where the text uses an entity.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub(super) enum Usage {
    #[default]
    Unused,
    /// Only in locations of ops, whose aliases may be defined after the ops.
    InLocation,
    /// Where its alias must be known before.
    InOp,
}

#[derive(Clone, Copy, Default)]
struct AliasInfo {
    usage: Usage,
    /// 0 if nothing in it has an alias, and otherwise more than the depth of any part.
    depth: u32,
}

#[derive(Default)]
pub(super) struct Aliases {
    /// During the search for aliases, where the entities being visited are used.
    collecting: Option<Usage>,
    infos: EntityMap<AliasInfo>,
    /// The greatest depth among the parts of the entity being collected.
    inner_depth: u32,
    /// The entities that have an alias, with its name before any number.
    named: Vec<(Entity, Cow<'static, str>)>,
    spellings: TextMap,
}

impl Aliases {
    pub(super) fn has_alias(&self, entity: Entity) -> bool {
        self.spellings.get(entity).is_some()
    }

    #[inline]
    pub(super) fn is_collecting(&self) -> bool {
        self.collecting.is_some()
    }
}

/// A tuple of more types than this gets an alias.
const LONGEST_PLAIN_TUPLE: usize = 16;

impl Printer<'_> {
    /// Prints the alias of an entity if it has one, and says whether that is all there is to do.
    #[inline]
    pub(super) fn alias(&mut self, entity: Entity) -> bool {
        if let Some(usage) = self.aliases.collecting {
            self.visit_for_alias(entity, usage);
            return true;
        }
        self.aliases.spellings.get(entity).map(|spelling| self.out.text(spelling)).is_some()
    }

    pub(super) fn visit_for_alias(&mut self, entity: Entity, usage: Usage) {
        let before = self.aliases.infos[entity];
        if before.usage < usage {
            self.aliases.infos[entity].usage = usage;
            let name = self.alias_name(entity);
            let has_alias = name.is_some();
            self.aliases.named.extend(name.filter(|_| before.usage == Usage::Unused).map(|name| (entity, name)));
            let outer_usage = self.aliases.collecting.replace(usage);
            let outer_depth = std::mem::take(&mut self.aliases.inner_depth);
            self.nested(|p| p.spell(entity, Form::Full));
            let inner_depth = std::mem::replace(&mut self.aliases.inner_depth, outer_depth);
            self.aliases.collecting = outer_usage;
            self.aliases.infos[entity].depth = if inner_depth > 0 { inner_depth + 1 } else { has_alias.into() };
        }
        self.aliases.inner_depth = self.aliases.inner_depth.max(self.aliases.infos[entity].depth);
    }

    fn alias_name(&mut self, entity: Entity) -> Option<Cow<'static, str>> {
        let ctx = self.ctx;
        if let Some(Symbol::Described { name, .. }) = Symbol::of(ctx, entity) {
            let name = match self.entity_style(entity, name)?.def.alias.as_ref()? {
                Alias::Fixed(name) => name.clone(),
                Alias::Hook(hook) => find_hook!(self.grammar, hook, Alias(choose))?(ctx, entity)?,
            };
            return Some(String::from_utf8_lossy(&sanitize(name.as_bytes(), b"$_-")).into_owned().into());
        }
        let name = match entity {
            Entity::Attr(attr) => match ctx[attr] {
                AttrKind::AffineMap(_) => "map",
                AttrKind::IntegerSet(_) => "set",
                AttrKind::Distinct { referenced, .. } if referenced != Attr::UNIT => "distinct",
                kind if kind.is_location() => "loc",
                _ => return None,
            },
            Entity::Type(ty) => match ctx[ty] {
                TypeKind::Tuple(types) if ctx[types].len() > LONGEST_PLAIN_TUPLE => "tuple",
                _ => return None,
            },
        };
        Some(name.into())
    }

    /// Finds the entities under `root` that get an alias, and names them.
    pub(super) fn collect_aliases(&mut self, root: Op) {
        let out = std::mem::take(&mut self.out);
        self.aliases.collecting = Some(Usage::InOp);
        self.op(root);
        self.aliases.collecting = None;
        self.resources.clear();
        self.distinct.clear();
        self.out = out;

        let Aliases { named, infos, spellings, .. } = &mut self.aliases;
        // Depth comes first, so that each alias is defined after those it uses.
        let rank = |entity: Entity| (infos[entity].depth, matches!(entity, Entity::Attr(_)));
        named.sort_by(|(a, a_name), (b, b_name)| (rank(*a), a_name).cmp(&(rank(*b), b_name)));
        let mut counts = HashMap::<&str, u32>::new();
        let mut spelling = Output::default();
        for (entity, name) in named.iter() {
            spelling.clear();
            spelling.text(if matches!(entity, Entity::Attr(_)) { "#" } else { "!" });
            spelling.text(&**name);
            let count = counts.entry(name).or_default();
            if *count > 0 {
                spelling.text(if name.ends_with(|last: char| last.is_ascii_digit()) { "_" } else { "" });
                spelling.integer(*count);
            }
            *count += 1;
            spellings.insert(*entity, &spelling);
        }
    }

    /// Defines the aliases of the entities that have this usage.
    pub(super) fn define_aliases(&mut self, usage: Usage) {
        for position in 0..self.aliases.named.len() {
            let entity = self.aliases.named[position].0;
            if self.aliases.infos[entity].usage == usage {
                self.alias(entity);
                self.text(" = ");
                self.within_limit(entity, |p| p.spell(entity, Form::Full));
                self.text("\n");
                self.flush_if_full();
            }
        }
    }
}
