//! The `index` dialect.

use mlirbc_text::{Hook, HookSet};

use crate::common::constants::{name_boolean, name_integer};

pub(crate) const HOOKS: HookSet = HookSet {
    namespace: "index",
    hooks: &[
        ("constant", Hook::Names(|op, namer| name_integer(op, namer, "idx"))),
        ("bool.constant", Hook::Names(name_boolean)),
    ],
};
