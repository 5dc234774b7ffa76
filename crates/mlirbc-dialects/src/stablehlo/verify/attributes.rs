//! What StableHLO's own attributes must hold, wherever an op has them.

use mlirbc_ir::{Attr, AttrKind, Context, DYNAMIC, FloatKind, Type, TypeKind};
use mlirbc_tables::{OpView, may_be_named};
use mlirbc_verify::{Checker, Fault, Result, Symbol, require};

use super::kinds::{awaited, leaves};
use super::relations::bounds;

const MESH_AXES: &str = "stablehlo.replica_group_mesh_axes";

pub(super) fn verify(checker: &Checker<'_>, op: OpView<'_>) -> Result {
    let arguments = op.body.block_arguments(op.id).map(|argument| op.body.value_type(argument));
    for ty in op.operand_types().chain(op.result_types().iter().copied()).chain(arguments) {
        check_type(checker, op, ty)?;
    }
    for def in &op.def.properties {
        let Some(value) = op.get(&def.name) else { continue };
        if let Some(wanted) = misfit(op.ctx, &def.name, value) {
            let (name, value) = (&def.name, checker.describe(value));
            return Err(Fault::new(*op, format_args!("needs {wanted} for '{name}', but got {value}")));
        }
    }
    Ok(())
}

/// A function's arguments and results need not be used by any op that would check them.
pub(super) fn function_bounds(checker: &Checker<'_>, op: OpView<'_>) -> Result {
    let ty = op.get("function_type").and_then(|ty| op.ctx.as_type(ty));
    let Some((inputs, results)) = ty.and_then(|ty| op.ctx.as_function(ty)) else { return Ok(()) };
    inputs.iter().chain(results).try_for_each(|&ty| check_type(checker, op, ty))
}

fn check_type(checker: &Checker<'_>, op: OpView<'_>, ty: Type) -> Result {
    let ctx = op.ctx;
    let wanted = match (ctx[ty], bounds(ctx, ty).zip(ctx.shape(ty))) {
        (TypeKind::Tuple(_), _) => return leaves(ctx, ty).try_for_each(|leaf| check_type(checker, op, leaf)),
        (_, Some((bounds, shape))) if bounds.len() != shape.len() => "a bound or `?` for each dimension",
        (_, Some((bounds, shape))) if bounds.iter().zip(shape).any(|(&a, &b)| a != DYNAMIC && b != DYNAMIC) => {
            "`?` as the bound of each static dimension"
        }
        _ if awaited(ctx, ty).is_some_and(|all| !all.iter().all(|&ty| matches!(ctx[ty], TypeKind::Tensor { .. }))) => {
            "only ranked tensors"
        }
        _ => return Ok(()),
    };
    Err(Fault::new(*op, format_args!("needs {wanted} in {}", checker.describe(ty))))
}

/// What a property would have to be, if it is not.
fn misfit(ctx: &Context, name: &str, value: Attr) -> Option<&'static str> {
    let is = |attr: Attr, name: &str| may_be_named(ctx, attr.into(), name);
    let all =
        |list: Attr, fits: &dyn Fn(Attr) -> bool| ctx.as_array(list).is_some_and(|all| all.iter().all(|&a| fits(a)));
    let has_elements = |attr: Attr, element: Type| matches!(ctx[attr], AttrKind::Dense { ty, .. } if ctx.element_or_self(ty) == element);
    let is_layout = |attr: Attr| {
        has_elements(attr, Type::INDEX)
            && ctx[attr].ty().and_then(|ty| ctx.shape(ty)).is_some_and(|shape| shape.len() == 1)
    };
    let (fits, wanted) = match name {
        "padding" | "source_target_pairs" => (has_elements(value, Type::I64), "dense i64 elements"),
        "replica_groups" => (has_elements(value, Type::I64) || is(value, MESH_AXES), "dense i64 elements or mesh axes"),
        "precision_config" => {
            (all(value, &|item| is(item, "stablehlo.precision") || is(item, "chlo.precision")), "precisions")
        }
        "called_computations" => (all(value, &|item| matches!(ctx[item], AttrKind::SymbolRef { .. })), "symbols"),
        "operand_layouts" | "result_layouts" => (all(value, &is_layout), "1D index elements"),
        "output_operand_aliases" => (all(value, &|item| is(item, "stablehlo.output_operand_alias")), "aliases"),
        "layout" => (all(value, &|item| all(item, &|axis| ctx.as_integer(axis).is_some())), "arrays of integers"),
        "result_accuracy" => (is_consistent_accuracy(ctx, value)?, "tolerances that suit its mode"),
        "algorithm" => (is_known_algorithm(ctx, value)?, "an algorithm that some hardware has"),
        _ => return None,
    };
    (!fits).then_some(wanted)
}

