//! Attributes and types alike: what they hold, and side tables over both.

use std::ops::{Index, IndexMut};

use crate::{Attr, AttrKind, Context, IdMap, Type, TypeKind};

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
    /// Whether an entity is bytes in an encoding that is not known.
    pub fn is_undecoded(&self, entity: Entity) -> bool {
        match entity {
            Entity::Attr(attr) => matches!(self[attr], AttrKind::Undecoded { .. }),
            Entity::Type(ty) => matches!(self[ty], TypeKind::Undecoded { .. }),
        }
    }

    /// Calls `visit` with what an entity holds directly. Names are not counted as attributes.
    pub fn for_each_child(&self, entity: Entity, mut visit: impl FnMut(Entity)) {
        match entity {
            Entity::Attr(attr) => self.attr_children(self[attr], &mut visit),
            Entity::Type(ty) => self.type_children(self[ty], &mut visit),
        }
    }

    fn attr_children(&self, kind: AttrKind, visit: &mut impl FnMut(Entity)) {
        match kind {
            AttrKind::Type(ty) | AttrKind::DenseArray { element: ty, .. } => visit(ty.into()),
            AttrKind::Array(items) | AttrKind::SymbolRef { nested: items, .. } => each(&self[items], visit),
            AttrKind::Dictionary(entries) => each(self[entries].iter().map(|entry| &entry.value), visit),
            AttrKind::Sparse { indices, values, .. } => each(&[indices, values], visit),
            AttrKind::Distinct { referenced: child, .. } | AttrKind::NameLocation { child, .. } => visit(child.into()),
            AttrKind::CallSiteLocation { callee, caller } => each(&[callee, caller], visit),
            AttrKind::FusedLocation { locations, metadata } => each(self[locations].iter().chain(&metadata), visit),
            AttrKind::Dialect { parameters, .. } => each(self[parameters].iter().flatten(), visit),
            AttrKind::String(_) => return,
            _ => {}
        }
        each(&kind.ty(), visit);
    }

    fn type_children(&self, kind: TypeKind, visit: &mut impl FnMut(Entity)) {
        each(&kind.element(), visit);
        match kind {
            TypeKind::Complex(element) => visit(element.into()),
            TypeKind::Tuple(types) => each(&self[types], visit),
            TypeKind::Function { inputs, results } | TypeKind::Graph { inputs, results } => {
                each(self[inputs].iter().chain(&self[results]), visit);
            }
            TypeKind::Tensor { encoding: attr, .. } | TypeKind::UnrankedMemRef { space: attr, .. } => {
                each(&attr, visit)
            }
            TypeKind::MemRef { layout, space, .. } => each([&layout].into_iter().chain(&space), visit),
            TypeKind::Dialect { parameters, .. } => each(self[parameters].iter().flatten(), visit),
            _ => {}
        }
    }
}

fn each<'a, T: Copy + Into<Entity> + 'a>(items: impl IntoIterator<Item = &'a T>, visit: &mut impl FnMut(Entity)) {
    items.into_iter().for_each(|&item| visit(item.into()));
}
