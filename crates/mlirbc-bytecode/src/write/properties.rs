//! How an op's properties and attributes divide into a dictionary and a property blob.

use std::borrow::Cow;
use std::ops::Range;

use hashbrown::HashMap;
use hashbrown::hash_map::Entry;
use mlirbc_builtin::Sink;
use mlirbc_container::{Escaped, Version};
use mlirbc_ir::{Attr, AttrKind, Context, Dictionaries, Id, IdMap, Module, Op, OpName, OpRef, Str};
use mlirbc_tables::{OpDef, OpView, Profile, PropertyDef};
use mlirbc_text::{EntryParser, Grammar};
use smallvec::SmallVec;

use super::dictionaries::{as_in_original, merge, number, slot_named};
use super::target::Placement;
use super::{Result, Target, WriteError};
use crate::layout::{Form, MAX_SPARSE_INDEX_BITS, Slot, Versions, slots};
use crate::stored::{Adapter, is_adapted};

/// How each op is split into a dictionary and a blob. Ops of one name with equal properties and attributes share theirs.
#[derive(Default)]
pub(super) struct StoredProperties {
    of_op: IdMap<Op, u32>,
    renamed: IdMap<OpName, Option<OpName>>,
    /// By the name in the file.
    registered: IdMap<OpName, bool>,
    splits: Vec<Split>,
    fields: Vec<Field>,
}

struct Split {
    dictionary: Attr,
    /// Its blob's fields in [`StoredProperties::fields`]. Without any it has no blob.
    fields: Range<u32>,
}

/// A field of a property blob.
#[derive(Clone, Copy)]
enum Field {
    Varint(u64),
    Byte(u8),
    String(Str),
    Attr(Attr),
    OptionalAttr(Option<Attr>),
}

/// Why an op cannot be written.
type Outcome<T> = std::result::Result<T, String>;

/// What the profile says about one op name.
struct OpKind<'a> {
    def: &'a OpDef,
    layout: Vec<Slot<'a>>,
    /// The name of each slot, if the module has that string.
    names: Vec<Option<Str>>,
    is_adapted: bool,
    has_absent_groups: bool,
}

impl<'a> OpKind<'a> {
    fn new(ctx: &Context, def: &'a OpDef, target: &Target<'_>) -> Self {
        let dialect = def.name.split('.').next().and_then(|name| target.dialect_version_number(name.as_bytes()));
        let layout = slots(def, Versions { container: target.version, dialect, switches: target.profile.switches() });
        Self {
            def,
            names: layout.iter().map(|slot| ctx.find_str(slot.property.name_in_bytecode())).collect(),
            layout,
            is_adapted: def.properties.iter().any(|property| is_adapted(def, property)),
            has_absent_groups: def.operands.iter().any(|group| group.absent),
        }
    }

    fn check_absent_groups(&self, op: OpRef<'_>, profile: &Profile) -> Outcome<()> {
        let view = OpView { op, def: self.def };
        let mut groups = self.def.operands.iter().enumerate();
        match groups.find(|(index, group)| group.absent && !view.operand_group(*index).is_empty()) {
            Some((_, group)) => Err(format!("{} does not have its operands '{}'", profile.name(), group.name)),
            None => Ok(()),
        }
    }
}

impl StoredProperties {
    pub fn of(module: &Module, grammar: &Grammar, target: &Target<'_>, ctx: &mut Cow<'_, Context>) -> Result<Self> {
        let (body, profile) = (&module.body, &grammar.profile);
        let ways: Vec<_> = module.ctx.op_names().map(|name| target.op(&module.ctx[name])).collect();
        let kinds: Vec<_> = ways.iter().map(|way| Some(OpKind::new(ctx, way.def.as_ref()?, target))).collect();
        let mut this = Self { of_op: IdMap::with_len(body.op_count()), ..Self::default() };
        for (name, way) in module.ctx.op_names().zip(&ways) {
            this.renamed[name] =
                way.def.as_ref().and_then(|def| def.stored_name.as_ref()).map(|old| ctx.to_mut().op_name(old));
            let stored_name = this.stored_name(name);
            this.registered[stored_name] |= way.is_registered;
        }

        let mut parser = EntryParser::new(grammar);
        let (mut known, uses_caches) = (HashMap::new(), grammar.execution.uses_caches());
        let mut split_of = |this: &mut Self, op: Op| {
            let (name, mut held) = (body.name(op), (body.properties(op), body.attributes(op)));
            let kind = kinds[name.index()].as_ref();
            if let Some(kind) = kind.filter(|kind| kind.has_absent_groups) {
                kind.check_absent_groups(module.op(op), profile)?;
            }
            let entry = known.entry(key(name, held));
            if uses_caches && let Entry::Occupied(entry) = entry {
                return Ok(*entry.get());
            }
            let way = &ways[name.index()];
            if let Some((def, original)) = way.def.as_ref().zip(way.original) {
                held = as_in_original(ctx.to_mut(), &mut parser, def, original, held);
            }
            if let Some(&OpKind { def, is_adapted: true, .. }) = kind {
                held = Adapter { def, profile, parser: &mut parser }.store(ctx.to_mut(), held)?;
            }
            // Properties that are no dictionary have no names to go by among the attributes.
            let is_nameless = held.0.is_some_and(|properties| ctx.as_dictionary(properties).is_none());
            let stays_whole = is_nameless && !way.is_registered && target.version.has_properties();
            let placement = if stays_whole { Placement::Attribute } else { way.placement };
            this.add(ctx, kind, placement, target.version, held).map(|split| *entry.insert(split).get())
        };
        for (count, op) in body.walk(module.root).enumerate() {
            if count == body.op_count() {
                return Err(WriteError::new("an op is in two places"));
            }
            this.of_op[op] = split_of(&mut this, op).map_err(|cause| WriteError::at(module.op(op), cause))?;
        }
        Ok(this)
    }

