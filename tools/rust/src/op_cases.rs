//! An op in its producer's generic form, with each optional part present and absent.

use std::iter::repeat_n;

use mlirbc_ir::{AttrKind, Type};
use mlirbc_tables::{
    Arity, AttrClass, OPERAND_SEGMENTS, OpDef, Presence, PropertyDef, RESULT_SEGMENTS, Slot, Storage, ValueDef,
};

use crate::cases::Variant;
use crate::samples::Samples;

/// Something that an op may have or lack.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Slot(Slot),
    /// The blocks of a region, or the regions of a variadic group.
    Region(usize),
    Successor(usize),
}

/// With no optional part, with each alone, with all, with each default spelled out, and with each case of each enum.
pub fn variants(samples: &mut Samples<'_>, def: &OpDef) -> Vec<Variant> {
    let parts = optional_parts(def);
    let types = SlotTypes::choose(samples, def);
    let every_part: Vec<_> = parts.iter().map(|&(_, part)| part).collect();
    let mut shapes = vec![("least".to_owned(), Vec::new(), None)];
    shapes.extend(parts.iter().map(|&(name, part)| (name.to_owned(), vec![part], None)));
    shapes.extend((parts.len() > 1).then(|| ("all".to_owned(), every_part, None)));
    for (index, property) in def.properties.iter().enumerate().filter(|(_, property)| is_stored(property)) {
        let mut set = |name: &str, value| {
            let part = Part::Slot(Slot::Property(index));
            shapes.push((format!("{}={name}", property.name), vec![part], Some(value)));
        };
        if let Some(default) = property.presence.default_value().filter(|_| property.kept_as.is_none()) {
            samples.respelled(default).into_iter().for_each(|text| set("default", text));
        }
        if let AttrClass::Enum(name) = property.class_in_bytecode() {
            let ty = stored_type(property).unwrap_or("i64");
            for case in samples.take_enumeration(name).iter().flat_map(|enumeration| &enumeration.cases) {
                set(&case.name, format!("{} : {ty}", case.value));
            }
        }
    }
    let mut text = |present: &[Part], value| OpShape { def, types: &types, present, value }.text(samples);
    shapes.into_iter().map(|(name, present, value)| (name, text(&present, value))).collect()
}

fn is_stored(property: &PropertyDef) -> bool {
    !matches!(property.storage, Storage::Nowhere | Storage::Derived)
}

fn stored_type(property: &PropertyDef) -> Option<&str> {
    property.kept_as.as_ref().map_or(&property.value_type, |(_, ty)| ty).as_deref()
}

fn optional_parts(def: &OpDef) -> Vec<(&str, Part)> {
    let mut parts = Vec::new();
    for slot in value_slots(def) {
        if group(def, slot).is_some_and(|group| group.arity != Arity::One && !group.absent)
            && sized_by(def, slot) == slot
        {
            parts.push((def.slot_name(slot), Part::Slot(slot)));
        }
    }
    for (index, property) in def.properties.iter().enumerate() {
        if is_stored(property) && property.presence != Presence::Required && !property.name.ends_with("SegmentSizes") {
            parts.push((&property.name, Part::Slot(Slot::Property(index))));
        }
    }
    parts.extend(def.regions.iter().enumerate().map(|(index, region)| (&*region.name, Part::Region(index))));
    let successors = def.successors.iter().enumerate().filter(|(_, successor)| successor.variadic);
    parts.extend(successors.map(|(index, successor)| (&*successor.name, Part::Successor(index))));
    parts
}

fn value_slots(def: &OpDef) -> impl Iterator<Item = Slot> {
    (0..def.operands.len()).map(Slot::Operand).chain((0..def.results.len()).map(Slot::Result))
}

fn group(def: &OpDef, slot: Slot) -> Option<&ValueDef> {
    match slot {
        Slot::Operand(index) => def.operands.get(index),
        Slot::Result(index) => def.results.get(index),
        Slot::Property(_) => None,
    }
}

