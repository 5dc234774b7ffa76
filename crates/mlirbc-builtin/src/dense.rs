//! Dense and sparse constants. A decoder gives `None` if the data does not fit the type.

use mlirbc_ir::{Attr, AttrKind, Blob, Context, ElementLayout, FloatKind, Type, TypeKind};
use mlirbc_varint::Result;

use crate::attribute_codes as code;
use crate::{Encodings, Fields, Sink, Source};

/// The bytes of a `tf32` in memory, and in the files of the releases that pad it.
const TF32_SIZE: usize = 3;
const PADDED_TF32_SIZE: usize = 4;

fn layout_of(ctx: &Context, ty: Type) -> Option<ElementLayout> {
    ElementLayout::of(ctx, ctx.dense_shape(ty)?.element)
}

fn is_tf32(ctx: &Context, layout: ElementLayout) -> bool {
    ctx[layout.scalar] == TypeKind::Float(FloatKind::TF32)
}

/// Puts the data of dense elements of the shaped type `ty` into `sink`.
pub fn encode_dense_data(ctx: &Context, encodings: Encodings, ty: Type, data: &Blob, sink: &mut impl Sink) {
    if encodings.padded_tf32 && layout_of(ctx, ty).is_some_and(|layout| is_tf32(ctx, layout)) {
        let bytes = data.bytes();
        let padded: Vec<u8> = bytes.chunks(TF32_SIZE).flat_map(|scalar| scalar.iter().copied().chain([0])).collect();
        return sink.blob(&padded.into());
    }
    sink.blob(data);
}

/// Reads the data of dense elements of the shaped type `ty`, in the form of any release: its size tells which.
pub fn decode_dense<S: Source>(ty: Type, fields: &mut Fields<'_, S>) -> Result<Option<Attr>> {
    let blob = fields.blob()?;
    let ctx = fields.ctx();
    Ok(ctx.dense(ty, blob.clone()).or_else(|| {
        let (layout, count, bytes) = (layout_of(ctx, ty)?, ctx.dense_shape(ty)?.count, blob.bytes());
        let data: Vec<u8> = if is_tf32(ctx, layout) && bytes.len().is_multiple_of(PADDED_TF32_SIZE) {
            bytes.chunks(PADDED_TF32_SIZE).flat_map(|scalar| &scalar[..TF32_SIZE]).copied().collect()
        } else if layout.is_packed() && bytes.len() as u64 == count {
            let pack = |eight: &[u8]| eight.iter().rev().fold(0, |bits, &byte| bits << 1 | u8::from(byte != 0));
            bytes.chunks(8).map(pack).collect()
        } else if layout.is_packed() && *bytes == [1] {
            vec![0xFF]
        } else {
            return None;
        };
        ctx.dense(ty, data.into())
    }))
}

pub(crate) fn encode_array(ctx: &Context, element: Type, data: &Blob, sink: &mut impl Sink) {
    let size = ElementLayout::of(ctx, element).map_or(0, ElementLayout::size);
    sink.varint(code::DENSE_ARRAY);
    sink.ty(element);
    sink.varint(data.len().checked_div(size).unwrap_or(0) as u64);
    sink.blob(data);
}

pub(crate) fn decode_array<S: Source>(element: Type, fields: &mut Fields<'_, S>) -> Result<Option<Attr>> {
    let (count, blob) = (fields.varint()?, fields.blob()?);
    let ctx = fields.ctx();
    let size = ElementLayout::of(ctx, element).and_then(|layout| count.checked_mul(layout.size() as u64));
    Ok((size == Some(blob.len() as u64)).then(|| {
        let data = ctx.shared_data(blob);
        ctx.attr(AttrKind::DenseArray { element, data })
    }))
}

pub(crate) fn decode_strings<S: Source>(ty: Type, fields: &mut Fields<'_, S>) -> Result<Option<Attr>> {
    let Some(count) = fields.ctx().dense_shape(ty).map(|shape| shape.count) else { return Ok(None) };
    let is_splat = fields.varint()? != 0;
    let stored = fields.cursor.check_count(fields.cursor.offset(), if is_splat { 1 } else { count })?;
    let strings = fields.repeat(stored, Fields::string)?;
    Ok(Some(fields.ctx().dense_strings(ty, &strings)))
}

pub(crate) fn decode_sparse<S: Source>(ty: Type, fields: &mut Fields<'_, S>) -> Result<Option<Attr>> {
    let (indices, values) = (fields.attr()?, fields.attr()?);
    let ctx = fields.ctx();
    let is_dense = matches!(
        (ctx[indices], ctx[values]),
        (AttrKind::Dense { .. }, AttrKind::Dense { .. } | AttrKind::DenseStrings { .. })
    );
    Ok((is_dense && ctx.dense_shape(ty).is_some()).then(|| ctx.attr(AttrKind::Sparse { ty, indices, values })))
}
