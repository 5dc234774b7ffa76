//! A new op of StableHLO must get its rules.

use mlirbc_tables::Kind;

#[test]
fn every_op_of_stablehlo_and_chlo_has_rules_for_its_types() {
    for profile in ["jax-0.10", "iree-3.14"].map(|name| mlirbc_dialects::profile(name).unwrap()) {
        let mut names = profile.names(Kind::Op);
        names.retain(|name| name.starts_with("stablehlo.") || name.starts_with("chlo."));
        assert!(names.len() > 150);
        for op in names.iter().filter_map(|name| profile.op(name.as_bytes())) {
            assert!(op.hooks.checks.iter().any(|hook| hook == "hlo.rules"), "{} has no `checks hlo.rules`", op.name);
            assert!(op.data.get("types").is_some(), "{} has no `with types`", op.name);
        }
    }
}