/// The group that decides the size of this one. Without segment sizes, all that vary have the size of the first.
fn sized_by(def: &OpDef, slot: Slot) -> Slot {
    let first = |groups: &[ValueDef]| groups.iter().position(|group| group.arity != Arity::One && !group.absent);
    let has = |name| def.property(name).is_some_and(is_stored);
    match slot {
        Slot::Operand(_) if !has(OPERAND_SEGMENTS) => first(&def.operands).map_or(slot, Slot::Operand),
        Slot::Result(_) if !has(RESULT_SEGMENTS) => first(&def.results).map_or(slot, Slot::Result),
        _ => slot,
    }
}

/// A type for each operand group, result group and typed property, by the op's rules as far as they can be met.
struct SlotTypes(Vec<(Slot, Type)>);

impl SlotTypes {
    fn choose(samples: &mut Samples<'_>, def: &OpDef) -> Self {
        let mut chosen = Self(Vec::new());
        let sources = def.derived_types.iter().map(|rule| rule.source);
        for slot in sources.chain(value_slots(def)) {
            if chosen.of(slot).is_some() {
                continue;
            }
            let alike = slots_of_one_type(def, slot);
            let groups: Vec<_> = alike.iter().filter_map(|&slot| group(def, slot)).collect();
            let rules: Vec<_> = def.derived_types.iter().filter(|rule| alike.contains(&rule.source)).collect();
            let candidates = samples.types_for(&groups);
            let mut derives_all = |&ty: &Type| rules.iter().all(|rule| samples.derived(&rule.hook, ty).is_some());
            let Some(ty) = candidates.iter().copied().find(&mut derives_all).or(candidates.first().copied()) else {
                continue;
            };
            chosen.0.extend(alike.iter().map(|&slot| (slot, ty)));
            for rule in rules {
                let Some(derived) = samples.derived(&rule.hook, ty) else { continue };
                chosen.0.extend(slots_of_one_type(def, rule.target).into_iter().map(|slot| (slot, derived)));
            }
        }
        chosen
    }

    fn of(&self, slot: Slot) -> Option<Type> {
        self.0.iter().find(|(other, _)| *other == slot).map(|&(_, ty)| ty)
    }
}

fn slots_of_one_type(def: &OpDef, slot: Slot) -> Vec<Slot> {
    let mut slots = vec![slot];
    while let Some(&more) = (def.same_types.iter())
        .filter(|set| set.iter().any(|slot| slots.contains(slot)))
        .find_map(|set| set.iter().find(|slot| !slots.contains(slot)))
    {
        slots.push(more);
    }
    slots
}

/// One variant.
struct OpShape<'a> {
    def: &'a OpDef,
    types: &'a SlotTypes,
    present: &'a [Part],
    /// The value of the one property that is present, if not just any will do.
    value: Option<String>,
}

