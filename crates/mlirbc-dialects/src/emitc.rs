//! The `emitc` dialect.

use mlirbc_ir::{Context, Type};
use mlirbc_tables::OpView;
use mlirbc_text::{Arguments, Hook, HookSet, OpState, Parser, Printed, Printer, RegionStyle, Result, Types};
use smallvec::smallvec;

use crate::common::parameters::{types_at, wrap_type, wrapped_type};

pub(crate) const HOOKS: HookSet = HookSet {
    namespace: "emitc",
    hooks: &[
        ("for", Hook::Op(parse_for, print_for)),
        ("TypeAndInitialValue", Hook::Directive(parse_initial_value, print_initial_value)),
        ("ValueType", Hook::Transform(types_at::<0>)),
        ("address_of.result", Hook::Transform(|ctx, ty| rewrap(ctx, LVALUE, POINTER, ty))),
        ("dereference.result", Hook::Transform(|ctx, ty| rewrap(ctx, POINTER, LVALUE, ty))),
    ],
};

const LVALUE: &str = "emitc.lvalue";
const POINTER: &str = "emitc.ptr";

fn rewrap(ctx: &mut Context, from: &str, to: &str, ty: Type) -> Option<Types> {
    let inner = wrapped_type(ctx, from, ty)?;
    Some(smallvec![wrap_type(ctx, to, inner)])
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
    let body = p.region(&[counter])?;
    op.regions.push(body);
    p.ensure_terminator(op, body)?;
    p.attr_dict(op)
}

fn print_for(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    let body = *op.regions().first()?;
    let counter = op.body.entry_arguments(body).get(0)?;
    for (before, &value) in [" ", " = ", " to ", " step "].into_iter().zip([&counter].into_iter().chain(op.operands()))
    {
        p.between(before, "", |p| p.value(value));
    }
    let ty = op.body.value_type(counter);
    if ty != Type::INDEX {
        p.between(" ", "", |p| p.colon_type(ty));
    }
    p.text(" ");
    p.region(body, RegionStyle { arguments: false, terminator: false });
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
