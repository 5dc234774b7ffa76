//! Hooks for the ops that other releases shape differently, in what follows from the rest of the op.

use mlirbc_ir::{Attr, Body, Context, DYNAMIC, EditResult, Editor, Module, NamedAttr, Op, OpRef, Type, Values};
use mlirbc_tables::{OPERAND_SEGMENTS, Profile};
use mlirbc_text::{Hook, HookSet};

use crate::upstream::llvm::{GENERAL_MODE, THREAD_LOCAL, THREAD_MODE};

use crate::upstream::linalg::maps::MEMOIZED;

pub(crate) const HOOKS: HookSet = HookSet {
    namespace: "releases",
    hooks: &[
        ("call_segments", Hook::Finish(call_segments)),
        ("loop_segments", Hook::Finish(loop_segments)),
        ("unpack_segments", Hook::Finish(unpack_segments)),
        ("output_shape", Hook::Finish(output_shape)),
        ("in_bounds", Hook::Rewrite(in_bounds)),
        ("dynamic_basis", Hook::Rewrite(dynamic_basis)),
        ("add_result", Hook::Rewrite(add_result)),
        ("drop_result", Hook::Finish(|_, body, op, _| body.set_results(op, Values::default()))),
        ("forget_maps", Hook::Rewrite(forget_maps)),
        ("add_init_argument", Hook::Rewrite(add_init_argument)),
        ("drop_init_argument", Hook::Finish(drop_init_argument)),
        ("join_thread_modes", Hook::Finish(join_thread_modes)),
        ("forget_thread_mode", Hook::Rewrite(forget_thread_mode)),
        ("properties_to_attributes", Hook::Rewrite(properties_to_attributes)),
    ],
};

/// A call without operand bundles passes all its operands to the callee.
fn call_segments(ctx: &mut Context, body: &mut Body, op: Op, _: &Profile) {
    derive(ctx, body, op, OPERAND_SEGMENTS, |ctx, body| {
        Some(ctx.dense_array(Type::I32, &[body.operands(op).len() as i64, 0]))
    });
}

/// The maps of an `affine.for` say how many operands its bounds take. The others are initial values.
fn loop_segments(ctx: &mut Context, body: &mut Body, op: Op, _: &Profile) {
    derive(ctx, body, op, OPERAND_SEGMENTS, |ctx, body| {
        let inputs = |name| {
            let map = ctx.as_affine_map(OpRef { ctx, body, id: op }.get(name)?)?;
            Some(i64::from(map.dims) + i64::from(map.symbols))
        };
        let (lower, upper) = (inputs("lowerBoundMap")?, inputs("upperBoundMap")?);
        let inits = Some(body.operands(op).len() as i64 - lower - upper).filter(|&count| count >= 0)?;
        Some(ctx.dense_array(Type::I32, &[lower, upper, inits]))
    });
}

/// IREE's parser gives `linalg.unpack` the segment sizes of `linalg.pack`, as an ordinary attribute.
fn unpack_segments(ctx: &mut Context, body: &mut Body, op: Op, _: &Profile) {
    let view = OpRef { ctx, body, id: op };
    if view.get(OPERAND_SEGMENTS).is_none() {
        let mut entries = view.attributes().to_vec();
        let value = ctx.dense_array(Type::I32, &[1, 1, 0, body.operands(op).len() as i64 - 2]);
        entries.push(NamedAttr { name: ctx.str(OPERAND_SEGMENTS), value });
        body.set_attributes(op, ctx.dictionary(&mut entries));
    }
}

/// An expanded shape is that of the result, if it is static. A dynamic size would need an operand.
fn output_shape(ctx: &mut Context, body: &mut Body, op: Op, _: &Profile) {
    derive(ctx, body, op, "static_output_shape", |ctx, body| {
        let shape = ctx.shape(*body.value_types(body.results(op)).first()?)?.to_vec();
        (!shape.contains(&DYNAMIC)).then(|| ctx.dense_array(Type::I64, &shape))
    });
}

/// A transfer that does not say which dimensions stay in bounds promises it of none.
fn in_bounds(editor: &mut Editor<'_>, op: Op) -> EditResult {
    let view = editor.op(op);
    let map = view.get("permutation_map").and_then(|map| view.ctx.as_affine_map(map));
    let (Some(map), None) = (map, view.get("in_bounds")) else { return Ok(()) };
    let flags = vec![Attr::FALSE; view.ctx[map.results].len()];
    let flags = editor.ctx().array(&flags);
    editor.set_attribute(op, "in_bounds", flags)
}

