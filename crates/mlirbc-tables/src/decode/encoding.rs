//! The `encoding` lines of an `attr` or `type` entry.

use super::Result;
use crate::line::Line;
use crate::{Encoding, EntityDef, Wire};

/// encoding ::= `encoding` code (parameter `=` wire)*
pub(super) fn encoding(def: &EntityDef, line: Line<'_>) -> Result<Encoding> {
    let mut rest = line.rest();
    let code = rest.value("a code")?.parse().map_err(|_| line.error("expected a decimal code"))?;
    let mut fields = Vec::new();
    rest.each_field(|name, spelling| {
        let field = def.parameter(name).zip(spelling.and_then(|spelling| wire(def, spelling)));
        field.map(|field| fields.push(field)).is_some()
    })?;
    Ok(Encoding { code, fields })
}

/// wire ::= scalar | `[` scalar (`,` scalar)* `]` `?`? | (`number` | `elements`) `:` parameter
fn wire(def: &EntityDef, spelling: &str) -> Option<Wire> {
    if let Some(list) = spelling.strip_prefix('[') {
        let (items, suffix) = list.split_once(']')?;
        let items = items.split(',').map(scalar).collect::<Option<_>>()?;
        return match suffix {
            "" => Some(Wire::List(items)),
            "?" => Some(Wire::OptionalList(items)),
            _ => None,
        };
    }
    match spelling.split_once(':') {
        Some(("number", ty)) => def.parameter(ty).map(Wire::Number),
        Some(("elements", ty)) => def.parameter(ty).map(Wire::Elements),
        _ if spelling == "byte+signed" => Some(Wire::OptionalSigned),
        _ if spelling == "unsigned?" => Some(Wire::OptionalUnsigned),
        _ => scalar(spelling),
    }
}

fn scalar(spelling: &str) -> Option<Wire> {
    Some(match spelling {
        "unsigned" => Wire::Unsigned,
        "signed" => Wire::Signed,
        "byte" => Wire::Byte,
        "f64" => Wire::Double,
        "string" => Wire::String,
        "attr" => Wire::Attribute,
        "attr?" => Wire::OptionalAttribute,
        "byte+attr" => Wire::FlaggedAttribute(Wire::Byte.into()),
        "unsigned+attr" => Wire::FlaggedAttribute(Wire::Unsigned.into()),
        "type" => Wire::Type,
        _ => Wire::ShortAttribute(spelling.strip_prefix("attr:")?.parse().ok()?),
    })
}
