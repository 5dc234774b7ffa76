//! The `wasmssa` dialect.

use mlirbc_tables::OpView;
use mlirbc_text::{Hook, HookSet, OpState, Parser, Printed, Printer, Result, Types};

use crate::common::flag;
use crate::common::function::{self, Signature};
use crate::common::parameters::{types_at, wrap_type, wrapped_type};

pub(crate) const HOOKS: HookSet = HookSet {
    namespace: "wasmssa",
    hooks: &[
        ("func", Hook::Op(parse_function, print_function)),
        ("ElementType", Hook::Transform(types_at::<0>)),
        ("Local", Hook::Transform(|ctx, ty| Some([wrap_type(ctx, LOCAL, ty)].into()))),
    ],
};

const LOCAL: &str = "wasmssa.local";

/// `exported? @name signature attr-dict-with-keyword region?`
///
/// The arguments are locals, and the function's type has what they hold.
fn parse_function(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    flag::parse(p, op, "exported", "exported");
    function::parse_name(p, op)?;
    let signature = Signature::parse(p, false)?;
    let inputs: Option<Types> = signature.input_types().into_iter().map(|ty| wrapped_type(p.ctx, LOCAL, ty)).collect();
    let inputs = inputs.ok_or_else(|| op.error("every argument must be a '!wasmssa<local ...>'"))?;
    let ty = p.ctx.function_type(&inputs, &signature.result_types());
    let ty = p.ctx.type_attr(ty);
    p.set(op, "functionType", ty);
    signature.set_attributes(p, op);
    p.attr_dict_with_keyword(op)?;
    signature.parse_body(p, op)
}

fn print_function(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    let (inputs, results) = op.ctx.as_function(op.ctx.as_type(op.get("functionType")?)?)?;
    let body = *op.regions().first()?;
    let locals = op.body.value_types(op.body.entry_arguments(body));
    flag::print(p, op, "exported", "exported");
    function::print_name(p, op)?;
    function::print_signature(p, op, Some(body), locals, false, results)?;
    p.attr_dict_with_keyword(op, &["sym_name", "functionType", "arg_attrs", "res_attrs", "exported"]);
    function::print_body(p, body);
    locals.iter().map(|&ty| wrapped_type(op.ctx, LOCAL, ty)).eq(inputs.iter().copied().map(Some)).then_some(())
}