/// An `affine.delinearize_index` without a static basis has all of its basis as operands.
fn dynamic_basis(editor: &mut Editor<'_>, op: Op) -> EditResult {
    let ([_, basis @ ..], None) = (editor.op(op).operands(), editor.op(op).get("static_basis")) else { return Ok(()) };
    let basis = vec![DYNAMIC; basis.len()];
    let basis = editor.ctx().dense_array(Type::I64, &basis);
    editor.set_attribute(op, "static_basis", basis)
}

/// Gives an op that has no result one of its operand's type, which nothing uses.
fn add_result(editor: &mut Editor<'_>, op: Op) -> EditResult {
    let (&[operand], None) = (editor.op(op).operands(), editor.op(op).result()) else { return Ok(()) };
    editor.set_results(op, &[editor.module().body.value_type(operand)])
}

/// The maps that linalg's verifier leaves on an op are a cache, which a producer that wants it fills again.
fn forget_maps(editor: &mut Editor<'_>, op: Op) -> EditResult {
    editor.remove_attribute(op, MEMOIZED).map(drop)
}

/// Gives the body of a `linalg.map` an argument for the output too.
fn add_init_argument(editor: &mut Editor<'_>, op: Op) -> EditResult {
    let view = editor.op(op);
    match view.entry_block().zip(view.operand_types().last()) {
        Some((block, init)) if view.body.arguments(block).len() + 1 == view.operands().len() => {
            editor.add_arguments(block, &[view.ctx.element_or_self(init)])
        }
        _ => Ok(()),
    }
}

/// Takes the argument for the output from the body of a `linalg.map`. If it is in use, the op cannot be written.
fn drop_init_argument(ctx: &mut Context, body: &mut Body, op: Op, _: &Profile) {
    let Some(block) = (OpRef { ctx, body, id: op }).entry_block() else { return };
    let arguments = body.arguments(block);
    if !arguments.is_empty() && arguments.len() == body.operands(op).len() {
        // The arguments that stay keep their definitions.
        body.set_arguments(block, arguments.slice(0..arguments.len() - 1), []);
    }
}

/// A global's flag `thread_local` and the general mode of thread-local storage say the same, so each sets the other.
fn join_thread_modes(ctx: &mut Context, body: &mut Body, op: Op, _: &Profile) {
    let view = OpRef { ctx, body, id: op };
    match (view.integer(THREAD_MODE), view.get(THREAD_LOCAL)) {
        (Some(GENERAL_MODE), None) => set_property(ctx, body, op, THREAD_LOCAL, Attr::UNIT),
        (Some(0), Some(_)) => set_thread_mode(ctx, body, op, GENERAL_MODE),
        _ => {}
    }
}

/// The flag alone stands for the general mode.
fn forget_thread_mode(editor: &mut Editor<'_>, op: Op) -> EditResult {
    if editor.op(op).integer(THREAD_MODE) == Some(GENERAL_MODE) {
        // A checked edit would join the two again.
        let Module { ctx, body, .. } = editor.unchecked();
        set_thread_mode(ctx, body, op, 0);
    }
    Ok(())
}

fn set_thread_mode(ctx: &mut Context, body: &mut Body, op: Op, mode: i64) {
    let mode = ctx.integer(Type::I64, mode);
    set_property(ctx, body, op, THREAD_MODE, mode);
}

/// For an op whose properties are ordinary attributes to other producers.
fn properties_to_attributes(editor: &mut Editor<'_>, op: Op) -> EditResult {
    let mut entries = [editor.op(op).properties(), editor.op(op).attributes()].concat();
    if !editor.op(op).properties().is_empty() {
        let Module { ctx, body, .. } = editor.unchecked();
        body.set_dictionaries(op, (None, ctx.dictionary(&mut entries)));
    }
    Ok(())
}

/// Sets a property that the op lacks, if `value` gives one.
fn derive(
    ctx: &mut Context,
    body: &mut Body,
    op: Op,
    name: &str,
    value: impl FnOnce(&mut Context, &Body) -> Option<Attr>,
) {
    if (OpRef { ctx, body, id: op }).get(name).is_none()
        && let Some(value) = value(ctx, body)
    {
        set_property(ctx, body, op, name, value);
    }
}

fn set_property(ctx: &mut Context, body: &mut Body, op: Op, name: &str, value: Attr) {
    let name = ctx.str(name);
    let mut entries = OpRef { ctx, body, id: op }.properties().to_vec();
    entries.retain(|entry| entry.name != name);
    entries.push(NamedAttr { name, value });
    body.set_properties(op, Some(ctx.dictionary(&mut entries)));
}
