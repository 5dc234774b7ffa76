//! The second stage: what a table says of an op's properties, operands and results.

use mlirbc_ir::{Attr, AttrKind, Context, Type, TypeKind};
use mlirbc_tables::{Arity, AttrClass, EnumDef, OPERAND_SEGMENTS, OpView, Presence, PropertyDef, Storage, ValueDef};

use crate::rules::Rules;
use crate::structure::counted;
use crate::{Checker, Fault, Result, require};

/// How many values some groups take, in words.
fn wanted_count(groups: &[ValueDef], noun: &str) -> String {
    let fixed = groups.iter().filter(|group| group.arity == Arity::One).count();
    match groups.len() - fixed {
        0 => counted(fixed, noun),
        1 if groups.iter().any(|group| group.arity == Arity::Optional) => {
            format!("{fixed} or {}", counted(fixed + 1, noun))
        }
        1 => format!("at least {}", counted(fixed, noun)),
        _ => format!("as many {noun}s as the sizes of its {} groups add up to", groups.len()),
    }
}

/// Where several groups vary in size, MLIR checks only the total, and that no optional group has two.
#[cold]
fn operands_add_up(op: OpView<'_>) -> bool {
    let (groups, count) = (&op.def.operands, op.operands().len());
    let fixed = groups.iter().filter(|group| group.arity == Arity::One).count();
    if op.def.property(OPERAND_SEGMENTS).is_none() {
        return groups.len() - fixed > 1 && count >= fixed;
    }
    let sizes = op.integers(OPERAND_SEGMENTS).unwrap_or_default();
    let most = |group: &ValueDef| if group.arity == Arity::Optional { 1 } else { count as i64 };
    sizes.len() == groups.len()
        && sizes.iter().zip(groups).all(|(size, group)| (0..=most(group)).contains(size))
        && sizes.iter().sum::<i64>() == count as i64
}

/// Whether a type is the dialect type with a name, or is not understood.
fn may_be(ctx: &Context, ty: Type, name: &str) -> bool {
    matches!(ctx[ty], TypeKind::Verbatim { .. } | TypeKind::Undecoded { .. }) || ctx.type_parameters(ty, name).is_some()
}

impl Checker<'_> {
    pub(crate) fn check_invariants(&self, op: OpView<'_>, rules: &Rules) -> Result {
        let (operands, results) = (op.operands().len(), op.results().len());
        let operands_fit = op.operands_fit() || operands_add_up(op);
        require!(op, operands_fit, "needs {}, but has {operands}", wanted_count(&op.def.operands, "operand"));
        require!(op, op.results_fit(), "needs {}, but has {results}", wanted_count(&op.def.results, "result"));
        // Properties in an unknown encoding cannot be told from missing ones.
        if op.body.properties(op.id).is_some_and(|properties| op.ctx.as_dictionary(properties).is_none()) {
            return Ok(());
        }
        for (def, (name, enumeration)) in op.def.properties.iter().zip(&rules.properties) {
            match op.properties().iter().chain(op.attributes()).find(|entry| Some(entry.name) == *name) {
                Some(entry) => self.check_property(op, def, enumeration.as_deref(), entry.value)?,
                None => require!(op, def.presence != Presence::Required, "requires attribute '{}'", def.name),
            }
        }
        if rules.structure_only {
            return Ok(());
        }
        let operands = op.def.operands.iter().enumerate();
        self.check_types(
            op,
            "operand",
            operands.flat_map(|(at, def)| op.types_of(op.operand_group(at)).map(move |ty| (def, ty))),
        )?;
        let results = op.def.results.iter().enumerate();
        let types = |at| op.body.value_types(op.result_group(at)).iter();
        self.check_types(op, "result", results.flat_map(|(at, def)| types(at).map(move |&ty| (def, ty))))
    }

    fn check_property(&self, op: OpView<'_>, def: &PropertyDef, enumeration: Option<&EnumDef>, value: Attr) -> Result {
        let unfit = |wanted: &dyn std::fmt::Display| {
            Err(Fault::new(
                *op,
                format_args!("attribute '{}' must be {wanted}, but got {}", def.name, self.describe(value)),
            ))
        };
        let fits = match def.storage {
            Storage::Flag => matches!(value, Attr::UNIT | Attr::TRUE | Attr::FALSE),
            Storage::OptionalInteger => op.ctx.as_integers(value).is_some_and(|values| values.len() <= 1),
            // A value that has no equal in the IR's kind of attribute stays as the producer keeps it.
            _ => {
                def.class.admits(op.ctx, value)
                    || def.kept_as.as_ref().is_some_and(|(kept, _)| kept.admits(op.ctx, value))
            }
        };
        if !fits {
            return unfit(&def.class);
        }
        if let (AttrKind::Integer { ty, .. } | AttrKind::Float { ty, .. }, Some(wanted)) =
            (op.ctx[value], &def.value_type)
            && matches!(def.class, AttrClass::Integer | AttrClass::Float | AttrClass::Enum(_))
            && def.storage == Storage::Attribute
            && !op.ctx[ty].is_spelled(wanted)
        {
            return unfit(&format_args!("of type {wanted}"));
        }
        match enumeration.zip(op.ctx.as_unsigned(value)) {
            Some((enumeration, number)) if enumeration.spelling_of(number).is_none() => {
                unfit(&format_args!("a case of {}", enumeration.name))
            }
            _ => Ok(()),
        }
    }

    fn check_types<'d>(&self, op: OpView<'_>, noun: &str, types: impl Iterator<Item = (&'d ValueDef, Type)>) -> Result {
        for (index, (def, ty)) in types.enumerate() {
            let wanted = match (&def.constraint, &def.dialect_type) {
                (Some(constraint), _) if !constraint.admits(op.ctx, ty) => constraint.describe(),
                (_, Some(name)) if !may_be(op.ctx, ty, name) => format!("!{name}"),
                _ => continue,
            };
            return Err(Fault::new(
                *op,
                format_args!("{noun} #{index} must be {wanted}, but got {}", self.describe(ty)),
            ));
        }
        Ok(())
    }
}
