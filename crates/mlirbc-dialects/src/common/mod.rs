//! Hooks and pieces of syntax that several dialects share.

pub(crate) mod function;
pub(crate) mod index_list;
mod transforms;

use mlirbc_text::{Hook, HookSet};

pub(crate) const HOOKS: HookSet = HookSet {
    namespace: "common",
    hooks: &[
        ("function", Hook::Op(function::parse, function::print)),
        ("DynamicIndexList", Hook::Directive(index_list::parse_directive, index_list::print_directive)),
        ("i1_same_shape", Hook::Transform(transforms::i1_same_shape)),
        ("element", Hook::Transform(transforms::element)),
        ("inputs", Hook::Transform(transforms::inputs)),
        ("results", Hook::Transform(transforms::results)),
    ],
};
