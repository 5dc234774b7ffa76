//! The attributes of `hal` that describe devices and their queues.

use mlirbc_ir::{Attr, Context, Entity, Str, Type};
use mlirbc_text::{ParameterValues, Parser, Printed, Printer, Result};

use super::attributes::{build, parameters};

const DEVICE: Option<&str> = Some("hal.device");

/// `[ integer,* ]`, as the bits of a mask. A mask of all queues is one that is absent.
pub(super) fn parse_queue_mask(p: &mut Parser<'_>, values: &mut ParameterValues) -> Result<()> {
    let mut mask = 0_i64;
    p.delimited("[", "]", |p| {
        let (start, queue) = (p.cursor, p.expect_integer()?);
        mask |= 1_i64.checked_shl(queue).ok_or_else(|| start.expected("a queue from 0 to 63"))?;
        Ok(())
    })?;
    values[0] = (mask != -1).then(|| p.ctx.integer(Type::I64, mask));
    Ok(())
}

pub(super) fn print_queue_mask(p: &mut Printer<'_>, values: &ParameterValues) -> Printed {
    let mask = p.ctx.as_integer(values[0]?)?;
    p.between("[", "]", |p| {
        p.comma_separated((0..64_i64).filter(|queue| mask >> queue & 1 == 1), |p, it| p.integer(it))
    });
    Some(())
}

/// `< string`
fn parse_id(p: &mut Parser<'_>) -> Result<Option<Attr>> {
    p.expect("<")?;
    let id = p.string()?;
    Ok(Some(p.ctx.string_attr(id)))
}

/// Takes a comma if this token follows it.
fn eat_comma_before(p: &mut Parser<'_>, token: &str) -> bool {
    let mut ahead = p.cursor;
    ahead.eat(",") && ahead.at(token) && p.eat(",")
}

/// `, attribute`, if there is one
fn print_optional(p: &mut Printer<'_>, attr: Option<Attr>) {
    if let Some(attr) = attr {
        p.text(", ");
        p.attribute(attr);
    }
}

/// `< string (, dictionary)? (, [ executable-target,* ])? >`
pub(super) fn parse_target(p: &mut Parser<'_>, name: Str) -> Result<Attr> {
    let id = parse_id(p)?;
    let configuration = if eat_comma_before(p, "{") { p.dictionary()? } else { Attr::EMPTY_DICTIONARY };
    let mut targets = Vec::new();
    if p.eat(",") {
        p.delimited("[", "]", |p| p.stripped_attribute("hal.executable.target", None).map(|it| targets.push(it)))?;
    }
    p.expect(">")?;
    let configuration = (configuration != Attr::EMPTY_DICTIONARY).then_some(configuration);
    let targets = (!targets.is_empty()).then(|| p.ctx.array(&targets));
    Ok(build(p.ctx, name, &[id, configuration, targets], DEVICE))
}

pub(super) fn print_target(p: &mut Printer<'_>, attr: Attr) -> Printed {
    let [id, configuration, targets] = parameters(p.ctx, attr)?;
    p.text("<");
    p.attribute(id?);
    print_optional(p, configuration);
    print_optional(p, targets);
    p.text(">");
    Some(())
}

/// `< string ([ integer ])? (, dictionary)? >`
pub(super) fn parse_alias(p: &mut Parser<'_>, name: Str) -> Result<Attr> {
    let id = parse_id(p)?;
    let ordinal = p.at("[").then(|| p.between("[", "]", |p| p.expect_integer())).transpose()?;
    let ordinal = ordinal.map(|ordinal| p.ctx.integer(Type::I64, ordinal));
    let configuration = p.eat(",").then(|| p.dictionary()).transpose()?;
    p.expect(">")?;
    Ok(build(p.ctx, name, &[id, ordinal, configuration], DEVICE))
}

pub(super) fn print_alias(p: &mut Printer<'_>, attr: Attr) -> Printed {
    let [id, ordinal, configuration] = parameters(p.ctx, attr)?;
    p.text("<");
    p.attribute(id?);
    if let Some(ordinal) = ordinal {
        p.between("[", "]", |p| p.attribute_without_type(ordinal));
    }
    print_optional(p, configuration);
    p.text(">");
    Some(())
}

/// A string as a part of an alias.
fn alias_part(ctx: &Context, string: Option<Attr>) -> Option<String> {
    Some(String::from_utf8_lossy(ctx.as_string(string?)?).replace(['-', '.'], "_"))
}

pub(super) fn alias_target(ctx: &Context, target: Entity) -> Option<String> {
    let [id, configuration, _] = parameters(ctx, target)?;
    let ordinal = configuration.and_then(|configuration| ctx.as_integer(ctx.lookup(configuration, "ordinal")?));
    let suffix = ordinal.map(|ordinal| format!("_{ordinal}_")).unwrap_or_default();
    Some(format!("device_target_{}{suffix}", alias_part(ctx, id)?))
}

pub(super) fn alias_executable_target(ctx: &Context, target: Entity) -> Option<String> {
    let [_, format, _] = parameters(ctx, target)?;
    Some(format!("executable_target_{}", alias_part(ctx, format)?))
}
