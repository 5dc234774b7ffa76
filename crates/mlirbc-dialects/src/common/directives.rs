//! Small directives that hand-written tables use to turn hand-written syntax into a format.

use mlirbc_ir::{Context, Type};
use mlirbc_tables::OpView;
use mlirbc_text::{Arguments, OpState, Parser, Printed, Printer, Result, Types};

/// `TypeOfElements(ref($elements), type($elements), type($whole))`: a shaped type with one element for each operand
pub(super) fn parse_type_of_elements(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let (start, count) = (p.cursor, arguments.parsed_operands(op, 0).len());
    let whole = p.ty()?;
    let element = element_of(p.ctx, whole, count)
        .ok_or_else(|| start.expected(format_args!("a type of {count} element(s), one for each operand")))?;
    arguments.set_types(op, 1, &Types::from_iter(std::iter::repeat_n(element, count)));
    arguments.set_types(op, 2, &[whole]);
    Ok(())
}

pub(super) fn print_type_of_elements(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let (elements, whole) = (arguments.operands(op, 0), *arguments.types(op, 2).first()?);
    let element = element_of(op.ctx, whole, elements.len())?;
    op.types_of(elements).all(|ty| ty == element).then(|| p.ty(whole))
}

/// The element of a type that has exactly `count`.
fn element_of(ctx: &Context, whole: Type, count: usize) -> Option<Type> {
    ctx[whole].element().filter(|_| ctx.element_count(whole) == Some(count as u64))
}
