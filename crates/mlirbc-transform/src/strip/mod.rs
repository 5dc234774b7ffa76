//! Removing locations and the data of resources.

mod audit;
mod paths;

use mlirbc_ir::{Attr, AttrKind, Context, EditResult, Entity, IdMap, Module, ResourceValue, Str};
use mlirbc_tables::{AttrClass, EntityDef, ParameterDef, ParameterKind, Profile};
use mlirbc_text::Grammar;

use self::audit::{Audit, refusal};
pub use self::paths::SourcePaths;

/// LLVM's debug info names source files outside of locations, in these parameters of these attributes.
const PATH_PARAMETERS: [(&str, &str); 5] = [
    ("llvm.di_file", "name"),
    ("llvm.di_file", "directory"),
    ("llvm.di_compile_unit", "splitDebugFilename"),
    ("llvm.di_module", "includePath"),
    ("llvm.di_module", "apinotes"),
];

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

/// Makes every location unknown, those inside attributes too, and blanks the paths in LLVM debug info. Gives the paths,
/// so that the file can be searched for them before it is written.
///
/// # Errors
/// If a source path may be left in something that cannot be changed.
pub fn strip_locations(module: &mut Module, grammar: &Grammar) -> EditResult<SourcePaths> {
    let profile = &grammar.profile;
    let paths = SourcePaths::new(file_names(&module.ctx, profile))
        .map_err(|error| refusal(None, format_args!("too many source paths to search for: {error}")))?;
    // A dialect may have locations of its own, which only their place shows to be such.
    let body = &mut module.body;
    for op in body.walk(module.root).collect::<Vec<_>>() {
        body.set_location(op, Attr::UNKNOWN_LOCATION);
        for argument in body.block_arguments(op).collect::<Vec<_>>() {
            body.set_argument_location(argument, Attr::UNKNOWN_LOCATION);
        }
    }
    let erased = grammar.editor(module).rewrite(|ctx, entity| erase(ctx, profile, entity));
    erased.map_err(|(op, cause)| refusal(Some(op), cause))?;
    Audit { paths: &paths }.check(module)?;
    Ok(paths)
}

fn holds_path(def: &EntityDef, parameter: &ParameterDef) -> bool {
    PATH_PARAMETERS.contains(&(&def.name, &parameter.name))
}

/// The names of files and folders in all locations and debug info.
fn file_names<'a>(ctx: &'a Context, profile: &Profile) -> impl Iterator<Item = &'a [u8]> {
    let (mut names, mut is_listed) = (Vec::new(), IdMap::<Str, bool>::default());
    for attr in ctx.attrs() {
        match ctx[attr] {
            AttrKind::FileLocation { file, .. } | AttrKind::FileRange { file, .. } if !is_listed[file] => {
                is_listed[file] = true;
                names.push(&ctx[file]);
            }
            AttrKind::Dialect { name, parameters, .. } if let Some(def) = profile.attribute(&ctx[name]) => {
                let given = def.parameters.iter().zip(&ctx[parameters]).filter(|(part, _)| holds_path(&def, part));
                // A folder at the top, such as `/tmp`, tells nothing and is part of innocent strings.
                let is_telling = |path: &&[u8]| path.iter().skip(1).any(|byte| b"/\\".contains(byte));
                names.extend(given.filter_map(|(_, &value)| ctx.as_string(value?)).filter(is_telling));
            }
            _ => {}
        }
    }
    names.into_iter()
}

/// What an attribute becomes once all that it holds is erased.
fn erase(ctx: &mut Context, profile: &Profile, entity: Entity) -> Result<Entity, String> {
    let Entity::Attr(attr) = entity else { return Ok(entity) };
    if ctx[attr].is_location() {
        return Ok(Attr::UNKNOWN_LOCATION.into());
    }
    let AttrKind::Dialect { name, parameters, ty } = ctx[attr] else { return Ok(entity) };
    let Some(def) = profile.attribute(&ctx[name]) else { return Ok(entity) };
    let mut values = ctx[parameters].to_vec();
    for (parameter, value) in def.parameters.iter().zip(&mut values).filter(|(_, value)| value.is_some()) {
        if holds_path(&def, parameter) {
            *value = (!parameter.optional).then(|| ctx.string_attr(Str::EMPTY));
        } else if parameter.kind == ParameterKind::Attribute(AttrClass::FusedLocation) {
            if !parameter.optional {
                return Err(format!("`{}` of `#{}` cannot be an unknown location", parameter.name, def.name));
            }
            *value = None;
        }
    }
    let parameters = ctx.list(&values);
    Ok(ctx.attr(AttrKind::Dialect { name, parameters, ty }).into())
}
