//! The terms that stand for lists of types.

use mlirbc_ir::{Block, Type, TypeKind};
use mlirbc_tables::{Arity, Slot, Term};
use mlirbc_text::Types;

use super::numbers::item;
use super::scope::{Gap, Scope, Value, application};

impl Scope<'_, '_> {
    /// types ::= name | `(` (`elements` | `members` | part) types `)` | `(yields` region `)`
    ///         | `(repeat` numbers types `)` | `(pick` types numbers `)` | `(join` types* `)`
    pub(super) fn types(self, term: &Term) -> Value<Types> {
        if let Term::Word(name) = term {
            return self.named_types(name);
        }
        let op = self.op;
        match application(term)? {
            ("join", parts) => self.joined_types(parts),
            ("yields", [Term::Word(name)]) => {
                let last = op.body.ops(self.entry_block(name)?).last().ok_or(Gap::Unknown)?;
                Ok(op.at(*last).operand_types().collect())
            }
            ("repeat", [times, inner]) => {
                // No list of the op is this long, so it differs from them all just as a longer one would.
                let most = op.operands().len() + op.results().len() + op.body.block_arguments(op.id).count() + 1;
                Ok(std::iter::repeat_n(self.first_type(inner)?, self.count(times)?.min(most)).collect())
            }
            ("pick", [inner, positions]) => {
                let types = self.types(inner)?;
                self.numbers(positions)?.iter().map(|&position| item(&types, position)).collect()
            }
            (part, [inner]) => self.types(inner)?.into_iter().try_fold(Types::new(), |mut all, ty| {
                all.extend(&self.parts(part, ty)?);
                Ok(all)
            }),
            _ => Err(Gap::Malformed),
        }
    }

    pub(super) fn first_type(self, term: &Term) -> Value<Type> {
        self.types(term)?.first().copied().ok_or(Gap::Unknown)
    }

    pub(super) fn joined_types(self, terms: &[Term]) -> Value<Types> {
        terms.iter().try_fold(Types::new(), |mut all, term| {
            all.extend(&self.types(term)?);
            Ok(all)
        })
    }

    fn parts(self, part: &str, ty: Type) -> Value<Types> {
        let ctx = self.op.ctx;
        match (part, ctx[ty]) {
            ("elements", kind) if kind.is_builtin() => Ok([ctx.element_or_self(ty)].into()),
            ("members", TypeKind::Tuple(members)) => Ok(ctx[members].into()),
            ("elements" | "members", _) => Err(Gap::Unknown),
            _ => self.vocabulary.parts(ctx, part, ty),
        }
    }

    fn entry_block(self, region: &str) -> Value<Block> {
        if let Some((scope, [Term::Word(other)])) = self.definition(region) {
            return scope.entry_block(other);
        }
        let first = self.regions(region).ok_or(Gap::Malformed)?.first();
        first.and_then(|&region| self.op.body.entry_block(region)).ok_or(Gap::Unknown)
    }

    pub(super) fn named_types(self, name: &str) -> Value<Types> {
        if let Some(&(_, ty)) = self.current.iter().find(|(known, _)| *known == name) {
            return Ok([ty].into());
        }
        let op = self.op;
        Ok(match (op.def.slot(name), name) {
            (Some(Slot::Operand(index)), _) => {
                // Segment sizes may give more values to a group of one, of which MLIR sees the first.
                let most = if op.def.operands[index].arity == Arity::One { 1 } else { usize::MAX };
                op.types_of(op.operand_group(index)).take(most).collect()
            }
            (Some(Slot::Result(index)), _) => op.body.value_types(op.result_group(index)).into(),
            (Some(Slot::Property(_)), _) => {
                [op.get(name).and_then(|value| op.ctx[value].ty()).ok_or(Gap::Unknown)?].into()
            }
            (_, "operands") => op.operand_types().collect(),
            (_, "results") => op.result_types().into(),
            (_, "index") => [Type::INDEX].into(),
            (_, "i1") => [Type::I1].into(),
            (_, "i64") => [Type::I64].into(),
            _ if let Some((scope, terms)) = self.definition(name) => scope.joined_types(terms)?,
            _ => op.body.value_types(op.body.arguments(self.entry_block(name)?)).into(),
        })
    }
}
