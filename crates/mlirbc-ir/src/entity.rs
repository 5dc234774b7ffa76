//! Attributes and types alike: what they hold, and side tables over both.

use std::ops::{Index, IndexMut};

use crate::parts::{Part, Visitor};
use crate::{Attr, AttrKind, Context, IdMap, List, ListItem, Str, Type, TypeKind};

/// An attribute or a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Entity {
    /// An attribute.
    Attr(Attr),
    /// A type.
    Type(Type),
}

impl From<Attr> for Entity {
    fn from(attr: Attr) -> Self {
        Self::Attr(attr)
    }
}

impl From<Type> for Entity {
    fn from(ty: Type) -> Self {
        Self::Type(ty)
    }
}

/// A side table over attributes and types.
#[derive(Default)]
pub struct EntityMap<V> {
    attrs: IdMap<Attr, V>,
    types: IdMap<Type, V>,
}

impl<V: Clone + Default> EntityMap<V> {
    /// A table that does not grow for what `ctx` holds now.
    pub fn sized_for(ctx: &Context) -> Self {
        Self { attrs: IdMap::with_len(ctx.attrs().len()), types: IdMap::with_len(ctx.types().len()) }
    }
}

impl<V> Index<Entity> for EntityMap<V> {
    type Output = V;

    #[inline]
    fn index(&self, entity: Entity) -> &V {
        match entity {
            Entity::Attr(attr) => &self.attrs[attr],
            Entity::Type(ty) => &self.types[ty],
        }
    }
}

impl<V: Clone + Default> IndexMut<Entity> for EntityMap<V> {
    #[inline]
    fn index_mut(&mut self, entity: Entity) -> &mut V {
        match entity {
            Entity::Attr(attr) => &mut self.attrs[attr],
            Entity::Type(ty) => &mut self.types[ty],
        }
    }
}

impl Context {
    /// Every attribute and type interned so far.
    pub fn entities(&self) -> impl Iterator<Item = Entity> + use<> {
        self.attrs().map(Entity::from).chain(self.types().map(Entity::from))
    }

    /// Whether an entity is bytes in an encoding that is not known.
    pub fn is_undecoded(&self, entity: Entity) -> bool {
        match entity {
            Entity::Attr(attr) => matches!(self[attr], AttrKind::Undecoded { .. }),
            Entity::Type(ty) => matches!(self[ty], TypeKind::Undecoded { .. }),
        }
    }

    /// What a dialect's attribute or type is, unless it is builtin or undecoded.
    #[inline]
    pub fn dialect_entity(&self, entity: Entity) -> Option<DialectEntity> {
        match entity {
            Entity::Attr(attr) => match self[attr] {
                AttrKind::Dialect { name, parameters, .. } => Some(DialectEntity::Described { name, parameters }),
                AttrKind::Verbatim { dialect, body, .. } => Some(DialectEntity::Verbatim { dialect, body }),
                _ => None,
            },
            Entity::Type(ty) => match self[ty] {
                TypeKind::Dialect { name, parameters } => Some(DialectEntity::Described { name, parameters }),
                TypeKind::Verbatim { dialect, body } => Some(DialectEntity::Verbatim { dialect, body }),
                _ => None,
            },
        }
    }

    /// The text of an attribute or a type that is kept as it was written.
    pub fn verbatim_text(&self, entity: Entity) -> Option<&[u8]> {
        match self.dialect_entity(entity)? {
            DialectEntity::Verbatim { body, .. } => Some(&self[body]),
            DialectEntity::Described { .. } => None,
        }
    }

    /// Calls `visit` with what an entity holds directly. Names are not counted as attributes.
    #[inline]
    pub fn for_each_child(&self, entity: Entity, visit: impl FnMut(Entity)) {
        let mut children = Children { ctx: self, visit };
        match entity {
            Entity::Attr(attr) => { self[attr] }.visit(&mut children),
            Entity::Type(ty) => { self[ty] }.visit(&mut children),
        }
    }
}

/// One view of the attributes and types of dialects.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "the fields are those of `AttrKind`")]
pub enum DialectEntity {
    /// A table describes it.
    Described { name: Str, parameters: List<Option<Attr>> },
    /// It is kept as it was written.
    Verbatim { dialect: Str, body: Str },
}

struct Children<'a, F> {
    ctx: &'a Context,
    visit: F,
}

impl<F: FnMut(Entity)> Visitor for Children<'_, F> {
    fn attr(&mut self, attr: &mut Attr) {
        (self.visit)(Entity::Attr(*attr));
    }

    fn ty(&mut self, ty: &mut Type) {
        (self.visit)(Entity::Type(*ty));
    }

    fn list<T: Part + ListItem>(&mut self, list: &mut List<T>) {
        if T::HOLDS_ENTITIES {
            self.ctx[*list].iter().for_each(|&item| { item }.visit(self));
        }
    }
}
