//! The parts of attributes that their formats leave to code.

use mlirbc_ir::{Attr, Signedness, Str, Type, TypeKind};
use mlirbc_text::literal::Scalar;
use mlirbc_text::{ParameterValues, Parser, Printed, Printer, Result};

/// `< integer-type , integer , integer >`
pub(super) fn parse_range(p: &mut Parser<'_>, _: Str) -> Result<Attr> {
    p.between("<", ">", |p| {
        let (start, ty) = (p.cursor, p.ty()?);
        let TypeKind::Integer { width, .. } = p.ctx[ty] else { return Err(start.expected("an integer type")) };
        let ty = p.ctx.ty(TypeKind::Integer { width, signedness: Signedness::Signless });
        let mut bound = || {
            p.expect(",")?;
            let switches = p.switches();
            Scalar::parse(p)?.build(p.ctx, ty, switches).map(Some)
        };
        let bounds = [bound()?, bound()?];
        Ok(p.ctx.dialect_attr("llvm.constant_range", &bounds))
    })
}

pub(super) fn print_range(p: &mut Printer<'_>, attr: Attr) -> Printed {
    let ctx = p.ctx;
    let &[Some(lower), Some(upper)] = ctx.attr_parameters(attr, "llvm.constant_range")? else { return None };
    p.between("<", ">", |p| {
        p.ty(ctx[lower].ty()?);
        for bound in [lower, upper] {
            p.text(", ");
            match bound {
                Attr::FALSE => p.text("0"),
                Attr::TRUE => p.text("-1"),
                _ => p.attribute_without_type(bound),
            }
        }
        Some(())
    })
}

/// The one DWARF operation whose later arguments name an encoding.
const DW_OP_LLVM_CONVERT: i64 = 0x1001;
const ENCODING: &str = "llvm.DwarfEncoding";

/// `(integer | encoding),+`, given the operation
pub(super) fn parse_dwarf_arguments(p: &mut Parser<'_>, values: &mut ParameterValues) -> Result<()> {
    let converts = values[0].and_then(|operation| p.ctx.as_integer(operation)) == Some(DW_OP_LLVM_CONVERT);
    let mut arguments = Vec::new();
    p.comma_list(|p| {
        arguments.push(match p.peek() {
            b'D' if converts && !arguments.is_empty() => p.enum_case(ENCODING)? as i64,
            b'-' => p.expect_integer()?,
            _ => p.expect_u64()? as i64,
        });
        Ok(())
    })?;
    values[1] = Some(p.ctx.integer_array(Type::I64, &arguments));
    Ok(())
}

pub(super) fn print_dwarf_arguments(p: &mut Printer<'_>, values: &ParameterValues) -> Printed {
    let ctx = p.ctx;
    let converts = ctx.as_integer(values[0]?)? == DW_OP_LLVM_CONVERT;
    p.try_comma_separated(ctx.as_array(values[1]?)?.iter().enumerate(), |p, (position, &argument)| {
        let argument = ctx.as_unsigned(argument)?;
        if !converts || position == 0 || p.enum_case(ENCODING, argument).is_none() {
            p.integer(argument);
        }
        Some(())
    })
}

/// `{ tbaa-member,* }`
pub(super) fn parse_tbaa_members(p: &mut Parser<'_>, values: &mut ParameterValues) -> Result<()> {
    let members = p.list_of("{", "}", |p| p.stripped_attribute("llvm.tbaa_member", None))?;
    values[0] = Some(p.ctx.array(&members));
    Ok(())
}

pub(super) fn print_tbaa_members(p: &mut Printer<'_>, values: &ParameterValues) -> Printed {
    let members = p.ctx.as_array(values[0]?)?;
    p.between("{", "}", |p| p.comma_separated(members, |p, &member| p.stripped_as("llvm.tbaa_member", member)));
    Some(())
}

const LANGUAGE: &str = "llvm.DwarfLanguage";
const LANGUAGE_NAME: &str = "llvm.di_source_language_name";

/// `language | attribute`, where a language stands for the attribute that holds nothing else
pub(super) fn parse_source_language(p: &mut Parser<'_>, values: &mut ParameterValues) -> Result<()> {
    values[0] = Some(if p.peek_word().is_empty() {
        p.stripped_attribute(LANGUAGE_NAME, None)?
    } else {
        let language = p.enum_case(LANGUAGE)?;
        let language = p.ctx.integer(Type::I64, language as i64);
        p.ctx.dialect_attr(LANGUAGE_NAME, &[Some(language), None, None, None])
    });
    Ok(())
}

pub(super) fn print_source_language(p: &mut Printer<'_>, values: &ParameterValues) -> Printed {
    match *p.ctx.attr_parameters(values[0]?, LANGUAGE_NAME)? {
        [Some(language), None, None, None] => p.enum_case(LANGUAGE, p.ctx.as_unsigned(language)?),
        _ => values[0].map(|name| p.attribute(name)),
    }
}
