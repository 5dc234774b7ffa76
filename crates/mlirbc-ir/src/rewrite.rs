//! Replacing attributes and types, however deep inside others they are.

use hashbrown::HashMap;
use smallvec::SmallVec;

use crate::parts::{Part, Visitor};
use crate::{Attr, AttrKind, Context, Entity, EntityMap, List, ListItem, Module, Op, Type};

/// Rewrites attributes and types from the inside out, each of them once.
pub struct Rewriter<F> {
    change: F,
    done: Done,
}

/// What each entity became.
enum Done {
    /// For a pass over a module.
    Dense(EntityMap<Option<Entity>>),
    /// For a few ops, which should not pay for a table of the whole context.
    Sparse(HashMap<Entity, Entity>),
}

impl Done {
    #[inline]
    fn get(&self, entity: Entity) -> Option<Entity> {
        match self {
            Self::Dense(map) => map[entity],
            Self::Sparse(map) => map.get(&entity).copied(),
        }
    }

    fn set(&mut self, old: Entity, new: Entity) {
        match self {
            Self::Dense(map) => map[old] = Some(new),
            Self::Sparse(map) => _ = map.insert(old, new),
        }
    }
}

impl<E, F: FnMut(&mut Context, Entity) -> Result<Entity, E>> Rewriter<F> {
    /// `change` gets each entity after what it holds was rewritten, and must give one of the same sort.
    ///
    /// A number, a dense array and a symbol reference change only as a whole: the type of the first two gives their bits
    /// a meaning, and the inner names of the last are no references of their own.
    pub fn new(change: F) -> Self {
        Self { change, done: Done::Dense(EntityMap::default()) }
    }

    pub(crate) fn for_one_op(change: F) -> Self {
        Self { change, done: Done::Sparse(HashMap::new()) }
    }

    /// What an attribute becomes.
    pub fn attr(&mut self, ctx: &mut Context, attr: Attr) -> Result<Attr, E> {
        self.rewrite(ctx, attr.into())?;
        Ok(Rebuilder { ctx, done: &self.done }.rebuilt(attr))
    }

    /// What a type becomes.
    pub fn ty(&mut self, ctx: &mut Context, ty: Type) -> Result<Type, E> {
        self.rewrite(ctx, ty.into())?;
        Ok(Rebuilder { ctx, done: &self.done }.rebuilt(ty))
    }

    /// Rewrites all that an op holds, its blocks' arguments included, but not the ops in its regions.
    pub fn op(&mut self, Module { ctx, body, .. }: &mut Module, op: Op) -> Result<(), E> {
        body.set_location(op, self.attr(ctx, body.location(op))?);
        body.set_attributes(op, self.attr(ctx, body.attributes(op))?);
        body.set_properties(op, body.properties(op).map(|properties| self.attr(ctx, properties)).transpose()?);
        let arguments: SmallVec<_, 8> = body.block_arguments(op).collect();
        for &argument in &arguments {
            body.set_argument_location(argument, self.attr(ctx, body.value_location(argument))?);
        }
        for value in body.results(op).iter().chain(arguments) {
            body.set_value_type(value, self.ty(ctx, body.value_type(value))?);
        }
        Ok(())
    }

    #[inline]
    fn rewrite(&mut self, ctx: &mut Context, root: Entity) -> Result<(), E> {
        if self.done.get(root).is_some() { Ok(()) } else { self.rewrite_new(ctx, root) }
    }

    fn rewrite_new(&mut self, ctx: &mut Context, root: Entity) -> Result<(), E> {
        let mut pending = SmallVec::<(Entity, bool), 16>::from([(root, false)]);
        while let Some((entity, has_children_done)) = pending.pop() {
            if has_children_done {
                let rebuilt = Rebuilder { ctx, done: &self.done }.entity(entity);
                self.done.set(entity, (self.change)(ctx, rebuilt)?);
            } else if self.done.get(entity).is_none() {
                pending.push((entity, true));
                ctx.for_each_child(entity, |child| pending.push((child, false)));
            }
        }
        Ok(())
    }
}

/// Makes an entity again from the rewritten forms of what it holds.
struct Rebuilder<'a> {
    ctx: &'a mut Context,
    done: &'a Done,
}

impl Rebuilder<'_> {
    fn entity(&mut self, entity: Entity) -> Entity {
        use AttrKind::{DenseArray, Float, Integer, SymbolRef, WideInteger};
        match entity {
            Entity::Attr(attr) => match self.ctx[attr] {
                Integer { .. } | WideInteger { .. } | Float { .. } | DenseArray { .. } | SymbolRef { .. } => entity,
                old => self.changed(old).map_or(entity, |new| self.ctx.attr(new).into()),
            },
            Entity::Type(ty) => self.changed(self.ctx[ty]).map_or(entity, |new| self.ctx.ty(new).into()),
        }
    }

    fn changed<T: Part + PartialEq>(&mut self, old: T) -> Option<T> {
        Some(self.rebuilt(old)).filter(|&new| new != old)
    }

    #[inline]
    fn rebuilt<T: Part>(&mut self, mut part: T) -> T {
        part.visit(self);
        part
    }
}

impl Visitor for Rebuilder<'_> {
    fn attr(&mut self, attr: &mut Attr) {
        if let Some(Entity::Attr(new)) = self.done.get(Entity::Attr(*attr)) {
            *attr = new;
        }
    }

    fn ty(&mut self, ty: &mut Type) {
        if let Some(Entity::Type(new)) = self.done.get(Entity::Type(*ty)) {
            *ty = new;
        }
    }

    fn list<T: Part + ListItem>(&mut self, list: &mut List<T>) {
        if T::HOLDS_ENTITIES {
            let mut items = SmallVec::<T, 8>::from(&self.ctx[*list]);
            items.iter_mut().for_each(|item| item.visit(self));
            if items[..] != self.ctx[*list] {
                *list = self.ctx.list(&items);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_type_is_replaced_inside_attributes_and_other_types() {
        let mut ctx = Context::new();
        let mut nest = |element| {
            let tensor = ctx.tensor(&[2], element);
            let function = ctx.function_type(&[tensor, Type::I1], &[element]);
            let held = ctx.type_attr(function);
            ctx.array(&[Attr::UNIT, held])
        };
        let (narrow, wide) = (nest(Type::F32), nest(Type::F64));
        let widen =
            |_: &mut Context, entity| Ok::<_, ()>(if entity == Type::F32.into() { Type::F64.into() } else { entity });
        assert_eq!(Rewriter::new(widen).attr(&mut ctx, narrow), Ok(wide));
    }
}
