//! The verifier of StableHLO and chlo.
//!
//! Most constraints are rules in `tables/stablehlo/common/verifiers.table`. Here are the words that those rules use
//! for StableHLO's types, and the few checks that are no rules.

mod attributes;
mod custom_call;
mod kinds;
mod quantized;
mod regions;
mod relations;

use std::sync::{Arc, LazyLock};

use mlirbc_ir::{Context, Type, TypeKind};
use mlirbc_tables::{OpDef, OpView};
use mlirbc_text::Types;
use mlirbc_verify::{CheckSet, Checker, Result};
use quantized::Quantized;

use crate::checks::rules::{Gap, Number, Numbers, Relation, Value, Vocabulary, check_line};

pub(crate) const CHECKS: CheckSet = CheckSet {
    namespace: "hlo",
    checks: &[
        ("rules", rules),
        ("op_rules", |checker, op| check_line(checker, op, &Hlo, "op_rules")),
        ("region_rules", region_rules),
        ("combiner", |checker, op| region_rules(checker, op).and_then(|()| regions::combiner(checker, op))),
        ("bounds", attributes::function_bounds),
        ("mesh", attributes::mesh),
        ("custom_call", custom_call::verify),
        ("composite", regions::composite),
        ("branches", regions::branches),
        ("async_start", regions::async_start),
        ("select_and_scatter", select_and_scatter),
        ("select_and_scatter_2022", select_and_scatter),
    ],
};

/// All that depends only on the op's signature.
fn rules(checker: &Checker<'_>, op: OpView<'_>) -> Result {
    attributes::verify(checker, op)?;
    check_line(checker, op, &Hlo, "types")?;
    regions::one_block_each(op)?;
    check_line(checker, op, &Hlo, "rules")
}

fn region_rules(checker: &Checker<'_>, op: OpView<'_>) -> Result {
    check_line(checker, op, &Hlo, "region_rules")
}

/// Holds an op of another dialect to the rules of StableHLO's. Stored tables name this hook.
fn select_and_scatter(checker: &Checker<'_>, op: OpView<'_>) -> Result {
    static DEF: LazyLock<Option<Arc<OpDef>>> =
        LazyLock::new(|| crate::profile("jax-0.10")?.op(b"stablehlo.select_and_scatter"));
    let op = OpView { def: DEF.as_deref().expect("the shipped tables have the op"), ..op };
    check_line(checker, op, &Hlo, "rules").and_then(|()| region_rules(checker, op))
}

/// The words for StableHLO's types.
struct Hlo;

impl Vocabulary for Hlo {
    fn relation(&self, name: &str) -> Option<Relation> {
        relations::named(name)
    }

    fn misfit(&self, ctx: &Context, kinds: &str, ty: Type) -> Value<Option<String>> {
        let kinds = kinds::Kinds::parse(kinds).ok_or(Gap::Malformed)?;
        Ok(kinds.misfit(ctx, ty))
    }

    fn measure(&self, ctx: &Context, name: &str, ty: Type) -> Value<Numbers> {
        let quantized = || Quantized::of(ctx, ty);
        let measured = match name {
            "extents" => relations::extents(ctx, ty).map(Iterator::collect),
            "bounds" => relations::extents(ctx, ty)
                .map(|sizes| sizes.filter(|size| matches!(size, Number::AtMost(_))).count().into()),
            "element-width" => relations::element_width(ctx, ty).map(|width| i64::from(width).into()),
            "quantized-axis" => quantized().and_then(|quantized| quantized.axis).map(Numbers::from),
            "zero-points" => quantized().map(|quantized| quantized.zero_points(ctx).collect()),
            _ => return Err(Gap::Malformed),
        };
        measured.ok_or(Gap::Unknown)
    }

    fn parts(&self, ctx: &Context, name: &str, ty: Type) -> Value<Types> {
        let element = ctx.element_or_self(ty);
        let part = match name {
            "awaited-types" => return kinds::awaited(ctx, ty).ok_or(Gap::Unknown),
            "real-part" if let TypeKind::Complex(part) = ctx[element] => part,
            "real-part" => element,
            "expressed-type" => Quantized::of(ctx, ty).map_or(element, |quantized| quantized.expressed),
            "storage-type" => Quantized::of(ctx, ty).map_or(element, |quantized| quantized.storage),
            _ => return Err(Gap::Malformed),
        };
        Ok([part].into())
    }
}
