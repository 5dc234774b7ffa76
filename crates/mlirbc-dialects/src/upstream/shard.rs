//! The `shard` dialect.

use mlirbc_ir::{DYNAMIC, Type};
use mlirbc_tables::OpView;
use mlirbc_text::{Arguments, Hook, HookSet, OpState, Parser, Printed, Printer, Result};

pub(crate) const HOOKS: HookSet =
    HookSet { namespace: "shard", hooks: &[("DimensionList", Hook::Directive(parse_sizes, print_sizes))] };

/// `[] | (size | ?) (x (size | ?))*`
fn parse_sizes(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let mut sizes = Vec::new();
    if p.eat("[") {
        p.expect("]")?;
    } else {
        while sizes.is_empty() || p.peek() == b'x' {
            if !sizes.is_empty() {
                p.dimension_separator()?;
            }
            sizes.push(if p.eat("?") { DYNAMIC } else { p.dimension_size()? });
        }
    }
    arguments.set_property(op, 0, p.ctx.dense_array(Type::I64, &sizes));
    Ok(())
}

fn print_sizes(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    match op.ctx.as_integers(arguments.property(op, 0)?)?.split_last() {
        None => p.text("[]"),
        Some((&last, leading)) => {
            p.shape(leading);
            p.integer_or_dynamic(last);
        }
    }
    Some(())
}
