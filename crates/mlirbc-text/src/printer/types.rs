//! The spelling of builtin types.

use mlirbc_ir::{Attr, DYNAMIC, Type, TypeKind};

use super::Printer;

impl Printer<'_> {
    /// `type, type`
    #[inline]
    pub fn types(&mut self, types: impl IntoIterator<Item = Type>) {
        self.comma_separated(types, Self::ty);
    }

    /// `(inputs) -> results`
    #[inline]
    pub fn functional_type(&mut self, inputs: impl IntoIterator<Item = Type>, results: &[Type]) {
        self.between("(", ")", |p| p.types(inputs));
        self.arrow_types(results);
    }

    /// ` -> type` or ` -> (types)`
    #[inline]
    pub fn arrow_types(&mut self, types: &[Type]) {
        self.text(" -> ");
        match *types {
            [only] if !matches!(self.ctx[only], TypeKind::Function { .. }) => self.ty(only),
            _ => self.between("(", ")", |p| p.types(types.iter().copied())),
        }
    }

    /// As [`Self::arrow_types`], but nothing if there are none.
    pub fn optional_arrow_types(&mut self, types: &[Type]) {
        if !types.is_empty() {
            self.arrow_types(types);
        }
    }

    /// ` : type`
    #[inline]
    pub fn colon_type(&mut self, ty: Type) {
        self.text(" : ");
        self.ty(ty);
    }

    /// A number, or `?` if it is dynamic.
    pub fn integer_or_dynamic(&mut self, value: i64) {
        if value == DYNAMIC { self.text("?") } else { self.integer(value) }
    }

    /// Each size, with an `x` after it.
    pub fn shape(&mut self, shape: &[i64]) {
        for &size in shape {
            self.integer_or_dynamic(size);
            self.text("x");
        }
    }

    pub(super) fn spell_type(&mut self, ty: Type) {
        let ctx = self.ctx;
        match ctx[ty] {
            TypeKind::Integer { width, signedness } => {
                self.text(signedness.prefix());
                self.integer(width);
            }
            TypeKind::Index => self.text("index"),
            TypeKind::Float(kind) => self.text(kind.name()),
            TypeKind::None => self.text("none"),
            TypeKind::Token => self.text("token"),
            TypeKind::MxInt8 => self.text("mxi8"),
            TypeKind::Complex(element) => self.between("complex<", ">", |p| p.ty(element)),
            TypeKind::Tuple(types) => self.between("tuple<", ">", |p| p.types(ctx[types].iter().copied())),
            TypeKind::Function { inputs, results } | TypeKind::Graph { inputs, results } => {
                self.functional_type(ctx[inputs].iter().copied(), &ctx[results]);
            }
            TypeKind::Vector { shape, scalable, element } => self.between("vector<", ">", |p| {
                for (position, &size) in ctx[shape].iter().enumerate() {
                    let (open, close) =
                        if ctx[scalable].get(position) == Some(&true) { ("[", "]x") } else { ("", "x") };
                    p.between(open, close, |p| p.integer(size));
                }
                p.ty(element);
            }),
            TypeKind::Tensor { shape, element, encoding } => self.between("tensor<", ">", |p| {
                p.shape(&ctx[shape]);
                p.ty(element);
                if let Some(encoding) = encoding {
                    p.text(", ");
                    p.attribute(encoding);
                }
            }),
            TypeKind::UnrankedTensor { element } => self.between("tensor<*x", ">", |p| p.ty(element)),
            TypeKind::MemRef { shape, element, layout, space } => self.between("memref<", ">", |p| {
                p.shape(&ctx[shape]);
                p.ty(element);
                p.memref_attribute(Some(layout).filter(|&layout| !ctx.is_identity_layout(layout)));
                p.memref_attribute(space);
            }),
            TypeKind::UnrankedMemRef { element, space } => self.between("memref<*x", ">", |p| {
                p.ty(element);
                p.memref_attribute(space);
            }),
            TypeKind::Dialect { .. } | TypeKind::Verbatim { .. } | TypeKind::Undecoded { .. } => {
                self.dialect_symbol(ty.into());
            }
        }
    }

    fn memref_attribute(&mut self, attr: Option<Attr>) {
        if let Some(attr) = attr {
            self.text(", ");
            self.attribute_without_default_type(attr);
        }
    }
}
