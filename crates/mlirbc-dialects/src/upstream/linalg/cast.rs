//! Conversions between scalar types in a hidden body.

use std::cmp::Ordering;

use mlirbc_ir::{Type, TypeKind, Value};
use mlirbc_text::Result;

use super::body::Builder;

/// The op that converts between two different types, neither of them complex.
fn conversion(from: TypeKind, to: TypeKind, unsigned: bool) -> Option<&'static str> {
    use TypeKind::{Float, Index, Integer};
    let by_sign = |if_signed, if_unsigned| if unsigned { if_unsigned } else { if_signed };
    Some(match (from, to, from.bit_width().cmp(&to.bit_width())) {
        (Index, Integer { .. }, _) => "arith.index_cast",
        (Integer { .. }, Integer { .. }, Ordering::Less) => by_sign("arith.extsi", "arith.extui"),
        (Integer { .. }, Integer { .. }, Ordering::Greater) => "arith.trunci",
        (Integer { .. }, Float(_), _) => by_sign("arith.sitofp", "arith.uitofp"),
        (Float(_), Integer { .. }, _) => by_sign("arith.fptosi", "arith.fptoui"),
        (Float(_), Float(_), Ordering::Less) => "arith.extf",
        (Float(_), Float(_), Ordering::Greater) => "arith.truncf",
        _ => return None,
    })
}

impl Builder<'_, '_> {
    /// Converts a value to a type. `unsigned` says how integers are taken.
    pub(super) fn cast(&mut self, value: Value, to: Type, unsigned: bool) -> Result<Value> {
        let from = self.type_of(value);
        let parts = match (self.p.ctx[from], self.p.ctx[to]) {
            _ if from == to => return Ok(value),
            (TypeKind::Complex(from), TypeKind::Complex(part)) => {
                let (real, imaginary) =
                    (self.add("complex.re", &[value], from)?, self.add("complex.im", &[value], from)?);
                [self.cast(real, part, unsigned)?, self.cast(imaginary, part, unsigned)?]
            }
            (_, TypeKind::Complex(part)) if matches!(self.p.ctx[part], TypeKind::Float(_)) => {
                [self.cast(value, part, unsigned)?, self.float_constant(part, 0.0)?]
            }
            (from_kind, to_kind) => {
                let name = conversion(from_kind, to_kind, unsigned).ok_or_else(|| {
                    self.error(format!("this op cannot cast {} to {}", self.p.describe(from), self.p.describe(to)))
                })?;
                return self.add(name, &[value], to);
            }
        };
        self.add("complex.create", &parts, to)
    }
}
