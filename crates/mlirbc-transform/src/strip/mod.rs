//! Removing locations and the data of resources.

mod audit;

use std::convert::Infallible;

use mlirbc_ir::{Attr, AttrKind, Context, EditResult, Entity, Module, ResourceValue, Str};
use mlirbc_text::Grammar;

use self::audit::Audit;

/// LLVM's debug info names source files outside of locations, with this attribute.
const DEBUG_FILE: &str = "llvm.di_file";

/// Drops the bytes of all blobs. A dialect's blob keeps its key, and an external one goes altogether.
pub fn strip_resources(Module { ctx, external_resources, .. }: &mut Module) {
    let is_blob = |value: &Option<ResourceValue>| matches!(value, Some(ResourceValue::Blob { .. }));
    for resource in ctx.resources() {
        if is_blob(&ctx[resource].value) {
            ctx.set_resource_value(resource, None);
        }
    }
    for group in external_resources {
        group.entries.retain(|entry| entry.value.is_some() && !is_blob(&entry.value));
    }
}

/// Makes every location unknown, those inside attributes too, and blanks the file names of LLVM debug info.
///
/// # Errors
/// If a source path may be left in something that cannot be changed.
pub fn strip_locations(module: &mut Module, grammar: &Grammar) -> EditResult {
    let audit = Audit::new(&module.ctx)?;
    let Ok(()) = grammar.editor(module).rewrite(|ctx, entity| Ok::<_, Infallible>(erase(ctx, entity)));
    audit.check(module)
}

fn erase(ctx: &mut Context, entity: Entity) -> Entity {
    let Entity::Attr(attr) = entity else { return entity };
    match ctx[attr] {
        kind if kind.is_location() => Attr::UNKNOWN_LOCATION.into(),
        AttrKind::Dialect { name, .. } if ctx[name] == *DEBUG_FILE.as_bytes() => {
            let empty = Some(ctx.string_attr(Str::EMPTY));
            ctx.dialect_attr(DEBUG_FILE, &[empty, empty]).into()
        }
        _ => entity,
    }
}
