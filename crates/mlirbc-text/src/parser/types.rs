//! Builtin types.

use mlirbc_ir::limits::MAX_INTEGER_WIDTH;
use mlirbc_ir::{Attr, AttrKind, DYNAMIC, FloatKind, Signedness, Str, Type, TypeKind};
use smallvec::SmallVec;

use super::spellings::bracketed_length;
use super::{Parser, Types};
use crate::{Number, ParseError, Result};

/// The sizes of a shaped type.
pub type Shape = SmallVec<i64, 8>;

/// The signedness and the digits of a word such as `ui8`.
fn integer_spelling(word: &[u8]) -> Option<(Signedness, &[u8])> {
    let (signedness, digits) = match word {
        [b'i', digits @ ..] => (Signedness::Signless, digits),
        [b's', b'i', digits @ ..] => (Signedness::Signed, digits),
        [b'u', b'i', digits @ ..] => (Signedness::Unsigned, digits),
        _ => return None,
    };
    (!digits.is_empty() && digits.iter().all(u8::is_ascii_digit)).then_some((signedness, digits))
}

impl Parser<'_> {
    /// Whether a type is next.
    pub fn at_type(&self) -> bool {
        match self.peek_word() {
            b"" => matches!(self.peek(), b'!' | b'('),
            b"index" | b"none" | b"tensor" | b"memref" | b"vector" | b"complex" | b"tuple" | b"token" | b"mxi8" => true,
            word => integer_spelling(word).is_some() || FloatKind::from_name(word).is_some(),
        }
    }

    /// Any type.
    pub fn ty(&mut self) -> Result<Type> {
        match self.peek() {
            b'!' => return self.dialect_type(),
            b'(' => return self.nested(Self::function_type),
            _ => {}
        }
        let word = self.peek_word();
        let ty = match word {
            b"f32" => Type::F32,
            b"i64" => Type::I64,
            b"i32" => Type::I32,
            b"index" => Type::INDEX,
            b"i1" => Type::I1,
            b"none" => Type::NONE,
            b"tensor" => return self.compound_type(word, Self::tensor_type),
            b"memref" => return self.compound_type(word, Self::memref_type),
            b"vector" => return self.compound_type(word, Self::vector_type),
            b"complex" => return self.compound_type(word, Self::complex_type),
            b"tuple" => return self.compound_type(word, Self::tuple_type),
            b"token" => self.ctx.ty(TypeKind::Token),
            b"mxi8" => self.ctx.ty(TypeKind::MxInt8),
            _ => self.scalar_type(word)?,
        };
        self.advance(word.len());
        Ok(ty)
    }

    /// `: type`
    #[inline]
    pub fn colon_type(&mut self) -> Result<Type> {
        self.expect(":")?;
        self.ty()
    }

    /// `type (, type)*`
    pub fn type_list(&mut self) -> Result<Types> {
        let mut types = Types::new();
        self.comma_list(|p| p.ty().map(|ty| types.push(ty)))?;
        Ok(types)
    }

    /// What follows an arrow: `type | ( types )`
    #[inline]
    pub fn result_types(&mut self) -> Result<Types> {
        if self.at("(") { self.list_of("(", ")", Self::ty) } else { Ok(Types::from([self.ty()?])) }
    }

    /// `(-> result-types)?`
    pub fn optional_arrow_types(&mut self) -> Result<Types> {
        if self.eat("->") { self.result_types() } else { Ok(Types::new()) }
    }

    /// The inputs and results of a function type, which is not interned unless an alias names it.
    #[inline]
    pub fn signature(&mut self) -> Result<(Types, Types)> {
        if !self.at("(") {
            let start = self.cursor;
            let ty = self.ty()?;
            let (inputs, results) = self.ctx.as_function(ty).ok_or_else(|| start.expected("a function type"))?;
            return Ok((inputs.into(), results.into()));
        }
        let inputs = self.list_of("(", ")", Self::ty)?;
        self.expect("->")?;
        Ok((inputs, self.result_types()?))
    }

    /// `( types ) -> result-types`
    fn function_type(&mut self) -> Result<Type> {
        let (inputs, results) = self.signature()?;
        Ok(self.ctx.function_type(&inputs, &results))
    }

    fn scalar_type(&mut self, word: &[u8]) -> Result<Type> {
        if let Some((signedness, digits)) = integer_spelling(word) {
            let width = Number::Decimal(digits).to_u64().filter(|&width| width <= MAX_INTEGER_WIDTH.into());
            let width = width.ok_or_else(|| self.error(format!("integers have at most {MAX_INTEGER_WIDTH} bits")))?;
            return Ok(self.ctx.ty(TypeKind::Integer { width: width as u32, signedness }));
        }
        let kind = FloatKind::from_name(word).ok_or_else(|| self.expected("a type"))?;
        Ok(self.ctx.ty(TypeKind::Float(kind)))
    }

    /// `keyword < inside >`
    #[inline]
    fn compound_type(&mut self, keyword: &[u8], inside: fn(&mut Self) -> Result<Type>) -> Result<Type> {
        self.cached(Str::EMPTY, bracketed_length(self.rest(), keyword.len()), |p| {
            p.advance(keyword.len());
            p.between("<", ">", inside)
        })
    }

    /// A type, which must be allowed as the element of a `container`.
    fn element_type(&mut self, container: &str, allowed: impl Fn(TypeKind) -> bool) -> Result<Type> {
        let start = self.offset();
        let ty = self.ty()?;
        if self.ctx[ty].bit_width().is_some() || allowed(self.ctx[ty]) {
            return Ok(ty);
        }
        Err(ParseError::new(start, format!("{} cannot be the element type of a {container}", self.describe(ty))))
    }

    /// `[0-9]+`. In `0xf32` the size is 0: there are no hex numbers here.
    pub fn dimension_size(&mut self) -> Result<i64> {
        let start = self.cursor;
        let length = self.rest().iter().take_while(|byte| byte.is_ascii_digit()).count();
        if length == 0 {
            return Err(self.expected("a dimension size"));
        }
        let size = Number::Decimal(self.advance(length)).to_u64().and_then(|size| i64::try_from(size).ok());
        size.ok_or_else(|| start.error("dimension size is too large"))
    }

    /// The `x` after a dimension, which may run into the next word.
    pub fn dimension_separator(&mut self) -> Result<()> {
        if self.peek() != b'x' {
            return Err(self.expected("'x' after a dimension"));
        }
        self.advance(1);
        Ok(())
    }

    /// `((size | ?) x)*`
    pub fn shape(&mut self) -> Result<Shape> {
        let mut shape = Shape::new();
        while matches!(self.peek(), b'?' | b'0'..=b'9') {
            shape.push(if self.eat("?") { DYNAMIC } else { self.dimension_size()? });
            self.dimension_separator()?;
        }
        Ok(shape)
    }

    /// `* x | shape`
    fn shape_if_ranked(&mut self) -> Result<Option<Shape>> {
        if self.eat("*") { self.dimension_separator().map(|()| None) } else { self.shape().map(Some) }
    }

    /// `shape-if-ranked type (, attribute)?`
    fn tensor_type(&mut self) -> Result<Type> {
        let shape = self.shape_if_ranked()?;
        let element = self.element_type("tensor", |kind| {
            matches!(kind, TypeKind::Complex(_) | TypeKind::Vector { .. } | TypeKind::MxInt8) || is_foreign(kind)
        })?;
        let Some(shape) = shape else {
            if self.at(",") {
                return Err(self.error("an unranked tensor cannot have an encoding"));
            }
            return Ok(self.ctx.ty(TypeKind::UnrankedTensor { element }));
        };
        let encoding = if self.eat(",") && !self.at(">") { Some(self.attribute()?) } else { None };
        let shape = self.ctx.list(&shape);
        Ok(self.ctx.ty(TypeKind::Tensor { shape, element, encoding }))
    }

    /// `shape-if-ranked type (, layout)? (, memory-space)?`
    fn memref_type(&mut self) -> Result<Type> {
        let shape = self.shape_if_ranked()?;
        let element = self.element_type("memref", |kind| {
            matches!(kind, TypeKind::Complex(_) | TypeKind::Vector { .. }) || kind.is_memref() || is_foreign(kind)
        })?;
        let (mut layout, mut space) = (None, None);
        while self.eat(",") {
            let start = self.cursor;
            let attr = self.attribute()?;
            if space.is_some() {
                return Err(start.error("the memory space must come last in a memref type"));
            }
            match (self.layout_rank(attr, shape.as_ref().map_or(0, |shape| shape.len())), &shape) {
                (Some(rank), Some(shape)) if rank == shape.len() => layout = Some(attr),
                (Some(rank), Some(shape)) => {
                    return Err(start.error(format!("a layout of rank {rank} for a memref of rank {}", shape.len())));
                }
                (Some(_), None) => return Err(start.error("an unranked memref cannot have a layout")),
                (None, _) if is_memory_space(self.ctx[attr]) => space = Some(attr),
                (None, _) => return Err(start.error("this attribute is neither a layout nor a memory space")),
            }
        }
        Ok(match shape {
            Some(shape) => self.ctx.memref(&shape, element, layout, space),
            None => self.ctx.unranked_memref(element, space),
        })
    }

    /// The rank that a layout is for. One of a dialect is taken to fit the memref's.
    fn layout_rank(&self, attr: Attr, memref_rank: usize) -> Option<usize> {
        match self.ctx[attr] {
            AttrKind::Dialect { name, .. } => {
                self.grammar.profile.attribute(&self.ctx[name])?.layout.then_some(memref_rank)
            }
            AttrKind::AffineMap(map) => Some(map.dims as usize),
            AttrKind::Strided { strides, .. } => Some(self.ctx[strides].len()),
            _ => None,
        }
    }

    /// `((size | [ size ]) x)* type`
    fn vector_type(&mut self) -> Result<Type> {
        let mut shape = Shape::new();
        let mut scalable = SmallVec::<bool, 8>::new();
        while matches!(self.peek(), b'[' | b'0'..=b'9') {
            let start = self.cursor;
            scalable.push(self.at("["));
            shape.push(if self.at("[") {
                self.between("[", "]", Self::dimension_size)?
            } else {
                self.dimension_size()?
            });
            if shape.last() == Some(&0) {
                return Err(start.error("the sizes of a vector must be positive"));
            }
            self.dimension_separator()?;
        }
        let element = self.element_type("vector", |kind| kind == TypeKind::MxInt8 || is_foreign(kind))?;
        Ok(self.ctx.vector(&shape, &scalable, element))
    }

    fn complex_type(&mut self) -> Result<Type> {
        let start = self.cursor;
        let element = self.ty()?;
        if !matches!(self.ctx[element], TypeKind::Integer { .. } | TypeKind::Float(_)) {
            return Err(start.error("the parts of a complex number must be integers or floats"));
        }
        Ok(self.ctx.ty(TypeKind::Complex(element)))
    }

    /// `(type (, type)*)?`
    fn tuple_type(&mut self) -> Result<Type> {
        let types = if self.at(">") { Types::new() } else { self.type_list()? };
        let types = self.ctx.list(&types);
        Ok(self.ctx.ty(TypeKind::Tuple(types)))
    }
}

/// Whether a type belongs to another dialect, which alone knows where it may be used.
fn is_foreign(kind: TypeKind) -> bool {
    matches!(kind, TypeKind::Dialect { .. } | TypeKind::Verbatim { .. })
}

fn is_memory_space(kind: AttrKind) -> bool {
    use AttrKind::{Dialect, Dictionary, Integer, String, TypedString, Verbatim, WideInteger};
    matches!(
        kind,
        Integer { .. }
            | WideInteger { .. }
            | String(_)
            | TypedString { .. }
            | Dictionary(_)
            | Dialect { .. }
            | Verbatim { .. }
    )
}
