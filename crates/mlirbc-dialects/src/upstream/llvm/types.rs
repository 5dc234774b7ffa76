//! Types. Inside one of them, another goes without its `!llvm.` prefix.

use std::convert::Infallible;

use mlirbc_ir::{Attr, AttrKind, Context, Entity, FloatKind, Rewriter, Signedness, Str, Type, TypeKind};
use mlirbc_text::{ParameterValues, Parser, Printed, Printer, Result, Types};
use smallvec::SmallVec;

const PREFIX: &str = "llvm.";

/// The types that have no parameters.
const PLAIN: [&str; 6] = ["llvm.void", "llvm.token", "llvm.label", "llvm.metadata", "llvm.ppc_fp128", "llvm.x86_amx"];

/// The types that always have a body in angle brackets.
const BRACKETED: [&str; 4] = ["llvm.struct", "llvm.array", "llvm.func", "llvm.target"];

/// Types as a list parameter holds them.
type TypeAttrs = SmallVec<Attr, 8>;

/// `type | mnemonic body?`, as a type attribute
fn parse_inner(p: &mut Parser<'_>) -> Result<Attr> {
    let word = p.peek_word();
    let is_next = |name: &&str| name.as_bytes()[PREFIX.len()..] == *word;
    let ty = if p.eat("ptr") {
        if p.at("<") { p.stripped_type("llvm.ptr")? } else { p.ctx.dialect_type("llvm.ptr", &[None]) }
    } else if let Some(name) = PLAIN.into_iter().find(is_next) {
        p.eat_word();
        p.ctx.dialect_type(name, &[])
    } else if let Some(name) = BRACKETED.into_iter().find(is_next) {
        p.eat_word();
        p.stripped_type(name)?
    } else {
        p.ty()?
    };
    Ok(p.ctx.type_attr(ty))
}

/// A type keeps its prefix if it is a float, or holds anything that LLVM IR lacks.
fn print_inner(p: &mut Printer<'_>, ty: Attr) -> Printed {
    let (ctx, ty) = (p.ctx, p.ctx.as_type(ty)?);
    if let TypeKind::Dialect { name, parameters } = ctx[ty]
        && let Some(mnemonic) = ctx[name].strip_prefix(PREFIX.as_bytes())
        && mnemonic != b"ppc_fp128"
        && is_native(p, ty)
    {
        p.text(mnemonic);
        if ctx[parameters].iter().any(Option::is_some) {
            p.stripped(ty);
        }
    } else {
        p.ty(ty);
    }
    Some(())
}

/// Whether LLVM IR has a counterpart of a type.
fn is_native(p: &mut Printer<'_>, ty: Type) -> bool {
    use FloatKind::{BF16, F16, F32, F64, F80, F128};
    let ctx = p.ctx;
    match ctx[ty] {
        TypeKind::Integer { signedness, .. } => signedness == Signedness::Signless,
        TypeKind::Float(kind) => matches!(kind, BF16 | F16 | F32 | F64 | F80 | F128),
        TypeKind::Vector { shape, element, .. } => ctx[shape].len() == 1 && is_native(p, element),
        TypeKind::Dialect { name, parameters } if ctx[name].starts_with(PREFIX.as_bytes()) => {
            p.remembered_fact("native to LLVM", ty, |p| {
                let parameters = ctx[parameters].iter().flatten();
                let parts = parameters.flat_map(|value| ctx.as_array(*value).unwrap_or(std::slice::from_ref(value)));
                parts.filter_map(|&part| ctx.as_type(part)).all(|part| is_native(p, part))
            })
        }
        _ => matches!(
            ctx.type_parameters(ty, "ptr.ptr"),
            Some(&[Some(space)]) if ctx.attr_parameters(space, "llvm.address_space").is_some()
        ),
    }
}

fn print_inner_list(p: &mut Printer<'_>, types: &[Attr]) -> Printed {
    p.try_comma_separated(types, |p, &ty| print_inner(p, ty))
}

