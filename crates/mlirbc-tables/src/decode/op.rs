//! The lines of an `op` entry.

use super::expression::{self, is_equation};
use super::format::{Scope, SyntaxLines};
use super::{Apply, Decoder, Edit, Faults, Result, attribute_class, edit_part, setting, unless_empty};
use crate::decode::Directives;
use crate::line::Line;
use crate::{
    Arity, AttrClass, Constraint, DerivedType, OPERAND_SEGMENTS, OpDef, PartDef, Presence, PropertyDef,
    RESULT_SEGMENTS, Slot, Storage, Traits, ValueDef,
};

/// An op whose lines are being read.
pub(crate) struct OpDecoder<'a> {
    def: OpDef,
    syntax: SyntaxLines<'a>,
    /// The `same-type` and `derive` lines, whose names are resolved last.
    type_rules: Vec<Line<'a>>,
    lets: Vec<Line<'a>>,
}

impl Decoder for OpDecoder<'_> {
    type Def = OpDef;

    fn new(name: &str) -> Self {
        let def = OpDef { name: name.into(), ..OpDef::default() };
        Self { def, syntax: SyntaxLines::default(), type_rules: Vec::new(), lets: Vec::new() }
    }

    fn finish(mut self, tables: &dyn Directives, faults: &mut Faults) -> OpDef {
        // A patch may have added properties after the segment sizes.
        self.def.properties.sort_by_key(|property| [OPERAND_SEGMENTS, RESULT_SEGMENTS].contains(&&*property.name));
        let equations: Vec<_> = self.type_rules.extract_if(.., |line| is_equation(*line)).collect();
        for line in self.type_rules {
            faults.extend(add_type_rule(&mut self.def, line).err());
        }
        expression::declare_locals(&mut self.def, &self.lets);
        self.def.syntax = self.syntax.resolve(Scope::Op(&self.def), tables, faults);
        expression::resolve(&mut self.def, &self.lets, &equations, faults);
        self.def
    }
}

impl<'a> Apply<'a> for OpDecoder<'a> {
    fn apply(&mut self, line: Line<'a>, edit: Edit) -> Result<()> {
        let def = &mut self.def;
        match line.keyword() {
            "operand" => edit_values(&mut def.operands, line, edit)?,
            "result" => edit_values(&mut def.results, line, edit)?,
            "region" => edit_parts(&mut def.regions, line, edit)?,
            "successor" => edit_parts(&mut def.successors, line, edit)?,
            "property" => {
                if let Some((property, fields)) = edit_part(&mut def.properties, |part| &mut part.name, line, edit)? {
                    fields.each_field(|key, value| set_property_field(property, key, value).is_some())?;
                }
            }
            "traits" => line.rest().each_field(|key, value| {
                let known = Traits::from_keyword(key).filter(|_| value.is_none());
                known.map(|flag| def.traits.set(flag, edit != Edit::Remove)).is_some()
            })?,
            "implicit-terminator" => def.implicit_terminator = setting(line, edit)?,
            "default-dialect" => def.default_dialect = setting(line, edit)?,
            "infer" => def.hooks.infer = setting(line, edit)?,
            "finish" => def.hooks.finish = setting(line, edit)?,
            "verify" => def.hooks.verify = setting(line, edit)?,
            "verify-regions" => def.hooks.verify_regions = setting(line, edit)?,
            "checks" => edit_names(&mut def.hooks.checks, line, edit)?,
            "parents" => edit_names(&mut def.parents, line, edit)?,
            "with" => def.data.apply(line, edit)?,
            "complete" => def.hooks.complete = setting(line, edit)?,
            "absent" => def.absent = edit != Edit::Remove,
            "stored-as" => def.stored_name = setting(line, edit)?,
            "names" => def.hooks.names = setting(line, edit)?,
            "let" if edit == Edit::Remove => self.lets.clear(),
            "let" => self.lets.push(line),
            rule @ ("same-type" | "derive") if edit == Edit::Remove => {
                self.type_rules.retain(|other| other.keyword() != rule);
            }
            "same-type" | "derive" => self.type_rules.push(line),
            _ => return self.syntax.apply(line, edit, "an op"),
        }
        Ok(())
    }
}

impl Traits {
    /// Each trait with its word in a table.
    pub(crate) const KEYWORDS: [(Self, &str); 9] = [
        (Self::TERMINATOR, "terminator"),
        (Self::NO_TERMINATOR, "no-terminator"),
        (Self::SINGLE_BLOCK, "single-block"),
        (Self::ISOLATED, "isolated"),
        (Self::GRAPH_REGIONS, "graph-regions"),
        (Self::SYMBOL, "symbol"),
        (Self::SYMBOL_TABLE, "symbol-table"),
        (Self::NO_REGION_ARGUMENTS, "no-region-arguments"),
        (Self::COMPATIBLE_SHAPES, "compatible-shapes"),
    ];

    fn from_keyword(word: &str) -> Option<Self> {
        Self::KEYWORDS.into_iter().find(|(_, keyword)| *keyword == word).map(|(flag, _)| flag)
    }
}

