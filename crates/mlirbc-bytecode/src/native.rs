//! The native encodings of dialects' attributes and types, which their tables describe field by field.

use std::sync::Arc;

use mlirbc_builtin::{Encodings, Fields, Sink, Source, decode_dense, encode_dense_data};
use mlirbc_ir::{Attr, AttrKind, Blob, Context, List, Resource, Str, Type, TypeKind};
use mlirbc_tables::{AttrClass, Encoding, EntityDef, ParameterKind, Profile, Wire};
use mlirbc_text::{EntryParser, Grammar, ParseError};
use mlirbc_varint::Result;
use smallvec::SmallVec;

/// An attribute or type with native encodings, bound to one context.
pub(crate) struct Codec {
    pub def: Arc<EntityDef>,
    /// For each parameter, the value that the IR holds as `None`.
    defaults: Vec<Option<Attr>>,
}

/// What decoding needs beside the tables of the file.
pub(crate) trait NativeSource: Source {
    /// The builtin type that a dialect's type mirrors.
    fn builtin_type(&mut self, ty: Type) -> Option<Type>;
}

impl Codec {
    /// The codec of a definition whose only defaults are numbers that `ctx` holds already, as nearly all are.
    pub fn find(def: &Arc<EntityDef>, grammar: &Grammar, ctx: &Context) -> Option<Self> {
        let mut scratch = Context::new();
        let mut codec = Self::bind(def.clone(), &mut EntryParser::new(grammar), &mut scratch).ok()?;
        for default in codec.defaults.iter_mut().flatten() {
            let AttrKind::Integer { ty: ty @ (Type::I1 | Type::I64), bits } = scratch[*default] else { return None };
            *default = ctx.find_integer(ty, bits)?;
        }
        Some(codec)
    }

    pub fn bind(def: Arc<EntityDef>, parser: &mut EntryParser, ctx: &mut Context) -> Result<Self, ParseError> {
        let defaults = (0..def.parameters.len()).map(|index| parser.parameter_default(ctx, &def, index));
        Ok(Self { defaults: defaults.collect::<Result<_, _>>()?, def })
    }

    /// Puts the first encoding that can hold `parameters` into `sink`, and says whether there is one.
    pub fn encode(&self, ctx: &Context, builtin: Encodings, parameters: &[Option<Attr>], sink: &mut impl Sink) -> bool {
        let encoder = Encoder { ctx, builtin, codec: self, parameters };
        let can_hold = |encoding: &&Encoding| encoder.put_all(encoding, &mut Discard).is_some();
        self.def.encodings.iter().find(can_hold).and_then(|encoding| encoder.put_all(encoding, sink)).is_some()
    }

    /// Reads the fields that follow `code`, and gives the parameters.
    pub fn decode<S: NativeSource>(&self, code: u64, fields: &mut Fields<'_, S>) -> Result<List<Option<Attr>>> {
        let mut values: SmallVec<Option<Attr>, 16> = std::iter::repeat_n(None, self.def.parameters.len()).collect();
        let encoding = self.def.encodings.iter().find(|encoding| encoding.code == code);
        let layout = encoding.map(|encoding| &encoding.fields[..]).unwrap_or_default();
        for (index, wire) in layout {
            let value = take(wire, &self.def.parameters[*index].kind, &values, fields)?;
            values[*index] = value.filter(|&value| !self.is_left_out(fields.ctx(), *index, wire, value));
        }
        for (value, parameter) in values.iter_mut().zip(&self.def.parameters) {
            if !parameter.optional && matches!(parameter.kind, ParameterKind::List(_)) {
                value.get_or_insert(Attr::EMPTY_ARRAY);
            }
        }
        Ok(fields.ctx().list(&values))
    }

    /// Whether a field's value is what a writer stores for a parameter that was left out.
    fn is_left_out(&self, ctx: &Context, index: usize, wire: &Wire, value: Attr) -> bool {
        match (self.defaults[index], wire) {
            (Some(default), _) => value == default,
            _ if !self.def.parameters[index].optional => false,
            (None, Wire::Unsigned | Wire::Signed | Wire::Byte) => ctx.as_integer(value) == Some(0),
            (None, Wire::List(_) | Wire::OptionalList(_)) => value == Attr::EMPTY_ARRAY,
            (None, _) => false,
        }
    }
}

struct Encoder<'a> {
    ctx: &'a Context,
    builtin: Encodings,
    codec: &'a Codec,
    parameters: &'a [Option<Attr>],
}

