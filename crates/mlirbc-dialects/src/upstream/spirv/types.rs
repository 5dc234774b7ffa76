//! The parts of types and attributes that formats cannot spell.

use mlirbc_ir::{Attr, Context, Type, TypeKind};
use mlirbc_tables::ParameterKind;
use mlirbc_text::{ParameterValues, Parser, Printed, Printer, Result};

use crate::common::parameters::{parse_shape, print_shape};

const DECORATION: &str = "spirv.Decoration";

/// The type of a composite's component.
pub(super) fn component(ctx: &Context, composite: Type, index: usize) -> Option<Type> {
    let TypeKind::Dialect { name, parameters } = ctx[composite] else { return ctx[composite].element() };
    let parameters = &ctx[parameters];
    if ctx[name] == *b"spirv.struct" {
        let member = *ctx.as_array((*parameters.get(1)?)?)?.get(index)?;
        return ctx.as_type(*ctx.as_array(member)?.first()?);
    }
    parameters.iter().find_map(|&parameter| ctx.as_type(parameter?))
}

/// `size x`
pub(super) fn parse_count(p: &mut Parser<'_>, values: &mut ParameterValues) -> Result<()> {
    let count = p.dimension_size()?;
    values[0] = Some(p.ctx.integer(Type::I64, count));
    p.dimension_separator()
}

pub(super) fn print_count(p: &mut Printer<'_>, values: &ParameterValues) -> Printed {
    let count = p.ctx.as_integer(values[0]?)?;
    p.integer(count);
    p.text(" x");
    Some(())
}

/// `* x | shape`
pub(super) fn parse_tensor_shape(p: &mut Parser<'_>, values: &mut ParameterValues) -> Result<()> {
    if p.eat("*") { p.dimension_separator() } else { parse_shape(p, values) }
}

pub(super) fn print_tensor_shape(p: &mut Printer<'_>, values: &ParameterValues) -> Printed {
    if values[0].is_some() {
        return print_shape(p, values);
    }
    p.text("*x");
    Some(())
}

/// The kinds of a device's vendor, type and id.
fn device_kinds() -> [ParameterKind; 3] {
    let id = ParameterKind::Integer { width: 32, signed: false };
    [ParameterKind::Enum("spirv.Vendor".into()), ParameterKind::Enum("spirv.DeviceType".into()), id]
}

/// `(vendor (: device-type (: id)?)? ,)?`
pub(super) fn parse_device(p: &mut Parser<'_>, values: &mut ParameterValues) -> Result<()> {
    if p.at("#") {
        return Ok(());
    }
    for (position, kind) in device_kinds().iter().enumerate() {
        if position == 0 || p.eat(":") {
            values[position] = p.parameter(kind, false)?;
        }
    }
    p.expect(",")
}

pub(super) fn print_device(p: &mut Printer<'_>, values: &ParameterValues) -> Printed {
    let known = values.iter().map_while(|&value| value).zip(device_kinds());
    for (position, (value, kind)) in known.enumerate() {
        if position > 0 {
            p.text(":");
        }
        p.parameter(&kind, value, false)?;
    }
    if values[0].is_some() {
        p.text(", ");
    }
    Some(())
}

/// `name | (name ,)? ( member,* ) (, decoration)*`. A name alone refers to an enclosing struct.
pub(super) fn parse_struct(p: &mut Parser<'_>, values: &mut ParameterValues) -> Result<()> {
    if let Some(name) = p.eat_word() {
        values[0] = Some(p.ctx.string(name));
        if !p.eat(",") {
            return Ok(());
        }
    }
    let members = p.list_of("(", ")", parse_member)?;
    values[1] = Some(p.ctx.array(&members));
    if p.eat(",") {
        values[2] = Some(parse_decorations(p)?);
    }
    Ok(())
}

/// `type ([ offset | (offset ,)? decoration,+ ])?`, as an array of the type, the offset or `unit`,
/// and the decorations
fn parse_member(p: &mut Parser<'_>) -> Result<Attr> {
    let ty = p.ty()?;
    let mut member = [p.ctx.type_attr(ty), Attr::UNIT, Attr::EMPTY_ARRAY];
    if p.eat("[") {
        if p.at_integer() {
            let offset: u32 = p.expect_integer()?;
            member[1] = p.ctx.integer(Type::I64, offset.into());
        }
        if !p.at("]") && (member[1] == Attr::UNIT || p.eat(",")) {
            member[2] = parse_decorations(p)?;
        }
        p.expect("]")?;
    }
    Ok(p.ctx.array(&member))
}

/// `(case (= attribute)?),+`, as an array of pairs in the order of the cases
fn parse_decorations(p: &mut Parser<'_>) -> Result<Attr> {
    let mut decorations = Vec::new();
    p.comma_list(|p| {
        decorations.push((p.enum_case(DECORATION)?, if p.eat("=") { p.attribute()? } else { Attr::UNIT }));
        Ok(())
    })?;
    decorations.sort_by_key(|&(case, _)| case);
    let pair = |(case, value)| {
        let case = p.ctx.integer(Type::I64, case as i64);
        p.ctx.array(&[case, value])
    };
    let pairs: Vec<Attr> = decorations.into_iter().map(pair).collect();
    Ok(p.ctx.array(&pairs))
}

pub(super) fn print_struct(p: &mut Printer<'_>, values: &ParameterValues) -> Printed {
    let ctx = p.ctx;
    if let Some(name) = values[0] {
        p.text(ctx.as_string(name)?);
        if values[1].is_some() {
            p.text(", ");
        }
    }
    if let Some(members) = values[1] {
        p.between("(", ")", |p| p.try_comma_separated(ctx.as_array(members)?, |p, &member| print_member(p, member)))?;
    }
    if let Some(decorations) = values[2] {
        p.text(", ");
        print_decorations(p, decorations)?;
    }
    Some(())
}

fn print_member(p: &mut Printer<'_>, member: Attr) -> Printed {
    let &[ty, offset, decorations] = p.ctx.as_array(member)? else { return None };
    p.ty(p.ctx.as_type(ty)?);
    let offset = p.ctx.as_integer(offset);
    if offset.is_none() && decorations == Attr::EMPTY_ARRAY {
        return Some(());
    }
    p.between(" [", "]", |p| {
        if let Some(offset) = offset {
            p.integer(offset);
            p.text(if decorations == Attr::EMPTY_ARRAY { "" } else { ", " });
        }
        print_decorations(p, decorations)
    })
}

fn print_decorations(p: &mut Printer<'_>, decorations: Attr) -> Printed {
    let ctx = p.ctx;
    p.try_comma_separated(ctx.as_array(decorations)?, |p, &pair| {
        let &[case, value] = ctx.as_array(pair)? else { return None };
        p.enum_case(DECORATION, ctx.as_unsigned(case)?)?;
        if value != Attr::UNIT {
            p.text("=");
            p.attribute_without_type(value);
        }
        Some(())
    })
}