pub(super) fn parse_inner_parameter(p: &mut Parser<'_>, values: &mut ParameterValues) -> Result<()> {
    values[0] = Some(parse_inner(p)?);
    Ok(())
}

pub(super) fn print_inner_parameter(p: &mut Printer<'_>, values: &ParameterValues) -> Printed {
    print_inner(p, values[0]?)
}

/// `(inner,* (, ...)? | ...) )`
pub(super) fn parse_function_inputs(p: &mut Parser<'_>, values: &mut ParameterValues) -> Result<()> {
    let (mut inputs, mut variadic) = (TypeAttrs::new(), false);
    let mut more = !p.at(")");
    while more {
        variadic = p.eat("...");
        if !variadic {
            inputs.push(parse_inner(p)?);
        }
        more = !variadic && p.eat(",");
    }
    values[0] = Some(p.ctx.array(&inputs));
    values[1] = Some(variadic.into());
    p.expect(")")
}

pub(super) fn print_function_inputs(p: &mut Printer<'_>, values: &ParameterValues) -> Printed {
    let inputs = p.ctx.as_array(values[0]?)?;
    print_inner_list(p, inputs)?;
    if values[1] == Some(Attr::TRUE) {
        p.text(if inputs.is_empty() { "..." } else { ", ..." });
    }
    p.text(")");
    Some(())
}

/// `(inner | integer),+`, with the types first
pub(super) fn parse_target_parameters(p: &mut Parser<'_>, values: &mut ParameterValues) -> Result<()> {
    let (mut types, mut numbers) = (TypeAttrs::new(), Vec::new());
    p.comma_list(|p| {
        if p.at_integer() || !numbers.is_empty() {
            numbers.push(i64::from(p.expect_integer::<u32>()?));
        } else {
            types.push(parse_inner(p)?);
        }
        Ok(())
    })?;
    values[0] = (!types.is_empty()).then(|| p.ctx.array(&types));
    values[1] = (!numbers.is_empty()).then(|| p.ctx.integer_array(Type::I64, &numbers));
    Ok(())
}

pub(super) fn print_target_parameters(p: &mut Printer<'_>, values: &ParameterValues) -> Printed {
    let ctx = p.ctx;
    let items = values[..2].iter().flatten().filter_map(|&list| ctx.as_array(list)).flatten();
    p.comma_separated(items, |p, &item| p.attribute_without_type(item));
    Some(())
}

/// `< (name ,)? packed? ( inner,* ) > | < name , opaque > | < name >`
pub(super) fn parse_struct(p: &mut Parser<'_>, _: Str) -> Result<Type> {
    p.between("<", ">", |p| if p.at("\"") { parse_identified(p) } else { parse_members(p, None) })
}

fn parse_identified(p: &mut Parser<'_>) -> Result<Type> {
    let start = p.cursor;
    let name = p.string()?;
    let name_attr = Some(p.ctx.string_attr(name));
    if p.at(">") {
        p.refer_to_enclosing_type(name, start)?;
        return Ok(p.ctx.dialect_type("llvm.struct", &[name_attr, None, None, None]));
    }
    p.expect(",")?;
    p.define_named_type(name, start, with_members_by_name, |p| {
        if p.eat("opaque") {
            Ok(p.ctx.dialect_type("llvm.struct", &[name_attr, None, Some(Attr::TRUE), None]))
        } else {
            parse_members(p, name_attr)
        }
    })
}

/// The struct with only the name left of each identified struct inside it.
fn with_members_by_name(ctx: &mut Context, ty: Type) -> Type {
    let Some(&[name, packed, opaque, Some(members)]) = ctx.type_parameters(ty, "llvm.struct") else { return ty };
    let by_name = |ctx: &mut Context, entity| {
        let Entity::Type(inner) = entity else { return Ok(entity) };
        let Some(&[name @ Some(_), ..]) = ctx.type_parameters(inner, "llvm.struct") else { return Ok(entity) };
        Ok::<_, Infallible>(ctx.dialect_type("llvm.struct", &[name, None, None, None]).into())
    };
    let Ok(members) = Rewriter::new(by_name).attr(ctx, members);
    ctx.dialect_type("llvm.struct", &[name, packed, opaque, Some(members)])
}

