//! The `bufferization` dialect.

use mlirbc_ir::Type;
use mlirbc_tables::OPERAND_SEGMENTS;
use mlirbc_text::{Hook, HookSet, OpState, Parser, Result};

pub(crate) const HOOKS: HookSet =
    HookSet { namespace: "bufferization", hooks: &[("dealloc", Hook::Infer(infer_dealloc))] };

/// One condition for each memref that is retained.
fn infer_dealloc(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    let retained = p.get(op, OPERAND_SEGMENTS).and_then(|sizes| p.ctx.as_integers(sizes)?.last().copied());
    op.result_types.resize(retained.unwrap_or(0) as usize, Type::I1);
    Ok(())
}
