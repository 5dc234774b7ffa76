//! Reading property blobs by the layouts of a profile.

use std::rc::Rc;

use mlirbc_builtin::Fields;
use mlirbc_container::{Cursor, EntryKind, Error, Result, SectionId, Tables};
use mlirbc_ir::{Attr, AttrKind, Entity, NamedAttr, Type};
use mlirbc_tables::{AttrClass, OpDef, PropertyDef};
use smallvec::SmallVec;

use super::Decoder;
use super::decoder::Subject;
use super::op_kind::{BoundSlot, Layout, OpKind};
use crate::layout::{Form, MAX_SPARSE_INDEX_BITS, Versions, slots};

/// The bytes of the op name at an index, with its dialect.
pub(crate) fn stored_name(tables: &Tables<'_>, index: usize) -> Vec<u8> {
    let stored = tables.names.ops[index];
    match (tables.names.dialects[stored.dialect as usize].name.bytes(), stored.name.bytes()) {
        (dialect, []) => dialect.to_vec(),
        (dialect, name) => [dialect, b".", name].concat(),
    }
}

impl Decoder<'_> {
    /// The properties in the blob at an index, for the op name at an index, by the producer's own names. They are
    /// `Undecoded` if the profile has no layout for that op that uses the blob up exactly.
    pub fn properties(&mut self, op_name: usize, blob: usize) -> Result<Attr> {
        let kind = self.op_kind(op_name)?;
        let lost = || Error::new(Some(SectionId::PROPERTIES), 0, format!("property blob {blob} is lost"));
        let blob = self.tables.properties.get(blob).ok_or_else(lost)?;
        let mut fields = Fields { cursor: blob, source: self };
        let decoded = match &kind.layout {
            Layout::Unregistered => return fields.attr().and_then(|attr| fields.cursor.finish().map(|()| attr)),
            Layout::Unknown(reason) => Err(blob.error(reason.as_str())),
            Layout::Slots(slots) => read_slots(slots, &mut fields).map_err(|error| {
                let (profile, cause) = (self.profile().name(), error.cause());
                blob.error(format!("the properties do not have the layout of {profile}: {cause}"))
            }),
        };
        Ok(decoded.unwrap_or_else(|reason| {
            self.note_misfit(op_name, reason);
            match self.undecoded(EntryKind::Attribute, kind.dialect, blob) {
                Entity::Attr(attr) => attr,
                Entity::Type(_) => unreachable!("an attribute was asked for"),
            }
        }))
    }

    pub(super) fn note_misfit(&mut self, op_name: usize, reason: Error) {
        let dialect = self.tables.names.ops[op_name].dialect;
        self.note_gap(dialect, Subject::Op(op_name as u32), reason.in_op(self.tables.names.full_name(op_name as u32)));
    }

    pub(super) fn op_kind(&mut self, index: usize) -> Result<Rc<OpKind>> {
        let lost = || Error::new(Some(SectionId::DIALECTS), 0, format!("op name {index} is lost"));
        if let Some(kind) = self.op_kinds.get(index).ok_or_else(lost)? {
            return Ok(kind.clone());
        }
        let stored = self.tables.names.ops[index];
        let full_name = stored_name(self.tables, index);
        let def = self.profile().op_stored_as(&full_name);
        let name = self.ctx.op_name(def.as_ref().map_or(&full_name[..], |def| def.name.as_bytes()));
        let layout = if stored.registered {
            self.layout(def.as_deref(), stored.dialect).unwrap_or_else(Layout::Unknown)
        } else {
            Layout::Unregistered
        };
        let finish = self.parser.finish_hook(&mut self.ctx, name);
        let kind = Rc::new(OpKind { name, def, finish, dialect: stored.dialect, layout });
        Ok(self.op_kinds[index].insert(kind).clone())
    }

    fn layout(&mut self, def: Option<&OpDef>, dialect: u32) -> std::result::Result<Layout, String> {
        let profile = self.profile();
        let def = def.ok_or_else(|| format!("{} does not have this op", profile.name()))?;
        let stated = stated_version(self.tables, dialect);
        let newest = profile.dialect(self.dialect_name(dialect)).and_then(|dialect| dialect.version);
        if stated.is_some_and(|stated| stated.is_none() || stated > newest) {
            return Err(format!("{} does not know the version that the file states for this dialect", profile.name()));
        }
        let versions =
            Versions { container: self.tables.version, dialect: stated.flatten(), switches: profile.switches() };
        let slots = slots(def, versions).into_iter().map(|slot| BoundSlot {
            name: self.ctx.str(slot.property.name_in_bytecode()),
            form: slot.form,
            class: slot.property.class_in_bytecode().clone(),
            number_type: if slot.form == Form::Integer { self.number_type(slot.property) } else { Type::I64 },
        });
        Ok(Layout::Slots(slots.collect()))
    }

    fn number_type(&mut self, property: &PropertyDef) -> Type {
        let parse = |text: &String| self.parser.ty(&mut self.ctx, text.as_bytes()).ok();
        property.value_type.as_ref().and_then(parse).unwrap_or(Type::I64)
    }
}

