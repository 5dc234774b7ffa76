//! `linalg.generic`

use mlirbc_tables::{OPERAND_SEGMENTS, OpView};
use mlirbc_text::{OpState, Parser, Printed, Printer, RegionStyle, Result};

use super::operands;
use crate::common::iterators;

const ITERATOR_ATTRIBUTE: &str = "linalg.iterator_type";

/// The properties in the leading dictionary, in the order of their names.
const LEADING: [&str; 4] = ["doc", "indexing_maps", "iterator_types", "library_call"];
const SPELLED: [&str; 5] = [LEADING[0], LEADING[1], LEADING[2], LEADING[3], OPERAND_SEGMENTS];

/// `dictionary operands (attrs = attr-dict)? region (-> types)?`. The dictionary may be an alias.
pub(super) fn parse(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    iterators::parse_leading(p, op, ITERATOR_ATTRIBUTE)?;
    let sizes = operands::parse(p, op)?;
    p.set_operand_segments(op, &sizes);
    if p.eat("attrs") {
        p.expect("=")?;
        p.attr_dict(op)?;
    }
    op.regions.push(p.region(&[])?);
    op.result_types.extend(p.optional_arrow_types()?);
    Ok(())
}

pub(super) fn print(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    iterators::print_leading(p, op, &LEADING, ITERATOR_ATTRIBUTE)?;
    operands::print(p, op);
    let others = p.attributes_except(op, &SPELLED);
    p.optional_dictionary(" attrs =  ", &others);
    p.text(" ");
    p.region(*op.regions().first()?, RegionStyle::FULL);
    p.optional_arrow_types(op.result_types());
    Some(())
}