impl OpShape<'_> {
    fn count(&self, slot: Slot) -> usize {
        match group(self.def, slot) {
            Some(group) if group.absent => 0,
            Some(group) if group.arity == Arity::One => 1,
            _ => self.present.contains(&Part::Slot(sized_by(self.def, slot))).into(),
        }
    }

    fn counts(&self, groups: &[ValueDef], slot: fn(usize) -> Slot) -> Vec<(Slot, usize)> {
        let kept = (0..groups.len()).filter(|&index| !groups[index].absent);
        kept.map(|index| (slot(index), self.count(slot(index)))).collect()
    }

    fn text(&self, samples: &mut Samples<'_>) -> Option<String> {
        let def = self.def;
        let types = |groups, slot| -> Option<Vec<String>> {
            let slots = self.counts(groups, slot).into_iter().flat_map(|(slot, count)| repeat_n(slot, count));
            slots.map(|slot| samples.text(self.types.of(slot)?.into())).collect()
        };
        let (inputs, results) = (types(&def.operands, Slot::Operand)?, types(&def.results, Slot::Result)?);
        let arguments = join(inputs.iter().enumerate().map(|(index, ty)| format!("%{index}: {ty}")));
        let operands = join((0..inputs.len()).map(|index| format!("%{index}")));

        let successors = def.successors.iter().enumerate();
        let successors =
            successors.filter(|&(index, it)| !it.variadic || self.present.contains(&Part::Successor(index)));
        let successors = around("[", join(successors.map(|_| "^next".into())), "]");
        let next = if successors.is_empty() { "" } else { " ^next: \"sweep.end\"() : () -> ()" };

        let (properties, attributes) = self.dictionaries(samples)?;
        let name = def.stored_name.as_ref().unwrap_or(&def.name);
        let (regions, inputs, results) = (self.regions(), inputs.join(", "), results.join(", "));
        let op =
            format!("\"{name}\"({operands}){successors}{properties}{regions}{attributes} : ({inputs}) -> ({results})");
        Some(format!("\"sweep.case\"() ({{^entry({arguments}): {op}{next}}}) : () -> ()"))
    }

    fn regions(&self) -> String {
        let terminator = self.def.implicit_terminator.as_deref().unwrap_or("sweep.end");
        let regions = self.def.regions.iter().enumerate().filter_map(|(index, region)| {
            if self.present.contains(&Part::Region(index)) {
                Some(format!("{{\"{terminator}\"() : () -> ()}}"))
            } else {
                (!region.variadic).then(|| "{}".into())
            }
        });
        around(" (", join(regions), ")")
    }

    fn dictionaries(&self, samples: &mut Samples<'_>) -> Option<(String, String)> {
        let (mut properties, mut attributes) = (Vec::new(), Vec::new());
        for (index, property) in self.def.properties.iter().enumerate().filter(|(_, property)| is_stored(property)) {
            let is_present = self.present.contains(&Part::Slot(Slot::Property(index)));
            let value = match (self.sizes(property), &self.value) {
                (Some(sizes), _) => format!("array<i32{}>", around(": ", join(sizes.iter().map(usize::to_string)), "")),
                (None, Some(value)) if is_present => value.clone(),
                _ if is_present || property.presence == Presence::Required => self.sample(samples, index, property)?,
                _ => continue,
            };
            let entries = if property.storage == Storage::Dictionary { &mut attributes } else { &mut properties };
            entries.push(format!("{} = {value}", property.name_in_bytecode()));
        }
        Some((around(" <{", properties.join(", "), "}>"), around(" {", attributes.join(", "), "}")))
    }

    /// The value of a property that counts operands or results.
    fn sizes(&self, property: &PropertyDef) -> Option<Vec<usize>> {
        let counts = match &*property.name {
            OPERAND_SEGMENTS => self.counts(&self.def.operands, Slot::Operand),
            RESULT_SEGMENTS => self.counts(&self.def.results, Slot::Result),
            name => {
                let index = self.def.operands.iter().position(|group| group.arity == Arity::Nested(name.into()))?;
                return Some(vec![1; self.count(Slot::Operand(index))]);
            }
        };
        Some(counts.into_iter().map(|(_, count)| count).collect())
    }

    fn sample(&self, samples: &mut Samples<'_>, index: usize, property: &PropertyDef) -> Option<String> {
        let default = property.presence.default_value().and_then(|text| samples.attribute(text));
        let (class, ty) = (property.class_in_bytecode(), self.types.of(Slot::Property(index)));
        let value = match (property.storage, class, ty) {
            (Storage::OptionalInteger, ..) => samples.attribute("[4]")?,
            (_, AttrClass::Type, Some(ty)) => samples.ctx.attr(AttrKind::Type(ty)),
            (_, AttrClass::Any | AttrClass::Elements | AttrClass::Integer, Some(ty)) => samples.constant(ty)?,
            _ => {
                let values = samples.attributes_for(&self.def.name, &property.name, class, stored_type(property));
                values.iter().copied().find(|&value| Some(value) != default).or(values.first().copied())?
            }
        };
        samples.text(value.into())
    }
}

fn join(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

/// Nothing if there is nothing in between.
fn around(open: &str, text: String, close: &str) -> String {
    if text.is_empty() { text } else { format!("{open}{text}{close}") }
}