/// For a dialect that has a version section, the number in it, if that is all it holds.
pub(crate) fn stated_version(tables: &Tables<'_>, dialect: u32) -> Option<Option<u64>> {
    let mut body = tables.names.dialects[dialect as usize].version?;
    Some(body.varint().ok().filter(|_| body.is_empty()))
}

fn read_slots(slots: &[BoundSlot], fields: &mut Fields<'_, Decoder<'_>>) -> Result<Attr> {
    let mut entries = SmallVec::<NamedAttr, 16>::new();
    for slot in slots {
        let start = fields.cursor;
        let Some(value) = read_slot(slot, fields)? else { continue };
        if matches!(slot.form, Form::Attribute | Form::OptionalAttribute) && !slot.class.admits(fields.ctx(), value) {
            return Err(start.error(format!("'{}' is an attribute of the wrong kind", fields.ctx().lossy(slot.name))));
        }
        entries.push(NamedAttr { name: slot.name, value });
    }
    fields.cursor.finish()?;
    Ok(fields.ctx().dictionary(&mut entries))
}

fn read_slot(slot: &BoundSlot, fields: &mut Fields<'_, Decoder<'_>>) -> Result<Option<Attr>> {
    let number = |fields: &mut Fields<'_, Decoder<'_>>| {
        fields.varint().map(|value| fields.ctx().integer(slot.number_type, value as i64))
    };
    Ok(Some(match slot.form {
        Form::Attribute => fields.attr()?,
        Form::OptionalAttribute => return fields.optional_attr(),
        Form::Flag => match fields.flag()? {
            true if slot.class == AttrClass::Unit => Attr::UNIT,
            flag => flag.into(),
        },
        Form::Flags => {
            let flags = fields.list(|fields| fields.flag().map(Attr::from))?;
            fields.ctx().attr(AttrKind::Array(flags))
        }
        Form::Integer => number(fields)?,
        Form::OptionalInteger if fields.flag()? => number(fields).map(|number| fields.ctx().array(&[number]))?,
        Form::OptionalInteger => Attr::EMPTY_ARRAY,
        Form::String => fields.string().map(|string| fields.ctx().string_attr(string))?,
        Form::Segments(count) => {
            let sizes = sparse_array(&mut fields.cursor, count)?;
            fields.ctx().dense_array(Type::I32, &sizes)
        }
    }))
}

// array ::= flagged(count, 0) number*  |  flagged(non-zero count, 1) (index-bits (number << index-bits | index)+)?
fn sparse_array(cursor: &mut Cursor<'_>, len: usize) -> Result<SmallVec<i64, 8>> {
    let start = *cursor;
    let mut numbers = SmallVec::from_iter(std::iter::repeat_n(0, len));
    match cursor.flagged_count()? {
        (0, true) => {}
        (count, true) => {
            let index_bits = cursor.index("index width", MAX_SPARSE_INDEX_BITS as usize + 1)?;
            for _ in 0..count {
                let pair = cursor.varint()?;
                let index = cursor.check_index(start.offset(), "segment", pair & ((1 << index_bits) - 1), len)?;
                numbers[index] = (pair >> index_bits) as i64;
            }
        }
        (count, false) if count == len => {
            for number in &mut numbers {
                *number = cursor.varint32()?.into();
            }
        }
        (count, false) => return Err(start.error(format!("there are {count} segment sizes instead of {len}"))),
    }
    Ok(numbers)
}
