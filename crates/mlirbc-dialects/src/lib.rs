//! The dialect tables and hooks that ship with mlirbc.
//!
//! The tables are in `tables/`. A dialect whose syntax needs more than its table has a module here,
//! with a `HOOKS` list. What several dialects need is in `common`.

mod acc;
mod affine;
mod amdgpu;
mod arith;
mod asynchronous;
mod bufferization;
mod cf;
mod checks;
mod chlo;
mod common;
mod complex;
mod cpu_vectors;
mod dlti;
mod emitc;
mod gpu;
mod index;
mod irdl;
mod linalg;
mod llvm;
mod memref;
mod ml_program;
mod nvvm;
mod omp;
mod pdl;
mod pdl_interp;
mod profiles;
mod ptr;
mod quant;
mod quoted_llvm;
mod releases;
mod scf;
mod sdy;
mod shape;
mod shard;
mod smt;
mod sparse_tensor;
mod spirv;
mod stablehlo;
mod tosa;
mod transform;
mod vector;
mod vhlo;
mod wasmssa;
mod xegpu;
mod xevm;

pub use checks::CHECKS;
use mlirbc_text::HookSet;
pub use profiles::{default_profile, profile, profile_names};

/// Every hook that a table may name.
#[rustfmt::skip]
pub static HOOKS: &[HookSet] = &[
    acc::HOOKS,
    affine::HOOKS,
    amdgpu::HOOKS,
    arith::HOOKS,
    asynchronous::HOOKS,
    bufferization::HOOKS,
    cf::HOOKS,
    chlo::HOOKS,
    common::HOOKS,
    complex::HOOKS,
    cpu_vectors::ARM_SME_HOOKS,
    cpu_vectors::ARM_SVE_HOOKS,
    cpu_vectors::X86_HOOKS,
    dlti::HOOKS,
    emitc::HOOKS,
    gpu::HOOKS,
    index::HOOKS,
    irdl::HOOKS,
    linalg::HOOKS,
    llvm::HOOKS,
    memref::HOOKS,
    ml_program::HOOKS,
    nvvm::HOOKS,
    omp::HOOKS,
    pdl::HOOKS,
    pdl_interp::HOOKS,
    ptr::HOOKS,
    quant::HOOKS,
    quoted_llvm::HOOKS,
    releases::HOOKS,
    scf::HOOKS,
    sdy::HOOKS,
    shape::HOOKS,
    shard::HOOKS,
    smt::HOOKS,
    sparse_tensor::HOOKS,
    spirv::HOOKS,
    stablehlo::HOOKS,
    tosa::HOOKS,
    transform::HOOKS,
    vector::HOOKS,
    vhlo::HOOKS,
    wasmssa::HOOKS,
    xegpu::HOOKS,
    xevm::HOOKS,
];
