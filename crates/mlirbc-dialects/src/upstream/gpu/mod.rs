//! The `gpu` dialect.

mod directives;
mod kernels;
mod parameters;

use mlirbc_tables::OpView;
use mlirbc_text::{Hook, HookSet, Namer};

use crate::common::cases;
use crate::common::parameters::types_at;

pub(crate) const HOOKS: HookSet = HookSet {
    namespace: "gpu",
    hooks: &[
        ("func", Hook::Op(kernels::parse_func, kernels::print_func)),
        ("launch", Hook::Op(kernels::parse_launch, kernels::print_launch)),
        ("AsyncDependencies", Hook::Directive(directives::parse_async, directives::print_async)),
        ("AllReduceOperation", Hook::Directive(directives::parse_reduction, directives::print_reduction)),
        ("LaunchDimType", Hook::Directive(directives::parse_size_type, directives::print_size_type)),
        ("LaunchFuncOperands", Hook::Directive(directives::parse_kernel_operands, directives::print_kernel_operands)),
        ("OffloadingHandler", Hook::Directive(directives::parse_handler, directives::print_handler)),
        ("WarpResults", Hook::Directive(directives::parse_warp_results, directives::print_warp_results)),
        ("Object", Hook::Parameters(parameters::parse_object, parameters::print_object)),
        ("SortedKernels", Hook::Parameters(parameters::parse_kernels, parameters::print_kernels)),
        ("ElementType", Hook::Transform(types_at::<1>)),
        ("dimension", Hook::Names(name_after_dimension)),
    ],
};

/// `%thread_id_x = gpu.thread_id x`
fn name_after_dimension(op: OpView<'_>, namer: &mut Namer) {
    let dimension = op.get("dimension").and_then(|dimension| cases::unwrap(op.ctx, dimension));
    let suffix = dimension.and_then(|dimension| ["_x", "_y", "_z"].get(dimension as usize));
    if let (Some(result), Some(stem), Some(suffix)) = (op.results().get(0), op.def.name.strip_prefix("gpu."), suffix) {
        namer.name(result, [stem, suffix].concat());
    }
}
