//! The `ptr` dialect.

use mlirbc_text::{Hook, HookSet, OpState, Parser, Result};

use crate::common::parameters::wrap_type;

pub(crate) const HOOKS: HookSet = HookSet {
    namespace: "ptr",
    hooks: &[
        ("ptr_add", Hook::Infer(infer_sum)),
        ("Metadata", Hook::Transform(|ctx, ty| Some([wrap_type(ctx, "ptr.ptr_metadata", ty)].into()))),
    ],
};

/// The type of the base, or if only the offset is shaped, that shape of pointers.
fn infer_sum(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    let &[base, offset] = &op.operands[..] else { return Err(op.error("expected a base and an offset")) };
    let (base, offset) = (p.body.value_type(base), p.body.value_type(offset));
    let shaped = p.ctx[offset].with_element(base).filter(|_| p.ctx[base].element().is_none());
    op.result_types.push(shaped.map_or(base, |kind| p.ctx.ty(kind)));
    Ok(())
}
