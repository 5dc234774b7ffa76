//! `stablehlo.while`, whose two regions share one list of arguments.

use mlirbc_tables::OpView;
use mlirbc_text::{Namer, OpState, Parser, Printed, Printer, RegionStyle, Result};

use crate::common::assignments::{self, Assignments};
use crate::common::regions::arguments_of;

/// `assignments (: type,+)? (attributes dictionary)? cond region do region`
pub(super) fn parse(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    let mut carried = Assignments::parse(p)?;
    if !carried.values.is_empty() {
        p.expect(":")?;
        op.result_types.extend(p.type_list()?);
    }
    carried.resolve_as_results(p, op)?;
    p.attr_dict_with_keyword(op)?;
    for keyword in ["cond", "do"] {
        p.expect(keyword)?;
        op.regions.push(p.region(&carried.arguments)?);
    }
    Ok(())
}

pub(super) fn print(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    let &[condition, body] = op.regions() else { return None };
    let is_paired = op.operand_types().eq(op.result_types().iter().copied());
    let arguments = arguments_of(op, condition, op.operand_types()).and(arguments_of(op, body, op.operand_types()));
    assignments::print(p, "", arguments.filter(|_| is_paired)?, op.operands());
    p.text(if op.operands().is_empty() { "()" } else { " : " });
    p.value_types(op.operands());
    p.attr_dict_with_keyword(op, &[]);
    p.newline();
    for (keyword, region) in [("cond ", condition), (" do ", body)] {
        p.text(keyword);
        p.region(region, RegionStyle::BODY);
    }
    Some(())
}

pub(super) fn name(op: OpView<'_>, namer: &mut Namer) {
    let arguments = op.regions().iter().flat_map(|&region| op.body.entry_arguments(region).iter());
    arguments.for_each(|argument| namer.name(argument, "iterArg"));
}