/// Each method gives `None` if the value does not fit, and may have put part of it by then.
impl Encoder<'_> {
    fn put_all(&self, encoding: &Encoding, sink: &mut impl Sink) -> Option<()> {
        let has_field = |index| encoding.fields.iter().any(|(other, _)| *other == index);
        let mut parameters = self.codec.def.parameters.iter().zip(self.parameters).enumerate();
        if parameters.any(|(index, (parameter, &value))| parameter.is_given(value) && !has_field(index)) {
            return None;
        }
        sink.varint(encoding.code);
        encoding.fields.iter().try_for_each(|(index, wire)| {
            self.put(wire, self.parameters.get(*index)?.or(self.codec.defaults[*index]), sink)
        })
    }

    fn put(&self, wire: &Wire, value: Option<Attr>, sink: &mut impl Sink) -> Option<()> {
        let ctx = self.ctx;
        let number = || value.map_or(Some(0), |value| ctx.as_integer(value));
        match (wire, value.map(|value| ctx[value])) {
            (Wire::Unsigned, _) => sink.varint(number()? as u64),
            (Wire::OptionalUnsigned, _) => {
                sink.varint(u64::try_from(number()?).ok()? << 1 | u64::from(value.is_some()))
            }
            (Wire::Signed, _) => sink.signed(number()?),
            (Wire::OptionalSigned, _) => {
                sink.byte(value.is_some().into());
                if value.is_some() {
                    sink.signed(number()?);
                }
            }
            (Wire::Byte, _) => sink.byte(number()?.try_into().ok()?),
            (Wire::Double, Some(AttrKind::Float { ty: Type::F64, bits })) => sink.bits(64, &bits),
            (Wire::String, Some(AttrKind::String(string))) => sink.string(string),
            (Wire::Attribute, _) => sink.attr(value?),
            (Wire::OptionalAttribute, _) => sink.optional_attr(value),
            (Wire::FlaggedAttribute(flag), _) => {
                self.put(flag, Some(value.is_some().into()), sink)?;
                if let Some(value) = value {
                    sink.attr(value);
                }
            }
            (&Wire::ShortAttribute(count), Some(AttrKind::Dialect { parameters, .. })) => {
                sink.attr(value.filter(|_| ctx[parameters].iter().skip(count).all(Option::is_none))?);
            }
            (Wire::Type, Some(AttrKind::Type(ty))) => sink.ty(ty),
            (Wire::List(wires) | Wire::OptionalList(wires), _) => {
                let items = ctx.as_array(value.unwrap_or(Attr::EMPTY_ARRAY))?;
                if let Wire::OptionalList(_) = wire {
                    sink.byte((!items.is_empty()).into());
                    if items.is_empty() {
                        return Some(());
                    }
                }
                sink.varint(items.len().is_multiple_of(wires.len()).then(|| items.len() / wires.len())? as u64);
                items
                    .iter()
                    .zip(wires.iter().cycle())
                    .try_for_each(|(&item, wire)| self.put(wire, Some(item), sink))?;
            }
            (Wire::Number(_), Some(AttrKind::Integer { ty, bits })) => sink.bits(ctx[ty].bit_width()?, &[bits]),
            (Wire::Number(_), Some(AttrKind::Float { ty, bits })) => sink.bits(ctx[ty].bit_width()?, &bits),
            (Wire::Elements(_), Some(AttrKind::Dense { ty, data, .. })) => {
                encode_dense_data(ctx, self.builtin, ty, &ctx[data], sink);
            }
            _ => return None,
        }
        Some(())
    }
}

