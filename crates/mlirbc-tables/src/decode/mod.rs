//! From the lines of an entry and its patches to a definition.
//!
//! Decoding applies one line after another to an empty definition. A line sets only what it names,
//! which is all that a patch needs. Names of variables are resolved last.

mod encoding;
mod entity;
mod enumeration;
mod expression;
mod format;
mod hook_data;
mod op;

use crate::limits::MAX_PARTS;
use crate::line::Line;
use crate::{AttrClass, DialectDef, Switches, TableError};

pub(crate) use entity::EntityDecoder;
pub(crate) use format::Directive;
pub(crate) use op::OpDecoder;

type Result<T> = std::result::Result<T, TableError>;

/// What a line may do to the named part, such as an operand, that it is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Edit {
    /// Append it. This is every line of a definition, and an `add` line of a patch.
    Add,
    /// Change the fields that the line gives.
    Change,
    /// Change them if it is there, as a patch by pattern does.
    ChangeIfPresent,
    /// Delete it.
    Remove,
}

/// Where decoding puts faults. It goes on after one, so that a syntax patch which does not fit an
/// older release's op cannot take that op's layout away.
pub(crate) type Faults = Vec<TableError>;

/// Builds one kind of definition.
pub(crate) trait Decoder {
    type Def;

    fn new(name: &str) -> Self;

    fn finish(self, tables: &dyn Directives, faults: &mut Faults) -> Self::Def;
}

/// Takes the lines of one kind of definition.
pub(crate) trait Apply<'a>: Decoder {
    fn apply(&mut self, line: Line<'a>, edit: Edit) -> Result<()>;
}

/// Finds, appends or deletes the part that a line names, and gives it with the rest of the line.
fn edit_part<'p, 'a, T: Default>(
    parts: &'p mut Vec<T>,
    name_of: fn(&mut T) -> &mut String,
    line: Line<'a>,
    edit: Edit,
) -> Result<Option<(&'p mut T, Line<'a>)>> {
    if parts.len() >= MAX_PARTS {
        return Err(line.error(format!("an entry may have at most {MAX_PARTS} `{}` lines", line.keyword())));
    }
    let mut rest = line.rest();
    let name = rest.value("a name")?;
    let position = match name.strip_prefix('#').filter(|_| edit != Edit::Add) {
        Some(number) => number.parse().ok().filter(|&position| position < parts.len()),
        None => parts.iter_mut().position(|part| name_of(part) == name),
    };
    let fault = |problem: &str| Err(line.error(format!("{} `{}` {problem}", line.keyword(), name.escape_debug())));
    let position = match (edit, position) {
        (Edit::Add, Some(_)) => return fault("is already there"),
        (Edit::Add, None) => {
            let mut part = T::default();
            *name_of(&mut part) = name.into();
            // Parts are large and few.
            parts.reserve_exact(1);
            parts.push(part);
            parts.len() - 1
        }
        (Edit::Change | Edit::ChangeIfPresent, Some(position)) => position,
        (Edit::ChangeIfPresent, None) => return Ok(None),
        (Edit::Remove, Some(position)) => {
            parts.remove(position);
            return Ok(None);
        }
        (_, None) => return fault("is not in the patched entry; `add` before the line adds it"),
    };
    Ok(Some((&mut parts[position], rest)))
}

/// The value of a line that has one, or nothing if the line is being removed.
fn setting(line: Line<'_>, edit: Edit) -> Result<Option<String>> {
    if edit == Edit::Remove { Ok(None) } else { Ok(Some(line.rest().only("a name")?.into())) }
}

/// A field's value, where an empty one clears what a lower layer set.
fn unless_empty(value: &str) -> Option<String> {
    (!value.is_empty()).then(|| value.into())
}

pub(crate) fn attribute_class(key: &str, value: Option<&str>) -> Option<AttrClass> {
    Some(match (key, value) {
        ("any", None) => AttrClass::Any,
        ("unit", None) => AttrClass::Unit,
        ("bool", None) => AttrClass::Bool,
        ("integer", None) => AttrClass::Integer,
        ("float", None) => AttrClass::Float,
        ("string", None) => AttrClass::String,
        ("symbol-name", None) => AttrClass::SymbolName,
        ("symbol-ref", None) => AttrClass::SymbolRef,
        ("type", None) => AttrClass::Type,
        ("array", None) => AttrClass::Array,
        ("dictionary", None) => AttrClass::Dictionary,
        ("elements", None) => AttrClass::Elements,
        ("affine-map", None) => AttrClass::AffineMap,
        ("integer-set", None) => AttrClass::IntegerSet,
        ("location", None) => AttrClass::Location,
        ("fused-location", None) => AttrClass::FusedLocation,
        ("dense-array", Some(element)) => AttrClass::DenseArray(element.into()),
        ("enum", Some(name)) => AttrClass::Enum(name.into()),
        ("attr", Some(name)) => AttrClass::Dialect(name.into()),
        _ => return None,
    })
}

impl Decoder for DialectDef {
    type Def = Self;

    fn new(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    fn finish(self, _: &dyn Directives, _: &mut Faults) -> Self {
        self
    }
}

impl Apply<'_> for DialectDef {
    fn apply(&mut self, line: Line<'_>, edit: Edit) -> Result<()> {
        if line.keyword() == "with" {
            return self.data.apply(line, edit);
        }
        if line.keyword() == "version" {
            self.version = (edit != Edit::Remove).then(|| line.rest().number()).transpose()?;
            return Ok(());
        }
        let flag = match line.text {
            "open-ops" => &mut self.open_ops,
            "open-entities" => &mut self.open_entities,
            "layouts-only" => &mut self.layouts_only,
            "always-verified" => &mut self.always_verified,
            "absent" => &mut self.absent,
            "bare-ops" => &mut self.bare_ops,
            _ => return Err(line.unknown("a dialect")),
        };
        *flag = edit != Edit::Remove;
        Ok(())
    }
}

impl Decoder for Switches {
    type Def = Self;

    fn new(_: &str) -> Self {
        Self::default()
    }

    fn finish(self, _: &dyn Directives, _: &mut Faults) -> Self {
        self
    }
}

impl Apply<'_> for Switches {
    fn apply(&mut self, line: Line<'_>, _: Edit) -> Result<()> {
        let (name, value) = (line.keyword(), line.rest().only("a value")?);
        self.set(name, value).ok_or_else(|| {
            line.error(format!("no switch `{}` takes the value `{}`", name.escape_debug(), value.escape_debug()))
        })
    }
}

/// Where a format finds the directives that tables define.
pub(crate) trait Directives {
    fn directive(&self, name: &str) -> Option<Directive<'_>>;
}
