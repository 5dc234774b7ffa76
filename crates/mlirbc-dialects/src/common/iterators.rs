//! The dictionary that opens a loop nest such as `linalg.generic` or `vector.contract`. Its iterator
//! types are strings in text, and attributes of the op's dialect in memory.

use mlirbc_ir::Attr;
use mlirbc_tables::OpView;
use mlirbc_text::{OpState, Parser, Printed, Printer, Result};
use smallvec::SmallVec;

use super::cases;

const ITERATOR_TYPES: &str = "iterator_types";

/// The strings for iterator types, by their numbers.
const ITERATORS: [&str; 2] = ["parallel", "reduction"];

/// `dictionary`, which may be an alias. Each iterator type becomes the `attribute` of that name.
pub(crate) fn parse_leading(p: &mut Parser<'_>, op: &mut OpState, attribute: &str) -> Result<()> {
    let start = p.cursor;
    let leading = p.attribute()?;
    op.attributes.extend(p.ctx.as_dictionary(leading).ok_or_else(|| start.expected("a dictionary"))?);
    let problem = || start.error("'iterator_types' must be an array of \"parallel\" and \"reduction\"");
    let entry = op.attributes.iter_mut().find(|entry| p.ctx[entry.name] == *ITERATOR_TYPES.as_bytes());
    let entry = entry.ok_or_else(problem)?;
    entry.value = from_strings(p, entry.value, attribute).ok_or_else(problem)?;
    Ok(())
}

fn from_strings(p: &mut Parser<'_>, names: Attr, attribute: &str) -> Option<Attr> {
    let mut items = SmallVec::<Attr, 8>::from(p.ctx.as_array(names)?);
    let mut made = [None; ITERATORS.len()];
    for item in &mut items {
        let name = p.ctx.as_string(*item)?;
        let number = ITERATORS.iter().position(|known| known.as_bytes() == name)?;
        *item = *made[number].get_or_insert_with(|| cases::wrap(p, attribute, number as u64));
    }
    Some(p.ctx.array(&items))
}

/// ` {...}`, with those of `names` that the op has.
pub(crate) fn print_leading(p: &mut Printer<'_>, op: OpView<'_>, names: &[&str], attribute: &str) -> Printed {
    let entries = names.iter().filter_map(|&name| Some((name, op.get(name)?)));
    p.between(" {", "}", |p| {
        p.try_comma_separated(entries, |p, (name, value)| {
            p.text(name);
            p.text(" = ");
            if name == ITERATOR_TYPES {
                return print_as_strings(p, value, attribute);
            }
            p.attribute(value);
            Some(())
        })
    })
}

fn print_as_strings(p: &mut Printer<'_>, iterators: Attr, attribute: &str) -> Printed {
    let ctx = p.ctx;
    p.between("[", "]", |p| {
        p.try_comma_separated(ctx.as_array(iterators)?, |p, &iterator| {
            let number = cases::unwrap_named(ctx, iterator, attribute)?;
            p.quoted(ITERATORS.get(usize::try_from(number).ok()?)?.as_bytes());
            Some(())
        })
    })
}
