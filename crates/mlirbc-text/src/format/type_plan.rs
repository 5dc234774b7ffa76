//! Where the types that a format leaves out come from.

use mlirbc_tables::{Arity, Element, OpDef, Slot, TypesOf, ValueDef};

use crate::TransformHook;

/// Where the types of an operand or result group come from.
#[derive(Clone, Copy, Debug)]
pub(crate) enum TypeOrigin {
    /// The format spells them, or an equation gives them.
    Written,
    /// The group has a fixed type.
    Fixed,
    /// They are those of another slot.
    Same(Slot),
    /// A hook derives them from another slot.
    Derived(Slot, TransformHook),
    /// Nothing says.
    Unknown,
}

/// The origins of an op's types. No origin leads back to itself.
#[derive(Debug)]
pub(crate) struct TypePlan {
    pub(crate) operands: Vec<TypeOrigin>,
    pub(crate) results: Vec<TypeOrigin>,
    /// Whether the format has `operands`, which does not tell the groups apart.
    pub(crate) flat_operands: bool,
    /// Whether it has `type(operands)`.
    pub(crate) flat_operand_types: bool,
    /// Whether it has `type(results)`.
    pub(crate) flat_result_types: bool,
}

impl TypePlan {
    pub(crate) fn new(def: &OpDef, format: &[Element], transform: impl Fn(&str) -> Option<TransformHook>) -> Self {
        let mut plan = Self {
            operands: vec![TypeOrigin::Unknown; def.operands.len()],
            results: vec![TypeOrigin::Unknown; def.results.len()],
            flat_operands: false,
            flat_operand_types: false,
            flat_result_types: false,
        };
        super::walk(format, &mut |element| match *element {
            Element::Operands => plan.flat_operands = true,
            Element::Type { of, .. } => plan.mark_written(of),
            Element::FunctionalType(inputs, results) => {
                [inputs, results].into_iter().for_each(|of| plan.mark_written(of))
            }
            _ => {}
        });
        for equation in &def.equations {
            plan.learn(equation.target, TypeOrigin::Written);
        }
        // As in ODS, a rule that starts from a written type comes before a fixed type.
        plan.apply_rules(def, &transform);
        for (origins, groups) in [(&mut plan.operands, &def.operands), (&mut plan.results, &def.results)] {
            for (origin, group) in origins.iter_mut().zip(groups) {
                if matches!(origin, TypeOrigin::Unknown) && group.fixed_type.is_some() {
                    *origin = TypeOrigin::Fixed;
                }
            }
        }
        while plan.apply_rules(def, &transform) {}
        plan
    }

    fn mark_written(&mut self, of: TypesOf) {
        match of {
            TypesOf::Operand(index) => self.operands[index] = TypeOrigin::Written,
            TypesOf::Result(index) => self.results[index] = TypeOrigin::Written,
            TypesOf::Operands => {
                self.operands.fill(TypeOrigin::Written);
                self.flat_operand_types = true;
            }
            TypesOf::Results => {
                self.results.fill(TypeOrigin::Written);
                self.flat_result_types = true;
            }
        }
    }

    pub(crate) fn origin(&self, slot: Slot) -> TypeOrigin {
        match slot {
            Slot::Operand(index) => self.operands[index],
            Slot::Result(index) => self.results[index],
            Slot::Property(_) => TypeOrigin::Written,
        }
    }

    fn knows(&self, slot: Slot) -> bool {
        !matches!(self.origin(slot), TypeOrigin::Unknown)
    }

    /// Gives a slot its first origin, and says whether it did.
    fn learn(&mut self, slot: Slot, origin: TypeOrigin) -> bool {
        match slot {
            _ if self.knows(slot) => return false,
            Slot::Operand(index) => self.operands[index] = origin,
            Slot::Result(index) => self.results[index] = origin,
            Slot::Property(_) => {}
        }
        true
    }

    /// Uses every rule whose source is known, and says whether that gave anything new.
    fn apply_rules(&mut self, def: &OpDef, transform: impl Fn(&str) -> Option<TransformHook>) -> bool {
        let mut learned = false;
        for set in &def.same_types {
            // The best source is one that is sure to have exactly one type.
            let doubt = |slot: &Slot| group_of(def, *slot).map_or(1, |group| 2 * u8::from(group.arity != Arity::One));
            if let Some(source) = set.iter().copied().filter(|&slot| self.knows(slot)).min_by_key(doubt) {
                set.iter().for_each(|&slot| learned |= self.learn(slot, TypeOrigin::Same(source)));
            }
        }
        for rule in &def.derived_types {
            if let Some(hook) = transform(&rule.hook).filter(|_| self.knows(rule.source)) {
                learned |= self.learn(rule.target, TypeOrigin::Derived(rule.source, hook));
            }
        }
        learned
    }
}

fn group_of(def: &OpDef, slot: Slot) -> Option<&ValueDef> {
    match slot {
        Slot::Operand(index) => def.operands.get(index),
        Slot::Result(index) => def.results.get(index),
        Slot::Property(_) => None,
    }
}
