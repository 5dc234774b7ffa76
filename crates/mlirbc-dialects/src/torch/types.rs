//! The types of `torch`: those inside its containers, and tensors, whose sizes and dtype may be unknown.

use mlirbc_ir::{Attr, Context, DYNAMIC, Signedness, Str, Type, TypeKind};
use mlirbc_text::{ParameterValues, Parser, Printed, Printer, Result, Types};
use smallvec::SmallVec;

/// A type of the dialect without its `!torch.`, as in `!torch.list<int>`
fn parse_bare_type(p: &mut Parser<'_>) -> Result<Attr> {
    let name = format!("torch.{}", p.expect_word("a type without its '!torch.'")?.escape_ascii());
    let ty = if p.at("<") {
        p.nested(|p| p.stripped_type(&name))?
    } else {
        p.parse_other(format!("!{name}").as_bytes(), |p| p.ty())?
    };
    Ok(p.ctx.type_attr(ty))
}

fn print_bare_type(p: &mut Printer<'_>, parameter: Attr) -> Printed {
    let ctx = p.ctx;
    let ty = ctx.as_type(parameter)?;
    let TypeKind::Dialect { name, parameters } = ctx[ty] else { return None };
    p.text(ctx[name].strip_prefix(b"torch.")?);
    if ctx[parameters].iter().any(Option::is_some) {
        p.stripped(ty);
    }
    Some(())
}

/// `bare-type`
pub(super) fn parse_contained(p: &mut Parser<'_>, values: &mut ParameterValues) -> Result<()> {
    values[0] = Some(parse_bare_type(p)?);
    Ok(())
}

pub(super) fn print_contained(p: &mut Printer<'_>, values: &ParameterValues) -> Printed {
    print_bare_type(p, values[0]?)
}

/// `< bare-type,* >`
pub(super) fn parse_contained_list(p: &mut Parser<'_>, values: &mut ParameterValues) -> Result<()> {
    let types = p.list_of("<", ">", parse_bare_type)?;
    values[0] = Some(p.ctx.array(&types));
    Ok(())
}

pub(super) fn print_contained_list(p: &mut Printer<'_>, values: &ParameterValues) -> Printed {
    let types = p.ctx.as_array(values[0]?)?;
    p.between("<", ">", |p| p.try_comma_separated(types.iter().copied(), print_bare_type))
}

/// `(< (* | [ size,* ]) , (unk | type) (, attribute)? >)?`
pub(super) fn parse_tensor(p: &mut Parser<'_>, name: Str) -> Result<Type> {
    let parameters = if p.at("<") { p.between("<", ">", parse_parameters)? } else { [None; 3] };
    let parameters = p.ctx.list(&parameters);
    Ok(p.ctx.ty(TypeKind::Dialect { name, parameters }))
}

fn parse_parameters(p: &mut Parser<'_>) -> Result<[Option<Attr>; 3]> {
    let sizes = if p.eat("*") {
        None
    } else {
        let sizes: SmallVec<i64, 8> = p.list_of("[", "]", parse_size)?;
        Some(p.ctx.integer_array(Type::I64, &sizes))
    };
    p.expect(",")?;
    let dtype = if p.eat("unk") { None } else { Some(parse_dtype(p)?) };
    let sparsity = if p.eat(",") { Some(p.attribute()?) } else { None };
    Ok([sizes, dtype.map(|dtype| p.ctx.type_attr(dtype)), sparsity])
}

/// `integer | ?`. `-1` is another way to write `?`.
fn parse_size(p: &mut Parser<'_>) -> Result<i64> {
    let start = p.cursor;
    match p.integer_or_dynamic()? {
        -1 | DYNAMIC => Ok(DYNAMIC),
        size @ 0.. => Ok(size),
        _ => Err(start.expected("a size or '?'")),
    }
}

/// `type`. PyTorch's integers are signed or unsigned, but for its booleans.
fn parse_dtype(p: &mut Parser<'_>) -> Result<Type> {
    let (start, dtype) = (p.cursor, p.ty()?);
    match p.ctx[dtype] {
        TypeKind::Integer { width: 2.., signedness: Signedness::Signless } | TypeKind::Index => {
            Err(start.error("an integer dtype must be signed or unsigned, as 'si64' and 'ui8' are"))
        }
        _ => Ok(dtype),
    }
}

pub(super) fn print_tensor(p: &mut Printer<'_>, ty: Type) -> Printed {
    let ctx = p.ctx;
    let TypeKind::Dialect { parameters, .. } = ctx[ty] else { return None };
    let [sizes, dtype, sparsity] = ctx[parameters] else { return None };
    if sizes.or(dtype).or(sparsity).is_none() {
        return Some(());
    }
    p.text("<");
    match sizes {
        Some(sizes) => print_sizes(p, &ctx.as_integers(sizes)?),
        None => p.text("*"),
    }
    p.text(",");
    match dtype {
        Some(dtype) => p.ty(ctx.as_type(dtype)?),
        None => p.text("unk"),
    }
    if let Some(sparsity) = sparsity {
        p.text(",");
        p.attribute(sparsity);
    }
    p.text(">");
    Some(())
}

fn print_sizes(p: &mut Printer<'_>, sizes: &[i64]) {
    p.text("[");
    for (position, &size) in sizes.iter().enumerate() {
        if position > 0 {
            p.text(",");
        }
        p.integer_or_dynamic(size);
    }
    p.text("]");
}

/// A tensor type of the kind named `from`, as one of the kind named `to`.
pub(super) fn convert(ctx: &mut Context, ty: Type, from: &str, to: &str) -> Option<Types> {
    let parameters: [Option<Attr>; 3] = ctx.type_parameters(ty, from)?.try_into().ok()?;
    Some([ctx.dialect_type(to, &parameters)].into())
}
