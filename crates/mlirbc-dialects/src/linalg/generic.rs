//! `linalg.generic`

use mlirbc_ir::Attr;
use mlirbc_tables::{OPERAND_SEGMENTS, OpView};
use mlirbc_text::{OpState, Parser, Printed, Printer, RegionStyle, Result};
use smallvec::SmallVec;

use super::body::case_number;
use super::operands;
use crate::common::cases;

const ITERATOR_TYPES: &str = "iterator_types";
const ITERATOR_ATTRIBUTE: &str = "linalg.iterator_type";

/// The strings that custom syntax has for iterator types, by their numbers.
const ITERATORS: [&str; 2] = ["parallel", "reduction"];

/// The properties in the leading dictionary, in the order of their names.
const LEADING: [&str; 4] = ["doc", "indexing_maps", ITERATOR_TYPES, "library_call"];
const SPELLED: [&str; 5] = [LEADING[0], LEADING[1], LEADING[2], LEADING[3], OPERAND_SEGMENTS];

/// `dictionary operands (attrs = attr-dict)? region (-> types)?`. The dictionary may be an alias.
pub(super) fn parse(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    let start = p.cursor;
    let leading = p.attribute()?;
    op.attributes.extend(p.ctx.as_dictionary(leading).ok_or_else(|| start.expected("a dictionary"))?);
    let iterators = p.ctx.lookup(leading, ITERATOR_TYPES).and_then(|names| iterator_types(p, names));
    let problem = "'iterator_types' must be an array of \"parallel\" and \"reduction\"";
    p.set(op, ITERATOR_TYPES, iterators.ok_or_else(|| start.error(problem))?);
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

/// The attributes that an array of strings stands for.
fn iterator_types(p: &mut Parser<'_>, names: Attr) -> Option<Attr> {
    let mut items = SmallVec::<[Attr; 8]>::from_slice(p.ctx.as_array(names)?);
    let mut made = [None; ITERATORS.len()];
    for item in &mut items {
        let name = p.ctx.as_string(*item)?;
        let number = ITERATORS.iter().position(|known| known.as_bytes() == name)?;
        *item = *made[number].get_or_insert_with(|| cases::wrap(p, ITERATOR_ATTRIBUTE, number as u64));
    }
    Some(p.ctx.array(&items))
}

pub(super) fn print(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    let leading = LEADING.into_iter().filter_map(|name| Some((name, op.get(name)?)));
    p.between(" {", "}", |p| {
        p.try_comma_separated(leading, |p, (name, value)| {
            p.text(name);
            p.text(" = ");
            if name == ITERATOR_TYPES {
                return print_iterator_types(p, value);
            }
            p.attribute(value);
            Some(())
        })
    })?;
    operands::print(p, op);
    let others = p.attributes_except(op, &SPELLED);
    p.optional_dictionary(" attrs =  ", &others);
    p.text(" ");
    p.region(*op.regions().first()?, RegionStyle::FULL);
    p.optional_arrow_types(op.result_types());
    Some(())
}

fn print_iterator_types(p: &mut Printer<'_>, iterators: Attr) -> Printed {
    let ctx = p.ctx;
    p.between("[", "]", |p| {
        p.try_comma_separated(ctx.as_array(iterators)?, |p, &iterator| {
            let number = case_number(ctx, iterator, ITERATOR_ATTRIBUTE)?;
            p.quoted(ITERATORS.get(usize::try_from(number).ok()?)?.as_bytes());
            Some(())
        })
    })
}
