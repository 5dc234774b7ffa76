//! What differs between producers, other than their dialect tables.

use mlirbc_builtin::Encodings;
use mlirbc_ir::affine::AffineRules;
use mlirbc_ir::number::FloatRounding;

/// The behaviours in which producers differ. The default is that of mlir-opt 22.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Switches {
    /// How affine expressions are simplified as they are parsed.
    pub affine: AffineRules,
    /// How a decimal literal becomes a float.
    pub float_rounding: FloatRounding,
    /// Functions, linalg's named ops and `llvm.alloca` print their properties after their other attributes.
    pub function_properties_last: bool,
    /// Hex text of `i1` elements has a byte for each, instead of a bit.
    pub unpacked_i1_hex: bool,
    /// `prop-dict` is printed as `<name = value, ...>`, each value as a format spells it, instead of as `<{...}>`.
    pub keyed_prop_dict: bool,
    /// Which codes the builtin attributes and types have in bytecode.
    pub builtin: Encodings,
    /// Several use-list records on one op are in ascending order, instead of that of a hash table.
    pub ascending_use_orders: bool,
    /// In bytecode version 5, segment sizes follow the other properties instead of being sorted among them.
    pub trailing_segment_attributes: bool,
    /// The ops are known from another release, so only their structure is verified.
    pub structure_only: bool,
    /// The producer's files can be read, but not written.
    pub read_only: bool,
    /// The producer knows no bytecode version but the first.
    pub only_version_0: bool,
    /// The producer strings of its files. A `*` at the end stands for any text.
    pub producers: Vec<String>,
    /// In the same way, those of builds without a profile that may be like this producer in part.
    pub neighbours: Vec<String>,
    /// The builtin types that the producer does not have.
    pub missing_types: Vec<String>,
    /// The attributes whose id may be a string instead of a distinct attribute.
    pub string_ids: Vec<String>,
}

impl Switches {
    /// Sets a switch as a line of a table's `switches` entry does, if it takes that value.
    pub(crate) fn set(&mut self, name: &str, value: &str) -> Option<()> {
        let lists = [
            ("producers", &mut self.producers),
            ("neighbours", &mut self.neighbours),
            ("missing_types", &mut self.missing_types),
            ("string_ids", &mut self.string_ids),
        ];
        if let Some((_, list)) = lists.into_iter().find(|(other, _)| *other == name) {
            *list = value.split_ascii_whitespace().map(Into::into).collect();
            return Some(());
        }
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
            ("function_properties_last", &mut self.function_properties_last),
            ("unpacked_i1_hex", &mut self.unpacked_i1_hex),
            ("keyed_prop_dict", &mut self.keyed_prop_dict),
            ("builtin.no_file_ranges", &mut self.builtin.no_file_ranges),
            ("builtin.padded_tf32", &mut self.builtin.padded_tf32),
            ("builtin.counted_scalable_dimensions", &mut self.builtin.counted_scalable_dimensions),
            ("builtin.small_type_codes", &mut self.builtin.small_type_codes),
            ("builtin.affine_codes", &mut self.builtin.affine_codes),
            ("ascending_use_orders", &mut self.ascending_use_orders),
            ("trailing_segment_attributes", &mut self.trailing_segment_attributes),
            ("structure_only", &mut self.structure_only),
            ("read_only", &mut self.read_only),
            ("only_version_0", &mut self.only_version_0),
        ];
        let (_, switch) = switches.into_iter().find(|(other, _)| *other == name)?;
        *switch = value.parse().ok()?;
        Some(())
    }
}
