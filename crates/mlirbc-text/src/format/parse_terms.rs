//! Terms, while an op is parsed.

use mlirbc_ir::NamedAttr;
use mlirbc_tables::{Arity, Equation, Expression, Presence, Slot, TypesOf};

use super::datum::Datum;
use super::parse_op::OpFormat;
use super::terms::{Evaluator, Scope, group_datum};
use crate::{Result, Types};

/// What the text has given an op so far.
struct PartialOp<'s> {
    slots: Vec<(Slot, Datum)>,
    locals: &'s [Datum],
    operand_counts: Vec<usize>,
}

impl Scope for PartialOp<'_> {
    fn slot(&self, slot: Slot) -> Datum {
        self.slots.iter().find(|(known, _)| *known == slot).map_or(Datum::Nothing, |(_, datum)| datum.clone())
    }

    fn local(&self, index: usize) -> Datum {
        self.locals.get(index).cloned().unwrap_or(Datum::Nothing)
    }

    fn operand_count(&self, group: usize) -> usize {
        self.operand_counts[group]
    }
}

fn add_slots(term: &Expression, slots: &mut Vec<Slot>) {
    match term {
        Expression::Slot(slot) if !slots.contains(slot) => slots.push(*slot),
        Expression::Call(_, terms) => terms.iter().for_each(|term| add_slots(term, slots)),
        _ => {}
    }
}

impl OpFormat<'_, '_> {
    /// The value of a local, by the text or by its term.
    pub(super) fn local(&mut self, index: usize) -> Result<Datum> {
        let local = &self.bound.def.locals[index];
        if local.is_spelled { self.evaluate(&Expression::Local(index)) } else { self.evaluate(&local.term) }
    }

    fn evaluate(&mut self, term: &Expression) -> Result<Datum> {
        let mut named = Vec::new();
        add_slots(term, &mut named);
        let slots = named.into_iter().map(|slot| Ok((slot, self.slot(slot)?))).collect::<Result<_>>()?;
        let operand_counts =
            (0..self.bound.def.operands.len()).map(|it| self.op.groups.operands.get(it).len()).collect();
        let scope = PartialOp { slots, locals: &self.locals, operand_counts };
        Ok(Evaluator { ctx: self.p.ctx, profile: &self.p.grammar.profile, scope: &scope }.evaluate(term))
    }

    fn slot(&mut self, slot: Slot) -> Result<Datum> {
        let def = &*self.bound.def;
        let of = match slot {
            Slot::Operand(index) => TypesOf::Operand(index),
            Slot::Result(index) => TypesOf::Result(index),
            Slot::Property(index) => {
                let value = self.p.get(self.op, &def.properties[index].name).or(self.bound.properties[index].filled);
                return Ok(Datum::of(self.p.ctx, value));
            }
        };
        Ok(group_datum(def, of, &self.types_so_far(of)?))
    }

    /// Gives each target that the text has left out the value of its term, in the order of the lines.
    #[inline(never)]
    pub(super) fn solve_equations(&mut self) -> Result<()> {
        let def = &*self.bound.def;
        for &Equation { target, ref term, .. } in &def.equations {
            let is_given = match target {
                Slot::Property(index) => self.p.get(self.op, &def.properties[index].name).is_some(),
                Slot::Operand(index) if self.op.groups.operands.get(index).is_empty() => true,
                _ => !self.written_types(target).is_empty(),
            };
            if !is_given {
                let datum = self.evaluate(term)?;
                if !self.assign(target, datum)? {
                    return Err(self
                        .op
                        .error(format!("'{}' does not follow from what is given", def.slot_name(target))));
                }
            }
        }
        Ok(())
    }

    /// Says whether the datum fits.
    fn assign(&mut self, target: Slot, datum: Datum) -> Result<bool> {
        let def = &*self.bound.def;
        let (of, count) = match target {
            Slot::Operand(index) => (TypesOf::Operand(index), self.op.groups.operands.get(index).len()),
            Slot::Result(index) if datum == Datum::Nothing => return Ok(def.results[index].arity != Arity::One),
            Slot::Result(index) => (TypesOf::Result(index), 1),
            Slot::Property(index) if datum == Datum::Nothing => {
                return Ok(def.properties[index].presence != Presence::Required);
            }
            Slot::Property(index) => {
                let property = &self.bound.properties[index];
                let datum = match (datum, property.ty) {
                    (Datum::Number(number), Some(ty)) => Datum::Typed(number, Datum::Type(ty).into()),
                    (datum, _) => datum,
                };
                let value = self.p.make_attribute(&datum)?;
                self.op.properties.extend(value.map(|value| NamedAttr { name: property.name, value }));
                return Ok(value.is_some());
            }
        };
        let Some(mut types) = self.p.make_types(&datum)? else { return Ok(false) };
        if datum.items(self.p.ctx).is_none() {
            types = Types::from_iter(std::iter::repeat_n(types[0], count));
        }
        self.op.groups.set_types(of, &types);
        Ok(types.len() == 1 || def.group(of).is_some_and(|group| group.arity != Arity::One))
    }
}
