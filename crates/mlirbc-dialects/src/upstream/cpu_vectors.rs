//! The `arm_sme`, `arm_sve` and `x86vector` dialects, whose formats leave out the types of tiles and masks.

use mlirbc_ir::{Context, Type, TypeKind};
use mlirbc_text::{Hook, HookSet, Types};

pub(crate) const ARM_SME_HOOKS: HookSet = HookSet {
    namespace: "arm_sme",
    hooks: &[("outerproduct.acc", Hook::Transform(tile)), ("outerproduct.result", Hook::Transform(tile))],
};

pub(crate) const ARM_SVE_HOOKS: HookSet = HookSet {
    namespace: "arm_sve",
    hooks: &[
        ("convert_from_svbool.source", Hook::Transform(svbool)),
        ("convert_to_svbool.result", Hook::Transform(svbool)),
    ],
};

pub(crate) const X86_HOOKS: HookSet =
    HookSet { namespace: "x86vector", hooks: &[("IntegerMask", Hook::Transform(integer_mask))] };

/// The square tile whose rows are a scalable vector.
fn tile(ctx: &mut Context, row: Type) -> Option<Types> {
    let (&size, element) = (ctx.shape(row)?.first()?, ctx[row].element()?);
    Some([ctx.vector(&[size; 2], &[true; 2], element)].into())
}

/// A predicate with the 16 lanes of `svbool_t` in its last dimension.
fn svbool(ctx: &mut Context, predicate: Type) -> Option<Types> {
    let TypeKind::Vector { shape, scalable, element } = ctx[predicate] else { return None };
    let mut shape = ctx[shape].to_vec();
    *shape.last_mut()? = 16;
    let shape = ctx.list(&shape);
    Some([ctx.ty(TypeKind::Vector { shape, scalable, element })].into())
}

/// An integer with a bit for each lane of a vector.
fn integer_mask(ctx: &mut Context, vector: Type) -> Option<Types> {
    let lanes = u8::try_from(*ctx.shape(vector)?.first()?).ok()?;
    Some([ctx.integer_type(lanes.into())].into())
}
