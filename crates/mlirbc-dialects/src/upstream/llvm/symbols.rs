//! Functions, globals and aliases.

use mlirbc_ir::{AttrKind, Type};
use mlirbc_tables::{AttrClass, OpView};
use mlirbc_text::{Arguments, OpState, Parser, Printed, Printer, Result};

use super::keywords::{COMDAT, CONVENTION, LINKAGE, UNNAMED_ADDRESS, VISIBILITY};
use super::types::{self, FunctionType};
use crate::common::flag;
use crate::common::function::{self, Signature};

/// `linkage? visibility? unnamed-addr? convention? @name signature vscale-range? comdat?
/// attr-dict-with-keyword region?`
pub(super) fn parse_func(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    for keyword in [LINKAGE, VISIBILITY, UNNAMED_ADDRESS, CONVENTION] {
        keyword.parse(p, op);
    }
    function::parse_name(p, op)?;
    let start = p.cursor;
    let signature = Signature::parse(p, true)?;
    if signature.results.len() > 1 {
        return Err(start.error("an LLVM function has at most one result"));
    }
    let result = signature.result_types().pop();
    let ty = FunctionType { inputs: signature.input_types(), variadic: signature.variadic, result }.attribute(p.ctx);
    p.set(op, "function_type", ty);
    signature.set_attributes(p, op);
    parse_vscale_range(p, op)?;
    COMDAT.parse(p, op)?;
    p.attr_dict_with_keyword(op)?;
    // Empty braces give an empty region, as in a declaration, unless there are arguments.
    if !signature.arguments.is_empty() {
        return signature.parse_body(p, op);
    }
    signature.parse_region(p).map(|body| op.regions.push(body))
}

pub(super) fn print_func(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    let FunctionType { inputs, variadic, result } = FunctionType::of(op.ctx, op.get("function_type")?)?;
    let body = *op.regions().first()?;
    for keyword in [LINKAGE, VISIBILITY, UNNAMED_ADDRESS, CONVENTION] {
        keyword.print_if_set(p, op)?;
    }
    function::print_name(p, op)?;
    function::print_signature(p, op, Some(body), &inputs, variadic, result.as_slice())?;
    print_vscale_range(p, op)?;
    COMDAT.print(p, op);
    #[rustfmt::skip]
    function::print_attributes(p, op, &[
        "sym_name", "function_type", "arg_attrs", "res_attrs", "linkage", "visibility_", "unnamed_addr", "CConv",
        "vscale_range", "comdat",
    ]);
    function::print_body(p, body);
    Some(())
}

/// `(vscale_range ( integer , integer ))?`
fn parse_vscale_range(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    if p.eat("vscale_range") {
        let bound = |p: &mut Parser<'_>| p.attribute_in_format(&AttrClass::Integer, Some(Type::I32), false);
        let (least, most) = (p.between("(", ",", bound)?, bound(p)?);
        p.expect(")")?;
        let range = p.ctx.dialect_attr("llvm.vscale_range", &[Some(least), Some(most)]);
        p.set(op, "vscale_range", range);
    }
    Ok(())
}

fn print_vscale_range(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    let Some(range) = op.get("vscale_range") else { return Some(()) };
    let bounds = op.ctx.attr_parameters(range, "llvm.vscale_range")?;
    p.between(" vscale_range(", ")", |p| {
        p.try_comma_separated(bounds, |p, &bound| op.ctx.as_integer(bound?).map(|bound| p.integer(bound)))
    })
}

/// The flag of a global that each thread has a copy of.
pub(crate) const THREAD_LOCAL: &str = "thread_local_";
/// The property that later producers have in its place.
pub(crate) const THREAD_MODE: &str = "tls_mode";
/// The mode that the flag stands for.
pub(crate) const GENERAL_MODE: i64 = 1;

/// `linkage? visibility? thread_local? unnamed-addr?`
fn parse_qualifiers(p: &mut Parser<'_>, op: &mut OpState) {
    LINKAGE.parse(p, op);
    VISIBILITY.parse(p, op);
    flag::parse(p, op, "thread_local", THREAD_LOCAL);
    UNNAMED_ADDRESS.parse(p, op);
}

