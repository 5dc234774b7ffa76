//! The dialects of torch-mlir. Most of their syntax is in their tables.

mod ops;
mod types;

use mlirbc_text::{Hook, HookSet};

pub(crate) const HOOKS: HookSet = HookSet {
    namespace: "torch",
    hooks: &[
        ("plain", Hook::Op(ops::parse_plain, ops::print_plain)),
        ("Slots", Hook::Directive(ops::parse_slots, ops::print_slots)),
        ("InlineMap", Hook::Directive(ops::parse_inline_map, ops::print_inline_map)),
        ("float", Hook::Names(ops::name_float)),
        ("tensor", Hook::Type(types::parse_tensor, types::print_tensor)),
        ("Contained", Hook::Parameters(types::parse_contained, types::print_contained)),
        ("ContainedList", Hook::Parameters(types::parse_contained_list, types::print_contained_list)),
        ("WithValueSemantics", Hook::Transform(|ctx, ty| types::convert(ctx, ty, "torch.tensor", "torch.vtensor"))),
        ("WithoutValueSemantics", Hook::Transform(|ctx, ty| types::convert(ctx, ty, "torch.vtensor", "torch.tensor"))),
    ],
};
