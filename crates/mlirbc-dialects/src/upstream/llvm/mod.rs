//! The `llvm` dialect.

mod attributes;
mod branches;
mod calls;
mod instructions;
mod keywords;
mod symbols;
pub(crate) mod types;

use mlirbc_text::{Hook, HookSet};

pub(crate) use self::symbols::{GENERAL_MODE, THREAD_LOCAL, THREAD_MODE};

pub(crate) const HOOKS: HookSet = HookSet {
    namespace: "llvm",
    hooks: &[
        ("struct", Hook::Type(types::parse_struct, types::print_struct)),
        ("PrettyLLVMType", Hook::Parameters(types::parse_inner_parameter, types::print_inner_parameter)),
        ("FunctionTypes", Hook::Parameters(types::parse_function_inputs, types::print_function_inputs)),
        ("ExtTypeParams", Hook::Parameters(types::parse_target_parameters, types::print_target_parameters)),
        ("constant_range", Hook::Attr(attributes::parse_range, attributes::print_range)),
        ("SourceLanguage", Hook::Parameters(attributes::parse_source_language, attributes::print_source_language)),
        ("ExpressionArg", Hook::Parameters(attributes::parse_dwarf_arguments, attributes::print_dwarf_arguments)),
        ("TBAAMemberAttrArray", Hook::Parameters(attributes::parse_tbaa_members, attributes::print_tbaa_members)),
        ("func", Hook::Op(symbols::parse_func, symbols::print_func)),
        ("mlir.global", Hook::Op(symbols::parse_global, symbols::print_global)),
        ("mlir.alias", Hook::Op(symbols::parse_alias, symbols::print_alias)),
        ("LLVMLinkage", Hook::Directive(symbols::parse_linkage, symbols::print_linkage)),
        ("call", Hook::Op(calls::parse_call, calls::print_call)),
        ("invoke", Hook::Op(calls::parse_invoke, calls::print_invoke)),
        ("call_intrinsic", Hook::Op(calls::parse_intrinsic, calls::print_intrinsic)),
        ("OpBundles", Hook::Directive(calls::parse_bundles_directive, calls::print_bundles_directive)),
        ("landingpad", Hook::Op(branches::parse_landingpad, branches::print_landingpad)),
        ("SwitchOpCases", Hook::Directive(branches::parse_cases, branches::print_cases)),
        ("IndirectBrOpSucessors", Hook::Directive(branches::parse_destinations, branches::print_destinations)),
        ("alloca", Hook::Op(instructions::parse_alloca, instructions::print_alloca)),
        ("QuotedPredicate", Hook::Directive(instructions::parse_predicate, instructions::print_predicate)),
        ("GEPIndices", Hook::Directive(instructions::parse_indices, instructions::print_indices)),
        ("InsertExtractValueElementType", Hook::Directive(instructions::derive_member_type, |_, _, _| Some(()))),
        ("ShuffleType", Hook::Directive(instructions::derive_shuffle_type, |_, _, _| Some(()))),
        ("cmpxchg.res", Hook::Transform(types::value_and_flag)),
    ],
};
