//! Properties that are stored by name, and not in a layout.

use std::borrow::Cow;

use mlirbc_container::{Escaped, Version};
use mlirbc_ir::{Attr, Context, Dictionaries, NamedAttr};
use mlirbc_tables::{OpDef, PropertyDef};
use mlirbc_text::EntryParser;
use smallvec::SmallVec;

use crate::layout::{Form, Slot};
use crate::origin::OpConventions;

/// Undoes what reading did to an op that its file stored by name: attributes that the table takes for properties go
/// back, and defaults that the file did not have go.
pub(super) fn as_in_original(
    ctx: &mut Context,
    parser: &mut EntryParser,
    def: &OpDef,
    original: &OpConventions,
    (properties, attributes): Dictionaries,
) -> Dictionaries {
    let Some((inherent, others)) =
        properties.and_then(|held| ctx.as_dictionary(held).zip(ctx.as_dictionary(attributes)))
    else {
        return (properties, attributes);
    };
    let [inherent, mut others] = [inherent, others].map(SmallVec::<NamedAttr, 16>::from);
    let mut kept = SmallVec::<NamedAttr, 16>::new();
    for entry in inherent {
        let name = &ctx[entry.name];
        let was_attribute = original.attributes.contains(name);
        if original.properties.contains(name) || others.iter().any(|other| other.name == entry.name) {
            kept.push(entry);
        } else if was_attribute && original.has_blob {
            others.push(entry);
        } else {
            let property = def.property(&ctx.lossy(entry.name)).filter(|_| !was_attribute);
            let is_filled_in =
                property.and_then(|property| parser.property_default(ctx, property)) == Some(entry.value);
            kept.extend((!is_filled_in).then_some(entry));
        }
    }
    ((!kept.is_empty()).then(|| ctx.dictionary(&mut kept)), ctx.dictionary(&mut others))
}

/// The one dictionary that stands for an op's properties and attributes.
pub(super) fn merge(
    ctx: &mut Cow<'_, Context>,
    layout: Option<&[Slot<'_>]>,
    version: Version,
    properties: Attr,
    attributes: Attr,
) -> Result<Attr, String> {
    let refuse = |what: String| match version.has_properties() {
        true => format!("the layout of its properties is not known, and its attributes have no place for {what}"),
        false => format!("bytecode version {version} has no place for {what}; version 5 has"),
    };
    let inherent =
        ctx.as_dictionary(properties).ok_or_else(|| refuse("properties that are not a dictionary".into()))?;
    let mut merged = SmallVec::<NamedAttr, 16>::from(ctx.as_dictionary(attributes).unwrap_or_default());
    let discardable = merged.len();
    for &entry in inherent {
        let name = &ctx[entry.name];
        match layout.and_then(|layout| slot_named(layout, name)) {
            Some(slot) if !slot.property.storage.is_attribute() => {
                if !is_default(ctx, slot, entry.value) {
                    return Err(refuse(format!("the property '{}'", Escaped(name))));
                }
            }
            _ if merged[..discardable].binary_search_by(|other| ctx[other.name].cmp(name)).is_ok() => {
                return Err(refuse(format!("both a property and an attribute '{}'", Escaped(name))));
            }
            _ => merged.push(entry),
        }
    }
    Ok(match merged.len() {
        len if len == discardable => attributes,
        len if len == inherent.len() && discardable == 0 => properties,
        _ => ctx.to_mut().dictionary(&mut merged),
    })
}

/// Whether a property that is not an attribute has the value that a reader gives it when it is not stored.
fn is_default(ctx: &Context, Slot { property, form }: Slot<'_>, value: Attr) -> bool {
    match form {
        Form::Flags | Form::OptionalInteger => value == Attr::EMPTY_ARRAY,
        Form::String => ctx.as_string(value).is_some_and(|string| {
            property.presence.default_value().unwrap_or_default().trim_matches('"').as_bytes() == string
        }),
        _ => number(ctx, property, Some(value)).is_some_and(|value| Some(value) == number(ctx, property, None)),
    }
}

pub(super) fn slot_named<'a>(layout: &[Slot<'a>], name: &[u8]) -> Option<Slot<'a>> {
    layout.iter().copied().find(|slot| slot.property.name_in_bytecode().as_bytes() == name)
}

/// The value of a flag or an integer. One that is absent has its default.
pub(super) fn number(ctx: &Context, property: &PropertyDef, value: Option<Attr>) -> Option<i64> {
    match (value, property.presence.default_value().and_then(|default| default.split(' ').next())) {
        (Some(Attr::UNIT), _) | (None, Some("true" | "unit")) => Some(1),
        (Some(value), _) => ctx.as_integer(value),
        (None, None | Some("false")) => Some(0),
        (None, Some(digits)) => digits.parse().ok(),
    }
}