fn is_consistent_accuracy(ctx: &Context, accuracy: Attr) -> Option<bool> {
    const TOLERANCE: u64 = 2;
    let &[atol, rtol, ulps, mode] = ctx.attr_parameters(accuracy, "stablehlo.result_accuracy")? else { return None };
    let mode = ctx.as_unsigned((*ctx.attr_parameters(mode?, "stablehlo.result_accuracy_mode")?.first()?)?)?;
    let mut tolerances = [atol, rtol, ulps].into_iter().flatten().filter_map(|tolerance| match ctx[tolerance] {
        AttrKind::Float { ty: Type::F64, bits: [bits, _] } => Some(f64::from_bits(bits)),
        _ => ctx.as_integer(tolerance).map(|ulps| ulps as f64),
    });
    Some(tolerances.all(|tolerance| if mode == TOLERANCE { tolerance >= 0.0 } else { tolerance == 0.0 }))
}

fn is_known_algorithm(ctx: &Context, algorithm: Attr) -> Option<bool> {
    use FloatKind::{BF16, F8E4M3FN, F16, F32, F64, TF32};
    let &[lhs, rhs, accumulation, lhs_count, rhs_count, operations, imprecise] =
        ctx.attr_parameters(algorithm, "stablehlo.dot_algorithm")?
    else {
        return None;
    };
    let [lhs, rhs, accumulation] = [lhs, rhs, accumulation].map(|ty| Some(ctx[ctx.as_type(ty?)?]));
    let [lhs_count, rhs_count, operations] = [lhs_count, rhs_count, operations].map(|count| ctx.as_integer(count?));
    let (TypeKind::Float(input), TypeKind::Float(_), TypeKind::Float(accumulation), 1, 1) =
        (lhs?, rhs?, accumulation?, lhs_count?, rhs_count?)
    else {
        return Some(false);
    };
    let are_bytes = lhs?.bit_width() == Some(8) && rhs?.bit_width() == Some(8);
    Some(match (input, accumulation, operations?) {
        (_, F32, 1) if are_bytes => true,
        _ if lhs != rhs || ctx.as_unsigned(imprecise?)? != 0 => false,
        (F16, F16 | F32, 1) | (BF16, BF16, 1) | (F32, F32, 1) | (F64, F64, 1) => true,
        (BF16, F32, 1 | 3 | 6 | 9) | (TF32, F32, 1 | 3) | (F8E4M3FN, F32, 3 | 4) => true,
        _ => false,
    })
}

/// Replica groups that are axes of a named mesh refer to one that exists.
pub(super) fn mesh(checker: &Checker<'_>, op: OpView<'_>) -> Result {
    let axes = op.get("replica_groups").and_then(|groups| op.ctx.attr_parameters(groups, MESH_AXES));
    if let Some(&[Some(mesh), ..]) = axes
        && matches!(op.ctx[mesh], AttrKind::SymbolRef { .. })
    {
        let is_missing = matches!(checker.symbol(*op, mesh), Symbol::Missing);
        require!(op, !is_missing, "refers to the mesh {}, which is not defined", checker.describe(mesh));
    }
    Ok(())
}
