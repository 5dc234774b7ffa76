//! Types.

use crate::id::define_id;
use crate::{Attr, AttrKind, Context, Data, FloatKind, List, Str};

/// A size, stride or offset that is not known: `?` in text.
pub const DYNAMIC: i64 = i64::MIN;

define_id! {
    /// An interned type. Index its context with it to get the [`TypeKind`].
    Type
}

/// How the bits of an integer are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Signedness {
    /// `iN`
    Signless,
    /// `siN`
    Signed,
    /// `uiN`
    Unsigned,
}

impl Signedness {
    /// What precedes the width in the name of an integer type.
    pub const fn prefix(self) -> &'static str {
        match self {
            Self::Signless => "i",
            Self::Signed => "si",
            Self::Unsigned => "ui",
        }
    }
}

/// What a [`Type`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the fields are those of the spelling shown on each variant")]
pub enum TypeKind {
    /// `i32`, `si8`, `ui64`
    Integer { width: u32, signedness: Signedness },
    /// `index`
    Index,
    /// `f32`, `bf16` and the other formats
    Float(FloatKind),
    /// `none`
    None,
    /// `token`, which only builds after release 22 have
    Token,
    /// `mxi8`, the fixed-point element of a microscaling block, which only builds after release 22 have
    MxInt8,
    /// `complex<f32>`
    Complex(Type),
    /// `tuple<i32, f32>`
    Tuple(List<Type>),
    /// `(i32) -> f32`
    Function { inputs: List<Type>, results: List<Type> },
    /// The type of a dataflow graph, spelled like a function type
    Graph { inputs: List<Type>, results: List<Type> },
    /// `vector<2x[4]xf32>`. `scalable` is empty unless some dimension is: see [`Context::vector`].
    Vector { shape: List<i64>, scalable: List<bool>, element: Type },
    /// `tensor<2x?xf32, encoding>`
    Tensor { shape: List<i64>, element: Type, encoding: Option<Attr> },
    /// `tensor<*xf32>`
    UnrankedTensor { element: Type },
    /// `memref<2xf32, layout, space>`: see [`Context::memref`].
    MemRef { shape: List<i64>, element: Type, layout: Attr, space: Option<Attr> },
    /// `memref<*xf32, space>`: see [`Context::unranked_memref`].
    UnrankedMemRef { element: Type, space: Option<Attr> },
    /// A type that a dialect table describes, by its full name such as `llvm.ptr`.
    ///
    /// Parameters are held as attributes. One that is absent, or equals its default, is `None`.
    Dialect { name: Str, parameters: List<Option<Attr>> },
    /// `!dialect<body>`, kept as it was written because no table describes it.
    Verbatim { dialect: Str, body: Str },
    /// A bytecode entry in an encoding that is not known. It can be shown, but not written again.
    Undecoded { dialect: Str, bytes: Data },
}

const fn signless(width: u32) -> TypeKind {
    TypeKind::Integer { width, signedness: Signedness::Signless }
}

impl Type {
    /// `i1`
    pub const I1: Self = Self::at(0);
    /// `i8`
    pub const I8: Self = Self::at(1);
    /// `i16`
    pub const I16: Self = Self::at(2);
    /// `i32`
    pub const I32: Self = Self::at(3);
    /// `i64`
    pub const I64: Self = Self::at(4);
    /// `index`
    pub const INDEX: Self = Self::at(5);
    /// `f32`
    pub const F32: Self = Self::at(6);
    /// `f64`
    pub const F64: Self = Self::at(7);
    /// `none`
    pub const NONE: Self = Self::at(8);

    /// The kinds of the constants above, in order.
    pub(crate) const PREDEFINED: [TypeKind; 9] = [
        signless(1),
        signless(8),
        signless(16),
        signless(32),
        signless(64),
        TypeKind::Index,
        TypeKind::Float(FloatKind::F32),
        TypeKind::Float(FloatKind::F64),
        TypeKind::None,
    ];
}

impl TypeKind {
    /// The number of bits of an integer, `index` or float type.
    pub fn bit_width(self) -> Option<u32> {
        match self {
            Self::Integer { width, .. } => Some(width),
            Self::Index => Some(64),
            Self::Float(kind) => Some(kind.width()),
            _ => None,
        }
    }

    /// Whether this is the integer, `index` or float type that `text` spells.
    pub fn is_spelled(self, text: &str) -> bool {
        match self {
            Self::Integer { width, signedness } => {
                text.strip_prefix(signedness.prefix()).is_some_and(|digits| digits.parse() == Ok(width))
            }
            Self::Index => text == "index",
            Self::Float(kind) => text == kind.name(),
            _ => false,
        }
    }

    /// The dimensions of a ranked vector, tensor or memref.
    pub fn shape(self) -> Option<List<i64>> {
        match self {
            Self::Vector { shape, .. } | Self::Tensor { shape, .. } | Self::MemRef { shape, .. } => Some(shape),
            _ => None,
        }
    }

    /// The element type of a vector, tensor or memref.
    pub fn element(mut self) -> Option<Type> {
        self.element_mut().copied()
    }

