//! Copying attributes and types from one context into another.

use smallvec::SmallVec;

use crate::location::FileIndexing;
use crate::parts::{Part, Visitor};
use crate::stack::deepen;
use crate::{
    AffineExpr, AffineExprKind, Attr, AttrKind, Context, Data, Entity, Id, IdMap, List, ListItem, OpName, Resource,
    ResourceValue, Str, TooLarge, Type,
};

/// How much a context held at some time. A clone made then has the same ids up to there.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mark {
    strings: usize,
    attrs: usize,
    types: usize,
    expressions: usize,
    expansion_budget: usize,
}

impl Context {
    /// The mark to make an [`Importer`] from, for a clone that is made now.
    pub fn mark(&self) -> Mark {
        Mark {
            strings: self.string_count(),
            attrs: self.attrs().len(),
            types: self.types().len(),
            expressions: self.expressions.values.len(),
            expansion_budget: self.expansion_budget,
        }
    }
}

/// Copies things out of one context, each of them once. Use it with one destination only.
pub struct Importer<'a> {
    source: &'a Context,
    shared: Mark,
    strings: IdMap<Str, Option<Str>>,
    op_names: IdMap<OpName, Option<OpName>>,
    attrs: IdMap<Attr, Option<Attr>>,
    types: IdMap<Type, Option<Type>>,
    expressions: IdMap<AffineExpr, Option<AffineExpr>>,
    resources: IdMap<Resource, Option<Resource>>,
    depth: usize,
}

