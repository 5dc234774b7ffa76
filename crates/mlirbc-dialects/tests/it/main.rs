//! Tests of the shipped tables and hooks.

mod llvm;
mod profiles;
mod refusals;
mod stablehlo_rules;
