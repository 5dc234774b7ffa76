//! The words that a table asks for as the names of results.

use std::borrow::Cow;

use mlirbc_ir::{Attr, AttrKind};
use mlirbc_tables::OpView;

/// The word for `name=TEXT`, where `$property` at the end stands for a string, a symbol, a boolean or an integer.
#[inline]
pub(super) fn result_word<'a>(op: OpView<'_>, text: &'a str) -> Option<Cow<'a, [u8]>> {
    let Some((start, property)) = text.split_once('$') else { return Some(text.as_bytes().into()) };
    if op.def.property(property).is_none() {
        return Some(text.as_bytes().into());
    }
    let (ctx, value) = (op.ctx, op.get(property)?);
    let end = match (value, ctx[value]) {
        (Attr::TRUE | Attr::FALSE, _) => (value == Attr::TRUE).to_string().into_bytes(),
        (_, AttrKind::SymbolRef { root, .. }) => ctx[root].to_vec(),
        (_, AttrKind::Integer { .. }) => ctx.as_integer(value)?.to_string().into_bytes(),
        _ => ctx.as_string(value)?.to_vec(),
    };
    Some([start.as_bytes(), &end].concat().into())
}
