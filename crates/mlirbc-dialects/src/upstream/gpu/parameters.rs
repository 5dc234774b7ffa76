//! The parts of attributes and types that their formats leave to code.

use mlirbc_ir::{Attr, Context, Type};
use mlirbc_text::{ParameterValues, Parser, Printed, Printer, Result};

const OBJECT_FORMAT: &str = "gpu.CompilationTarget";

/// `(format =)? string`
pub(super) fn parse_object(p: &mut Parser<'_>, values: &mut ParameterValues) -> Result<()> {
    if !p.peek_word().is_empty() {
        let format = p.enum_case(OBJECT_FORMAT)?;
        values[0] = Some(p.ctx.integer(Type::I64, format as i64));
        p.expect("=")?;
    }
    let object = p.string()?;
    values[1] = Some(p.ctx.string_attr(object));
    Ok(())
}

pub(super) fn print_object(p: &mut Printer<'_>, values: &ParameterValues) -> Printed {
    if let Some(format) = values[0] {
        p.enum_case(OBJECT_FORMAT, p.ctx.as_unsigned(format)?)?;
        p.text(" = ");
    }
    p.attribute(values[1]?);
    Some(())
}

fn kernel_name(ctx: &Context, kernel: Attr) -> Option<&[u8]> {
    ctx.as_string((*ctx.attr_parameters(kernel, "gpu.kernel_metadata")?.first()?)?)
}

/// `kernel-metadata,*`, which are kept in the order of their names
pub(super) fn parse_kernels(p: &mut Parser<'_>, values: &mut ParameterValues) -> Result<()> {
    let mut kernels = Vec::new();
    if !p.at("]") {
        p.comma_list(|p| p.stripped_attribute("gpu.kernel_metadata", None).map(|kernel| kernels.push(kernel)))?;
        kernels.sort_by_key(|&kernel| kernel_name(p.ctx, kernel));
        values[0] = Some(p.ctx.array(&kernels));
    }
    Ok(())
}

pub(super) fn print_kernels(p: &mut Printer<'_>, values: &ParameterValues) -> Printed {
    p.comma_separated(p.ctx.as_array(values[0]?)?, |p, &kernel| p.attribute(kernel));
    Some(())
}
