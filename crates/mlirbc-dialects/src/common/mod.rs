//! Hooks and pieces of syntax that several dialects share.

pub(crate) mod assignments;
pub(crate) mod cases;
pub(crate) mod constants;
mod directives;
pub(crate) mod flag;
pub(crate) mod function;
pub(crate) mod index_list;
pub(crate) mod iterators;
pub(crate) mod parameters;
pub(crate) mod regions;
pub(crate) mod successors;
mod transforms;

use mlirbc_text::{Hook, HookSet};

pub(crate) const HOOKS: HookSet = HookSet {
    namespace: "common",
    hooks: &[
        ("function", Hook::Op(function::parse, function::print)),
        ("DynamicIndexList", Hook::Directive(index_list::parse_directive, index_list::print_directive)),
        ("Case", Hook::Directive(cases::parse_directive, cases::print_directive::<false>)),
        ("QuotedCase", Hook::Directive(cases::parse_directive, cases::print_directive::<true>)),
        ("TypeOfElements", Hook::Directive(directives::parse_type_of_elements, directives::print_type_of_elements)),
        ("Size", Hook::Parameters(parameters::parse_size, parameters::print_size)),
        ("Shape", Hook::Parameters(parameters::parse_shape, parameters::print_shape)),
        ("i1_same_shape", Hook::Transform(transforms::i1_same_shape)),
        ("element", Hook::Transform(transforms::element)),
        ("inputs", Hook::Transform(transforms::inputs)),
        ("results", Hook::Transform(transforms::results)),
    ],
};
