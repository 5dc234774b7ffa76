//! The words that a table asks for as the names of results.

use std::fmt::NumBuffer;

use mlirbc_ir::{Attr, AttrKind};
use mlirbc_tables::OpView;
use smallvec::SmallVec;

/// The word for `name=TEXT`, where `$property` at the end stands for a string, a symbol, a boolean or an integer.
#[inline]
pub(super) fn result_word(op: OpView<'_>, text: &str) -> Option<SmallVec<u8, 48>> {
    let mut word = SmallVec::from(text.as_bytes());
    let dollar = text.bytes().position(|byte| byte == b'$');
    let Some(dollar) = dollar.filter(|dollar| op.def.property(&text[dollar + 1..]).is_some()) else {
        return Some(word);
    };
    let (ctx, value, mut digits) = (op.ctx, op.get(&text[dollar + 1..])?, NumBuffer::new());
    let end: &[u8] = match (value, ctx[value]) {
        (Attr::TRUE, _) => b"true",
        (Attr::FALSE, _) => b"false",
        (_, AttrKind::SymbolRef { root, .. }) => &ctx[root],
        (_, AttrKind::Integer { .. }) => ctx.as_integer(value)?.format_into(&mut digits).as_bytes(),
        _ => ctx.as_string(value)?,
    };
    word.truncate(dollar);
    word.extend(end);
    Some(word)
}
