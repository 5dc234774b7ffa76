//! What each kind of attribute and type holds, stated once.
//!
//! The matches here name every kind and every field, so a new one does not compile until it is listed. Walking,
//! rewriting and importing are [`Visitor`]s.

use crate::{
    AffineExpr, AffineMap, Attr, AttrKind, Data, IntegerSet, List, ListItem, NamedAttr, Resource, Str, Type, TypeKind,
};

/// Gets each id that an attribute or a type holds directly, and may replace it.
pub(crate) trait Visitor {
    fn attr(&mut self, attr: &mut Attr);
    fn ty(&mut self, ty: &mut Type);
    fn list<T: Part + ListItem>(&mut self, list: &mut List<T>);
    fn str(&mut self, _: &mut Str) {}
    fn data(&mut self, _: &mut Data) {}
    fn expression(&mut self, _: &mut AffineExpr) {}
    fn resource(&mut self, _: &mut Resource) {}
}

/// An attribute's or a type's kind, or one of its fields.
pub(crate) trait Part: Copy {
    /// Whether it is or may hold an attribute or a type.
    const HOLDS_ENTITIES: bool = true;

    fn visit(&mut self, visitor: &mut impl Visitor);
}

macro_rules! visit {
    ($visitor:expr; $($field:ident),+) => {{
        $($field.visit($visitor);)+
    }};
}

impl Part for AttrKind {
    #[inline]
    fn visit(&mut self, v: &mut impl Visitor) {
        match self {
            Self::Unit | Self::UnknownLocation => {}
            Self::Integer { ty, bits: _ } | Self::Float { ty, bits: _ } | Self::Type(ty) => visit!(v; ty),
            Self::WideInteger { ty, words } => visit!(v; ty, words),
            Self::String(value) => visit!(v; value),
            Self::TypedString { value, ty } => visit!(v; value, ty),
            Self::Array(items) => visit!(v; items),
            Self::Dictionary(entries) => visit!(v; entries),
            Self::SymbolRef { root, nested } => visit!(v; root, nested),
            Self::AffineMap(AffineMap { dims: _, symbols: _, results }) => visit!(v; results),
            Self::IntegerSet(IntegerSet { dims: _, symbols: _, constraints, equalities }) => {
                visit!(v; constraints, equalities)
            }
            Self::Strided { offset: _, strides } => visit!(v; strides),
            Self::DenseArray { element: ty, data } | Self::Dense { ty, data, splat: _ } => visit!(v; ty, data),
            Self::DenseStrings { ty, strings } => visit!(v; ty, strings),
            Self::DenseResource { ty, resource } => visit!(v; ty, resource),
            Self::Sparse { ty, indices, values } => visit!(v; indices, values, ty),
            Self::Distinct { identity: _, referenced } => visit!(v; referenced),
            Self::FileLocation { file, line: _, column: _ }
            | Self::FileRange { file, line: _, column: _, end_line: _, end_column: _, spelled: _ } => visit!(v; file),
            Self::NameLocation { name, child } => visit!(v; name, child),
            Self::CallSiteLocation { callee, caller } => visit!(v; callee, caller),
            Self::FusedLocation { locations, metadata } => visit!(v; locations, metadata),
            Self::Dialect { name, parameters, ty } => visit!(v; name, parameters, ty),
            Self::Verbatim { dialect, body, ty } => visit!(v; dialect, body, ty),
            Self::Undecoded { dialect, bytes } => visit!(v; dialect, bytes),
        }
    }
}

impl Part for TypeKind {
    #[inline]
    fn visit(&mut self, v: &mut impl Visitor) {
        match self {
            Self::Integer { width: _, signedness: _ }
            | Self::Index
            | Self::Float(_)
            | Self::None
            | Self::Token
            | Self::MxInt8 => {}
            Self::Complex(element) | Self::UnrankedTensor { element } => visit!(v; element),
            Self::Tuple(types) => visit!(v; types),
            Self::Function { inputs, results } | Self::Graph { inputs, results } => visit!(v; inputs, results),
            Self::Vector { shape, scalable, element } => visit!(v; shape, scalable, element),
            Self::Tensor { shape, element, encoding } => visit!(v; shape, element, encoding),
            Self::MemRef { shape, element, layout, space } => visit!(v; shape, element, layout, space),
            Self::UnrankedMemRef { element, space } => visit!(v; element, space),
            Self::Dialect { name, parameters } => visit!(v; name, parameters),
            Self::Verbatim { dialect, body } => visit!(v; dialect, body),
            Self::Undecoded { dialect, bytes } => visit!(v; dialect, bytes),
        }
    }
}

macro_rules! ids {
    ($($id:ty: $method:ident, $holds_entities:literal;)+) => {$(
        impl Part for $id {
            const HOLDS_ENTITIES: bool = $holds_entities;

            #[inline]
            fn visit(&mut self, visitor: &mut impl Visitor) {
                visitor.$method(self);
            }
        }
    )+};
}

ids! {
    Attr: attr, true;
    Type: ty, true;
    Str: str, false;
    Data: data, false;
    AffineExpr: expression, false;
    Resource: resource, false;
}

macro_rules! numbers {
    ($($number:ty),+) => {$(
        impl Part for $number {
            const HOLDS_ENTITIES: bool = false;

            fn visit(&mut self, _: &mut impl Visitor) {}
        }
    )+};
}

numbers!(i64, u64, bool);

impl Part for NamedAttr {
    #[inline]
    fn visit(&mut self, v: &mut impl Visitor) {
        let Self { name, value } = self;
        visit!(v; name, value);
    }
}

impl<T: Part> Part for Option<T> {
    #[inline]
    fn visit(&mut self, visitor: &mut impl Visitor) {
        if let Some(part) = self {
            part.visit(visitor);
        }
    }
}

impl<T: Part + ListItem> Part for List<T> {
    #[inline]
    fn visit(&mut self, visitor: &mut impl Visitor) {
        visitor.list(self);
    }
}
