//! The regions of loops and conditionals, whose arguments and terminators the op's syntax implies.

use mlirbc_ir::{OpRef, Region, Type, Value, Values};
use mlirbc_tables::OpView;
use mlirbc_text::{Argument, Namer, OpState, Parser, Printer, RegionStyle, Result};

use super::assignments::{self, BlockArguments};

/// `( (%name trailing-location),* )`, as arguments of type `index`
pub(crate) fn parse_induction_variables(p: &mut Parser<'_>) -> Result<BlockArguments> {
    p.list_of("(", ")", |p| p.untyped_argument(Type::INDEX))
}

/// `region`, ended with the op's implicit terminator if need be, and added to the op
pub(crate) fn parse_body(p: &mut Parser<'_>, op: &mut OpState, arguments: &[Argument]) -> Result<()> {
    let region = p.region(arguments)?;
    op.regions.push(region);
    p.ensure_terminator(op, region)
}

/// `(-> result-types)? body (else body)?`
pub(crate) fn parse_branches(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    op.result_types.extend(p.optional_arrow_types()?);
    parse_body(p, op, &[])?;
    if p.eat("else") {
        return parse_body(p, op, &[]);
    }
    op.regions.push(p.body.add_region());
    Ok(())
}

/// The arguments of a region's entry block, if they have just these types.
pub(crate) fn arguments_of(op: OpView<'_>, region: Region, types: impl IntoIterator<Item = Type>) -> Option<Values> {
    let arguments = op.body.arguments(op.body.entry_block(region)?);
    op.body.value_types(arguments).iter().copied().eq(types).then_some(arguments)
}

/// Calls the body's arguments `input` if they stand for the op's first group of operands, and the rest `other`.
pub(crate) fn name_arguments(op: OpView<'_>, namer: &mut Namer, input: &str, other: &str) {
    let Some(&body) = op.regions().first() else { return };
    let inputs = op.operand_group(0).len();
    for (position, argument) in op.body.entry_arguments(body).iter().enumerate() {
        namer.name(argument, if position < inputs { input } else { other });
    }
}

/// The body of a loop, with its arguments told apart.
pub(crate) struct LoopBody<'a> {
    pub(crate) region: Region,
    pub(crate) induction_variables: Values,
    carried: Values,
    initial: &'a [Value],
}

impl<'a> LoopBody<'a> {
    /// Gives `None` unless the op's first region takes `count` induction variables of type `ty`, and
    /// then one argument for each of the `initial` values, typed like it and like its result.
    pub(crate) fn of(op: OpView<'a>, count: usize, ty: Type, initial: &'a [Value]) -> Option<Self> {
        let region = *op.regions().first()?;
        let arguments = arguments_of(op, region, std::iter::repeat_n(ty, count).chain(op.types_of(initial)))?;
        let (induction_variables, carried) = (arguments.slice(0..count), arguments.slice(count..arguments.len()));
        let body = Self { region, induction_variables, carried, initial };
        op.types_of(initial).eq(op.result_types().iter().copied()).then_some(body)
    }

    /// `prefix(%argument = %value, ...) -> (types)`, or nothing if the loop carries no values.
    pub(crate) fn print_carried(&self, p: &mut Printer<'_>, prefix: &str) {
        assignments::print(p, prefix, self.carried, self.initial);
        print_result_tuple(p, p.body.value_types(self.carried));
    }
}

/// ` (%i, %j)`
pub(crate) fn print_induction_variables(p: &mut Printer<'_>, variables: Values) {
    p.between(" (", ")", |p| p.comma_separated(variables.iter(), Printer::value));
}

/// ` -> (types)`, with parentheses even around one type, or nothing if there are none.
pub(crate) fn print_result_tuple(p: &mut Printer<'_>, types: &[Type]) {
    if !types.is_empty() {
        p.between(" -> (", ")", |p| p.types(types.iter().copied()));
    }
}

/// Whether the parser would make this very op as the terminator of `parent`.
pub(crate) fn is_implied_terminator(parent: OpView<'_>, op: OpRef<'_>) -> bool {
    parent.def.implicit_terminator.as_ref().is_some_and(|name| op.is(name))
        && op.operands().is_empty()
        && op.results().is_empty()
        && op.attributes().is_empty()
        && op.children().next().is_none()
}

fn print_region(p: &mut Printer<'_>, op: OpView<'_>, region: Region, arguments: bool) {
    let last = op.body.entry_block(region).and_then(|block| op.body.ops(block).last());
    let implied = op.results().is_empty() && last.is_some_and(|&last| is_implied_terminator(op, op.at(last)));
    p.text(" ");
    p.region(region, RegionStyle { arguments, terminator: !implied });
}

/// ` { ... }`, without the arguments, and without a terminator that goes without saying.
pub(crate) fn print_body(p: &mut Printer<'_>, op: OpView<'_>, region: Region) {
    print_region(p, op, region, false);
}

/// As [`print_body`], for a region whose arguments, if it has any, the op has not shown.
pub(crate) fn print_branch(p: &mut Printer<'_>, op: OpView<'_>, region: Region) {
    print_region(p, op, region, true);
}

/// ` { ... } else { ... }`
pub(crate) fn print_branches(p: &mut Printer<'_>, op: OpView<'_>) {
    for (position, &region) in op.regions().iter().enumerate() {
        if position == 0 || !op.body.blocks(region).is_empty() {
            if position > 0 {
                p.text(" else");
            }
            print_branch(p, op, region);
        }
    }
}
