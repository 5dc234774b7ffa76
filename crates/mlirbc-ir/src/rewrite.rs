//! Replacing attributes and types, however deep inside others they are.

use hashbrown::HashMap;
use smallvec::SmallVec;

use crate::{Attr, AttrKind, Context, Entity, List, ListItem, Module, NamedAttr, Op, Type, TypeKind};

/// Rewrites attributes and types from the inside out, each of them once.
pub struct Rewriter<F> {
    change: F,
    done: HashMap<Entity, Entity>,
}

impl<E, F: FnMut(&mut Context, Entity) -> Result<Entity, E>> Rewriter<F> {
    /// `change` gets each entity after what it holds was rewritten, and must give one of the same sort.
    pub fn new(change: F) -> Self {
        Self { change, done: HashMap::new() }
    }

    /// What an attribute becomes.
    pub fn attr(&mut self, ctx: &mut Context, attr: Attr) -> Result<Attr, E> {
        self.rewrite(ctx, attr.into()).map(|()| self.new_attr(attr))
    }

    /// What a type becomes.
    pub fn ty(&mut self, ctx: &mut Context, ty: Type) -> Result<Type, E> {
        self.rewrite(ctx, ty.into()).map(|()| self.new_type(ty))
    }

    /// Rewrites all that an op holds, its blocks' arguments included, but not the ops in its regions.
    pub fn op(&mut self, Module { ctx, body, .. }: &mut Module, op: Op) -> Result<(), E> {
        body.set_location(op, self.attr(ctx, body.location(op))?);
        body.set_attributes(op, self.attr(ctx, body.attributes(op))?);
        body.set_properties(op, body.properties(op).map(|properties| self.attr(ctx, properties)).transpose()?);
        let arguments: Vec<_> = body.block_arguments(op).collect();
        for &argument in &arguments {
            body.set_argument_location(argument, self.attr(ctx, body.value_location(argument))?);
        }
        for value in body.results(op).iter().chain(arguments) {
            body.set_value_type(value, self.ty(ctx, body.value_type(value))?);
        }
        Ok(())
    }

    fn rewrite(&mut self, ctx: &mut Context, root: Entity) -> Result<(), E> {
        let mut pending = SmallVec::<(Entity, bool), 16>::from([(root, false)]);
        while let Some((entity, has_children_done)) = pending.pop() {
            if has_children_done {
                let rebuilt = match entity {
                    Entity::Attr(attr) => self.rebuild_attr(ctx, attr).into(),
                    Entity::Type(ty) => self.rebuild_type(ctx, ty).into(),
                };
                self.done.insert(entity, (self.change)(ctx, rebuilt)?);
            } else if !self.done.contains_key(&entity) {
                pending.push((entity, true));
                ctx.for_each_child(entity, |child| pending.push((child, false)));
            }
        }
        Ok(())
    }

    fn new_attr(&self, old: Attr) -> Attr {
        if let Some(&Entity::Attr(new)) = self.done.get(&Entity::Attr(old)) { new } else { old }
    }

    fn new_type(&self, old: Type) -> Type {
        if let Some(&Entity::Type(new)) = self.done.get(&Entity::Type(old)) { new } else { old }
    }

    fn rebuild_attr(&self, ctx: &mut Context, old: Attr) -> Attr {
        let attr = |attr: &mut Attr| *attr = self.new_attr(*attr);
        let mut kind = ctx[old];
        match &mut kind {
            AttrKind::Array(items) => update_list(ctx, items, attr),
            AttrKind::Dictionary(entries) => update_list(ctx, entries, |entry: &mut NamedAttr| attr(&mut entry.value)),
            AttrKind::Sparse { indices: first, values: second, .. }
            | AttrKind::CallSiteLocation { callee: first, caller: second } => {
                [first, second].into_iter().for_each(attr)
            }
            AttrKind::Distinct { referenced: child, .. } | AttrKind::NameLocation { child, .. } => attr(child),
            AttrKind::FusedLocation { locations, metadata } => {
                update_list(ctx, locations, attr);
                metadata.iter_mut().for_each(attr);
            }
            AttrKind::Dialect { parameters, .. } => {
                update_list(ctx, parameters, |parameter| parameter.iter_mut().for_each(attr))
            }
            _ => {}
        }
        if let AttrKind::Type(ty)
        | AttrKind::TypedString { ty, .. }
        | AttrKind::Dense { ty, .. }
        | AttrKind::DenseStrings { ty, .. }
        | AttrKind::DenseResource { ty, .. }
        | AttrKind::Sparse { ty, .. }
        | AttrKind::Dialect { ty: Some(ty), .. }
        | AttrKind::Verbatim { ty: Some(ty), .. } = &mut kind
        {
            *ty = self.new_type(*ty);
        }
        if kind == ctx[old] { old } else { ctx.attr(kind) }
    }

    fn rebuild_type(&self, ctx: &mut Context, old: Type) -> Type {
        let attr = |attr: &mut Attr| *attr = self.new_attr(*attr);
        let ty = |ty: &mut Type| *ty = self.new_type(*ty);
        let kind = ctx[old];
        let mut kind = kind.element().and_then(|element| kind.with_element(self.new_type(element))).unwrap_or(kind);
        match &mut kind {
            TypeKind::Complex(element) => ty(element),
            TypeKind::Tuple(types) => update_list(ctx, types, ty),
            TypeKind::Function { inputs, results } | TypeKind::Graph { inputs, results } => {
                update_list(ctx, inputs, ty);
                update_list(ctx, results, ty);
            }
            TypeKind::Tensor { encoding: held, .. } | TypeKind::UnrankedMemRef { space: held, .. } => {
                held.iter_mut().for_each(attr);
            }
            TypeKind::MemRef { layout, space, .. } => space.iter_mut().chain([layout]).for_each(attr),
            TypeKind::Dialect { parameters, .. } => {
                update_list(ctx, parameters, |parameter| parameter.iter_mut().for_each(attr))
            }
            _ => {}
        }
        ctx.ty(kind)
    }
}

fn update_list<T: ListItem>(ctx: &mut Context, list: &mut List<T>, update: impl FnMut(&mut T)) {
    let mut items = SmallVec::<T, 8>::from(&ctx[*list]);
    items.iter_mut().for_each(update);
    *list = ctx.list(&items);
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
