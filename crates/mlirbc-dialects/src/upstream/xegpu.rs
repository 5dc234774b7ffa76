//! The `xegpu` dialect.

use mlirbc_ir::{Attr, Context};
use mlirbc_tables::OpView;
use mlirbc_text::{Arguments, Hook, HookSet, OpState, ParameterValues, Parser, Printed, Printer, Result};

use crate::common::index_list::{self, IndexList, SQUARE};
use crate::common::parameters;

pub(crate) const HOOKS: HookSet = HookSet {
    namespace: "xegpu",
    hooks: &[
        ("OptionalDynamicIndexList", Hook::Directive(parse_offsets, print_offsets)),
        ("DescriptorOptions", Hook::Parameters(parse_options, print_options)),
        ("Entries", Hook::Parameters(parse_entries, print_entries)),
    ],
};

const BLOCK: &str = "xegpu.block_tdesc_attr";

/// `index-list?`
fn parse_offsets(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    if p.at("[") {
        let list = IndexList::parse(p, SQUARE, false)?;
        arguments.set_operands(op, 0, &list.values);
        arguments.set_property(op, 1, list.attribute(p));
    }
    Ok(())
}

fn print_offsets(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let values = arguments.operands(op, 0);
    let constants = arguments.property(op, 1).map_or(Some(Default::default()), |list| op.ctx.as_integers(list))?;
    if constants.is_empty() && values.is_empty() { Some(()) } else { index_list::print(p, SQUARE, values, &constants) }
}

fn is_default_encoding(ctx: &Context, attr: Attr) -> bool {
    ctx.attr_parameters(attr, BLOCK).is_some_and(|parameters| parameters.iter().all(Option::is_none))
}

/// `(, (encoding | layout))*`
fn parse_options(p: &mut Parser<'_>, values: &mut ParameterValues) -> Result<()> {
    while p.eat(",") {
        let start = p.cursor;
        let attr = p.attribute()?;
        let is_any = |names: [&str; 2]| names.iter().any(|name| p.ctx.attr_parameters(attr, name).is_some());
        if is_any([BLOCK, "xegpu.scatter_tdesc_attr"]) {
            values[0] = Some(attr).filter(|&attr| !is_default_encoding(p.ctx, attr));
        } else if is_any(["xegpu.layout", "xegpu.slice"]) {
            values[1] = Some(attr);
        } else {
            return Err(start.expected("an encoding or a layout"));
        }
    }
    Ok(())
}

fn print_options(p: &mut Printer<'_>, values: &ParameterValues) -> Printed {
    for &option in values.iter().flatten() {
        p.text(", ");
        p.attribute(option);
    }
    Some(())
}

/// `(name = attribute),+`, as a dictionary
fn parse_entries(p: &mut Parser<'_>, values: &mut ParameterValues) -> Result<()> {
    values[0] = Some(parameters::parse_entries(p, |p| p.attribute())?);
    Ok(())
}

fn print_entries(p: &mut Printer<'_>, values: &ParameterValues) -> Printed {
    let ctx = p.ctx;
    p.comma_separated(ctx.as_dictionary(values[0]?)?, |p, entry| {
        p.word_or_string(&ctx[entry.name]);
        p.text(" = ");
        p.attribute(entry.value);
    });
    Some(())
}
