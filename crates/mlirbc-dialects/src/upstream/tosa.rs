//! The `tosa` dialect.

use mlirbc_ir::{Attr, DYNAMIC, NamedAttr, Type};
use mlirbc_tables::{AttrClass, OpDef, OpView};
use mlirbc_text::{Arguments, Hook, HookSet, OpState, Parser, Printed, Printer, RegionStyle, Result, Shape};

use crate::common::assignments::{self, Assignments};
use crate::common::cases;

pub(crate) const HOOKS: HookSet = HookSet {
    namespace: "tosa",
    hooks: &[
        ("bare_cases", Hook::Op(parse_with_cases, print_with_cases)),
        ("cond_if", Hook::Op(parse_if, print_if)),
        ("VariableOpTypeOrInitialValue", Hook::Directive(parse_variable, print_variable)),
    ],
};

/// The full name of the enum attribute that a property is.
fn enum_attribute<'a>(def: &'a OpDef, name: &[u8]) -> Option<&'a str> {
    match &def.properties.iter().find(|property| property.name.as_bytes() == name)?.class {
        AttrClass::Dialect(attribute) => Some(attribute),
        _ => None,
    }
}

/// `operands ({ entry,* })? : function-type`
fn parse_with_cases(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    let operands = p.operand_list()?;
    if p.at("{") {
        p.delimited("{", "}", |p| parse_entry(p, op))?;
        op.attributes.sort_by(|a, b| p.ctx[a.name].cmp(&p.ctx[b.name]));
    }
    if let Some(pair) = op.attributes.windows(2).find(|pair| pair[0].name == pair[1].name) {
        return Err(op.error(format!("attribute '{}' is given twice", p.ctx[pair[0].name].escape_ascii())));
    }
    p.expect(":")?;
    let (inputs, results) = p.signature()?;
    op.result_types.extend(results);
    p.resolve_each(op, &operands, &inputs)
}

/// `(word | string) (= (case | attribute))?`
fn parse_entry(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    let text = p.expect_word_or_string("an attribute name")?;
    let value = match op.def().and_then(|def| enum_attribute(def, &text)) {
        _ if !p.eat("=") => Attr::UNIT,
        Some(attribute) if !p.peek_word().is_empty() => cases::parse(p, attribute)?,
        _ => p.attribute()?,
    };
    op.attributes.push(NamedAttr { name: p.ctx.str(&text), value });
    Ok(())
}

fn print_with_cases(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    p.text(" ");
    p.values(op.operands());
    let has_default_mode = op.def.property("nan_mode").is_some() && p.is_default(op, "nan_mode");
    let entries = p.attributes_except(op, if has_default_mode { &["nan_mode"] } else { &[] });
    if !entries.is_empty() {
        p.between(" {", "}", |p| p.try_comma_separated(entries, |p, entry| print_entry(p, op, entry)))?;
    }
    p.text(" : ");
    p.functional_type(op.operand_types(), op.result_types());
    Some(())
}

fn print_entry(p: &mut Printer<'_>, op: OpView<'_>, NamedAttr { name, value }: NamedAttr) -> Printed {
    p.word_or_string(&op.ctx[name]);
    p.text(" = ");
    if enum_attribute(op.def, &op.ctx[name]).is_some_and(|attribute| op.ctx.attr_parameters(value, attribute).is_some())
    {
        return cases::print::<false>(p, value);
    }
    p.attribute(value);
    Some(())
}

/// `operand (: type (-> types)? | assignments : type function-type) region (else region)? attr-dict`
///
/// The names in the assignments mean nothing: each region declares its own arguments.
fn parse_if(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    let condition = p.operand()?;
    let inputs = p.at("(").then(|| Assignments::parse(p)).transpose()?;
    let ty = p.colon_type()?;
    p.resolve(op, condition, ty)?;
    let (types, results) =
        if inputs.is_some() { p.signature()? } else { (Default::default(), p.optional_arrow_types()?) };
    p.resolve_each(op, &inputs.unwrap_or_default().values, &types)?;
    op.result_types.extend(results);
    op.regions.push(p.region(&[])?);
    op.regions.push(if p.eat("else") { p.region(&[])? } else { p.body.add_region() });
    p.attr_dict(op)
}

fn print_if(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    let (&[condition, ref inputs @ ..], &[then, otherwise]) = (op.operands(), op.regions()) else { return None };
    let arguments = op.body.entry_arguments(then);
    if arguments.len() != inputs.len() {
        return None;
    }
    p.text(" ");
    p.value(condition);
    assignments::print(p, " ", arguments, inputs);
    p.colon_type(op.body.value_type(condition));
    if !inputs.is_empty() {
        p.between(" (", ")", |p| p.value_types(inputs));
    }
    p.arrow_types(op.result_types());
    p.text(" ");
    p.region(then, RegionStyle::FULL);
    if !op.body.blocks(otherwise).is_empty() {
        p.text(" else ");
        p.region(otherwise, RegionStyle::FULL);
    }
    p.attr_dict(op, &[]);
    Some(())
}

/// What stands for a dynamic size in a variable's shape.
const UNKNOWN_SIZE: i64 = -1;

/// `= attribute | : type`, as a shape, an element type and perhaps a value
fn parse_variable(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let start = p.cursor;
    let ty = if p.eat("=") {
        let value = p.attribute()?;
        arguments.set_property(op, 2, value);
        p.ctx[value].ty()
    } else {
        Some(p.colon_type()?)
    };
    let unranked = || start.error("a variable must have a ranked, shaped type");
    let (sizes, element) = ty.and_then(|ty| p.ctx.shape(ty).zip(p.ctx[ty].element())).ok_or_else(unranked)?;
    let sizes: Shape = sizes.iter().map(|&size| if size == DYNAMIC { UNKNOWN_SIZE } else { size }).collect();
    let list = p.ctx.tensor(&[sizes.len() as i64], Type::INDEX);
    arguments.set_property(op, 0, p.ctx.dense_integers(list, &sizes).ok_or_else(unranked)?);
    arguments.set_property(op, 1, p.ctx.type_attr(element));
    Ok(())
}

fn print_variable(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let element = op.ctx.as_type(arguments.property(op, 1)?)?;
    let mut sizes = op.ctx.as_integers(arguments.property(op, 0)?)?;
    sizes.iter_mut().filter(|size| **size == UNKNOWN_SIZE).for_each(|size| *size = DYNAMIC);
    let Some(value) = arguments.property(op, 2) else {
        p.between(": tensor<", ">", |p| {
            p.shape(&sizes);
            p.ty(element);
        });
        return Some(());
    };
    let ty = op.ctx[value].ty()?;
    p.text("= ");
    p.attribute(value);
    (op.ctx.shape(ty)? == &sizes[..] && op.ctx[ty].element()? == element).then_some(())
}