fn parse_members(p: &mut Parser<'_>, name: Option<Attr>) -> Result<Type> {
    let packed = p.eat("packed").then_some(Attr::TRUE);
    let members = p.list_of("(", ")", parse_inner)?;
    let members = p.ctx.array(&members);
    Ok(p.ctx.dialect_type("llvm.struct", &[name, packed, None, Some(members)]))
}

pub(super) fn print_struct(p: &mut Printer<'_>, ty: Type) -> Printed {
    let ctx = p.ctx;
    let &[name, packed, opaque, members] = ctx.type_parameters(ty, "llvm.struct")? else { return None };
    p.between("<", ">", |p| {
        if let Some(name) = name {
            p.quoted(ctx.as_string(name)?);
            if opaque.or(members).is_some() {
                p.text(", ");
            }
        }
        match members {
            Some(members) => {
                let open = if packed.is_some() { "packed (" } else { "(" };
                p.between(open, ")", |p| print_inner_list(p, ctx.as_array(members)?))
            }
            None => {
                if opaque.is_some() {
                    p.text("opaque");
                }
                name.is_some().then_some(())
            }
        }
    })
}

/// The result of `llvm.cmpxchg`: the old value, and whether it was replaced.
pub(super) fn value_and_flag(ctx: &mut Context, value: Type) -> Option<Types> {
    let members = [value, Type::I1].map(|ty| ctx.type_attr(ty));
    let members = ctx.array(&members);
    Some([ctx.dialect_type("llvm.struct", &[None, None, None, Some(members)])].into())
}

/// The type at a position of a struct or an array.
pub(super) fn member(ctx: &Context, aggregate: Type, position: i64) -> Option<Type> {
    let position = u64::try_from(position).ok()?;
    let member = match ctx.type_parameters(aggregate, "llvm.array") {
        Some(&[element, count]) => element.filter(|_| count.and_then(|count| ctx.as_unsigned(count)) > Some(position)),
        _ => {
            let members = (*ctx.type_parameters(aggregate, "llvm.struct")?.last()?)?;
            ctx.as_array(members)?.get(usize::try_from(position).ok()?).copied()
        }
    };
    ctx.as_type(member?)
}

/// The parts of `!llvm.func`.
pub(crate) struct FunctionType {
    pub(crate) inputs: Types,
    pub(crate) variadic: bool,
    /// `None` for `void`.
    pub(crate) result: Option<Type>,
}

impl FunctionType {
    pub(crate) fn of(ctx: &Context, attr: Attr) -> Option<Self> {
        let AttrKind::Type(ty) = ctx[attr] else { return None };
        let &[result, inputs, variadic] = ctx.type_parameters(ty, "llvm.func")? else { return None };
        Some(Self {
            inputs: ctx.as_array(inputs?)?.iter().map(|&input| ctx.as_type(input)).collect::<Option<_>>()?,
            variadic: variadic == Some(Attr::TRUE),
            result: Some(ctx.as_type(result?)?).filter(|&result| ctx.type_parameters(result, "llvm.void").is_none()),
        })
    }

    pub(super) fn attribute(&self, ctx: &mut Context) -> Attr {
        let result = self.result.unwrap_or_else(|| ctx.dialect_type("llvm.void", &[]));
        let inputs: TypeAttrs = self.inputs.iter().map(|&input| ctx.type_attr(input)).collect();
        let parameters = [ctx.type_attr(result), ctx.array(&inputs), self.variadic.into()];
        let ty = ctx.dialect_type("llvm.func", &parameters.map(Some));
        ctx.type_attr(ty)
    }
}

/// `!llvm.array<length x i8>`
pub(super) fn byte_array(ctx: &mut Context, length: usize) -> Type {
    let parameters = [ctx.type_attr(Type::I8), ctx.integer(Type::I64, length as i64)];
    ctx.dialect_type("llvm.array", &parameters.map(Some))
}
