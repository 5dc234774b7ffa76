//! VHLO, the versioned copy of StableHLO that portable artifacts hold.
//!
//! It has its own copy of each builtin type. A constant keeps that type beside a builtin value,
//! and text shows only the value.

use mlirbc_ir::{Attr, Context, Signedness, Type, TypeKind};
use mlirbc_tables::OpView;
use mlirbc_text::literal::Scalar;
use mlirbc_text::{
    Arguments, Hook, HookSet, OpState, ParameterValues, Parser, Printed, Printer, RegionStyle, Result, Types,
};
use smallvec::SmallVec;

use crate::common::parameters::wrap_type;

pub(crate) const HOOKS: HookSet = HookSet {
    namespace: "vhlo",
    hooks: &[
        ("Constant", Hook::Parameters(parse_constant, print_constant)),
        ("Float", Hook::Parameters(parse_float, print_float)),
        ("Entries", Hook::Parameters(parse_entries, print_entries)),
        ("Types", Hook::Parameters(parse_types, print_types)),
        ("Function", Hook::Directive(parse_function, print_function)),
    ],
};

const STRING: &str = "vhlo.string_v1";
const TYPE: &str = "vhlo.type_v1";
const FUNCTION: &str = "vhlo.func_v1";

/// VHLO's copy of the builtin type of a constant.
fn versioned(p: &mut Parser<'_>, ty: Type) -> Option<Type> {
    match p.ctx[ty] {
        TypeKind::Tensor { shape, element, encoding: None } => {
            let shape = p.ctx[shape].to_vec();
            let shape = p.ctx.integer_array(Type::I64, &shape);
            let element = versioned_element(p, element).map(|element| p.ctx.type_attr(element))?;
            Some(p.ctx.dialect_type("vhlo.tensor_v1", &[Some(shape), Some(element), None]))
        }
        _ => versioned_element(p, ty),
    }
}

fn versioned_element(p: &mut Parser<'_>, ty: Type) -> Option<Type> {
    let TypeKind::Complex(part) = p.ctx[ty] else { return versioned_scalar(p, ty) };
    versioned_scalar(p, part).map(|part| wrap_type(p.ctx, "vhlo.complex_v1", part))
}

fn versioned_scalar(p: &mut Parser<'_>, ty: Type) -> Option<Type> {
    let name = match p.ctx[ty] {
        _ if ty == Type::I1 => "vhlo.bool_v1".into(),
        TypeKind::Integer { width, signedness: Signedness::Signless } => format!("vhlo.i{width}_v1"),
        TypeKind::Integer { width, signedness: Signedness::Unsigned } => format!("vhlo.ui{width}_v1"),
        TypeKind::Index => "vhlo.index_v1".into(),
        TypeKind::Float(kind) => format!("vhlo.{}_v1", kind.name().replace("tf32", "tf31")),
        _ => return None,
    };
    p.grammar.profile.ty(name.as_bytes()).map(|_| p.ctx.dialect_type(&name, &[]))
}

/// `Constant($type, $value)`: a builtin attribute, with its builtin type
fn parse_constant(p: &mut Parser<'_>, values: &mut ParameterValues) -> Result<()> {
    let start = p.cursor;
    let value = p.attribute()?;
    let ty = p.ctx[value].ty().and_then(|ty| versioned(p, ty));
    let ty = ty.ok_or_else(|| start.expected("a constant of a type that VHLO has"))?;
    values[..2].copy_from_slice(&[Some(p.ctx.type_attr(ty)), Some(value)]);
    Ok(())
}

fn print_constant(p: &mut Printer<'_>, values: &ParameterValues) -> Printed {
    values[1].map(|value| p.attribute(value))
}

/// `Float($type, $value)`: `number : type`, with a type of VHLO
fn parse_float(p: &mut Parser<'_>, values: &mut ParameterValues) -> Result<()> {
    let number = Scalar::parse(p)?;
    p.expect(":")?;
    let start = p.cursor;
    let ty = p.ty()?;
    let builtin = builtin_float(p, ty).ok_or_else(|| start.expected("a float type of VHLO"))?;
    let switches = p.switches();
    values[..2].copy_from_slice(&[Some(p.ctx.type_attr(ty)), Some(number.build(p.ctx, builtin, switches)?)]);
    Ok(())
}

