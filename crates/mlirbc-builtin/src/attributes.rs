//! Attributes, by their codes.

use mlirbc_ir::{Attr, AttrKind, Context, NamedAttr, Type, TypeKind};
use mlirbc_varint::Result;

use crate::{Encodings, Fields, Sink, Source, affine, attribute_codes as code, dense, locations};

/// Puts the code and the fields of `attr` into `sink`. Gives `false`, and puts nothing, if it has no builtin code.
#[inline]
pub fn encode_attribute<S: Sink>(ctx: &Context, encodings: Encodings, attr: Attr, sink: &mut S) -> bool {
    let number = |sink: &mut S, code, ty: Type, words: &[u64]| {
        sink.varint(code);
        sink.ty(ty);
        sink.bits(ctx[ty].bit_width().unwrap_or(64), words);
    };
    match ctx[attr] {
        kind if kind.is_location() => locations::encode(ctx, encodings, kind, sink),
        AttrKind::Unit => sink.varint(code::UNIT),
        AttrKind::Integer { ty, bits } => number(sink, code::INTEGER, ty, &[bits]),
        AttrKind::WideInteger { ty, words } => number(sink, code::INTEGER, ty, &ctx[words]),
        AttrKind::Float { ty, bits } => number(sink, code::FLOAT, ty, &bits),
        AttrKind::String(value) => {
            sink.varint(code::STRING);
            sink.string(value);
        }
        AttrKind::TypedString { value, ty } => {
            sink.varint(code::TYPED_STRING);
            sink.string(value);
            sink.ty(ty);
        }
        AttrKind::Type(ty) => {
            sink.varint(code::TYPE);
            sink.ty(ty);
        }
        AttrKind::Array(items) => {
            sink.varint(code::ARRAY);
            sink.list(&ctx[items], S::attr);
        }
        AttrKind::Dictionary(entries) => {
            sink.varint(code::DICTIONARY);
            sink.list(&ctx[entries], |sink, entry| {
                sink.attr(ctx.string_attr(entry.name));
                sink.attr(entry.value);
            });
        }
        AttrKind::SymbolRef { root, nested } => {
            sink.varint(if nested.is_empty() { code::FLAT_SYMBOL_REF } else { code::NESTED_SYMBOL_REF });
            sink.attr(ctx.string_attr(root));
            if !nested.is_empty() {
                sink.list(&ctx[nested], S::attr);
            }
        }
        AttrKind::Distinct { referenced, .. } => {
            sink.varint(code::DISTINCT);
            sink.attr(referenced);
        }
        AttrKind::DenseArray { element, data } => dense::encode_array(ctx, element, &ctx[data], sink),
        AttrKind::Dense { ty, data, .. } => {
            sink.varint(code::DENSE);
            sink.ty(ty);
            dense::encode_dense_data(ctx, encodings, ty, &ctx[data], sink);
        }
        AttrKind::DenseStrings { ty, strings } => {
            sink.varint(code::DENSE_STRINGS);
            sink.ty(ty);
            sink.varint((ctx[strings].len() == 1).into());
            ctx[strings].iter().for_each(|&string| sink.string(string));
        }
        AttrKind::DenseResource { ty, resource } => {
            sink.varint(code::DENSE_RESOURCE);
            sink.ty(ty);
            sink.resource(resource);
        }
        AttrKind::Sparse { ty, indices, values } => {
            sink.varint(code::SPARSE);
            sink.ty(ty);
            sink.attr(indices);
            sink.attr(values);
        }
        AttrKind::AffineMap(map)
            if encodings.has_attribute_code(code::AFFINE_MAP) && affine::has_few_inputs(map.dims, map.symbols) =>
        {
            affine::encode_map(ctx, map, sink)
        }
        AttrKind::IntegerSet(set)
            if encodings.has_attribute_code(code::INTEGER_SET) && affine::has_few_inputs(set.dims, set.symbols) =>
        {
            affine::encode_set(ctx, set, sink)
        }
        AttrKind::Strided { offset, strides } if encodings.has_attribute_code(code::STRIDED) => {
            sink.varint(code::STRIDED);
            sink.signed(offset);
            sink.list(&ctx[strides], S::signed);
        }
        _ => return false,
    }
    true
}

