//! The parts of ops that their formats leave to code.

use mlirbc_ir::{Context, Type, Value};
use mlirbc_tables::OpView;
use mlirbc_text::{Arguments, OpState, Operands, Parser, Printed, Printer, Result, Types};

pub(super) fn token_type(ctx: &mut Context) -> Type {
    ctx.dialect_type("gpu.async.token", &[])
}

/// `async? ([ operand,* ])?`: the type of the op's own token, and the tokens that it waits for
pub(super) fn parse_tokens(p: &mut Parser<'_>) -> Result<(Option<Type>, Operands)> {
    let token = p.eat("async").then(|| token_type(p.ctx));
    Ok((token, if p.at("[") { p.operands_in("[", "]")? } else { Operands::new() }))
}

pub(super) fn print_tokens(p: &mut Printer<'_>, is_async: bool, dependencies: &[Value]) {
    if is_async {
        p.text("async");
    }
    if !dependencies.is_empty() {
        p.between(if is_async { " [" } else { "[" }, "]", |p| p.values(dependencies));
    }
}

/// `type | ( type,* )`, which is always printed in parentheses
pub(super) fn parse_warp_results(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    arguments.set_types(op, 0, &p.result_types()?);
    Ok(())
}

pub(super) fn print_warp_results(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    p.between("(", ")", |p| p.types(arguments.types(op, 0)));
    Some(())
}

pub(super) fn parse_async(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let (token, dependencies) = parse_tokens(p)?;
    arguments.set_types(op, 0, token.as_slice());
    arguments.set_operands(op, 1, &dependencies);
    Ok(())
}

pub(super) fn print_async(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    print_tokens(p, !arguments.types(op, 0).is_empty(), arguments.operands(op, 1));
    Some(())
}

/// `reduction?`
pub(super) fn parse_reduction(p: &mut Parser<'_>, op: &mut OpState, _: Arguments<'_>) -> Result<()> {
    if p.peek_word().is_empty() { Ok(()) } else { p.property(op, "op").map(drop) }
}

pub(super) fn print_reduction(p: &mut Printer<'_>, op: OpView<'_>, _: Arguments<'_>) -> Printed {
    if op.get("op").is_some() { p.property(op, "op") } else { Some(()) }
}

/// `(: type)?`, which is that of every size of a launch, and is `index` if left out
pub(super) fn parse_size_type(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let ty = if p.eat(":") { p.ty()? } else { Type::INDEX };
    arguments.set_types(op, 0, &[ty]);
    if !arguments.parsed_operands(op, 1).is_empty() {
        (2..5).for_each(|cluster_size| arguments.set_types(op, cluster_size, &[ty]));
    }
    Ok(())
}

pub(super) fn print_size_type(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let ty = *arguments.types(op, 0).first()?;
    if ty != Type::INDEX {
        p.text(": ");
        p.ty(ty);
    }
    (2..5).flat_map(|cluster_size| arguments.types(op, cluster_size)).all(|other| other == ty).then_some(())
}

/// `(args ( (operand : type),* ))?`
pub(super) fn parse_kernel_operands(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    if p.eat("args") {
        let typed = p.list_of("(", ")", |p| Ok((p.operand()?, p.colon_type()?)))?;
        let (operands, types): (Operands, Types) = typed.into_iter().unzip();
        arguments.set_operands(op, 0, &operands);
        arguments.set_types(op, 1, &types);
    }
    Ok(())
}

pub(super) fn print_kernel_operands(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let operands = arguments.operands(op, 0);
    if !operands.is_empty() {
        p.between("args(", ")", |p| p.comma_separated(operands, |p, &operand| p.typed_value(operand)));
    }
    Some(())
}

const DEFAULT_HANDLER: &str = "gpu.select_object";

/// `(< attribute >)?`
pub(super) fn parse_handler(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let handler =
        if p.at("<") { p.between("<", ">", Parser::attribute)? } else { p.ctx.dialect_attr(DEFAULT_HANDLER, &[None]) };
    arguments.set_property(op, 0, handler);
    Ok(())
}

pub(super) fn print_handler(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let handler = arguments.property(op, 0)?;
    if op.ctx.attr_parameters(handler, DEFAULT_HANDLER) != Some(&[None]) {
        p.between("<", ">", |p| p.attribute(handler));
    }
    Some(())
}
