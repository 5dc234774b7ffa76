//! The dialect tables and hooks that ship with mlirbc.
//!
//! The tables are in `tables/`. A dialect whose syntax needs more than its table has a module here,
//! with a `HOOKS` list. What several dialects need is in `common`.

mod acc;
mod amdgpu;
mod asynchronous;
mod checks;
mod common;
mod cpu_vectors;
mod emitc;
mod irdl;
mod linalg;
mod nvvm;
mod omp;
mod pdl;
mod pdl_interp;
mod profiles;
mod ptr;
mod shape;
mod shard;
mod smt;
mod sparse_tensor;
mod spirv;
mod transform;
mod wasmssa;
mod xegpu;

pub use checks::CHECKS;
use mlirbc_text::HookSet;
pub use profiles::{default_profile, profile, profile_names};

/// Every hook that a table may name.
#[rustfmt::skip]
pub static HOOKS: &[HookSet] = &[
    acc::HOOKS,
    amdgpu::HOOKS,
    asynchronous::HOOKS,
    common::HOOKS,
    cpu_vectors::ARM_SME_HOOKS,
    cpu_vectors::ARM_SVE_HOOKS,
    cpu_vectors::X86_HOOKS,
    emitc::HOOKS,
    irdl::HOOKS,
    linalg::HOOKS,
    nvvm::HOOKS,
    omp::HOOKS,
    pdl::HOOKS,
    pdl_interp::HOOKS,
    ptr::HOOKS,
    shape::HOOKS,
    shard::HOOKS,
    smt::HOOKS,
    sparse_tensor::HOOKS,
    spirv::HOOKS,
    transform::HOOKS,
    wasmssa::HOOKS,
    xegpu::HOOKS,
];
