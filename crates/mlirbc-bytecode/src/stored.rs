//! Between an op as the IR holds it and as one producer stores it.
//!
//! The IR has one vocabulary, whatever the profile, so that syntax and hooks are written once. A table says where its
//! producer departs from that: a property has another name or another kind of attribute, or does not exist, and an
//! operand group does not exist.

use std::borrow::Cow;
use std::sync::Arc;

use mlirbc_container::Escaped;
use mlirbc_ir::{Attr, AttrKind, Context, Dictionaries, Id, Module, NamedAttr, Op, Type};
use mlirbc_tables::{AttrClass, OpDef, ParameterKind, Profile, PropertyDef, Storage};
use mlirbc_text::{EntryParser, Grammar};
use smallvec::SmallVec;

/// Whether a property is stored in any other way than the IR holds it.
pub(crate) fn is_adapted(def: &OpDef, property: &PropertyDef) -> bool {
    match property.storage {
        Storage::Nowhere | Storage::Derived => true,
        Storage::Segments => def.segment_groups(property).iter().any(|group| group.absent),
        _ => property.stored_name.is_some() || property.kept_as.is_some() || property.omits_default,
    }
}

/// The module with each op named and shaped as the grammar's producer has it, which is how generic form shows it.
/// It is for printing by [`Grammar::as_stored`]. An op that the producer cannot hold stays as it is.
pub fn as_stored<'a>(module: &'a Module, grammar: &Grammar) -> Cow<'a, Module> {
    let ops = adapted_ops(module, &grammar.profile);
    let (mut module, mut parser) = (Cow::Borrowed(module), EntryParser::new(grammar));
    for (op, def) in ops {
        let Module { ctx, body, .. } = module.to_mut();
        let mut adapter = Adapter { def: &def, profile: &grammar.profile, parser: &mut parser };
        if let Ok((properties, attributes)) =
            adapter.adapt(ctx, (body.properties(op), body.attributes(op)), Place::Text)
        {
            body.set_properties(op, properties.filter(|&properties| properties != Attr::EMPTY_DICTIONARY));
            body.set_attributes(op, attributes);
            body.set_name(op, ctx.op_name(def.stored_name.as_ref().unwrap_or(&def.name)));
        }
    }
    module
}

/// Translates what parsed text gave in the producer's own kinds of attribute: the reverse of [`as_stored`].
pub fn restore(module: &mut Module, grammar: &Grammar) {
    let mut parser = EntryParser::new(grammar);
    for (op, def) in adapted_ops(module, &grammar.profile) {
        let Module { ctx, body, .. } = module;
        let mut adapter = Adapter { def: &def, profile: &grammar.profile, parser: &mut parser };
        let (properties, attributes) = adapter.restore(ctx, (body.properties(op), body.attributes(op)));
        body.set_properties(op, properties);
        body.set_attributes(op, attributes);
    }
}

/// The ops that are stored in another way than they are held. No op is looked at unless some name is such.
fn adapted_ops(module: &Module, profile: &Profile) -> Vec<(Op, Arc<OpDef>)> {
    let differs =
        |def: &Arc<OpDef>| def.stored_name.is_some() || def.properties.iter().any(|property| is_adapted(def, property));
    let defs: Vec<_> = module.ctx.op_names().map(|name| profile.op(&module.ctx[name]).filter(differs)).collect();
    if defs.iter().all(Option::is_none) {
        return Vec::new();
    }
    module.body.walk(module.root).filter_map(|op| Some((op, defs[module.body.name(op).index()].clone()?))).collect()
}

/// Translates the properties of one op.
pub(crate) struct Adapter<'a> {
    pub def: &'a OpDef,
    pub profile: &'a Profile,
    pub parser: &'a mut EntryParser,
}

/// A kind of attribute: a class, and the type of its value.
#[derive(Clone, Copy, PartialEq)]
struct Form<'a>(&'a AttrClass, &'a Option<String>);

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Bytecode,
    /// Generic form, which shows every property as an attribute.
    Text,
}

