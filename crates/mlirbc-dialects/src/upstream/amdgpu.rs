//! The `amdgpu` dialect.

use mlirbc_ir::Type;
use mlirbc_tables::OpView;
use mlirbc_text::{Arguments, Hook, HookSet, OpState, Parser, Printed, Printer, Result};

pub(crate) const HOOKS: HookSet =
    HookSet { namespace: "amdgpu", hooks: &[("MNKDimensionList", Hook::Directive(parse_sizes, print_sizes))] };

/// `size x size x size`, as three properties
fn parse_sizes(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    for position in 0..3 {
        if position > 0 {
            p.dimension_separator()?;
        }
        let size = p.dimension_size()?;
        arguments.set_property(op, position, p.ctx.integer(Type::I32, size));
    }
    Ok(())
}

fn print_sizes(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let size = |position| op.ctx.as_integer(arguments.property(op, position)?);
    p.shape(&[size(0)?, size(1)?]);
    p.integer(size(2)?);
    Some(())
}
