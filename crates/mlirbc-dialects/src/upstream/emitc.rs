//! The `emitc` dialect.

use mlirbc_ir::{Context, Type};
use mlirbc_tables::OpView;
use mlirbc_text::{Arguments, Hook, HookSet, OpState, Operands, Parser, Printed, Printer, RegionStyle, Result, Types};

use crate::common::parameters::{types_at, wrap_type, wrapped_type};
use crate::common::{flag, regions};

pub(crate) const HOOKS: HookSet = HookSet {
    namespace: "emitc",
    hooks: &[
        ("expression", Hook::Op(parse_expression, print_expression)),
        ("for", Hook::Op(parse_for, print_for)),
        ("TypeAndInitialValue", Hook::Directive(parse_initial_value, print_initial_value)),
        ("ValueType", Hook::Transform(types_at::<0>)),
        ("address_of.result", Hook::Transform(|ctx, ty| rewrap(ctx, LVALUE, POINTER, ty))),
        ("dereference.result", Hook::Transform(|ctx, ty| rewrap(ctx, POINTER, LVALUE, ty))),
    ],
};

const NO_INLINE: &str = "do_not_inline";
const LVALUE: &str = "emitc.lvalue";
const POINTER: &str = "emitc.ptr";

fn rewrap(ctx: &mut Context, from: &str, to: &str, ty: Type) -> Option<Types> {
    let inner = wrapped_type(ctx, from, ty)?;
    Some([wrap_type(ctx, to, inner)].into())
}

/// `operands noinline? : function-type region`. The region's arguments take the operands' names.
fn parse_expression(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    let mut names = Operands::new();
    let mut arguments = Vec::new();
    if p.at("%") {
        p.comma_list(|p| p.argument_name(Type::NONE).map(|argument| arguments.push(argument)))?;
        names.extend(arguments.iter().filter_map(|argument| argument.name));
    }
    flag::parse(p, op, "noinline", NO_INLINE);
    p.expect(":")?;
    let (inputs, results) = p.signature()?;
    p.resolve_each(op, &names, &inputs)?;
    op.result_types.extend(results);
    arguments.iter_mut().zip(inputs).for_each(|(argument, ty)| argument.ty = ty);
    op.regions.push(p.shadowing(&names, |p| p.region(&arguments))?);
    Ok(())
}

fn print_expression(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    let body = *op.regions().first()?;
    let arguments = Some(op.body.entry_arguments(body)).filter(|arguments| arguments.len() == op.operands().len())?;
    if !op.attributes().is_empty() {
        return None;
    }
    p.text(" ");
    p.values(op.operands());
    flag::print(p, op, "noinline", NO_INLINE);
    p.text(" : ");
    p.functional_type(op.operand_types(), op.result_types());
    arguments.iter().zip(op.operands()).for_each(|(argument, &operand)| p.shadow(argument, operand));
    p.text(" ");
    p.region(body, RegionStyle::BODY);
    Some(())
}

/// `%name = operand to operand step operand (: type)? region attr-dict`
fn parse_for(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    let mut counter = p.argument_name(Type::INDEX)?;
    let mut bound = |keyword| p.expect(keyword).and_then(|()| p.operand());
    let bounds = [bound("=")?, bound("to")?, bound("step")?];
    if p.at(":") {
        counter.ty = p.colon_type()?;
    }
    p.resolve_as(op, &bounds, counter.ty)?;
    regions::parse_body(p, op, &[counter])?;
    p.attr_dict(op)
}

fn print_for(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    let body = *op.regions().first()?;
    let counter = op.body.entry_arguments(body).get(0)?;
    for (before, &value) in [" ", " = ", " to ", " step "].into_iter().zip([&counter].into_iter().chain(op.operands()))
    {
        p.text(before);
        p.value(value);
    }
    let ty = op.body.value_type(counter);
    if ty != Type::INDEX {
        p.text(" ");
        p.colon_type(ty);
    }
    regions::print_body(p, op, body);
    p.attr_dict(op, &[]);
    Some(())
}

/// The type of the attribute that initializes a variable: for an array, a tensor of its shape.
fn initializer_type(ctx: &mut Context, ty: Type) -> Option<Type> {
    let &[shape, element] = ctx.type_parameters(ty, "emitc.array")? else { return None };
    let (shape, element) = (ctx.as_integers(shape?)?, ctx.as_type(element?)?);
    Some(ctx.tensor(&shape, element))
}

/// `type (= attribute)?`
fn parse_initial_value(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let ty = p.ty()?;
    arguments.set_property(op, 0, p.ctx.type_attr(ty));
    if p.eat("=") {
        let ty = initializer_type(p.ctx, ty).unwrap_or(ty);
        arguments.set_property(op, 1, p.attribute_of(Some(ty))?);
    }
    Ok(())
}

fn print_initial_value(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    p.ty(op.ctx.as_type(arguments.property(op, 0)?)?);
    if let Some(value) = arguments.property(op, 1) {
        p.text(" = ");
        p.attribute_without_type(value);
    }
    Some(())
}