impl Adapter<'_> {
    /// What the producer stores. Fails with the cause if it has no way to.
    pub fn store(&mut self, ctx: &mut Context, held: Dictionaries) -> Result<Dictionaries, String> {
        self.adapt(ctx, held, Place::Bytecode)
    }

    fn adapt(&mut self, ctx: &mut Context, held: Dictionaries, place: Place) -> Result<Dictionaries, String> {
        let (def, profile) = (self.def, self.profile.name());
        ctx.map_entries(held, |ctx, entry| {
            let is_property = held
                .0
                .and_then(|properties| ctx.as_dictionary(properties))
                .is_some_and(|entries| entries.contains(&entry));
            let named = |property: &&PropertyDef| property.name.as_bytes() == &ctx[entry.name];
            let applies = |property: &&PropertyDef| {
                is_adapted(def, property) && (is_property || property.storage == Storage::Dictionary)
            };
            let Some(property) = def.properties.iter().find(named).filter(applies) else {
                return Ok(Some(entry));
            };
            let is_default = self.parser.property_default(ctx, property) == Some(entry.value);
            let name = Escaped(property.name.as_bytes());
            let value = match (property.storage, &property.kept_as) {
                (Storage::Derived, _) => return Ok(None),
                (storage, _) if is_default && (storage == Storage::Nowhere || property.omits_default) => {
                    return Ok(None);
                }
                (Storage::Nowhere, _) => return Err(format!("{profile} does not have its property '{name}'")),
                (Storage::Segments, _) => without_absent_groups(ctx, def, property, entry.value),
                (_, Some((AttrClass::Unit, _))) if is_default || entry.value == Attr::FALSE => return Ok(None),
                (storage, _) if place == Place::Bytecode && !storage.is_attribute() => Some(entry.value),
                // Reading found no equal for this value in the IR's kind of attribute, and left it as it was.
                (_, Some((class, _))) if class.admits(ctx, entry.value) && !property.class.admits(ctx, entry.value) => {
                    Some(entry.value)
                }
                (_, Some((class, ty))) => {
                    self.convert(ctx, property, entry.value, form_in_ir(property), Form(class, ty))
                }
                (_, None) => Some(entry.value),
            };
            let value = value.ok_or_else(|| format!("{profile} cannot express the value of its property '{name}'"))?;
            Ok(Some(NamedAttr { name: ctx.str(property.name_in_bytecode()), value }))
        })
    }

    /// What the IR holds. A value that is in that form already, or cannot be translated, stays as it is.
    pub fn restore(&mut self, ctx: &mut Context, stored: Dictionaries) -> Dictionaries {
        let def = self.def;
        let held = ctx.map_entries(stored, |ctx, entry| {
            let name = match &ctx[entry.name] {
                b"operand_segment_sizes" => mlirbc_tables::OPERAND_SEGMENTS.as_bytes(),
                name => name,
            };
            let named = |property: &&PropertyDef| {
                property.name_in_bytecode().as_bytes() == name || property.name.as_bytes() == name
            };
            let Some(property) = def.properties.iter().find(named) else { return Ok(Some(entry)) };
            let value = match (property.storage, &property.kept_as) {
                (Storage::Segments, _) => with_absent_groups(ctx, def, property, entry.value),
                (_, Some((class, ty))) if class.admits(ctx, entry.value) => {
                    self.convert(ctx, property, entry.value, Form(class, ty), form_in_ir(property))
                }
                _ => None,
            };
            Ok(Some(NamedAttr { name: ctx.str(&property.name), value: value.unwrap_or(entry.value) }))
        });
        held.unwrap_or(stored)
    }

    /// The same list of integers, number or enum case as another kind of attribute.
    fn convert(
        &mut self,
        ctx: &mut Context,
        property: &PropertyDef,
        value: Attr,
        from: Form<'_>,
        to: Form<'_>,
    ) -> Option<Attr> {
        let mut type_named =
            |name: Option<&String>| self.parser.ty(ctx, name.map_or("i64", String::as_str).as_bytes()).ok();
        match (from.0, to.0) {
            _ if from == to => Some(value),
            (_, AttrClass::Any) => Some(value),
            // Flattening would lose the rows.
            (AttrClass::Elements, AttrClass::Array) => None,
            (AttrClass::Dictionary, AttrClass::String) => (value == Attr::EMPTY_DICTIONARY).then(|| ctx.string("")),
            (AttrClass::String, AttrClass::Dictionary) => {
                ctx.as_string(value)?.is_empty().then_some(Attr::EMPTY_DICTIONARY)
            }
            (_, AttrClass::Array) => ctx.as_integers(value).map(|numbers| ctx.integer_array(Type::I64, &numbers)),
            (_, AttrClass::DenseArray(element)) => {
                let element = type_named(Some(element))?;
                let numbers = ctx.as_integers(value)?;
                let array = ctx.dense_array(element, &numbers);
                (ctx.as_integers(array)? == numbers).then_some(array)
            }
            (AttrClass::DenseArray(element), AttrClass::Elements) => {
                let (element, numbers) = (type_named(Some(element))?, ctx.as_integers(value)?);
                let ty = ctx.vector(&[numbers.len() as i64], &[], element);
                ctx.dense_integers(ty, &numbers)
            }
            (AttrClass::Unit, AttrClass::Bool) => Some(Attr::TRUE),
            (AttrClass::Bool, AttrClass::Unit) => (value == Attr::TRUE).then_some(Attr::UNIT),
            (AttrClass::Integer | AttrClass::Bool, AttrClass::Integer | AttrClass::Bool) => {
                let (ty, number) = (type_named(to.1.as_ref())?, ctx.as_integer(value)?);
                Some(ctx.integer(ty, number)).filter(|&converted| ctx.as_integer(converted) == Some(number))
            }
            _ => {
                let ty = type_named(to.1.as_ref())?;
                // A flag stands for the case that it is named after.
                let flag = property.name_in_bytecode();
                let case =
                    if *from.0 == AttrClass::Unit { flag.into() } else { case_of(self.profile, ctx, from.0, value)? };
                if *to.0 == AttrClass::Unit {
                    (case == flag).then_some(Attr::UNIT)
                } else {
                    with_case(self.profile, ctx, to.0, ty, &case)
                }
            }
        }
    }
}

