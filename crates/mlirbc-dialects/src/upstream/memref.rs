//! The `memref` dialect.

use mlirbc_ir::{Attr, Context, DYNAMIC, Type, TypeKind, Value};
use mlirbc_tables::OpView;
use mlirbc_text::literal::print_affine_map;
use mlirbc_text::{Arguments, Hook, HookSet, OpState, Operand, Operands, Parser, Printed, Printer, Result};

use crate::common::regions;

pub(crate) const HOOKS: HookSet = HookSet {
    namespace: "memref",
    hooks: &[
        ("alloca_scope", Hook::Op(parse_alloca_scope, print_alloca_scope)),
        ("dma_start", Hook::Op(parse_dma_start, print_dma_start)),
        ("GlobalMemrefOpTypeAndInitialValue", Hook::Directive(parse_global, print_global)),
        ("MirroredTypes", Hook::Directive(parse_mirrored_types, print_mirrored_types)),
        ("Permutation", Hook::Directive(parse_permutation, print_permutation)),
    ],
};

/// `(-> result-types)? body attr-dict`
fn parse_alloca_scope(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    op.result_types.extend(p.optional_arrow_types()?);
    regions::parse_body(p, op, &[])?;
    p.attr_dict(op)
}

fn print_alloca_scope(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    p.text(" ");
    regions::print_result_tuple(p, op.result_types());
    regions::print_branch(p, op, *op.regions().first()?);
    p.attr_dict(op, &[]);
    Some(())
}

/// `operand [ operand,* ]`
fn parse_access(p: &mut Parser<'_>) -> Result<(Operand, Operands)> {
    Ok((p.operand()?, p.operands_in("[", "]")?))
}

/// `access , access , operand , access (, operand , operand)? attr-dict : type , type , type`
fn parse_dma_start(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    let source = parse_access(p)?;
    let mut target = p.between(",", ",", parse_access)?;
    target.1.push(p.operand()?);
    p.expect(",")?;
    let mut tag = parse_access(p)?;
    tag.1.extend(parse_stride(p)?);
    p.attr_dict(op)?;
    for (separator, (memref, indices)) in [(":", source), (",", target), (",", tag)] {
        p.expect(separator)?;
        let ty = p.ty()?;
        p.resolve(op, memref, ty)?;
        p.resolve_as(op, &indices, Type::INDEX)?;
    }
    Ok(())
}

/// `(, operand , operand)?`: the stride of a DMA, and how many elements each stride has
pub(crate) fn parse_stride(p: &mut Parser<'_>) -> Result<Operands> {
    if !p.eat(",") {
        return Ok(Operands::new());
    }
    let stride = p.operand()?;
    p.expect(",")?;
    Ok(Operands::from(&[stride, p.operand()?]))
}

/// `, %stride, %per_stride`, if those are the operands that are left.
pub(crate) fn print_stride(p: &mut Printer<'_>, rest: &[Value]) -> Printed {
    match rest {
        [] => {}
        [_, _] => {
            p.text(", ");
            p.values(rest);
        }
        _ => return None,
    }
    Some(())
}

/// Whether all operands of a DMA but its memrefs are indices, as its text implies.
pub(crate) fn has_only_indices_beside(op: OpView<'_>, memrefs: &[Type]) -> bool {
    op.operand_types().filter(|&ty| ty != Type::INDEX).eq(memrefs.iter().copied())
}

/// Prints the memref at the front of `rest` with as many indices as its rank, and gives its type.
fn print_access(p: &mut Printer<'_>, rest: &mut &[Value]) -> Option<Type> {
    let memref = *rest.split_off_first()?;
    let ty = p.body.value_type(memref);
    let indices = rest.split_off(..p.ctx.shape(ty)?.len())?;
    p.value(memref);
    p.between("[", "]", |p| p.values(indices));
    Some(ty)
}

fn print_dma_start(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    let mut rest = op.operands();
    let source = p.between(" ", ", ", |p| print_access(p, &mut rest))?;
    let target = print_access(p, &mut rest)?;
    let count = *rest.split_off_first()?;
    p.between(", ", ", ", |p| p.value(count));
    let tag = print_access(p, &mut rest)?;
    print_stride(p, rest)?;
    p.attr_dict(op, &[]);
    p.text(" : ");
    let memrefs = [source, target, tag];
    has_only_indices_beside(op, &memrefs).then(|| p.types(memrefs))
}

/// The type of the elements that can fill a memref.
fn contents_of(memref: TypeKind) -> Option<TypeKind> {
    let TypeKind::MemRef { shape, element, .. } = memref else { return None };
    Some(TypeKind::Tensor { shape, element, encoding: None })
}

fn fills(ctx: &Context, value: Attr, memref: Type) -> bool {
    ctx[value].is_elements() && ctx[value].ty().map(|ty| ctx[ty]) == contents_of(ctx[memref])
}

/// `memref-type (= (uninitialized | elements))?`
fn parse_global(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let start = p.cursor;
    let memref = p.ty()?;
    let contents =
        contents_of(p.ctx[memref]).filter(|_| !p.ctx.shape(memref).is_some_and(|shape| shape.contains(&DYNAMIC)));
    let contents = contents.ok_or_else(|| start.expected("a memref type with a static shape"))?;
    arguments.set_property(op, 0, p.ctx.type_attr(memref));
    if !p.eat("=") {
        return Ok(());
    }
    if p.eat("uninitialized") {
        arguments.set_property(op, 1, Attr::UNIT);
        return Ok(());
    }
    let (start, contents) = (p.cursor, p.ctx.ty(contents));
    let value = p.attribute_of(Some(contents))?;
    arguments.set_property(op, 1, value);
    if p.ctx[value].is_elements() { Ok(()) } else { Err(start.expected("'uninitialized' or elements")) }
}

fn print_global(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let memref = op.ctx.as_type(arguments.property(op, 0)?)?;
    p.ty(memref);
    match arguments.property(op, 1) {
        None => {}
        Some(Attr::UNIT) => p.text(" = uninitialized"),
        Some(value) if fills(op.ctx, value, memref) => {
            p.text(" = ");
            p.attribute_without_type(value);
        }
        Some(_) => return None,
    }
    Some(())
}

/// `type,+`, for the operands and the results alike
fn parse_mirrored_types(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let types = p.type_list()?;
    arguments.set_types(op, 0, &types);
    arguments.set_types(op, 1, &types);
    Ok(())
}

fn print_mirrored_types(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let types = arguments.types(op, 0);
    (!types.is_empty() && types == arguments.types(op, 1)).then(|| p.types(types))
}

/// `(dims) -> (results)`, which never has an alias
fn parse_permutation(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    arguments.set_property(op, 0, p.affine_map()?);
    Ok(())
}

fn print_permutation(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    print_affine_map(p, op.ctx, op.ctx.as_affine_map(arguments.property(op, 0)?)?);
    Some(())
}
