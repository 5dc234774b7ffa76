//! Tests of the shipped tables and hooks.

mod hook_list;
mod llvm;
mod profiles;
mod refusals;
mod stablehlo_rules;
