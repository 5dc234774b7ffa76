//! The `index` dialect.

use mlirbc_tables::OpView;
use mlirbc_text::{Hook, HookSet, Namer};

use crate::common::constants::{Word, name_boolean};

pub(crate) const HOOKS: HookSet = HookSet {
    namespace: "index",
    hooks: &[("constant", Hook::Names(name_constant)), ("bool.constant", Hook::Names(name_boolean))],
};

/// `%idx4`
fn name_constant(op: OpView<'_>, namer: &mut Namer) {
    if let Some(value) = op.integer("value") {
        Word::default().text("idx").integer(value).name_result(op, namer);
    }
}