fn builtin_float(p: &mut Parser<'_>, ty: Type) -> Option<Type> {
    let TypeKind::Dialect { name, .. } = p.ctx[ty] else { return None };
    let def = p.grammar.profile.ty(&p.ctx[name])?;
    let builtin = p.parse_other(def.stands_for.as_ref()?.as_bytes(), |p| p.ty()).ok()?;
    matches!(p.ctx[builtin], TypeKind::Float(_)).then_some(builtin)
}

fn print_float(p: &mut Printer<'_>, values: &ParameterValues) -> Printed {
    p.attribute_without_type(values[1]?);
    p.colon_type(p.ctx.as_type(values[0]?)?);
    Some(())
}

/// `{ (attribute = attribute),* }`, as one array of names and values by turns
fn parse_entries(p: &mut Parser<'_>, values: &mut ParameterValues) -> Result<()> {
    let entries = p.list_of("{", "}", |p| {
        let name = p.attribute()?;
        p.expect("=")?;
        Ok([name, p.attribute()?])
    })?;
    values[0] = Some(p.ctx.array(entries.as_flattened()));
    Ok(())
}

fn print_entries(p: &mut Printer<'_>, values: &ParameterValues) -> Printed {
    let (entries, []) = p.ctx.as_array(values[0]?)?.as_chunks() else { return None };
    p.between("{", "}", |p| {
        p.comma_separated(entries, |p, &[name, value]| {
            p.attribute(name);
            p.text(" = ");
            p.attribute(value);
        });
    });
    Some(())
}

fn type_array(ctx: &mut Context, types: impl IntoIterator<Item = Type>) -> Option<Attr> {
    let items: SmallVec<Attr, 8> = types.into_iter().map(|ty| ctx.type_attr(ty)).collect();
    Some(ctx.array(&items))
}

fn types_in(ctx: &Context, array: Option<Attr>) -> Option<Types> {
    ctx.as_array(array?)?.iter().map(|&item| ctx.as_type(item)).collect()
}

/// `( ) | type,+`
fn parse_types(p: &mut Parser<'_>, values: &mut ParameterValues) -> Result<()> {
    let types = if p.eat("(") { p.expect(")").map(|()| Types::new())? } else { p.type_list()? };
    values[0] = type_array(p.ctx, types);
    Ok(())
}

fn print_types(p: &mut Printer<'_>, values: &ParameterValues) -> Printed {
    let types = types_in(p.ctx, values[0])?;
    if types.is_empty() {
        p.text("()");
    }
    p.types(types);
    Some(())
}

/// `Function($name, $type, $body)`: `@name ( argument,* ) -> result-types region`
fn parse_function(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let name = p.symbol_name().map(|name| p.ctx.string_attr(name))?;
    let inputs = p.list_of("(", ")", Parser::typed_argument)?;
    let results = p.optional_arrow_types()?;
    let signature = [type_array(p.ctx, inputs.iter().map(|input| input.ty)), type_array(p.ctx, results)];
    let ty = p.ctx.dialect_type(FUNCTION, &signature);
    let ty = p.ctx.type_attr(ty);
    arguments.set_property(op, 0, p.ctx.dialect_attr(STRING, &[Some(name)]));
    arguments.set_property(op, 1, p.ctx.dialect_attr(TYPE, &[Some(ty)]));
    arguments.set_regions(op, 2, &[p.region(&inputs)?]);
    Ok(())
}

fn print_function(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let ctx = op.ctx;
    let wrapped = |position, name| *ctx.attr_parameters(arguments.property(op, position)?, name)?.first()?;
    let &[inputs, results] = ctx.type_parameters(ctx.as_type(wrapped(1, TYPE)?)?, FUNCTION)? else { return None };
    let (inputs, results) = (types_in(ctx, inputs)?, types_in(ctx, results)?);
    let body = *arguments.regions(op, 2).first()?;
    let values = op.body.entry_arguments(body);
    if op.body.value_types(values) != &inputs[..] {
        return None;
    }
    p.symbol_name(ctx.as_string(wrapped(0, STRING)?)?);
    p.between("(", ")", |p| p.comma_separated(values.iter(), |p, value| p.argument(value, &[])));
    p.between(" -> (", ") ", |p| p.types(results));
    p.region(body, RegionStyle::BODY);
    Some(())
}
