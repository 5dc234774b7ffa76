//! Functions, globals and specialization constants.

use mlirbc_tables::OpView;
use mlirbc_text::{OpState, Parser, Printed, Printer, Result};

use crate::common::cases;
use crate::common::function::{self, Signature};

/// `visibility? @name`. Only later producers have the property and its word.
fn parse_symbol(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    if op.def().is_some_and(|def| def.property("sym_visibility").is_some()) {
        function::parse_visibility(p, op);
    }
    function::parse_name(p, op)
}

/// Gives the names of what it has printed.
fn print_symbol(p: &mut Printer<'_>, op: OpView<'_>) -> Option<&'static [&'static str]> {
    let visibility = op.def.property("sym_visibility").and(op.string("sym_visibility"));
    if let Some(visibility) = visibility {
        p.text(" ");
        p.text(visibility);
    }
    function::print_name(p, op)?;
    Some(if visibility.is_some() { &["sym_name", "sym_visibility"] } else { &["sym_name"] })
}

/// `symbol signature "control" attr-dict-with-keyword region?`
pub(super) fn parse_function(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    parse_symbol(p, op)?;
    let signature = Signature::parse(p, false)?;
    signature.set_type(p, op);
    let control = cases::parse(p, "spirv.function_control")?;
    p.set(op, "function_control", control);
    p.attr_dict_with_keyword(op)?;
    signature.parse_body(p, op)
}

pub(super) fn print_function(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    let (inputs, results) = op.ctx.as_function(op.ctx.as_type(op.get("function_type")?)?)?;
    let body = *op.regions().first()?;
    let symbol = print_symbol(p, op)?;
    function::print_signature(p, op, Some(body), inputs, false, results)?;
    p.text(" ");
    cases::print::<true>(p, op.get("function_control")?)?;
    p.attr_dict_with_keyword(op, &[symbol, &["function_type", "arg_attrs", "res_attrs", "function_control"]].concat());
    function::print_body(p, body);
    Some(())
}

/// The clauses of a global, each a keyword and the properties in its parentheses.
const GLOBAL_CLAUSES: [(&str, &[&str]); 3] =
    [("initializer", &["initializer"]), ("bind", &["descriptor_set", "binding"]), ("built_in", &["built_in"])];

/// `symbol (keyword ( property,+ ))* attr-dict : type`
pub(super) fn parse_global(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    parse_symbol(p, op)?;
    for (keyword, properties) in GLOBAL_CLAUSES {
        if p.eat(keyword) {
            for (position, name) in properties.iter().enumerate() {
                p.expect(if position == 0 { "(" } else { "," })?;
                p.property(op, name)?;
            }
            p.expect(")")?;
        }
    }
    p.attr_dict(op)?;
    p.expect(":")?;
    p.property(op, "type").map(drop)
}

pub(super) fn print_global(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    let symbol = print_symbol(p, op)?;
    let mut spelled = [symbol, &["type"]].concat();
    for (keyword, properties) in GLOBAL_CLAUSES {
        if properties.iter().all(|name| op.get(name).is_some()) {
            p.between(" ", "(", |p| p.text(keyword));
            p.try_comma_separated(properties, |p, name| p.property(op, name))?;
            p.text(")");
            spelled.extend(properties);
        }
    }
    p.attr_dict(op, &spelled);
    p.colon_type(op.ctx.as_type(op.get("type")?)?);
    Some(())
}

/// `symbol (spec_id ( integer ))? = attribute`
pub(super) fn parse_spec_constant(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    parse_symbol(p, op)?;
    if p.eat("spec_id") {
        let id = p.between("(", ")", Parser::attribute)?;
        p.set(op, "spec_id", id);
    }
    p.expect("=")?;
    p.property(op, "default_value").map(drop)
}

pub(super) fn print_spec_constant(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    let symbol = print_symbol(p, op)?;
    if let Some(id) = op.integer("spec_id") {
        p.between(" spec_id(", ")", |p| p.integer(id));
    }
    p.text(" = ");
    p.attribute(op.get("default_value")?);
    p.attributes_except(op, &[symbol, &["spec_id", "default_value"]].concat()).is_empty().then_some(())
}

/// `wraps generic-op attr-dict`. The region holds that op and a yield of its result.
pub(super) fn parse_wrapper(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    p.expect("wraps")?;
    let start = p.cursor;
    let wrapped = p.op()?;
    let result = p.body.results(wrapped).get(0).ok_or_else(|| start.expected("an op with a result"))?;
    let region = p.body.add_region();
    let block = p.ensure_block(region)?;
    p.body.push_op(block, wrapped);
    let location = p.body.location(wrapped);
    p.build_op(block, "spirv.mlir.yield", location, |_, terminator| {
        terminator.operands.push(result);
        Ok(())
    })?;
    op.location = Some(location);
    op.regions.push(region);
    op.result_types.push(p.body.value_type(result));
    p.attr_dict(op)
}

pub(super) fn print_wrapper(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    let &[wrapped, _] = op.body.ops(op.body.entry_block(*op.regions().first()?)?) else { return None };
    p.text(" wraps ");
    p.quoted(op.at(wrapped).name());
    p.generic_op_after_name(op.at(wrapped));
    p.attr_dict(op, &[]);
    Some(())
}
