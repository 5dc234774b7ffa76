//! Hooks and pieces of syntax that several dialects share.

pub(crate) mod cases;
pub(crate) mod function;
pub(crate) mod index_list;
pub(crate) mod parameters;
mod transforms;

use mlirbc_text::{Hook, HookSet};

pub(crate) const HOOKS: HookSet = HookSet {
    namespace: "common",
    hooks: &[
        ("function", Hook::Op(function::parse, function::print)),
        ("DynamicIndexList", Hook::Directive(index_list::parse_directive, index_list::print_directive)),
        ("Case", Hook::Directive(cases::parse_directive, cases::print_directive::<false>)),
        ("QuotedCase", Hook::Directive(cases::parse_directive, cases::print_directive::<true>)),
        ("Shape", Hook::Parameters(parameters::parse_shape, parameters::print_shape)),
        ("i1_same_shape", Hook::Transform(transforms::i1_same_shape)),
        ("element", Hook::Transform(transforms::element)),
        ("inputs", Hook::Transform(transforms::inputs)),
        ("results", Hook::Transform(transforms::results)),
    ],
};
