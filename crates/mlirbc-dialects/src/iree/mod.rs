//! IREE's dialects. They share most of their syntax, so most hooks are in one set, by what they spell.

mod attributes;
mod calls;
mod devices;
mod functions;
pub(crate) mod map;
mod names;
pub(crate) mod pcf;
mod regions;
mod rows;
mod sized;
mod symbols;
mod tied;
pub(crate) mod tiling;
mod util;
pub(crate) mod vm;

use mlirbc_text::{Hook, HookSet};

#[rustfmt::skip]
pub(crate) const HOOKS: HookSet = HookSet {
    namespace: "iree",
    hooks: &[
        ("Again", Hook::Directive(rows::parse_again, rows::print_again)),
        ("Body", Hook::Directive(regions::parse_body, regions::print_body)),
        ("CallResults", Hook::Directive(calls::parse_results, calls::print_results)),
        ("CollectiveParam", Hook::Directive(calls::parse_collective_param, calls::print_collective_param)),
        ("CommandSignature", Hook::Directive(functions::parse_command_signature, functions::print_command_signature)),
        ("EncodedCallType", Hook::Directive(calls::parse_encoded_type, calls::print_encoded_type)),
        ("EncodedOperands", Hook::Directive(sized::parse_encoded_operands, sized::print_encoded_operands)),
        ("EntryPoints", Hook::Directive(symbols::parse_entry_points, symbols::print_entry_points)),
        ("Favor", Hook::Parameters(attributes::parse_favor, attributes::print_favor)),
        ("GlobalType", Hook::Directive(symbols::parse_global_type, symbols::print_global_type)),
        ("IsolatedBody", Hook::Directive(regions::parse_isolated_body, regions::print_isolated_body)),
        ("Lifetimes", Hook::Directive(rows::parse_lifetimes, rows::print_lifetimes)),
        ("ListElement", Hook::Directive(util::parse_list_element, util::print_list_element)),
        ("ParameterKey", Hook::Directive(rows::parse_key, rows::print_key)),
        ("ParameterKey", Hook::Parameters(attributes::parse_key, attributes::print_key)),
        ("QueueMask", Hook::Parameters(devices::parse_queue_mask, devices::print_queue_mask)),
        ("RangedOperands", Hook::Directive(calls::parse_ranged_operands, calls::print_ranged_operands)),
        ("ResourceRegion", Hook::Directive(regions::parse_resource_region, regions::print_resource_region)),
        ("Resources", Hook::Directive(calls::parse_resources, calls::print_resources)),
        ("Rows", Hook::Directive(rows::parse, rows::print)),
        ("SizedCallType", Hook::Directive(calls::parse_sized_type, calls::print_sized_type)),
        ("SizedOperands", Hook::Directive(sized::parse_operands, sized::print_operands)),
        ("SizedResults", Hook::Directive(sized::parse_results, sized::print_results)),
        ("Sizes", Hook::Parameters(attributes::parse_sizes, attributes::print_sizes)),
        ("SymbolAlias", Hook::Directive(symbols::parse_alias, symbols::print_alias)),
        ("TargetObjects", Hook::Directive(regions::parse_target_objects, regions::print_target_objects)),
        ("TiedSignature", Hook::Directive(functions::parse_tied_signature, functions::print_tied_signature)),
        ("TiedToTarget", Hook::Directive(tied::parse_tied_to_target, tied::print_tied_to_target)),
        ("TypeAlias", Hook::Directive(sized::parse_type_alias, sized::print_type_alias)),
        ("assume_int", Hook::Op(util::parse_assume_int, util::print_assume_int)),
        ("composite", Hook::Alias(attributes::alias_composite)),
        ("composite", Hook::Attr(attributes::parse_composite, attributes::print_composite)),
        ("constant_block", Hook::Op(functions::parse_constant_block, functions::print_constant_block)),
        ("device_alias", Hook::Attr(devices::parse_alias, devices::print_alias)),
        ("device_index", Hook::Names(names::device_index)),
        ("device_parts", Hook::Names(names::device_parts)),
        ("device_target", Hook::Alias(devices::alias_target)),
        ("device_target", Hook::Attr(devices::parse_target, devices::print_target)),
        ("executable_target", Hook::Alias(devices::alias_executable_target)),
        ("format_string", Hook::Names(names::format_string)),
        ("function", Hook::Op(functions::parse, functions::print)),
        ("property", Hook::Names(names::property)),
        ("resource_config", Hook::Attr(attributes::parse_resource_config, attributes::print_resource_config)),
        ("timepoint", Hook::Attr(attributes::parse_timepoint, attributes::print_timepoint)),
        ("unfoldable_constant", Hook::Op(util::parse_unfoldable_constant, util::print_unfoldable_constant)),
    ],
};