    /// The same vector, tensor or memref with other elements.
    pub fn with_element(mut self, element: Type) -> Option<Self> {
        *self.element_mut()? = element;
        Some(self)
    }

    fn element_mut(&mut self) -> Option<&mut Type> {
        match self {
            Self::Vector { element, .. }
            | Self::Tensor { element, .. }
            | Self::UnrankedTensor { element }
            | Self::MemRef { element, .. }
            | Self::UnrankedMemRef { element, .. } => Some(element),
            _ => None,
        }
    }

    /// Whether this is no dialect's type. One that is may have elements and a shape that only its dialect knows.
    pub fn is_builtin(self) -> bool {
        !matches!(self, Self::Dialect { .. } | Self::Verbatim { .. } | Self::Undecoded { .. })
    }

    /// Whether this is a tensor, ranked or not.
    pub fn is_tensor(self) -> bool {
        matches!(self, Self::Tensor { .. } | Self::UnrankedTensor { .. })
    }

    /// Whether this is a memref, ranked or not.
    pub fn is_memref(self) -> bool {
        matches!(self, Self::MemRef { .. } | Self::UnrankedMemRef { .. })
    }
}

impl Context {
    /// The signless integer type of a width.
    pub fn integer_type(&mut self, width: u32) -> Type {
        self.ty(signless(width))
    }

    /// `(inputs) -> results`
    pub fn function_type(&mut self, inputs: &[Type], results: &[Type]) -> Type {
        let kind = TypeKind::Function { inputs: self.list(inputs), results: self.list(results) };
        self.ty(kind)
    }

    /// A ranked tensor with no encoding.
    pub fn tensor(&mut self, shape: &[i64], element: Type) -> Type {
        let shape = self.list(shape);
        self.ty(TypeKind::Tensor { shape, element, encoding: None })
    }

    /// A vector. `scalable` has a flag per dimension, or none.
    pub fn vector(&mut self, shape: &[i64], scalable: &[bool], element: Type) -> Type {
        let scalable = if scalable.contains(&true) { self.list(scalable) } else { List::EMPTY };
        let shape = self.list(shape);
        self.ty(TypeKind::Vector { shape, scalable, element })
    }

    /// A ranked memref. The layout is the identity map unless given, and memory space 0 is dropped.
    pub fn memref(&mut self, shape: &[i64], element: Type, layout: Option<Attr>, space: Option<Attr>) -> Type {
        let layout = layout.unwrap_or_else(|| {
            let identity = self.identity_map(shape.len() as u32);
            self.attr(AttrKind::AffineMap(identity))
        });
        let kind = TypeKind::MemRef { shape: self.list(shape), element, layout, space: self.nonzero_space(space) };
        self.ty(kind)
    }

    /// An unranked memref. Memory space 0 is dropped.
    pub fn unranked_memref(&mut self, element: Type, space: Option<Attr>) -> Type {
        self.ty(TypeKind::UnrankedMemRef { element, space: self.nonzero_space(space) })
    }

    /// Whether the layout of a memref is the default one, which text leaves out.
    pub fn is_identity_layout(&self, layout: Attr) -> bool {
        self.as_affine_map(layout).is_some_and(|map| self.is_identity(map))
    }

    fn nonzero_space(&self, space: Option<Attr>) -> Option<Attr> {
        space.filter(|&space| self.as_integer(space) != Some(0))
    }

    /// A type that a dialect table describes.
    pub fn dialect_type(&mut self, name: &str, parameters: &[Option<Attr>]) -> Type {
        let kind = TypeKind::Dialect { name: self.str(name), parameters: self.list(parameters) };
        self.ty(kind)
    }

    /// The parameters of `ty`, if it is the dialect type with this full name.
    pub fn type_parameters(&self, ty: Type, full_name: &str) -> Option<&[Option<Attr>]> {
        match self[ty] {
            TypeKind::Dialect { name, parameters } if self[name] == *full_name.as_bytes() => Some(&self[parameters]),
            _ => None,
        }
    }

    /// The inputs and results of a function type.
    pub fn as_function(&self, ty: Type) -> Option<(&[Type], &[Type])> {
        match self[ty] {
            TypeKind::Function { inputs, results } => Some((&self[inputs], &self[results])),
            _ => None,
        }
    }

    /// The dimensions of a ranked vector, tensor or memref.
    pub fn shape(&self, ty: Type) -> Option<&[i64]> {
        self[ty].shape().map(|shape| &self[shape])
    }

    /// The element type of a vector, tensor or memref, and any other type itself.
    pub fn element_or_self(&self, ty: Type) -> Type {
        self[ty].element().unwrap_or(ty)
    }

    /// How many elements a type has, if its shape is static and the count fits.
    pub fn element_count(&self, ty: Type) -> Option<u64> {
        static_count(self.shape(ty)?)
    }
}

/// The product of sizes, if all are static and it fits.
pub(crate) fn static_count(sizes: &[i64]) -> Option<u64> {
    if sizes.iter().any(|&size| size < 0) {
        return None;
    }
    if sizes.contains(&0) {
        return Some(0);
    }
    sizes.iter().try_fold(1u64, |count, &size| count.checked_mul(size as u64))
}
