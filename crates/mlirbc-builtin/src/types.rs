//! Types, by their codes.

use mlirbc_ir::limits::MAX_INTEGER_WIDTH;
use mlirbc_ir::{Attr, Context, DYNAMIC, FloatKind, Signedness, Type, TypeKind};
use mlirbc_varint::Result;

use crate::{Encodings, Fields, Sink, Source};

pub(crate) mod code {
    pub const INTEGER: u64 = 0;
    pub const INDEX: u64 = 1;
    pub const FUNCTION: u64 = 2;
    pub const COMPLEX: u64 = 9;
    pub const MEMREF: u64 = 10;
    pub const MEMREF_WITH_SPACE: u64 = 11;
    pub const NONE: u64 = 12;
    pub const TENSOR: u64 = 13;
    pub const TENSOR_WITH_ENCODING: u64 = 14;
    pub const TUPLE: u64 = 15;
    pub const UNRANKED_MEMREF: u64 = 16;
    pub const UNRANKED_MEMREF_WITH_SPACE: u64 = 17;
    pub const UNRANKED_TENSOR: u64 = 18;
    pub const VECTOR: u64 = 19;
    pub const SCALABLE_VECTOR: u64 = 20;
    pub const FIRST_SMALL_TYPE: u64 = 21;
    pub const TOKEN: u64 = 33;
    pub const GRAPH: u64 = 34;
    pub const MX_INT8: u64 = 35;
}

const FLOAT_CODES: [(FloatKind, u64); 18] = [
    (FloatKind::BF16, 3),
    (FloatKind::F16, 4),
    (FloatKind::F32, 5),
    (FloatKind::F64, 6),
    (FloatKind::F80, 7),
    (FloatKind::F128, 8),
    (FloatKind::TF32, 21),
    (FloatKind::F8E5M2, 22),
    (FloatKind::F8E4M3, 23),
    (FloatKind::F8E4M3FN, 24),
    (FloatKind::F8E5M2FNUZ, 25),
    (FloatKind::F8E4M3FNUZ, 26),
    (FloatKind::F8E4M3B11FNUZ, 27),
    (FloatKind::F8E3M4, 28),
    (FloatKind::F4E2M1FN, 29),
    (FloatKind::F6E2M3FN, 30),
    (FloatKind::F6E3M2FN, 31),
    (FloatKind::F8E8M0FNU, 32),
];

/// In the order of their numbers, which are the low two bits of an integer type's field.
const SIGNEDNESS: [Signedness; 3] = [Signedness::Signless, Signedness::Signed, Signedness::Unsigned];

/// Puts the code and the fields of `ty` into `sink`. Gives `false`, and puts nothing, if it has no builtin code.
pub fn encode_type<S: Sink>(ctx: &Context, encodings: Encodings, ty: Type, sink: &mut S) -> bool {
    // The code after a type's own is for the same type with one more attribute, which comes first.
    let code_and_attr = |sink: &mut S, code: u64, attr: Option<Attr>| {
        sink.varint(code + u64::from(attr.is_some()));
        attr.into_iter().for_each(|attr| sink.attr(attr));
    };
    let signature = |sink: &mut S, code, inputs, results| {
        sink.varint(code);
        sink.list(&ctx[inputs], S::ty);
        sink.list(&ctx[results], S::ty);
    };
    let kind = ctx[ty];
    match kind {
        TypeKind::Integer { width, signedness } => {
            sink.varint(code::INTEGER);
            sink.varint(u64::from(width) << 2 | signedness as u64);
        }
        TypeKind::Index => sink.varint(code::INDEX),
        TypeKind::None => sink.varint(code::NONE),
        TypeKind::Token if encodings.has_type_code(code::TOKEN) => sink.varint(code::TOKEN),
        TypeKind::MxInt8 if encodings.has_type_code(code::MX_INT8) => sink.varint(code::MX_INT8),
        TypeKind::Float(float) => match FLOAT_CODES.iter().find(|(kind, _)| *kind == float) {
            Some(&(_, code)) if encodings.has_type_code(code) => sink.varint(code),
            _ => return false,
        },
        TypeKind::Complex(element) => {
            sink.varint(code::COMPLEX);
            sink.ty(element);
        }
        TypeKind::Tuple(types) => {
            sink.varint(code::TUPLE);
            sink.list(&ctx[types], S::ty);
        }
        TypeKind::Function { inputs, results } => signature(sink, code::FUNCTION, inputs, results),
        TypeKind::Graph { inputs, results } if encodings.has_type_code(code::GRAPH) => {
            signature(sink, code::GRAPH, inputs, results)
        }
        TypeKind::Vector { scalable, .. } if scalable.is_empty() => sink.varint(code::VECTOR),
        TypeKind::Vector { scalable, .. } => {
            sink.varint(code::SCALABLE_VECTOR);
            sink.list(&ctx[scalable], |sink, flag| sink.byte(flag.into()));
        }
        TypeKind::Tensor { encoding, .. } => code_and_attr(sink, code::TENSOR, encoding),
        TypeKind::UnrankedTensor { .. } => sink.varint(code::UNRANKED_TENSOR),
        TypeKind::MemRef { space, .. } => code_and_attr(sink, code::MEMREF, space),
        TypeKind::UnrankedMemRef { space, .. } => code_and_attr(sink, code::UNRANKED_MEMREF, space),
        _ => return false,
    }
    if let Some(shape) = kind.shape() {
        sink.list(&ctx[shape], S::signed);
    }
    if let Some(element) = kind.element() {
        sink.ty(element);
    }
    if let TypeKind::MemRef { layout, .. } = kind {
        sink.attr(layout);
    }
    true
}