fn print_qualifiers(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    p.text(" ");
    LINKAGE.print(p, op)?;
    VISIBILITY.print_if_set(p, op)?;
    flag::print(p, op, "thread_local", THREAD_LOCAL);
    UNNAMED_ADDRESS.print_if_set(p, op)
}

/// The dictionary of all that the name, the qualifiers and `shown` leave.
fn print_other_attributes(p: &mut Printer<'_>, op: OpView<'_>, shown: &[&str]) {
    let mut shown = [&["sym_name", "linkage", "visibility_", THREAD_LOCAL, "unnamed_addr"], shown].concat();
    if matches!(op.integer(THREAD_MODE), Some(0 | GENERAL_MODE)) && op.def.property(THREAD_MODE).is_some() {
        shown.push(THREAD_MODE);
    }
    p.attr_dict(op, &shown);
}

/// `: type region?`, with the type as the property `name`
fn parse_type_and_initializer(p: &mut Parser<'_>, op: &mut OpState, name: &str) -> Result<()> {
    p.expect(":")?;
    p.property(op, name)?;
    op.regions.push(if p.at("{") { p.region(&[])? } else { p.body.add_region() });
    Ok(())
}

fn print_type_and_initializer(p: &mut Printer<'_>, op: OpView<'_>, name: &str) -> Printed {
    let initializer = *op.regions().first().filter(|&&region| op.body.entry_arguments(region).is_empty())?;
    p.colon_type(op.ctx.as_type(op.get(name)?)?);
    function::print_body(p, initializer);
    Some(())
}

/// `qualifiers constant? @name ( attribute? ) comdat? attr-dict (: type region?)?`
///
/// Only a string goes without its type.
pub(super) fn parse_global(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    parse_qualifiers(p, op);
    flag::parse(p, op, "constant", "constant");
    function::parse_name(p, op)?;
    let value = p.between("(", ")", |p| (!p.at(")")).then(|| p.property(op, "value")).transpose())?;
    COMDAT.parse(p, op)?;
    p.attr_dict(op)?;
    let length = value.and_then(|value| p.ctx.as_string(value)).map(<[u8]>::len);
    let Some(length) = length.filter(|_| !p.at(":")) else {
        return parse_type_and_initializer(p, op, "global_type");
    };
    let ty = types::byte_array(p.ctx, length);
    let ty = p.ctx.type_attr(ty);
    p.set(op, "global_type", ty);
    op.regions.push(p.body.add_region());
    Ok(())
}

pub(super) fn print_global(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    print_qualifiers(p, op)?;
    flag::print(p, op, "constant", "constant");
    function::print_name(p, op)?;
    p.between("(", ")", |p| op.get("value").map(|value| p.attribute(value)));
    COMDAT.print(p, op);
    print_other_attributes(p, op, &["constant", "value", "comdat", "global_type"]);
    if is_plain_string(op) { Some(()) } else { print_type_and_initializer(p, op, "global_type") }
}

/// Whether a global's value is a string from which all the rest follows.
fn is_plain_string(op: OpView<'_>) -> bool {
    let ctx = op.ctx;
    let array = op.get("global_type").and_then(|ty| ctx.type_parameters(ctx.as_type(ty)?, "llvm.array"));
    let (Some(string), Some(&[Some(element), Some(length)])) = (op.string("value"), array) else { return false };
    ctx[element] == AttrKind::Type(Type::I8)
        && ctx.as_unsigned(length) == Some(string.len() as u64)
        && op.regions().iter().all(|&region| op.body.blocks(region).is_empty())
}

/// `qualifiers @name attr-dict : type region`
pub(super) fn parse_alias(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    parse_qualifiers(p, op);
    function::parse_name(p, op)?;
    p.attr_dict(op)?;
    parse_type_and_initializer(p, op, "alias_type")
}

pub(super) fn print_alias(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    print_qualifiers(p, op)?;
    function::print_name(p, op)?;
    print_other_attributes(p, op, &["alias_type"]);
    print_type_and_initializer(p, op, "alias_type")
}

/// `linkage?`
pub(super) fn parse_linkage(p: &mut Parser<'_>, op: &mut OpState, _: Arguments<'_>) -> Result<()> {
    LINKAGE.parse(p, op);
    Ok(())
}

pub(super) fn print_linkage(p: &mut Printer<'_>, op: OpView<'_>, _: Arguments<'_>) -> Printed {
    LINKAGE.print(p, op)
}
