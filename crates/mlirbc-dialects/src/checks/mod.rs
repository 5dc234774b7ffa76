//! The hooks of the verifier.

mod broadcast;
pub(crate) mod control_flow;
pub(crate) mod rules;
mod shapes;

use mlirbc_verify::CheckSet;

/// Every verifier hook that a table may name.
pub static CHECKS: &[CheckSet] = &[
    CheckSet {
        namespace: "common",
        checks: &[
            ("same_operand_shapes", shapes::same_operand_shapes),
            ("same_shapes", shapes::same_shapes),
            ("same_operand_elements", shapes::same_operand_elements),
            ("same_elements", shapes::same_elements),
            ("same_ranks", shapes::same_ranks),
            ("elementwise", shapes::elementwise),
            ("broadcastable", broadcast::broadcastable),
            ("broadcastable_2022", broadcast::broadcastable_2022),
            ("function", control_flow::function),
            ("return", control_flow::function_return),
            ("call", control_flow::call),
            ("branch", control_flow::branch),
            ("reference", control_flow::reference),
            ("symbol_value", control_flow::symbol_value),
            ("private_declaration", control_flow::private_declaration),
            ("prefixed_attributes", control_flow::prefixed_attributes),
            ("index_cast", shapes::index_cast),
            ("rules", rules::rules),
            ("yields", rules::yields),
        ],
    },
    crate::stablehlo::verify::CHECKS,
    crate::upstream::linalg::CHECKS,
];
