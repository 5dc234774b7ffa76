//! The dialect tables and hooks that ship with mlirbc.
//!
//! Each family of dialects has a folder in `tables/` and a module here. A dialect whose syntax needs more than its
//! table has a module in its family's, with a `HOOKS` list. What several dialects need is in `common`.

mod checks;
mod common;
mod iree;
mod profiles;
mod stablehlo;
mod torch;
mod upstream;

pub use checks::CHECKS;
use mlirbc_text::HookSet;
pub use profiles::{default_profile, profile, profile_names};

/// Every hook that a table may name.
#[rustfmt::skip]
pub static HOOKS: &[HookSet] = &[
    common::HOOKS,
    iree::HOOKS,
    iree::map::HOOKS,
    iree::pcf::HOOKS,
    iree::tiling::HOOKS,
    iree::vm::HOOKS,
    stablehlo::chlo::HOOKS,
    stablehlo::sdy::HOOKS,
    stablehlo::syntax::HOOKS,
    stablehlo::vhlo::HOOKS,
    torch::HOOKS,
    upstream::acc::HOOKS,
    upstream::affine::HOOKS,
    upstream::amdgpu::HOOKS,
    upstream::arith::HOOKS,
    upstream::asynchronous::HOOKS,
    upstream::bufferization::HOOKS,
    upstream::cf::HOOKS,
    upstream::complex::HOOKS,
    upstream::cpu_vectors::ARM_SME_HOOKS,
    upstream::cpu_vectors::ARM_SVE_HOOKS,
    upstream::cpu_vectors::X86_HOOKS,
    upstream::dlti::HOOKS,
    upstream::emitc::HOOKS,
    upstream::gpu::HOOKS,
    upstream::index::HOOKS,
    upstream::irdl::HOOKS,
    upstream::linalg::HOOKS,
    upstream::llvm::HOOKS,
    upstream::memref::HOOKS,
    upstream::ml_program::HOOKS,
    upstream::nvvm::HOOKS,
    upstream::omp::HOOKS,
    upstream::pdl::HOOKS,
    upstream::pdl_interp::HOOKS,
    upstream::ptr::HOOKS,
    upstream::quant::HOOKS,
    upstream::quoted_llvm::HOOKS,
    upstream::releases::HOOKS,
    upstream::scf::HOOKS,
    upstream::shape::HOOKS,
    upstream::shard::HOOKS,
    upstream::smt::HOOKS,
    upstream::sparse_tensor::HOOKS,
    upstream::spirv::HOOKS,
    upstream::tosa::HOOKS,
    upstream::transform::HOOKS,
    upstream::vector::HOOKS,
    upstream::wasmssa::HOOKS,
    upstream::xegpu::HOOKS,
    upstream::xevm::HOOKS,
];