/// Reads a builtin type. Gives `None` if its code is not known.
pub fn decode_type<S: Source>(encodings: Encodings, fields: &mut Fields<'_, S>) -> Result<Option<Type>> {
    let code = fields.varint()?;
    let has_attr =
        matches!(code, code::MEMREF_WITH_SPACE | code::TENSOR_WITH_ENCODING | code::UNRANKED_MEMREF_WITH_SPACE);
    let attr = has_attr.then(|| fields.attr()).transpose()?;
    let kind = match code {
        code::INTEGER => decode_integer(fields)?,
        code::INDEX => TypeKind::Index,
        code::NONE => TypeKind::None,
        code::TOKEN => TypeKind::Token,
        code::MX_INT8 => TypeKind::MxInt8,
        code::COMPLEX => TypeKind::Complex(fields.ty()?),
        code::TUPLE => TypeKind::Tuple(fields.list(Fields::ty)?),
        code::FUNCTION => TypeKind::Function { inputs: fields.list(Fields::ty)?, results: fields.list(Fields::ty)? },
        code::GRAPH => TypeKind::Graph { inputs: fields.list(Fields::ty)?, results: fields.list(Fields::ty)? },
        code::TENSOR | code::TENSOR_WITH_ENCODING => {
            TypeKind::Tensor { shape: fields.list(dimension)?, element: fields.ty()?, encoding: attr }
        }
        code::UNRANKED_TENSOR => TypeKind::UnrankedTensor { element: fields.ty()? },
        code::MEMREF | code::MEMREF_WITH_SPACE => {
            let (shape, element, layout) = (fields.items(dimension)?, fields.ty()?, fields.attr()?);
            return Ok(Some(fields.ctx().memref(&shape, element, Some(layout), attr)));
        }
        code::UNRANKED_MEMREF | code::UNRANKED_MEMREF_WITH_SPACE => {
            return fields.ty().map(|element| Some(fields.ctx().unranked_memref(element, attr)));
        }
        code::VECTOR => {
            let (shape, element) = (fields.items(dimension)?, fields.ty()?);
            return Ok(Some(fields.ctx().vector(&shape, &[], element)));
        }
        code::SCALABLE_VECTOR => return decode_scalable_vector(encodings, fields).map(Some),
        _ => match FLOAT_CODES.iter().find(|(_, other)| *other == code) {
            Some(&(float, _)) => TypeKind::Float(float),
            None => return Ok(None),
        },
    };
    Ok(Some(fields.ctx().ty(kind)))
}

fn decode_integer<S: Source>(fields: &mut Fields<'_, S>) -> Result<TypeKind> {
    let start = fields.cursor;
    let field = fields.varint32()?;
    match (field >> 2, SIGNEDNESS.get(field as usize & 3)) {
        (width @ ..=MAX_INTEGER_WIDTH, Some(&signedness)) => Ok(TypeKind::Integer { width, signedness }),
        _ => Err(start.error(format!("{field:#x} is not the width and signedness of an integer type"))),
    }
}

fn dimension<S: Source>(fields: &mut Fields<'_, S>) -> Result<i64> {
    let start = fields.cursor;
    match fields.signed()? {
        size @ (0.. | DYNAMIC) => Ok(size),
        size => Err(start.error(format!("a dimension has the size {size}"))),
    }
}

fn decode_scalable_vector<S: Source>(encodings: Encodings, fields: &mut Fields<'_, S>) -> Result<Type> {
    let start = fields.cursor;
    let count = fields.cursor.count()?;
    let mut scalable = if encodings.counted_scalable_dimensions {
        std::iter::repeat_n(true, count).collect()
    } else {
        fields.repeat(count, Fields::flag)?
    };
    let (shape, element) = (fields.items(dimension)?, fields.ty()?);
    if encodings.counted_scalable_dimensions {
        scalable.splice(..0, std::iter::repeat_n(false, shape.len().saturating_sub(count)));
    }
    if scalable.len() != shape.len() {
        return Err(start.error(format!("a vector of rank {} has {count} scalable flags", shape.len())));
    }
    Ok(fields.ctx().vector(&shape, &scalable, element))
}