/// Defines the method that gives an id's counterpart, and has `$copy` make it the first time.
macro_rules! remembered {
    ($(#[$doc:meta])* $visibility:vis fn $name:ident($id:ty), $table:ident, $copy:ident) => {
        $(#[$doc])*
        #[inline]
        $visibility fn $name(&mut self, ctx: &mut Context, id: $id) -> $id {
            if id.index() < self.shared.$table {
                return id;
            }
            self.$table[id].unwrap_or_else(|| {
                self.depth += 1;
                let copy = deepen(self.depth, || self.$copy(ctx, id));
                self.depth -= 1;
                *self.$table[id].insert(copy)
            })
        }
    };
}

impl<'a> Importer<'a> {
    /// An importer from a context that has nothing in common with the destination.
    pub fn new(source: &'a Context) -> Self {
        Self::since(source, Mark::default())
    }

    /// An importer from a context that was cloned from the destination at `shared`.
    pub fn since(source: &'a Context, shared: Mark) -> Self {
        Self {
            source,
            shared,
            strings: IdMap::default(),
            op_names: IdMap::default(),
            attrs: IdMap::default(),
            types: IdMap::default(),
            expressions: IdMap::default(),
            resources: IdMap::default(),
            depth: 0,
        }
    }

    /// Takes from the destination's budget what the source has [expanded](Context::expand) since the mark.
    pub fn charge_expansion(&self, ctx: &mut Context) -> Result<(), TooLarge> {
        ctx.expand(1, self.shared.expansion_budget.saturating_sub(self.source.expansion_budget))
    }

    remembered! {
        /// The counterpart of a string.
        pub fn str(Str), strings, copy_str
    }

    remembered! {
        /// The counterpart of an attribute. That of a distinct one equals no other.
        pub fn attr(Attr), attrs, copy_attr
    }

    remembered! {
        /// The counterpart of a type.
        pub fn ty(Type), types, copy_type
    }

    remembered! {
        fn expression(AffineExpr), expressions, copy_expression
    }

    /// The counterpart of an attribute or a type.
    pub fn entity(&mut self, ctx: &mut Context, entity: Entity) -> Entity {
        match entity {
            Entity::Attr(attr) => self.attr(ctx, attr).into(),
            Entity::Type(ty) => self.ty(ctx, ty).into(),
        }
    }

    /// The counterpart of an op's name.
    #[inline]
    pub fn op_name(&mut self, ctx: &mut Context, name: OpName) -> OpName {
        *self.op_names[name].get_or_insert_with(|| ctx.op_name(&self.source[name]))
    }

    /// The counterpart of a resource, with its value. It gets another key if the destination has other data under its
    /// own. In a clone of the destination, a key stands for the same resource as there.
    pub fn resource(&mut self, ctx: &mut Context, resource: Resource) -> Resource {
        if let Some(copy) = self.resources[resource] {
            return copy;
        }
        let source = self.source;
        let dialect = self.str(ctx, source.resource_dialect(resource));
        let key = &source[source[resource].key];
        let numbered = (1..).map(|number| [key, format!("_{number}").as_bytes()].concat());
        let mut keys = [key.to_vec()].into_iter().chain(numbered);
        // A key of the source may yet be needed as it is.
        let is_usable =
            |new: &Vec<u8>| !self.is_taken(ctx, resource, new) && (new == key || source.find_str(new).is_none());
        let key = keys.find(is_usable).map(|key| ctx.str(key)).expect("the numbers do not end");
        let copy = ctx.resource(dialect, key);
        if let Some(mut value) = source[resource].value.clone() {
            if let ResourceValue::String(string) = &mut value {
                *string = self.str(ctx, *string);
            }
            ctx.set_resource_value(copy, Some(value));
        }
        *self.resources[resource].insert(copy)
    }

    /// Whether an entity is verbatim text that names a resource which would get another key. A copy of it would name
    /// the wrong data.
    pub fn clashes(&self, ctx: &Context, entity: Entity) -> bool {
        let mut named = self.source.resources_named_in(self.source.verbatim_text(entity).unwrap_or_default());
        named.any(|resource| self.is_taken(ctx, resource, &self.source[self.source[resource].key]))
    }

    /// Whether any entity of the source [clashes](Self::clashes).
    pub(crate) fn any_clashes(&self, ctx: &Context) -> bool {
        !self.is_clone() && self.source.entities().any(|entity| self.clashes(ctx, entity))
    }

    fn is_clone(&self) -> bool {
        self.shared.strings > 0
    }

    /// Whether the destination has other data than that of `resource` under `key`.
    fn is_taken(&self, ctx: &Context, resource: Resource, key: &[u8]) -> bool {
        let source = self.source;
        let names = ctx.find_str(&source[source.resource_dialect(resource)]).zip(ctx.find_str(key));
        let theirs = names.and_then(|(dialect, key)| ctx.find_resource(dialect, key)).filter(|_| !self.is_clone());
        theirs.is_some_and(|theirs| match (&source[resource].value, &ctx[theirs].value) {
            (&Some(ResourceValue::String(ours)), &Some(ResourceValue::String(theirs))) => source[ours] != ctx[theirs],
            (ours, theirs) => ours != theirs,
        })
    }

    #[inline]
    fn bring_named_resources(&mut self, ctx: &mut Context, entity: Entity) {
        let source = self.source;
        if let Some(text) = source.verbatim_text(entity) {
            source.resources_named_in(text).for_each(|resource| _ = self.resource(ctx, resource));
        }
    }

    fn copy_str(&mut self, ctx: &mut Context, string: Str) -> Str {
        ctx.str(&self.source[string])
    }

    fn copy_expression(&mut self, ctx: &mut Context, expression: AffineExpr) -> AffineExpr {
        let mut kind = self.source[expression];
        if let AffineExprKind::Binary(_, left, right) = &mut kind {
            (*left, *right) = (self.expression(ctx, *left), self.expression(ctx, *right));
        }
        ctx.affine_expr(kind)
    }

    #[inline]
    fn copy_attr(&mut self, ctx: &mut Context, attr: Attr) -> Attr {
        match self.source[attr] {
            AttrKind::FileLocation { file, line, column }
                if self.source.file_indexing[file] != FileIndexing::Indexed =>
            {
                let file = self.str(ctx, file);
                ctx.new_file_location(file, line, column)
            }
            AttrKind::Distinct { referenced, .. } => {
                let referenced = self.attr(ctx, referenced);
                ctx.distinct(referenced)
            }
            mut kind => {
                kind.visit(&mut Import { importer: self, ctx });
                self.bring_named_resources(ctx, attr.into());
                ctx.attr(kind)
            }
        }
    }

    fn copy_type(&mut self, ctx: &mut Context, ty: Type) -> Type {
        let mut kind = self.source[ty];
        kind.visit(&mut Import { importer: self, ctx });
        self.bring_named_resources(ctx, ty.into());
        ctx.ty(kind)
    }
}

/// Replaces each part by its counterpart.
struct Import<'a, 'source> {
    importer: &'a mut Importer<'source>,
    ctx: &'a mut Context,
}

impl Visitor for Import<'_, '_> {
    fn attr(&mut self, attr: &mut Attr) {
        *attr = self.importer.attr(self.ctx, *attr);
    }

    fn ty(&mut self, ty: &mut Type) {
        *ty = self.importer.ty(self.ctx, *ty);
    }

    fn list<T: Part + ListItem>(&mut self, list: &mut List<T>) {
        let mut items = SmallVec::<T, 8>::from(&self.importer.source[*list]);
        items.iter_mut().for_each(|item| item.visit(self));
        *list = self.ctx.list(&items);
    }

    fn str(&mut self, string: &mut Str) {
        *string = self.importer.str(self.ctx, *string);
    }

    fn data(&mut self, data: &mut Data) {
        *data = self.ctx.shared_data(self.importer.source[*data].clone());
    }

    fn expression(&mut self, expression: &mut AffineExpr) {
        *expression = self.importer.expression(self.ctx, *expression);
    }

    fn resource(&mut self, resource: &mut Resource) {
        *resource = self.importer.resource(self.ctx, *resource);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::NamedAttr;

    fn sample(ctx: &mut Context) -> Attr {
        let tensor = ctx.tensor(&[3], Type::I32);
        let (name, value) = (ctx.str("weights"), ctx.dense_integers(tensor, &[1, 2, 3]).unwrap());
        ctx.dictionary(&mut [NamedAttr { name, value }])
    }

    #[test]
    fn a_copy_is_what_the_destination_would_have_made() {
        let (mut source, mut destination) = (Context::new(), Context::new());
        destination.tensor(&[7], Type::F32);
        destination.string("other");
        let original = sample(&mut source);
        assert_eq!(Importer::new(&source).attr(&mut destination, original), sample(&mut destination));
    }

    #[test]
    fn a_distinct_attribute_is_shared_only_if_it_is_older_than_the_clone() {
        let mut destination = Context::new();
        let old = destination.distinct(Attr::UNIT);
        let (mark, mut source) = (destination.mark(), destination.clone());
        let (theirs, ours) = (source.distinct(Attr::UNIT), destination.distinct(Attr::UNIT));
        let mut importer = Importer::since(&source, mark);
        assert_eq!(importer.attr(&mut destination, old), old);
        assert_ne!(importer.attr(&mut destination, theirs), ours);
    }
}
