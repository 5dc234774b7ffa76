//! The `pdl_interp` dialect.

use mlirbc_ir::{Attr, Context, Type};
use mlirbc_tables::OpView;
use mlirbc_text::{Arguments, Hook, HookSet, OpState, Parser, Printed, Printer, RegionStyle, Result, Types};

use crate::common::parameters::{wrap_type, wrapped_type};
use crate::upstream::pdl::{RANGE, value_type};

pub(crate) const HOOKS: HookSet = HookSet {
    namespace: "pdl_interp",
    hooks: &[
        ("foreach", Hook::Op(parse_foreach, print_foreach)),
        ("CreateOperationOpResults", Hook::Directive(parse_results, print_results)),
        ("extract.range", Hook::Transform(|ctx, ty| Some([wrap_type(ctx, RANGE, ty)].into()))),
        ("get_value_type.value", Hook::Transform(values_of_types)),
    ],
};

/// A range of values for a range of types, and else one value.
fn values_of_types(ctx: &mut Context, ty: Type) -> Option<Types> {
    let value = value_type(ctx);
    Some([if wrapped_type(ctx, RANGE, ty).is_some() { wrap_type(ctx, RANGE, value) } else { value }].into())
}

/// `%name : type in operand region attr-dict -> successor`
fn parse_foreach(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    let item = p.typed_argument()?;
    p.expect("in")?;
    let (range, ty) = (p.operand()?, wrap_type(p.ctx, RANGE, item.ty));
    p.resolve(op, range, ty)?;
    op.regions.push(p.region(&[item])?);
    p.attr_dict(op)?;
    p.expect("->")?;
    op.successors.push(p.successor()?);
    Ok(())
}

fn print_foreach(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    let body = *op.regions().first()?;
    let item = op.body.entry_arguments(body).get(0)?;
    p.text(" ");
    p.typed_value(item);
    p.between(" in ", " ", |p| p.values(op.operands()));
    p.region(body, RegionStyle::BODY);
    p.attr_dict(op, &[]);
    p.text(" -> ");
    p.successor(*op.successors().first()?);
    Some(())
}

/// `(-> (< inferred > | ( operands : types )))?`
fn parse_results(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    if !p.eat("->") {
        return Ok(());
    }
    if p.at("<") {
        arguments.set_property(op, 2, Attr::UNIT);
        return p.between("<", ">", |p| p.expect("inferred"));
    }
    p.between("(", ")", |p| {
        arguments.set_operands(op, 0, &p.operand_list()?);
        p.expect(":")?;
        arguments.set_types(op, 1, &p.type_list()?);
        Ok(())
    })
}

fn print_results(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    match (arguments.operands(op, 0), arguments.property(op, 2)) {
        ([], None) => {}
        ([], Some(_)) => p.text(" -> <inferred>"),
        (_, Some(_)) => return None,
        (types, None) => p.between(" -> (", ")", |p| p.typed_values(types)),
    }
    Some(())
}