    /// The name that the file gives to ops of a name.
    #[inline]
    pub fn stored_name(&self, name: OpName) -> OpName {
        self.renamed[name].unwrap_or(name)
    }

    /// Whether the file says that its writer knew the ops that it stores under a name.
    pub fn is_registered(&self, stored_name: OpName) -> bool {
        self.registered[stored_name]
    }

    fn add(
        &mut self,
        ctx: &mut Cow<'_, Context>,
        kind: Option<&OpKind<'_>>,
        placement: Placement,
        version: Version,
        (properties, mut dictionary): Dictionaries,
    ) -> Outcome<u32> {
        let start = self.fields.len() as u32;
        if let Some(AttrKind::Undecoded { .. }) = properties.map(|properties| ctx[properties]) {
            return Err("its properties were read in a layout that is not known".into());
        }
        if ctx.as_dictionary(dictionary).is_none() {
            return Err("its attributes are not a dictionary".into());
        }
        match (kind, properties) {
            (_, Some(properties)) if placement == Placement::Dictionary => {
                dictionary = merge(ctx, kind.map(|kind| &kind.layout[..]), version, properties, dictionary)?;
            }
            (Some(kind), _) if placement == Placement::Layout => self.add_fields(ctx, kind, properties)?,
            (_, properties) => self.fields.extend(properties.map(Field::Attr)),
        }
        self.splits.push(Split { dictionary, fields: start..self.fields.len() as u32 });
        Ok(self.splits.len() as u32 - 1)
    }

    fn add_fields(&mut self, ctx: &Context, kind: &OpKind<'_>, properties: Option<Attr>) -> Outcome<()> {
        let OpKind { layout, names, .. } = kind;
        let entries = ctx.as_dictionary(properties.unwrap_or(Attr::EMPTY_DICTIONARY));
        let entries = entries.ok_or("its properties are not a dictionary")?;
        let mut found = 0;
        for (&Slot { property, form }, &name) in layout.iter().zip(names) {
            // Adapting an op may have added the name since.
            let name = name.or_else(|| kind.is_adapted.then(|| ctx.find_str(property.name_in_bytecode()))?);
            let value = entries.iter().find(|entry| Some(entry.name) == name).map(|entry| entry.value);
            found += usize::from(value.is_some());
            self.add_slot(ctx, property, form, value).ok_or_else(|| match value {
                Some(_) => format!("its property '{}' is not of the kind that the op stores", property.name),
                None => format!("it lacks the required property '{}'", property.name),
            })?;
        }
        match entries.iter().find(|entry| found < entries.len() && slot_named(layout, &ctx[entry.name]).is_none()) {
            Some(entry) => Err(format!("it has no place for the property '{}'", Escaped(&ctx[entry.name]))),
            None => Ok(()),
        }
    }

