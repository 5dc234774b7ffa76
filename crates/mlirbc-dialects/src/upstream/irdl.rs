//! The `irdl` dialect.

use mlirbc_ir::Attr;
use mlirbc_tables::OpView;
use mlirbc_text::{Arguments, Hook, HookSet, OpState, Operands, Parser, Printed, Printer, RegionStyle, Result};

use crate::common::cases;
use crate::upstream::pdl;

pub(crate) const HOOKS: HookSet = HookSet {
    namespace: "irdl",
    hooks: &[
        (
            "AttributesOp",
            Hook::Directive(pdl::parse_named_values, |p, op, list| pdl::print_named_values(p, op, list, "{")),
        ),
        ("NamedValueList", Hook::Directive(parse_list, print_list)),
        ("NamedValueListWithVariadicity", Hook::Directive(parse_list, print_list)),
        ("SingleBlockRegion", Hook::Directive(parse_body, print_body)),
    ],
};

const VARIADICITY: &str = "irdl.variadicity";
const VARIADICITIES: &str = "irdl.variadicity_array";
const SINGLE: u64 = 0;

/// `region?`, which gets a block either way
fn parse_body(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let region = if p.at("{") { p.region(&[])? } else { p.body.add_region() };
    arguments.set_regions(op, 0, &[region]);
    p.ensure_block(region).map(drop)
}

fn print_body(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let region = *arguments.regions(op, 0).first()?;
    if !op.body.ops(op.body.entry_block(region)?).is_empty() {
        p.region(region, RegionStyle::FULL);
    }
    Some(())
}

/// `( (name : variadicity? operand),* )`
fn parse_list(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let has_variadicity = arguments.property_def(op, 2).is_some();
    let (mut values, mut names, mut variadicities) = (Operands::new(), Vec::new(), Vec::new());
    p.delimited("(", ")", |p| {
        let name = p.expect_word("a name")?;
        names.push(p.ctx.string(name));
        p.expect(":")?;
        let is_spelled = has_variadicity && !p.at("%");
        variadicities.push(if is_spelled {
            cases::parse(p, VARIADICITY)?
        } else {
            cases::wrap(p, VARIADICITY, SINGLE)
        });
        values.push(p.operand()?);
        Ok(())
    })?;
    arguments.set_operands(op, 0, &values);
    arguments.set_property(op, 1, p.ctx.array(&names));
    let variadicities = Some(p.ctx.array(&variadicities)).filter(|&list| list != Attr::EMPTY_ARRAY);
    arguments.set_property(op, 2, p.ctx.dialect_attr(VARIADICITIES, &[variadicities]));
    Ok(())
}

fn print_list(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let (ctx, values) = (op.ctx, arguments.operands(op, 0));
    let names = ctx.as_array(arguments.property(op, 1)?).filter(|names| names.len() == values.len())?;
    let variadicities = || ctx.as_array((*ctx.attr_parameters(arguments.property(op, 2)?, VARIADICITIES)?.first()?)?);
    let variadicities = variadicities().unwrap_or_default();
    p.between("(", ")", |p| {
        p.try_comma_separated(values.iter().enumerate(), |p, (position, &value)| {
            p.text(ctx.as_string(names[position])?);
            p.text(": ");
            if let Some(&case) = variadicities.get(position).filter(|&&case| cases::unwrap(ctx, case) != Some(SINGLE)) {
                cases::print::<false>(p, case)?;
                p.text(" ");
            }
            p.value(value);
            Some(())
        })
    })
}
