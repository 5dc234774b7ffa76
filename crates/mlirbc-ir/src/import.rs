//! Copying attributes and types from one context into another.

use smallvec::SmallVec;

use crate::location::FileIndexing;
use crate::stack::deepen;
use crate::{
    AffineExpr, AffineExprKind, Attr, AttrKind, Context, Data, Entity, Id, IdMap, List, ListItem, NamedAttr, OpName,
    Resource, Str, TooLarge, Type, TypeKind,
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

    /// The resource with the same dialect and key. Its value is not copied.
    pub fn resource(&mut self, ctx: &mut Context, resource: Resource) -> Resource {
        let dialect = self.str(ctx, self.source.resource_dialect(resource));
        let key = self.str(ctx, self.source[resource].key);
        ctx.resource(dialect, key)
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
                self.move_attr_parts(ctx, &mut kind);
                ctx.attr(kind)
            }
        }
    }

    fn move_attr_parts(&mut self, ctx: &mut Context, kind: &mut AttrKind) {
        use AttrKind as K;
        match kind {
            K::Unit | K::UnknownLocation => {}
            K::Integer { ty, .. } | K::Float { ty, .. } | K::Type(ty) => moved!(self, ctx, ty),
            K::WideInteger { ty, words } => moved!(self, ctx, ty, words),
            K::String(string) | K::FileLocation { file: string, .. } | K::FileRange { file: string, .. } => {
                moved!(self, ctx, string)
            }
            K::TypedString { value, ty } => moved!(self, ctx, value, ty),
            K::Array(items) => moved!(self, ctx, items),
            K::Dictionary(entries) => moved!(self, ctx, entries),
            K::SymbolRef { root, nested } => moved!(self, ctx, root, nested),
            K::AffineMap(crate::AffineMap { results, .. }) => moved!(self, ctx, results),
            K::IntegerSet(crate::IntegerSet { constraints, equalities, .. }) => {
                moved!(self, ctx, constraints, equalities)
            }
            K::Strided { strides, .. } => moved!(self, ctx, strides),
            K::DenseArray { element: ty, data } | K::Dense { ty, data, .. } => moved!(self, ctx, ty, data),
            K::DenseStrings { ty, strings } => moved!(self, ctx, ty, strings),
            K::DenseResource { ty, resource } => moved!(self, ctx, ty, resource),
            K::Sparse { ty, indices, values } => moved!(self, ctx, ty, indices, values),
            K::Distinct { referenced, .. } => moved!(self, ctx, referenced),
            K::NameLocation { name, child } => moved!(self, ctx, name, child),
            K::CallSiteLocation { callee, caller } => moved!(self, ctx, callee, caller),
            K::FusedLocation { locations, metadata } => moved!(self, ctx, locations, metadata),
            K::Dialect { name, parameters, ty } => moved!(self, ctx, name, parameters, ty),
            K::Verbatim { dialect, body, ty } => moved!(self, ctx, dialect, body, ty),
            K::Undecoded { dialect, bytes } => moved!(self, ctx, dialect, bytes),
        }
    }

    fn copy_type(&mut self, ctx: &mut Context, ty: Type) -> Type {
        use TypeKind as K;
        let mut kind = self.source[ty];
        match &mut kind {
            K::Integer { .. } | K::Index | K::Float(_) | K::None | K::Token => {}
            K::Complex(element) | K::UnrankedTensor { element } => moved!(self, ctx, element),
            K::Tuple(types) => moved!(self, ctx, types),
            K::Function { inputs, results } | K::Graph { inputs, results } => moved!(self, ctx, inputs, results),
            K::Vector { shape, scalable, element } => moved!(self, ctx, shape, scalable, element),
            K::Tensor { shape, element, encoding } => moved!(self, ctx, shape, element, encoding),
            K::MemRef { shape, element, layout, space } => moved!(self, ctx, shape, element, layout, space),
            K::UnrankedMemRef { element, space } => moved!(self, ctx, element, space),
            K::Dialect { name, parameters } => moved!(self, ctx, name, parameters),
            K::Verbatim { dialect, body } => moved!(self, ctx, dialect, body),
            K::Undecoded { dialect, bytes } => moved!(self, ctx, dialect, bytes),
        }
        ctx.ty(kind)
    }
}

/// Replaces each of some fields by its counterpart.
macro_rules! moved {
    ($importer:expr, $ctx:expr, $($field:ident),+) => {{
        $(*$field = $field.import($importer, $ctx);)+
    }};
}
use moved;

/// A field of an attribute or a type.
trait Part: Copy {
    /// Numbers mean the same everywhere.
    fn import(self, _: &mut Importer<'_>, _: &mut Context) -> Self {
        self
    }
}

impl Part for i64 {}
impl Part for u64 {}
impl Part for bool {}

macro_rules! parts {
    ($($id:ty: $method:ident),+) => {$(
        impl Part for $id {
            fn import(self, importer: &mut Importer<'_>, ctx: &mut Context) -> Self {
                importer.$method(ctx, self)
            }
        }
    )+};
}

parts!(Str: str, Attr: attr, Type: ty, AffineExpr: expression, Resource: resource);

impl Part for Data {
    fn import(self, importer: &mut Importer<'_>, ctx: &mut Context) -> Self {
        ctx.shared_data(importer.source[self].clone())
    }
}

impl Part for NamedAttr {
    fn import(self, importer: &mut Importer<'_>, ctx: &mut Context) -> Self {
        Self { name: importer.str(ctx, self.name), value: importer.attr(ctx, self.value) }
    }
}

impl<T: Part> Part for Option<T> {
    fn import(self, importer: &mut Importer<'_>, ctx: &mut Context) -> Self {
        self.map(|part| part.import(importer, ctx))
    }
}

impl<T: Part + ListItem> Part for List<T> {
    fn import(self, importer: &mut Importer<'_>, ctx: &mut Context) -> Self {
        let source = importer.source;
        let items: SmallVec<T, 8> = source[self].iter().map(|item| item.import(importer, ctx)).collect();
        ctx.list(&items)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