/// Reads a builtin attribute. Gives `None` if its code, or a type that its other fields depend on, is not known.
#[inline]
pub fn decode_attribute<S: Source>(fields: &mut Fields<'_, S>) -> Result<Option<Attr>> {
    let kind = match fields.varint()? {
        code @ (code::CALL_SITE..=code::UNKNOWN_LOCATION | code::FILE_RANGE) => {
            return locations::decode(code, fields).map(Some);
        }
        code @ (code::INTEGER | code::FLOAT | code::DENSE_RESOURCE..=code::SPARSE) => {
            return decode_typed(code, fields);
        }
        code::DICTIONARY => return decode_dictionary(fields).map(Some),
        code::TYPED_STRING => {
            let (value, ty) = (fields.string()?, fields.ty()?);
            return Ok(Some(fields.ctx().typed_string(value, ty)));
        }
        code::DISTINCT => return fields.attr().map(|referenced| Some(fields.ctx().distinct(referenced))),
        code::ARRAY => AttrKind::Array(fields.list(Fields::attr)?),
        code::STRING => AttrKind::String(fields.string()?),
        code::FLAT_SYMBOL_REF => return fields.name().map(|name| Some(fields.ctx().symbol_ref(name))),
        code::NESTED_SYMBOL_REF => AttrKind::SymbolRef { root: fields.name()?, nested: fields.list(flat_symbol_ref)? },
        code::TYPE => AttrKind::Type(fields.ty()?),
        code::UNIT => AttrKind::Unit,
        code::AFFINE_MAP => AttrKind::AffineMap(affine::decode_map(fields)?),
        code::INTEGER_SET => AttrKind::IntegerSet(affine::decode_set(fields)?),
        code::STRIDED => AttrKind::Strided { offset: fields.signed()?, strides: fields.list(Fields::signed)? },
        _ => return Ok(None),
    };
    Ok(Some(fields.ctx().attr(kind)))
}

/// Reads the attributes that start with a type, which says how to read the rest.
fn decode_typed<S: Source>(code: u64, fields: &mut Fields<'_, S>) -> Result<Option<Attr>> {
    let start = fields.cursor;
    let ty = fields.ty()?;
    let kind = fields.ctx()[ty];
    let attr = match code {
        code::INTEGER | code::FLOAT if matches!(kind, TypeKind::Float(_)) != (code == code::FLOAT) => None,
        code::INTEGER | code::FLOAT => fields.number(ty)?,
        code::DENSE_ARRAY => dense::decode_array(ty, fields)?,
        code::DENSE => dense::decode_dense(ty, fields)?,
        code::DENSE_STRINGS => dense::decode_strings(ty, fields)?,
        code::SPARSE => dense::decode_sparse(ty, fields)?,
        _ => {
            let resource = fields.source.resource(&mut fields.cursor)?;
            Some(fields.ctx().attr(AttrKind::DenseResource { ty, resource }))
        }
    };
    let element = fields.ctx().element_or_self(ty);
    if attr.is_none() && fields.ctx()[element].is_builtin() {
        return Err(start.error("a constant does not fit its type"));
    }
    Ok(attr)
}

fn decode_dictionary<S: Source>(fields: &mut Fields<'_, S>) -> Result<Attr> {
    let start = fields.cursor;
    let mut entries = fields.items(|fields| Ok(NamedAttr { name: fields.name()?, value: fields.attr()? }))?;
    let dictionary = fields.ctx().dictionary(&mut entries);
    match entries.windows(2).find(|pair| pair[0].name == pair[1].name) {
        Some(pair) => Err(start.error(format!("a dictionary has {:?} twice", fields.ctx().lossy(pair[0].name)))),
        None => Ok(dictionary),
    }
}

fn flat_symbol_ref<S: Source>(fields: &mut Fields<'_, S>) -> Result<Attr> {
    let start = fields.cursor;
    let attr = fields.attr()?;
    match fields.ctx()[attr] {
        AttrKind::SymbolRef { nested, .. } if nested.is_empty() => Ok(attr),
        _ => Err(start.error("expected a flat symbol reference")),
    }
}
