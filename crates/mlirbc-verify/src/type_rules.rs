//! The part of the third stage that tables state as rules between types.

use mlirbc_ir::{Context, DYNAMIC, Importer, Type, TypeKind};
use mlirbc_tables::{DerivedType, OpView, Slot, Traits};
use mlirbc_text::{Types, find_hook};

use crate::{Checker, Result, require};

/// Whether two sizes could be equal.
pub fn compatible_sizes(a: i64, b: i64) -> bool {
    a == b || a == DYNAMIC || b == DYNAMIC
}

/// Whether two types could have one shape. A scalar has the shape of no shaped type.
pub fn compatible_shapes(ctx: &Context, a: Type, b: Type) -> bool {
    let is_scalar = |ty: Type| ctx[ty].bit_width().is_some() || matches!(ctx[ty], TypeKind::Complex(_));
    let is_shaped = |ty: Type| ctx[ty].element().is_some();
    match ctx.shape(a).zip(ctx.shape(b)) {
        Some((a, b)) => a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| compatible_sizes(a, b)),
        None => !(is_scalar(a) && is_shaped(b) || is_shaped(a) && is_scalar(b)),
    }
}

fn types_in(op: OpView<'_>, slot: Slot) -> Types {
    match slot {
        Slot::Operand(index) => op.types_of(op.operand_group(index)).collect(),
        Slot::Result(index) => op.body.value_types(op.result_group(index)).into(),
        Slot::Property(index) => {
            let value = op.get(&op.def.properties[index].name);
            value.and_then(|value| op.ctx.as_type(value).or(op.ctx[value].ty())).into_iter().collect()
        }
    }
}

impl Checker<'_> {
    pub(crate) fn check_type_rules(&self, op: OpView<'_>) -> Result {
        for slots in &op.def.same_types {
            self.check_same_types(op, slots)?;
        }
        op.def.derived_types.iter().try_for_each(|rule| self.check_derived_types(op, rule))
    }

    fn check_same_types(&self, op: OpView<'_>, slots: &[Slot]) -> Result {
        let (ctx, loosely) = (op.ctx, op.def.traits.contains(Traits::COMPATIBLE_SHAPES));
        let alike = |a: Type, b: Type| {
            a == b || (loosely && ctx.element_or_self(a) == ctx.element_or_self(b) && compatible_shapes(ctx, a, b))
        };
        let Some((&first_slot, first)) =
            slots.iter().map(|slot| (slot, types_in(op, *slot))).find(|(_, types)| !types.is_empty())
        else {
            return Ok(());
        };
        for &slot in slots {
            let types = types_in(op, slot);
            // Two lists match item by item. Anything else has one type throughout.
            let pairwise = types.len() == first.len() && !loosely;
            let wanted = first.iter().map(|&ty| if pairwise { ty } else { first[0] }).cycle();
            require!(
                op,
                types.iter().zip(wanted).all(|(&ty, wanted)| alike(ty, wanted)),
                "requires the same type for '{}' and '{}', but got {} and {}",
                op.def.slot_name(first_slot),
                op.def.slot_name(slot),
                self.describe_types(first.iter().copied()),
                self.describe_types(types.iter().copied()),
            );
        }
        Ok(())
    }

    fn check_derived_types(&self, op: OpView<'_>, rule: &DerivedType) -> Result {
        let transform = find_hook!(self.grammar, &rule.hook, Transform(hook));
        let (Some(transform), &[source]) = (transform, &*types_in(op, rule.source)) else { return Ok(()) };
        let types = types_in(op, rule.target);
        let mut scratch = self.scratch.borrow_mut();
        let (ctx, importer) = scratch.get_or_insert_with(|| (Context::new(), Importer::new(&self.module.ctx)));
        let given: Types = types.iter().map(|&ty| importer.ty(ctx, ty)).collect();
        let origin = importer.ty(ctx, source);
        let follows = match transform(ctx, origin).as_deref() {
            Some(&[only]) => given.iter().all(|&ty| ty == only),
            Some(derived) => *derived == *given,
            // The source may be of a dialect whose types are not understood.
            None => true,
        };
        let (target, source_name) = (op.def.slot_name(rule.target), op.def.slot_name(rule.source));
        require!(
            op,
            follows,
            "has {} for '{target}', which does not follow from {} for '{source_name}'",
            self.describe_types(types),
            self.describe(source),
        );
        Ok(())
    }
}
