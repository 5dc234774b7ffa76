//! The `dlti` dialect, whose attributes are lists of keys and values.

use mlirbc_ir::Attr;
use mlirbc_text::{EntryPrinter, Hook, HookSet, ParameterValues, Parser, Printed, Printer, Result};

pub(crate) const HOOKS: HookSet = HookSet {
    namespace: "dlti",
    hooks: &[
        ("key", Hook::Parameters(parse_key, |p, values| print_key(p, values[0]?))),
        ("entry", Hook::Parameters(|p, values| parse_entry(p, values, "="), |p, values| print_entry(p, values, " = "))),
        (
            "device",
            Hook::Parameters(|p, values| parse_entry(p, values, ":"), |p, values| print_entry(p, values, " : ")),
        ),
    ],
};

const ENTRY: &str = "dlti.dl_entry";

/// `string | type`
fn parse_key(p: &mut Parser<'_>, values: &mut ParameterValues) -> Result<()> {
    values[0] = Some(if p.at("\"") {
        let key = p.string()?;
        p.ctx.string_attr(key)
    } else if p.at_type() {
        let key = p.ty()?;
        p.ctx.type_attr(key)
    } else {
        return Err(p.expected("a type or a quoted string"));
    });
    Ok(())
}

/// MLIR spells a key out, with no aliases in it.
fn print_key(p: &mut Printer<'_>, key: Attr) -> Printed {
    match p.ctx.as_string(key) {
        Some(key) => p.quoted(key),
        None => p.out.text(EntryPrinter::new(p.ctx, p.grammar).print(key).ok()?.text),
    }
    Some(())
}

/// `key = attribute | #dlti.dl_entry<...>`
fn parse_entry(p: &mut Parser<'_>, values: &mut ParameterValues, separator: &'static str) -> Result<()> {
    let start = p.cursor;
    let entry = if p.at("#") {
        p.attribute()?
    } else {
        parse_key(p, values)?;
        if !p.eat(separator) {
            p.expect("=")?;
        }
        let value = p.attribute()?;
        p.ctx.dialect_attr(ENTRY, &[values[0], Some(value)])
    };
    p.ctx.attr_parameters(entry, ENTRY).ok_or_else(|| start.expected("'key = value' or a #dlti.dl_entry"))?;
    values[0] = Some(entry);
    Ok(())
}

fn print_entry(p: &mut Printer<'_>, values: &ParameterValues, separator: &str) -> Printed {
    let &[Some(key), Some(value)] = p.ctx.attr_parameters(values[0]?, ENTRY)? else { return None };
    print_key(p, key)?;
    p.text(separator);
    p.attribute(value);
    Some(())
}