    fn add_slot(&mut self, ctx: &Context, property: &PropertyDef, form: Form, value: Option<Attr>) -> Option<()> {
        let field = match form {
            Form::Attribute => Field::Attr(value?),
            Form::OptionalAttribute => Field::OptionalAttr(value),
            Form::Flag => Field::Byte(u8::from(number(ctx, property, value)? != 0)),
            Form::Flags => {
                let flags = ctx.as_array(value.unwrap_or(Attr::EMPTY_ARRAY))?;
                self.fields.push(Field::Varint(flags.len() as u64));
                self.fields.extend(flags.iter().map(|&flag| Field::Byte(u8::from(flag == Attr::TRUE))));
                return flags.iter().all(|&flag| matches!(flag, Attr::TRUE | Attr::FALSE)).then_some(());
            }
            Form::Integer => Field::Varint(number(ctx, property, value)? as u64),
            Form::OptionalInteger => match *ctx.as_integers(value.unwrap_or(Attr::EMPTY_ARRAY))? {
                [] => Field::Byte(0),
                [number] => {
                    self.fields.push(Field::Byte(1));
                    Field::Varint(number as u64)
                }
                _ => return None,
            },
            Form::String => match value.map(|value| ctx[value]) {
                None => Field::String(Str::EMPTY),
                Some(AttrKind::String(string)) => Field::String(string),
                Some(_) => return None,
            },
            Form::Segments(count) => {
                let sizes = ctx.as_integers(value?).filter(|sizes| sizes.len() == count)?;
                let sizes: Option<SmallVec<u32, 8>> = sizes.iter().map(|&size| size.try_into().ok()).collect();
                sparse_array(&sizes?, |number| self.fields.push(Field::Varint(number)));
                return Some(());
            }
        };
        self.fields.push(field);
        Some(())
    }

    /// The position of an op's split among the [`count`](Self::count) that there are.
    #[inline]
    pub fn index(&self, op: Op) -> usize {
        self.of_op[op] as usize
    }

    pub fn count(&self) -> usize {
        self.splits.len()
    }

    /// Whether any blob refers to the string table.
    pub fn has_strings(&self) -> bool {
        self.fields.iter().any(|field| matches!(field, Field::String(_)))
    }

    /// The dictionary to write, unless it is empty.
    #[inline]
    pub fn dictionary(&self, op: Op) -> Option<Attr> {
        Some(self.splits[self.index(op)].dictionary).filter(|&dictionary| dictionary != Attr::EMPTY_DICTIONARY)
    }

    #[inline]
    pub fn has_blob(&self, op: Op) -> bool {
        !self.splits[self.index(op)].fields.is_empty()
    }

    #[inline]
    pub fn encode_blob(&self, op: Op, sink: &mut impl Sink) {
        let Range { start, end } = self.splits[self.index(op)].fields;
        for &field in &self.fields[start as usize..end as usize] {
            match field {
                Field::Varint(number) => sink.varint(number),
                Field::Byte(byte) => sink.byte(byte),
                Field::String(string) => sink.string(string),
                Field::Attr(attr) => sink.attr(attr),
                Field::OptionalAttr(attr) => sink.optional_attr(attr),
            }
        }
    }
}

/// An op's name and dictionaries as one number, which is quick to hash.
#[inline]
fn key(name: OpName, (properties, attributes): Dictionaries) -> u128 {
    let properties = properties.map_or(0, |properties| properties.index() + 1);
    (properties as u128) << 64 | (attributes.index() as u128) << 32 | name.index() as u128
}

// array ::= flagged(count, 0) number*  |  flagged(non-zero count, 1) (index-bits (number << index-bits | index)+)?
fn sparse_array(numbers: &[u32], mut put: impl FnMut(u64)) {
    let non_zero = || numbers.iter().zip(0u64..).filter(|(number, _)| **number != 0);
    let count = non_zero().count();
    let index_bits = non_zero().last().map_or(0, |(_, last)| u64::BITS - last.leading_zeros());
    if count > numbers.len() / 2 || index_bits > MAX_SPARSE_INDEX_BITS {
        put((numbers.len() as u64) << 1);
        return numbers.iter().for_each(|&number| put(number.into()));
    }
    put((count as u64) << 1 | 1);
    if count > 0 {
        put(index_bits.into());
        non_zero().for_each(|(&number, index)| put(u64::from(number) << index_bits | index));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn encoded(numbers: &[u32]) -> Vec<u64> {
        let mut fields = Vec::new();
        sparse_array(numbers, |field| fields.push(field));
        fields
    }

    #[test]
    fn an_array_is_sparse_when_at_least_half_is_zero() {
        assert_eq!(encoded(&[0, 0]), [1]);
        assert_eq!(encoded(&[1, 0, 0, 0]), [3, 0, 1]);
        assert_eq!(encoded(&[0, 2, 0, 1]), [5, 2, 2 << 2 | 1, 1 << 2 | 3]);
        assert_eq!(encoded(&[1, 0, 3]), [6, 1, 0, 3]);
    }

    #[test]
    fn a_position_that_readers_would_reject_makes_the_array_dense() {
        let one_at = |position| (0..300).map(|index| u32::from(index == position)).collect::<Vec<_>>();
        assert_eq!(encoded(&one_at(255)), [3, 8, 1 << 8 | 255]);
        assert_eq!(encoded(&one_at(256)).len(), 301);
    }
}