/// Adds the names on a line to a list, or removes them. Removing with no name empties the list.
fn edit_names(names: &mut Vec<String>, line: Line<'_>, edit: Edit) -> Result<()> {
    if edit == Edit::Remove && line.rest().text.is_empty() {
        names.clear();
    }
    line.rest().each_field(|name, value| {
        names.retain(|other| other != name);
        names.extend((edit != Edit::Remove).then(|| name.into()));
        value.is_none()
    })
}

fn edit_values(values: &mut Vec<ValueDef>, line: Line<'_>, edit: Edit) -> Result<()> {
    let Some((group, fields)) = edit_part(values, |group| &mut group.name, line, edit)? else { return Ok(()) };
    fields.each_field(|key, value| {
        match (key, value) {
            ("one", None) => group.arity = Arity::One,
            ("optional", None) => group.arity = Arity::Optional,
            ("variadic", None) => group.arity = Arity::Variadic,
            ("absent" | "present", None) => group.absent = key == "absent",
            ("nested", Some(sizes)) => group.arity = Arity::Nested(sizes.into()),
            ("fixed", Some(ty)) => group.fixed_type = unless_empty(ty),
            ("type", Some(name)) => group.dialect_type = unless_empty(name),
            ("is", Some(text)) => {
                group.constraint = Constraint::parse(text);
                return group.constraint.is_some();
            }
            ("name", Some(name)) => group.printed_name = unless_empty(name),
            _ => return false,
        }
        true
    })
}

fn edit_parts(parts: &mut Vec<PartDef>, line: Line<'_>, edit: Edit) -> Result<()> {
    let Some((part, fields)) = edit_part(parts, |part| &mut part.name, line, edit)? else { return Ok(()) };
    fields.each_field(|key, value| {
        part.variadic = key == "variadic";
        matches!((key, value), ("one" | "variadic", None))
    })
}

fn set_property_field(property: &mut PropertyDef, key: &str, value: Option<&str>) -> Option<()> {
    match (key, value) {
        ("required", None) => property.presence = Presence::Required,
        ("optional", None) => property.presence = Presence::Optional,
        ("filled", Some(value)) => property.presence = Presence::Filled(value.into()),
        ("implied", Some(value)) => property.presence = Presence::Implied(value.into()),
        ("of", Some(ty)) => property.value_type = unless_empty(ty),
        ("omits-default", None) => property.omits_default = true,
        ("as", Some(name)) => property.stored_name = unless_empty(name),
        ("kept", Some(fields)) => {
            let mut kept = PropertyDef::default();
            for field in fields.split_ascii_whitespace() {
                let (key, value) = field.split_once('=').map_or((field, None), |(key, value)| (key, Some(value)));
                set_property_field(&mut kept, key, value)?;
            }
            property.kept_as = Some((kept.class, kept.value_type));
        }
        ("since", Some(version)) => property.since = Some(version.parse().ok()?),
        ("stored", Some(storage)) => property.storage = storage_named(storage)?,
        ("segments", None) => {
            property.storage = Storage::Segments;
            property.class = AttrClass::DenseArray("i32".into());
        }
        _ => {
            property.class = attribute_class(key, value)?;
            property.value_type = property.class.implied_value_type().map(Into::into);
        }
    }
    Some(())
}

impl AttrClass {
    /// The value type that a table need not state.
    pub(crate) fn implied_value_type(&self) -> Option<&'static str> {
        match self {
            Self::Bool => Some("i1"),
            Self::Unit | Self::String | Self::SymbolName | Self::SymbolRef | Self::Type => Some("none"),
            Self::Array | Self::Dictionary | Self::AffineMap | Self::IntegerSet => Some("none"),
            _ => None,
        }
    }
}

fn storage_named(name: &str) -> Option<Storage> {
    Some(match name {
        "attribute" => Storage::Attribute,
        "dictionary" => Storage::Dictionary,
        "flag" => Storage::Flag,
        "flags" => Storage::Flags,
        "integer" => Storage::Integer,
        "optional-integer" => Storage::OptionalInteger,
        "string" => Storage::String,
        "nowhere" => Storage::Nowhere,
        "derived" => Storage::Derived,
        _ => return None,
    })
}

/// rule ::= `same-type` name+ | `derive` target hook source
fn add_type_rule(def: &mut OpDef, line: Line<'_>) -> Result<()> {
    let slot = |rest: &mut Line<'_>| {
        let name = rest.value("the name of an operand, result or property")?;
        def.slot(name).ok_or_else(|| line.error(format!("no operand, result or property is named `{name}`")))
    };
    let mut rest = line.rest();
    let first = slot(&mut rest)?;
    if line.keyword() == "derive" {
        let hook = rest.value("the name of a type transform")?.into();
        let source = slot(&mut rest)?;
        rest.each_field(|_, _| false)?;
        def.derived_types.push(DerivedType { target: first, source, hook });
    } else {
        let mut slots = vec![first];
        while !rest.text.is_empty() {
            slots.push(slot(&mut rest)?);
        }
        def.same_types.push(slots);
    }
    Ok(())
}

impl OpDef {
    /// The operand group, result group or property with a name.
    pub fn slot(&self, name: &str) -> Option<Slot> {
        let among = |groups: &[ValueDef]| groups.iter().position(|group| group.name == name);
        let property = || self.properties.iter().position(|property| property.name == name).map(Slot::Property);
        among(&self.operands).map(Slot::Operand).or_else(|| among(&self.results).map(Slot::Result)).or_else(property)
    }
}
