//! The `complete` hooks, which add what one producer may leave out and others require.

use hashbrown::HashSet;
use mlirbc_ir::{EditResult, Editor, IdMap, Op, OpName};
use mlirbc_tables::OpView;
use mlirbc_text::{Grammar, RewriteHook, find_hook};

/// Runs the hooks of `grammar`, and gives those of their ops that fitted its definitions before.
pub(super) fn complete(editor: &mut Editor<'_>, grammar: &Grammar) -> EditResult<HashSet<Op>> {
    let ctx = &editor.module().ctx;
    let hook_of = |name| {
        let def = grammar.profile.op(&ctx[name])?;
        let hook: RewriteHook = find_hook!(grammar, def.hooks.complete.as_ref()?, Rewrite(hook))?;
        Some((def, hook))
    };
    let hooks: IdMap<OpName, _> = ctx.op_names().map(hook_of).collect();
    let mut completed = HashSet::new();
    if ctx.op_names().all(|name| hooks[name].is_none()) {
        return Ok(completed);
    }
    for op in editor.ops() {
        if let Some((def, hook)) = &hooks[editor.module().body.name(op)]
            && editor.contains(op)
        {
            completed.extend(super::ops::fits(OpView { op: editor.op(op), def }).then_some(op));
            hook(editor, op)?;
        }
    }
    Ok(completed)
}
