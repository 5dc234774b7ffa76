//! Attributes and types, to and from VHLO's copies of them.
//!
//! The builtin containers are converted here by their structure. Every other copy names its original in a
//! `stands-for` line, and has parameters of the same names, or of those in its `with parameters` line.

mod read;
mod write;

use mlirbc_ir::{Attr, AttrKind, Context, Entity, Type};
use mlirbc_tables::{EntityDef, Kind, Term};
use mlirbc_text::{EntryPrinter, Grammar};
pub(super) use read::EntityReader;
pub(super) use write::EntityWriter;

const ARRAY: &str = "vhlo.array_v1";
const BOOL: &str = "vhlo.bool_v1";
const BUFFER: &str = "vhlo.buffer_v1";
const COMPLEX: &str = "vhlo.complex_v1";
const DICTIONARY: &str = "vhlo.dict_v1";
const FLOAT: &str = "vhlo.float_v1";
const FUNCTION: &str = "vhlo.func_v1";
const INTEGER: &str = "vhlo.integer_v1";
const STRING: &str = "vhlo.string_v1";
const TENSOR: &str = "vhlo.tensor_v1";
const TUPLE: &str = "vhlo.tuple_v1";
const TYPE: &str = "vhlo.type_v1";
const UNRANKED_TENSOR: &str = "vhlo.unranked_tensor_v1";

/// For each parameter of a copy, its position in the original.
fn positions(copy: &EntityDef, original: &EntityDef) -> Option<Vec<usize>> {
    match copy.data.get("parameters") {
        Some(names) => names.iter().map(|name| original.parameter(Term::as_word(name)?)).collect(),
        None => copy.parameters.iter().map(|parameter| original.parameter(&parameter.name)).collect(),
    }
}

fn dialect_entity(ctx: &mut Context, kind: Kind, name: &str, parameters: &[Option<Attr>]) -> Entity {
    match kind {
        Kind::Type => ctx.dialect_type(name, parameters).into(),
        _ => ctx.dialect_attr(name, parameters).into(),
    }
}

/// `the type f32`, for a message.
fn describe(ctx: &Context, grammar: &Grammar, entity: Entity) -> String {
    let kind = if let Entity::Type(_) = entity { "type" } else { "attribute" };
    format!("the {kind} {}", EntryPrinter::new(ctx, grammar).describe(entity))
}

/// `array<i64: 1, 2>` as `dense<[1, 2]>`, and the same for `i1`. Any other attribute stays as it is.
pub(super) fn as_tensor(ctx: &mut Context, attr: Attr) -> Attr {
    let AttrKind::DenseArray { element: element @ (Type::I64 | Type::I1), .. } = ctx[attr] else { return attr };
    let Some(numbers) = ctx.as_integers(attr) else { return attr };
    let ty = ctx.tensor(&[numbers.len() as i64], element);
    ctx.dense_integers(ty, &numbers).unwrap_or(attr)
}

/// `"f"` as `@f`, and the same for each item of an array.
pub(super) fn as_symbols(ctx: &mut Context, attr: Attr) -> Attr {
    let symbol =
        |ctx: &mut Context, attr| if let AttrKind::String(name) = ctx[attr] { ctx.symbol_ref(name) } else { attr };
    let Some(items) = ctx.as_array(attr).map(<[_]>::to_vec) else { return symbol(ctx, attr) };
    let items: Vec<_> = items.into_iter().map(|item| symbol(ctx, item)).collect();
    ctx.array(&items)
}
