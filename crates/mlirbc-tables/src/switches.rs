//! What differs between producers, other than their dialect tables.

use mlirbc_ir::affine::AffineRules;

/// The behaviours in which producers differ. The default is that of mlir-opt 22.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Switches {
    /// How affine expressions are simplified as they are parsed.
    pub affine: AffineRules,
}

impl Switches {
    /// Sets a switch as a line of a table's `switches` entry does, if it takes that value.
    pub(crate) fn set(&mut self, name: &str, value: &str) -> Option<()> {
        let switches: [(&str, &mut bool); 0] = [];
        let (_, switch) = switches.into_iter().find(|(other, _)| *other == name)?;
        *switch = value.parse().ok()?;
        Some(())
    }
}
