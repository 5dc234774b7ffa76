//! Evaluating the terms of `let` and `derive ... =` lines.

use std::rc::Rc;

use mlirbc_ir::Context;
use mlirbc_tables::{Arity, Expression, Function, OpDef, OpView, Profile, Slot, TypesOf};

use super::arguments::types_of;
use super::datum::Datum;
use crate::entity_kind::EntityKind;
use crate::{Printer, Types};

/// The values of the names in a term.
pub(super) trait Scope {
    fn slot(&self, slot: Slot) -> Datum;

    fn local(&self, index: usize) -> Datum;

    /// How many operands a group has, which may be known before their types.
    fn operand_count(&self, group: usize) -> usize;
}

pub(super) struct Evaluator<'e> {
    pub(super) ctx: &'e Context,
    pub(super) profile: &'e Profile,
    pub(super) scope: &'e dyn Scope,
}

/// The type of a group of one value, or else the list of its types.
pub(super) fn group_datum(def: &OpDef, of: TypesOf, types: &[mlirbc_ir::Type]) -> Datum {
    match (def.group(of).map(|group| &group.arity), types) {
        (Some(Arity::One | Arity::Optional), []) => Datum::Nothing,
        (Some(Arity::One | Arity::Optional), &[ty]) => Datum::Type(ty),
        _ => Datum::list_of(types),
    }
}

impl Evaluator<'_> {
    pub(super) fn evaluate(&self, term: &Expression) -> Datum {
        match *term {
            Expression::Number(number) => Datum::Number(number.into()),
            Expression::Slot(slot) => self.scope.slot(slot),
            Expression::Local(index) => self.scope.local(index),
            Expression::Call(Function::Count, ref terms)
                if let [Expression::Slot(Slot::Operand(group))] = terms[..] =>
            {
                Datum::Number(self.scope.operand_count(group) as i64)
            }
            Expression::Call(ref function, ref terms) => {
                let arguments: Vec<_> = terms.iter().map(|term| self.evaluate(term)).collect();
                self.call(function, &arguments).unwrap_or(Datum::Nothing)
            }
        }
    }

    fn call(&self, function: &Function, arguments: &[Datum]) -> Option<Datum> {
        let ctx = self.ctx;
        let number = |datum: &Datum| datum.number(ctx);
        Some(match (function, arguments) {
            (Function::Type(text), _) => Datum::Text(text.clone()),
            (
                Function::Part(_) | Function::Through(_) | Function::Width | Function::Log2 | Function::Integer,
                [list],
            ) if let Some(items) = list.items(ctx) => {
                Datum::List(items.iter().map(|item| self.of_one(function, item).unwrap_or(Datum::Nothing)).collect())
            }
            (Function::With(name), [whole, value]) => {
                let (kind, entity, values) = whole.described(ctx)?;
                let mut values: Vec<_> = values.iter().map(|&value| Datum::of(ctx, value)).collect();
                *values.get_mut(kind.definition(self.profile, &ctx[entity])?.parameter(name)?)? = value.clone();
                Datum::Made(kind, ctx.lossy(entity).into(), values.into())
            }
            (Function::Make(name), _) => made(name, arguments.into()),
            (Function::MakeEach(name), _) => {
                let lists = arguments.iter().map(|list| list.items(ctx)).collect::<Option<Vec<_>>>()?;
                let rows =
                    lists.first().map(|list| list.len()).filter(|&rows| lists.iter().all(|it| it.len() == rows))?;
                Datum::List(
                    (0..rows).map(|row| made(name, lists.iter().map(|list| list[row].clone()).collect())).collect(),
                )
            }
            (Function::WithElement, &[Datum::Type(ty), ref element]) if ctx[ty].element().is_some() => {
                Datum::Shaped(ty, element.clone().into())
            }
            (Function::WithElement, [Datum::Type(_), element]) => element.clone(),
            (Function::Signature, [inputs, results]) => Datum::Function(Rc::new([inputs.clone(), results.clone()])),
            (Function::Number, [value, ty]) => Datum::Typed(number(value)?, ty.clone().into()),
            (Function::Max, _) => Datum::Number(arguments.iter().map(number).max()??),
            (Function::At, [list, position]) => list.items(ctx)?.get(usize::try_from(number(position)?).ok()?)?.clone(),
            (Function::Position, [list, item]) => {
                Datum::Number(list.items(ctx)?.iter().position(|it| it == item)? as i64)
            }
            (Function::Or, _) => arguments.iter().find(|datum| **datum != Datum::Nothing)?.clone(),
            (Function::If, [test, then, otherwise]) => if *test == Datum::Nothing { otherwise } else { then }.clone(),
            (_, [only]) => self.of_one(function, only)?,
            _ => return None,
        })
    }

    fn of_one(&self, function: &Function, argument: &Datum) -> Option<Datum> {
        let ctx = self.ctx;
        Some(match (function, argument) {
            (Function::Part(name), _) => self.part(argument, name)?,
            (Function::Through(name), _) => {
                std::iter::successors(Some(argument.clone()), |outer| self.part(outer, name)).last()?
            }
            (Function::Element, &Datum::Type(ty)) => Datum::Type(ctx[ty].element()?),
            (Function::Inputs, &Datum::Type(ty)) => Datum::list_of(ctx.as_function(ty)?.0),
            (Function::Results, &Datum::Type(ty)) => Datum::list_of(ctx.as_function(ty)?.1),
            (Function::TypeOf, &Datum::Attr(attr)) => Datum::Type(ctx[attr].ty()?),
            (Function::Integer, _) => Datum::Integer(argument.number(ctx)?.try_into().ok()?),
            (Function::Width, &Datum::Type(ty)) => Datum::Number(ctx[ty].bit_width()?.into()),
            (Function::Count, _) => Datum::Number(argument.items(ctx)?.len() as i64),
            (Function::Sum, _) => Datum::Number(
                argument.items(ctx)?.iter().try_fold(0_i64, |sum, item| sum.checked_add(item.number(ctx)?))?,
            ),
            (Function::Log2, _) => {
                Datum::Number(u64::try_from(argument.number(ctx)?).ok()?.next_power_of_two().ilog2().into())
            }
            _ => return None,
        })
    }

    fn part(&self, whole: &Datum, name: &str) -> Option<Datum> {
        let (kind, entity, values) = whole.described(self.ctx)?;
        let index = kind.definition(self.profile, &self.ctx[entity])?.parameter(name)?;
        Some(Datum::of(self.ctx, Some((*values.get(index)?)?)))
    }
}

