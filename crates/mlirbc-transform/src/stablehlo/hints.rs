//! Shardy's hints in a program that is not sharded.
//!
//! JAX puts a sharding rule on many custom calls, and shardings over an empty mesh on random keys and placed arrays.
//! They say nothing where there is one device, and must not keep the program from a reader without Shardy.

use std::convert::Infallible;

use mlirbc_ir::{Attr, AttrKind, Context, DialectEntity, EditResult, Entity, Module, NamedAttr};
use mlirbc_text::Grammar;

const RULE: &str = "sdy.sharding_rule";
const SHARDING: &str = "sdy.sharding";
const MESH: &str = "sdy.mesh";

/// Whether a module has Shardy's hints, and no mesh with several devices or a chosen one.
pub fn has_idle_shardings(Module { ctx, .. }: &Module) -> bool {
    let may_be_real_mesh = |attr: Attr| match ctx.dialect_entity(attr.into()) {
        Some(DialectEntity::Verbatim { dialect, body }) => {
            ctx[dialect] == *b"sdy" && !ctx[body].starts_with(b"op_sharding_rule")
        }
        _ => ctx.attr_parameters(attr, MESH).is_some_and(|mesh| !is_one_device(ctx, mesh)),
    };
    [RULE, MESH].iter().any(|name| ctx.find_str(name).is_some()) && !ctx.attrs().any(may_be_real_mesh)
}

fn is_one_device(ctx: &Context, mesh: &[Option<Attr>]) -> bool {
    let items = |list: Option<Attr>| list.and_then(|list| ctx.as_array(list)).unwrap_or_default();
    let size = |&axis: &Attr| ctx.as_integer((*ctx.attr_parameters(axis, "sdy.mesh_axis")?.last()?)?);
    matches!(*mesh, [axes, ids] if items(ids).is_empty() && items(axes).iter().all(|axis| size(axis) == Some(1)))
}

/// Removes the hints and the meshes of a module for which [`has_idle_shardings`] holds.
///
/// # Errors
/// If an op of Shardy that is more than a hint uses a mesh.
pub fn remove_idle_shardings(module: &mut Module, grammar: &Grammar) -> EditResult {
    let mut editor = grammar.editor(module);
    let Ok(()) = editor.rewrite(|ctx, entity| Ok::<_, Infallible>(without_hints(ctx, entity)));
    let (mut meshes, mut is_mesh_used) = (Vec::new(), false);
    for op in editor.ops() {
        match editor.op(op).name() {
            b"sdy.sharding_constraint" | b"sdy.reshard" | b"sdy.propagation_barrier" => {
                let operands = editor.op(op).operands().to_vec();
                editor.replace_op(op, &operands)?;
            }
            b"sdy.sharding_group" => editor.erase(op)?,
            b"sdy.mesh" => meshes.push(op),
            name => is_mesh_used |= name.starts_with(b"sdy."),
        }
    }
    meshes.into_iter().filter(|_| !is_mesh_used).try_for_each(|mesh| editor.erase(mesh))
}

fn without_hints(ctx: &mut Context, entity: Entity) -> Entity {
    let Entity::Attr(attr) = entity else { return entity };
    let AttrKind::Dictionary(entries) = ctx[attr] else { return entity };
    let is_hint = |entry: &NamedAttr| [RULE, SHARDING].iter().any(|name| ctx[entry.name] == *name.as_bytes());
    let kept: Vec<_> = ctx[entries].iter().copied().filter(|entry| !is_hint(entry)).collect();
    ctx.sorted_dictionary(&kept).into()
}