/// Reads one field of a parameter of this kind. `earlier` has the parameters that were read before it.
fn take<S: NativeSource>(
    wire: &Wire,
    kind: &ParameterKind,
    earlier: &[Option<Attr>],
    fields: &mut Fields<'_, S>,
) -> Result<Option<Attr>> {
    let start = fields.cursor;
    let number = |fields: &mut Fields<'_, S>, value: i64| match kind {
        ParameterKind::Bool => Attr::from(value != 0),
        _ => fields.ctx().integer(Type::I64, value),
    };
    let value = match wire {
        Wire::Unsigned => fields.varint().map(|value| Some(number(fields, value as i64)))?,
        Wire::OptionalUnsigned => {
            fields.cursor.flagged().map(|(value, is_set)| is_set.then(|| number(fields, value as i64)))?
        }
        Wire::OptionalSigned if !fields.flag()? => None,
        Wire::Signed | Wire::OptionalSigned => fields.signed().map(|value| Some(number(fields, value)))?,
        Wire::Byte => fields.cursor.byte().map(|value| Some(number(fields, value.into())))?,
        Wire::Double => fields.number(Type::F64)?,
        Wire::String => fields.string().map(|string| Some(fields.ctx().string_attr(string)))?,
        Wire::FlaggedAttribute(flag) if take(flag, &ParameterKind::Bool, earlier, fields)? == Some(Attr::FALSE) => None,
        Wire::Attribute | Wire::FlaggedAttribute(_) | Wire::ShortAttribute(_) => Some(fields.attr()?),
        Wire::OptionalAttribute => fields.optional_attr()?,
        Wire::Type => fields.ty().map(|ty| Some(fields.ctx().type_attr(ty)))?,
        Wire::OptionalList(_) if !fields.flag()? => Some(Attr::EMPTY_ARRAY),
        Wire::List(wires) | Wire::OptionalList(wires) => {
            let item_kind = match kind {
                ParameterKind::List(item) => item,
                _ => &ParameterKind::Attribute(AttrClass::Any),
            };
            let mut items = SmallVec::<Attr, 8>::new();
            for wire in std::iter::repeat_n(wires, fields.cursor.count()?).flatten() {
                let item = take(wire, item_kind, earlier, fields)?;
                items.push(item.ok_or_else(|| start.error("a list has an item without a value"))?);
            }
            return Ok(Some(fields.ctx().array(&items)));
        }
        Wire::Number(ty) | Wire::Elements(ty) => {
            let ty = earlier[*ty].and_then(|ty| fields.ctx().as_type(ty)).and_then(|ty| fields.source.builtin_type(ty));
            let ty = ty.ok_or_else(|| start.error("the type of a constant stands for no builtin type"))?;
            let value = if let Wire::Number(_) = wire { fields.number(ty)? } else { decode_dense(ty, fields)? };
            return value.map(Some).ok_or_else(|| start.error("a constant does not fit its type"));
        }
    };
    match (kind, value) {
        (ParameterKind::Attribute(class), Some(value)) if !class.admits(fields.ctx(), value) => {
            Err(start.error("a field holds an attribute of the wrong kind"))
        }
        _ => Ok(value),
    }
}

/// The builtin type that `ty` mirrors by the `stands-for` lines of a profile, or `ty` itself if it is builtin.
pub(crate) fn builtin_type(profile: &Profile, parser: &mut EntryParser, ctx: &mut Context, ty: Type) -> Option<Type> {
    // A scalar in a complex number in a tensor is as deep as a constant's type goes.
    Mirror { profile, parser, ctx }.of(ty, 2)
}

struct Mirror<'a> {
    profile: &'a Profile,
    parser: &'a mut EntryParser,
    ctx: &'a mut Context,
}

impl Mirror<'_> {
    fn of(&mut self, ty: Type, levels_left: u32) -> Option<Type> {
        let TypeKind::Dialect { name, parameters } = self.ctx[ty] else { return Some(ty) };
        let def = self.profile.ty(&self.ctx[name])?;
        let builtin = def.stands_for.as_deref()?;
        if !matches!(builtin, "complex" | "tensor") {
            return self.parser.ty(self.ctx, builtin.as_bytes()).ok();
        }
        let element = self.ctx[parameters].iter().find_map(|&parameter| self.ctx.as_type(parameter?))?;
        let element = self.of(element, levels_left.checked_sub(1)?)?;
        if builtin == "complex" {
            return Some(self.ctx.ty(TypeKind::Complex(element)));
        }
        let shape = self.ctx.as_integers(self.ctx[parameters].first()?.unwrap_or(Attr::EMPTY_ARRAY))?;
        Some(self.ctx.tensor(&shape, element))
    }
}

/// The sink of a trial run.
struct Discard;

impl Sink for Discard {
    fn varint(&mut self, _: u64) {}
    fn byte(&mut self, _: u8) {}
    fn blob(&mut self, _: &Blob) {}
    fn string(&mut self, _: Str) {}
    fn attr(&mut self, _: Attr) {}
    fn optional_attr(&mut self, _: Option<Attr>) {}
    fn ty(&mut self, _: Type) {}
    fn resource(&mut self, _: Resource) {}
}
