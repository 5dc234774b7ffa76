//! What differs between producers, other than their dialect tables.

use mlirbc_ir::affine::AffineRules;

/// The behaviours in which producers differ. The default is that of mlir-opt 22.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Switches {
    /// How affine expressions are simplified as they are parsed.
    pub affine: AffineRules,
}
