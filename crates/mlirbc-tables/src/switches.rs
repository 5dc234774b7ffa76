//! What differs between producers, other than their dialect tables.

use mlirbc_ir::affine::AffineRules;
use mlirbc_ir::number::FloatRounding;

/// The behaviours in which producers differ. The default is that of mlir-opt 22.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Switches {
    /// How affine expressions are simplified as they are parsed.
    pub affine: AffineRules,
    /// How a decimal literal becomes a float.
    pub float_rounding: FloatRounding,
    /// Hex text of `i1` elements has a byte for each, instead of a bit.
    pub unpacked_i1_hex: bool,
}

impl Switches {
    /// Sets a switch as a line of a table's `switches` entry does, if it takes that value.
    pub(crate) fn set(&mut self, name: &str, value: &str) -> Option<()> {
        if name == "float_rounding" {
            self.float_rounding = match value {
                "through_double" => FloatRounding::ThroughDouble,
                "once" => FloatRounding::Once,
                _ => return None,
            };
            return Some(());
        }
        let switches = [
            ("affine.keeps_negative_divisors", &mut self.affine.keeps_negative_divisors),
            ("affine.remainder_of_any_divisor", &mut self.affine.remainder_of_any_divisor),
            ("affine.keeps_name_order", &mut self.affine.keeps_name_order),
            ("affine.keeps_sum_grouping", &mut self.affine.keeps_sum_grouping),
            ("affine.folds_self_division", &mut self.affine.folds_self_division),
            ("unpacked_i1_hex", &mut self.unpacked_i1_hex),
        ];
        let (_, switch) = switches.into_iter().find(|(other, _)| *other == name)?;
        *switch = value.parse().ok()?;
        Some(())
    }
}