/// `name` starts with `!` or `#`.
fn made(name: &str, parameters: Rc<[Datum]>) -> Datum {
    Datum::Made(if name.starts_with('!') { EntityKind::Type } else { EntityKind::Attr }, name[1..].into(), parameters)
}

/// A whole op, whose locals follow from it.
struct WholeOp<'o>(OpView<'o>, &'o Profile);

impl WholeOp<'_> {
    fn evaluate(&self, term: &Expression) -> Datum {
        Evaluator { ctx: self.0.ctx, profile: self.1, scope: self }.evaluate(term)
    }
}

impl Scope for WholeOp<'_> {
    fn slot(&self, slot: Slot) -> Datum {
        let op = self.0;
        match slot {
            Slot::Property(index) => Datum::of(op.ctx, op.get(&op.def.properties[index].name)),
            Slot::Operand(index) => {
                group_datum(op.def, TypesOf::Operand(index), &types_of(op, TypesOf::Operand(index)))
            }
            Slot::Result(index) => group_datum(op.def, TypesOf::Result(index), &types_of(op, TypesOf::Result(index))),
        }
    }

    fn local(&self, index: usize) -> Datum {
        self.evaluate(&self.0.def.locals[index].term)
    }

    fn operand_count(&self, group: usize) -> usize {
        self.0.operand_group(group).len()
    }
}

impl Printer<'_> {
    pub(super) fn local(&self, op: OpView<'_>, index: usize) -> Datum {
        WholeOp(op, &self.grammar.profile).local(index)
    }

    /// Whether all that an op's format leaves to equations is what they would give.
    pub(super) fn follows_equations(&mut self, op: OpView<'_>) -> bool {
        let whole = WholeOp(op, &self.grammar.profile);
        op.def.equations.iter().filter(|equation| !equation.is_spelled).all(|equation| {
            let expected = whole.evaluate(&equation.term);
            let types: Types = match equation.target {
                Slot::Operand(index) if expected.items(op.ctx).is_none() => types_of(op, TypesOf::Operand(index)),
                Slot::Property(index) if let Datum::Number(number) = expected => {
                    let ty = op.def.properties[index].value_type.as_deref().unwrap_or("i64");
                    let typed = Datum::Typed(number, Datum::Text(ty.into()).into());
                    return self.is_described(&whole.slot(equation.target), &typed);
                }
                target => return self.is_described(&whole.slot(target), &expected),
            };
            types.iter().all(|&ty| self.is_described(&Datum::Type(ty), &expected))
        })
    }
}
