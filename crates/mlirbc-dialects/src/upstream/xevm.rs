//! The `xevm` dialect.

use mlirbc_tables::OpView;
use mlirbc_text::{Hook, HookSet, Printed, Printer};

pub(crate) const HOOKS: HookSet = HookSet {
    namespace: "xevm",
    hooks: &[("Properties", Hook::Directive(|p, op, _| p.prop_dict(op), |p, op, _| print_properties(p, op)))],
};

/// Unlike `prop-dict`, this shows the properties that have their default value, too.
fn print_properties(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    p.between("<", ">", |p| p.dictionary(op.properties()));
    Some(())
}
