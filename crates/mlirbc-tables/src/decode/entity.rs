//! The lines of an `attr` or `type` entry.

use super::encoding::encoding;
use super::format::{Scope, SyntaxLines};
use super::{Apply, Decoder, Edit, Faults, Result, attribute_class, edit_part, setting, unless_empty};
use crate::decode::Directives;
use crate::line::Line;
use crate::{Alias, AttrClass, EntityDef, ParameterDef, ParameterKind};

/// An attribute or type whose lines are being read.
pub(crate) struct EntityDecoder<'a> {
    def: EntityDef,
    syntax: SyntaxLines<'a>,
    /// The `encoding` lines, whose names are resolved last.
    encodings: Vec<Line<'a>>,
}

impl Decoder for EntityDecoder<'_> {
    type Def = EntityDef;

    fn new(name: &str) -> Self {
        Self {
            def: EntityDef { name: name.into(), ..EntityDef::default() },
            syntax: SyntaxLines::default(),
            encodings: Vec::new(),
        }
    }

    fn finish(mut self, tables: &dyn Directives, faults: &mut Faults) -> EntityDef {
        for line in self.encodings {
            match encoding(&self.def, line) {
                Ok(encoding) => self.def.encodings.push(encoding),
                Err(fault) => faults.push(fault),
            }
        }
        self.def.syntax = self.syntax.resolve(Scope::Entity(&self.def), tables, faults);
        self.def
    }
}

impl<'a> Apply<'a> for EntityDecoder<'a> {
    fn apply(&mut self, line: Line<'a>, edit: Edit) -> Result<()> {
        let def = &mut self.def;
        match line.keyword() {
            "param" => {
                if let Some((parameter, fields)) = edit_part(&mut def.parameters, |part| &mut part.name, line, edit)? {
                    fields.each_field(|key, value| set_parameter_field(parameter, key, value).is_some())?;
                }
            }
            "typed" => def.typed = edit != Edit::Remove,
            "layout" => def.layout = edit != Edit::Remove,
            "shaped" => def.shaped = edit != Edit::Remove,
            "absent" => def.absent = edit != Edit::Remove,
            "encoding" if edit == Edit::Remove => self.encodings.clear(),
            "encoding" => self.encodings.push(line),
            "stands-for" => def.stands_for = setting(line, edit)?,
            "with" => def.data.apply(line, edit)?,
            "alias" => def.alias = setting(line, edit)?.map(Alias::Fixed),
            "alias-hook" => def.alias = setting(line, edit)?.map(Alias::Hook),
            _ => return self.syntax.apply(line, edit, "an attribute or type"),
        }
        Ok(())
    }
}

fn set_parameter_field(parameter: &mut ParameterDef, key: &str, value: Option<&str>) -> Option<()> {
    match (key, value) {
        ("optional", None) => parameter.optional = true,
        ("absent", None) => parameter.absent = true,
        ("integers-only" | "any-type", None) => parameter.integers_only = key == "integers-only",
        ("required", None) => (parameter.optional, parameter.default) = (false, None),
        ("default", Some(value)) => (parameter.optional, parameter.default) = (true, unless_empty(value)),
        ("list", None) if !matches!(parameter.kind, ParameterKind::List(_)) => {
            parameter.kind = ParameterKind::List(Box::new(std::mem::take(&mut parameter.kind)));
        }
        _ => parameter.kind = parameter_kind(key, value)?,
    }
    Some(())
}

pub(super) fn parameter_kind(key: &str, value: Option<&str>) -> Option<ParameterKind> {
    if let Some(class) = key.strip_prefix("attr:") {
        return attribute_class(class, value).map(ParameterKind::Attribute);
    }
    Some(match (key, value) {
        ("bool", None) => ParameterKind::Bool,
        ("float", None) => ParameterKind::Float,
        ("string", None) => ParameterKind::String,
        ("affine-map", None) => ParameterKind::AffineMap,
        ("enum", Some(name)) => ParameterKind::Enum(name.into()),
        ("hook", Some(name)) => ParameterKind::Hook(name.into()),
        ("type", name) => ParameterKind::Type(name.map(Into::into)),
        ("attr", name) => ParameterKind::Attribute(name.map_or(AttrClass::Any, |name| AttrClass::Dialect(name.into()))),
        (_, None) => {
            let width = key.strip_prefix(['i', 'u'])?.parse().ok().filter(|width| (1..=64).contains(width))?;
            ParameterKind::Integer { width, signed: key.starts_with('i') }
        }
        _ => return None,
    })
}
