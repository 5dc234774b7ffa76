//! MLIR's tensor types in the terms of NumPy and safetensors.

use mlirbc_ir::{Context, ElementLayout, FloatKind, Signedness, Type, TypeKind};

/// The layout of a blob.
#[derive(Clone, Debug)]
pub(super) struct Tensor {
    shape: Vec<u64>,
    scalar: Scalar,
    /// The bytes of one scalar.
    scalar_size: usize,
    is_complex: bool,
}

#[derive(Clone, Copy, Debug)]
enum Scalar {
    Bool,
    Signed(u32),
    Unsigned(u32),
    Float(FloatKind),
}

/// An element type's names in the two formats.
#[derive(Clone, Copy)]
pub(super) struct Dtype {
    pub numpy: Option<&'static str>,
    pub safetensors: Option<&'static str>,
}

/// A blob as one format sees it.
pub(super) struct Array {
    pub dtype: &'static str,
    pub shape: Vec<u64>,
    pub alignment: usize,
    /// How it falls short of the MLIR type.
    pub shortfall: Option<&'static str>,
}

impl Scalar {
    fn dtype(self, is_complex: bool) -> Dtype {
        let both = |numpy, safetensors| (Some(numpy), Some(safetensors));
        let (numpy, safetensors) = match (self, is_complex) {
            (Self::Float(FloatKind::F32), true) => both("<c8", "C64"),
            (Self::Float(FloatKind::F64), true) => (Some("<c16"), None),
            (_, true) => (None, None),
            (Self::Bool, _) => both("|b1", "BOOL"),
            (Self::Signed(8), _) => both("|i1", "I8"),
            (Self::Signed(16), _) => both("<i2", "I16"),
            (Self::Signed(32), _) => both("<i4", "I32"),
            (Self::Signed(64), _) => both("<i8", "I64"),
            (Self::Unsigned(8), _) => both("|u1", "U8"),
            (Self::Unsigned(16), _) => both("<u2", "U16"),
            (Self::Unsigned(32), _) => both("<u4", "U32"),
            (Self::Unsigned(64), _) => both("<u8", "U64"),
            (Self::Float(FloatKind::F16), _) => both("<f2", "F16"),
            (Self::Float(FloatKind::F32), _) => both("<f4", "F32"),
            (Self::Float(FloatKind::F64), _) => both("<f8", "F64"),
            (Self::Float(FloatKind::BF16), _) => (None, Some("BF16")),
            (Self::Float(FloatKind::F8E5M2), _) => (None, Some("F8_E5M2")),
            (Self::Float(FloatKind::F8E4M3FN), _) => (None, Some("F8_E4M3")),
            (Self::Float(FloatKind::F8E8M0FNU), _) => (None, Some("F8_E8M0")),
            (Self::Float(FloatKind::F8E4M3FNUZ), _) => (None, Some("F8_E4M3FNUZ")),
            (Self::Float(FloatKind::F8E5M2FNUZ), _) => (None, Some("F8_E5M2FNUZ")),
            _ => (None, None),
        };
        Dtype { numpy, safetensors }
    }
}

impl Tensor {
    /// The layout that `ty` gives to `size` bytes, if they are exactly its elements.
    pub fn new(ctx: &Context, ty: Type, size: usize) -> Option<Self> {
        let layout = ElementLayout::of(ctx, ctx[ty].element()?)?;
        // Unlike a dense attribute, a resource gives each one-bit element a byte.
        if ctx.element_count(ty)?.checked_mul(layout.size() as u64)? != size as u64 {
            return None;
        }
        let scalar = match ctx[layout.scalar] {
            TypeKind::Float(kind) => Scalar::Float(kind),
            TypeKind::Integer { width: 1, .. } => Scalar::Bool,
            TypeKind::Integer { width, signedness: Signedness::Unsigned } => Scalar::Unsigned(width),
            _ => Scalar::Signed(layout.bits),
        };
        let shape = ctx.shape(ty)?.iter().map(|&size| size as u64).collect();
        Some(Self { shape, scalar, scalar_size: layout.scalar_size(), is_complex: layout.complex })
    }

    /// `size` plain bytes.
    pub fn bytes(size: usize) -> Self {
        Self { shape: vec![size as u64], scalar: Scalar::Unsigned(8), scalar_size: 1, is_complex: false }
    }

    /// The nearest array in the format whose names `name_in` picks. The bytes are the same in any case.
    pub fn as_array(&self, name_in: fn(Dtype) -> Option<&'static str>) -> Array {
        let Self { scalar, scalar_size, is_complex, .. } = *self;
        let mut shape = self.shape.clone();
        if let Some(dtype) = name_in(scalar.dtype(is_complex)) {
            return Array { dtype, shape, alignment: scalar_size << usize::from(is_complex), shortfall: None };
        }
        shape.extend(is_complex.then_some(2));
        let nearest = [
            (scalar, scalar_size, "a last dimension holds the real and imaginary parts"),
            (Scalar::Unsigned(8 * scalar_size as u32), scalar_size, "unsigned integers hold the bits"),
            (Scalar::Unsigned(8), 1, "a last dimension holds each element's bytes"),
        ];
        let (dtype, alignment, shortfall) = nearest
            .into_iter()
            .find_map(|(scalar, size, shortfall)| Some((name_in(scalar.dtype(false))?, size, shortfall)))
            .expect("both formats have bytes");
        shape.extend((alignment != scalar_size).then_some(scalar_size as u64));
        Array { dtype, shape, alignment, shortfall: Some(shortfall) }
    }
}
