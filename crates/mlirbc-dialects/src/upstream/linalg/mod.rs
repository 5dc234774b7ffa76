//! The `linalg` dialect. What sets its named ops apart is data in `linalg.table`.

mod body;
mod cast;
mod generic;
pub(crate) mod maps;
mod named;
mod operands;
mod payload;
mod structured;

use mlirbc_text::{Hook, HookSet};
use mlirbc_verify::CheckSet;

use crate::common::regions;

pub(crate) const HOOKS: HookSet = HookSet {
    namespace: "linalg",
    hooks: &[
        ("generic", Hook::Op(generic::parse, generic::print)),
        ("generic", Hook::Names(|op, namer| regions::name_arguments(op, namer, "in", "out"))),
        ("map", Hook::Op(payload::parse_map, payload::print_map)),
        ("map", Hook::Names(|op, namer| regions::name_arguments(op, namer, "in", "init"))),
        ("reduce", Hook::Op(payload::parse_reduce, payload::print_reduce)),
        ("reduce", Hook::Names(|op, namer| regions::name_arguments(op, namer, "in", "init"))),
        ("rearrange", Hook::Op(payload::parse_rearrange, payload::print_head)),
        ("named", Hook::Op(named::parse, named::print)),
        ("elementwise", Hook::Op(named::parse_elementwise, named::print_elementwise)),
        ("memoize_maps", Hook::Finish(maps::memoize)),
    ],
};

pub(crate) const CHECKS: CheckSet = CheckSet {
    namespace: "linalg",
    checks: &[
        ("structured", structured::structured),
        ("elementwise", structured::elementwise),
        ("yield", structured::structured_yield),
    ],
};
