//! The `async` dialect.

use mlirbc_ir::{Context, Type};
use mlirbc_tables::{OPERAND_SEGMENTS, OpView};
use mlirbc_text::{Hook, HookSet, OpState, Operands, Parser, Printed, Printer, RegionStyle, Result, Types};

use crate::common::parameters::{types_at, wrapped_type};
use crate::common::regions;

pub(crate) const HOOKS: HookSet = HookSet {
    namespace: "async",
    hooks: &[
        ("execute", Hook::Op(parse_execute, print_execute)),
        ("ValueType", Hook::Transform(types_at::<0>)),
        ("Awaited", Hook::Transform(awaited)),
    ],
};

const VALUE: &str = "async.value";

/// What an `!async.value` holds, and nothing for a token.
fn awaited(ctx: &mut Context, ty: Type) -> Option<Types> {
    Some(wrapped_type(ctx, VALUE, ty).into_iter().collect())
}

/// `([ operands ])? (( (operand as %name : type),* ))? (-> types)? attr-dict-with-keyword region`
fn parse_execute(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    let token = p.ctx.dialect_type("async.token", &[]);
    let dependencies = if p.at("[") { p.operands_in("[", "]")? } else { Operands::new() };
    p.resolve_as(op, &dependencies, token)?;
    let mut arguments = Vec::new();
    if p.at("(") {
        p.delimited("(", ")", |p| {
            let operand = p.operand()?;
            p.expect("as")?;
            let mut argument = p.untyped_argument(Type::NONE)?;
            let start = p.cursor;
            let ty = p.colon_type()?;
            argument.ty = wrapped_type(p.ctx, VALUE, ty).ok_or_else(|| start.expected("': !async.value<...>'"))?;
            arguments.push(argument);
            p.resolve(op, operand, ty)
        })?;
    }
    p.set_operand_segments(op, &[dependencies.len(), arguments.len()]);
    op.result_types.push(token);
    op.result_types.extend(p.optional_arrow_types()?);
    p.attr_dict_with_keyword(op)?;
    regions::parse_body(p, op, &arguments)
}

fn print_execute(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    let (dependencies, operands) = (op.operands_named("dependencies"), op.operands_named("bodyOperands"));
    let body = *op.regions().first()?;
    let arguments = Some(op.body.entry_arguments(body)).filter(|arguments| arguments.len() == operands.len())?;
    if !dependencies.is_empty() {
        p.between(" [", "]", |p| p.values(dependencies));
    }
    if !operands.is_empty() {
        p.between(" (", ")", |p| {
            p.comma_separated(operands.iter().zip(arguments.iter()), |p, (&operand, argument)| {
                p.value(operand);
                p.between(" as ", ": ", |p| p.value(argument));
                p.value_types(&[operand]);
            });
        });
    }
    p.optional_arrow_types(op.result_types().get(1..)?);
    p.attr_dict_with_keyword(op, &[OPERAND_SEGMENTS]);
    p.text(" ");
    p.region(body, RegionStyle::BODY);
    Some(())
}
