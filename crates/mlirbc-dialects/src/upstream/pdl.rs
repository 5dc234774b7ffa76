//! The `pdl` dialect. `pdl_interp` and `irdl` share some of its directives.

use mlirbc_ir::{Context, Type, TypeKind};
use mlirbc_tables::OpView;
use mlirbc_text::{Arguments, Hook, HookSet, OpState, Operands, ParameterValues, Parser, Printed, Printer, Result};

use crate::common::parameters::{wrap_type, wrapped_type};

pub(crate) const HOOKS: HookSet = HookSet {
    namespace: "pdl",
    hooks: &[
        (
            "OperationOpAttributes",
            Hook::Directive(parse_named_values, |p, op, list| print_named_values(p, op, list, " {")),
        ),
        ("RangeType", Hook::Directive(parse_range_type, print_range_type)),
        ("ResultsValueType", Hook::Directive(parse_results_type, print_results_type)),
        ("element", Hook::Parameters(parse_element, print_element)),
    ],
};

pub(crate) const RANGE: &str = "pdl.range";

pub(crate) fn value_type(ctx: &mut Context) -> Type {
    ctx.dialect_type("pdl.value", &[])
}

/// `attribute | operation | type | value`
fn parse_element(p: &mut Parser<'_>, values: &mut ParameterValues) -> Result<()> {
    let Some(word) = ["attribute", "operation", "type", "value"].into_iter().find(|word| p.eat(word)) else {
        return Err(p.expected("'attribute', 'operation', 'type' or 'value'"));
    };
    let element = p.ctx.dialect_type(&format!("pdl.{word}"), &[]);
    values[0] = Some(p.ctx.type_attr(element));
    Ok(())
}

fn print_element(p: &mut Printer<'_>, values: &ParameterValues) -> Printed {
    let ctx = p.ctx;
    let TypeKind::Dialect { name, .. } = ctx[ctx.as_type(values[0]?)?] else { return None };
    p.text(ctx[name].strip_prefix(b"pdl.")?);
    Some(())
}

/// `({ (string = operand),+ })?`, as operands and an array of their names
pub(crate) fn parse_named_values(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let (mut names, mut values) = (Vec::new(), Operands::new());
    if p.at("{") {
        p.delimited("{", "}", |p| {
            let name = p.string()?;
            names.push(p.ctx.string_attr(name));
            p.expect("=")?;
            values.push(p.operand()?);
            Ok(())
        })?;
    }
    arguments.set_operands(op, 0, &values);
    arguments.set_property(op, 1, p.ctx.array(&names));
    Ok(())
}

pub(crate) fn print_named_values(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>, open: &str) -> Printed {
    let (values, names) = (arguments.operands(op, 0), op.ctx.as_array(arguments.property(op, 1)?)?);
    if !names.is_empty() {
        p.between(open, "}", |p| {
            p.comma_separated(names.iter().zip(values), |p, (&name, &value)| {
                p.attribute(name);
                p.text(" = ");
                p.value(value);
            });
        });
    }
    (names.len() == values.len()).then_some(())
}

/// `(: type)?`, which is there if no argument gives the type of the elements
fn parse_range_type(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let ty = match arguments.parsed_types(op, 0).first() {
        Some(&first) if wrapped_type(p.ctx, RANGE, first).is_some() => first,
        Some(&first) => wrap_type(p.ctx, RANGE, first),
        None => p.colon_type()?,
    };
    arguments.set_types(op, 1, &[ty]);
    Ok(())
}

fn print_range_type(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    if arguments.types(op, 0).is_empty() {
        p.text(": ");
        p.ty(*arguments.types(op, 1).first()?);
    }
    Some(())
}

/// `(-> type)?`, which is there if there is an index
fn parse_results_type(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let ty = if arguments.parsed_property(p, op, 0).is_some() {
        p.expect("->")?;
        p.ty()?
    } else {
        let value = value_type(p.ctx);
        wrap_type(p.ctx, RANGE, value)
    };
    arguments.set_types(op, 1, &[ty]);
    Ok(())
}

fn print_results_type(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    if arguments.property(op, 0).is_some() {
        p.arrow_types(&arguments.types(op, 1));
    }
    Some(())
}