fn form_in_ir(property: &PropertyDef) -> Form<'_> {
    Form(&property.class, &property.value_type)
}

/// The name of the enum that a class is, or that its attribute's one parameter is.
fn enum_of(profile: &Profile, class: &AttrClass) -> Option<String> {
    match class {
        AttrClass::Enum(name) => Some(name.clone()),
        AttrClass::Dialect(name) => match &profile.attribute(name.as_bytes())?.parameters[..] {
            [parameter] => {
                if let ParameterKind::Enum(name) = &parameter.kind {
                    Some(name.clone())
                } else {
                    None
                }
            }
            _ => None,
        },
        _ => None,
    }
}

/// The spelling of the enum case that an attribute of a class holds.
pub(crate) fn case_of(profile: &Profile, ctx: &Context, class: &AttrClass, value: Attr) -> Option<String> {
    let number = match ctx[value] {
        AttrKind::String(case) => return Some(ctx.lossy(case).into()),
        AttrKind::Dialect { parameters, .. } => (*ctx[parameters].first()?)?,
        _ => value,
    };
    let cases = profile.enumeration(&enum_of(profile, class)?)?;
    cases.spelling_of(ctx.as_integer(number)? as u64).map(Into::into)
}

/// The attribute of a class that holds an enum case. A bare number is of type `ty`.
fn with_case(profile: &Profile, ctx: &mut Context, class: &AttrClass, ty: Type, case: &str) -> Option<Attr> {
    if let AttrClass::String | AttrClass::SymbolName = class {
        return Some(ctx.string(case));
    }
    let number = profile.enumeration(&enum_of(profile, class)?)?.value_of(case.as_bytes())? as i64;
    let AttrClass::Dialect(name) = class else { return Some(ctx.integer(ty, number)) };
    let parameter = ctx.integer(Type::I64, number);
    Some(ctx.dialect_attr(name, &[Some(parameter)]))
}

fn without_absent_groups(ctx: &mut Context, def: &OpDef, segments: &PropertyDef, sizes: Attr) -> Option<Attr> {
    let sizes = ctx.as_integers(sizes)?.into_iter().zip(def.segment_groups(segments));
    let sizes: SmallVec<i64, 8> = sizes.filter(|(_, group)| !group.absent).map(|(size, _)| size).collect();
    Some(ctx.dense_array(Type::I32, &sizes))
}

fn with_absent_groups(ctx: &mut Context, def: &OpDef, segments: &PropertyDef, sizes: Attr) -> Option<Attr> {
    let mut stored = ctx.as_integers(sizes)?.into_iter();
    let sizes = def.segment_groups(segments).iter().map(|group| if group.absent { Some(0) } else { stored.next() });
    let sizes: SmallVec<i64, 8> = sizes.collect::<Option<_>>()?;
    stored.next().is_none().then(|| ctx.dense_array(Type::I32, &sizes))
}
