//! The configuration, the layouts, the aliases and the buffers of `custom_call`.

use std::collections::HashSet;

use mlirbc_ir::{Attr, Context, Type, TypeKind};
use mlirbc_tables::OpView;
use mlirbc_text::{Shape, Types};
use mlirbc_verify::{Checker, Fault, Result, compatible_shapes, require};

use super::kinds::leaves;

/// The `api_version` whose configuration is a dictionary.
const TYPED_FFI: i64 = 4;

pub(super) fn verify(checker: &Checker<'_>, op: OpView<'_>) -> Result {
    let operands: Types = op.operand_types().collect();
    if let Some(config) = op.get("backend_config") {
        let (fits, wanted) = match op.integer("api_version") {
            Some(TYPED_FFI) => (op.ctx.as_dictionary(config).is_some(), "a dictionary"),
            _ => (op.ctx.as_string(config).is_some(), "a string"),
        };
        require!(op, fits, "needs {wanted} for 'backend_config' in this 'api_version'");
    }
    let has_both = op.get("operand_layouts").is_some() == op.get("result_layouts").is_some();
    require!(op, has_both, "needs both 'operand_layouts' and 'result_layouts', or neither");
    layouts(checker, op, "operand_layouts", &operands)?;
    match op.result_types() {
        &[only] if let TypeKind::Tuple(members) = op.ctx[only] => {
            layouts(checker, op, "result_layouts", &op.ctx[members])?
        }
        results => layouts(checker, op, "result_layouts", results)?,
    }
    let aliased_buffers = aliases(checker, op, &operands)?;
    buffers(checker, op, &operands, &aliased_buffers)
}

/// A layout orders the dimensions of a tensor or a buffer, and is empty for any other value.
fn layouts(checker: &Checker<'_>, op: OpView<'_>, name: &str, types: &[Type]) -> Result {
    let ctx = op.ctx;
    let Some(layouts) = op.get(name).and_then(|layouts| ctx.as_array(layouts)) else { return Ok(()) };
    require!(op, layouts.len() == types.len(), "has {} '{name}' for {} values", layouts.len(), types.len());
    for (&layout, &ty) in layouts.iter().zip(types) {
        require!(op, !matches!(ctx[ty], TypeKind::Tuple(_)), "cannot have a layout for {}", checker.describe(ty));
        let Some(mut order) = ctx.as_integers(layout) else { continue };
        order.sort_unstable();
        let rank = ctx.shape(ty).map_or(0, <[i64]>::len);
        let fits = matches!(ctx[ty], TypeKind::UnrankedTensor { .. }) || order.into_iter().eq(0..rank as i64);
        let (layout, ty) = (|| checker.describe(layout), || checker.describe(ty));
        require!(op, fits, "needs a layout with each dimension of {} once, but got {}", ty(), layout());
    }
    Ok(())
}

/// The type at a path through a list of types and the tuples in it.
fn member(ctx: &Context, types: &[Type], path: &[i64]) -> Option<Type> {
    let at = |types: &[Type], index: i64| types.get(usize::try_from(index).ok()?).copied();
    let (&first, rest) = path.split_first()?;
    rest.iter().try_fold(at(types, first)?, |ty, &index| match ctx[ty] {
        TypeKind::Tuple(members) => at(&ctx[members], index),
        _ => None,
    })
}

/// The paths of an alias through the operands and through the results.
fn paths(op: OpView<'_>, alias: Attr) -> Option<(Shape, Shape)> {
    let ctx = op.ctx;
    let &[output, operand, inside] = ctx.attr_parameters(alias, "stablehlo.output_operand_alias")? else { return None };
    let path = |indices: Option<Attr>| ctx.as_integers(indices.unwrap_or(Attr::EMPTY_ARRAY));
    // Several results count as one tuple.
    let only_result = (op.results().len() == 1).then_some(0);
    let from = std::iter::once(ctx.as_integer(operand?)?).chain(path(inside)?).collect();
    Some((from, only_result.into_iter().chain(path(output)?).collect()))
}

/// Each alias joins two parts of one type. Gives the paths of the buffers among the results that have an alias.
fn aliases(checker: &Checker<'_>, op: OpView<'_>, operands: &[Type]) -> Result<HashSet<Shape>> {
    let ctx = op.ctx;
    let (mut sources, mut targets) = (HashSet::new(), HashSet::new());
    for &alias in op.get("output_operand_aliases").and_then(|all| ctx.as_array(all)).unwrap_or_default() {
        let Some((from, to)) = paths(op, alias) else { continue };
        let fault =
            |what: &str| Fault::new(*op, format_args!("has the alias {}, which {what}", checker.describe(alias)));
        let source = member(ctx, operands, &from).ok_or_else(|| fault("names no operand"))?;
        if to.is_empty() && matches!(ctx[source], TypeKind::Tuple(members) if ctx[members] == *op.result_types()) {
            continue;
        }
        let target = member(ctx, op.result_types(), &to).ok_or_else(|| fault("names no result"))?;
        if source != target {
            return Err(fault(&format!("joins {} and {}", checker.describe(source), checker.describe(target))));
        }
        if ctx[source].is_memref() && !(sources.insert(from) && targets.insert(to)) {
            return Err(fault("names a buffer that another alias has"));
        }
    }
    Ok(targets)
}

/// Three targets make a buffer or end its life. Any other can only pass on a buffer that it was given.
fn buffers(checker: &Checker<'_>, op: OpView<'_>, operands: &[Type], aliased: &HashSet<Shape>) -> Result {
    let (ctx, results) = (op.ctx, op.result_types());
    let holds = |buffer: Type, tensor: Type| {
        let same_elements = ctx.element_or_self(buffer) == ctx.element_or_self(tensor);
        ctx[buffer].is_memref() && ctx[tensor].is_tensor() && same_elements && compatible_shapes(ctx, buffer, tensor)
    };
    let (fits, wanted) = match (op.string("call_target_name").unwrap_or_default(), operands, results) {
        (b"CreateBuffer", [], &[buffer]) if ctx[buffer].is_memref() => return Ok(()),
        (b"Pin", &[tensor], &[buffer]) | (b"Unpin", &[buffer], &[tensor]) if holds(buffer, tensor) => return Ok(()),
        (b"CreateBuffer", ..) => (false, "take nothing and give a buffer"),
        (b"Pin", ..) => (false, "take a tensor and give a buffer like it"),
        (b"Unpin", ..) => (false, "take a buffer and give a tensor like it"),
        _ => (all_buffers_are_aliased(ctx, results, aliased), "have an alias for each buffer that it gives"),
    };
    let types = |types: &[Type]| checker.describe_types(types.iter().copied());
    require!(op, fits, "must {wanted}, but is {} -> {}", types(operands), types(results));
    Ok(())
}

fn all_buffers_are_aliased(ctx: &Context, results: &[Type], aliased: &HashSet<Shape>) -> bool {
    let mut pending: Vec<(Type, Shape)> = (0..).zip(results).map(|(index, &ty)| (ty, [index].into())).collect();
    while let Some((ty, path)) = pending.pop() {
        match ctx[ty] {
            TypeKind::Tuple(members) if leaves(ctx, ty).any(|leaf| ctx[leaf].is_memref()) => {
                let extended = |index| path.iter().copied().chain([index]).collect();
                pending.extend((0..).zip(&ctx[members]).map(|(index, &member)| (member, extended(index))));
            }
            kind if kind.is_memref() && !aliased.contains(&path) => return false,
            _ => {}
        }
    }
    true
}
