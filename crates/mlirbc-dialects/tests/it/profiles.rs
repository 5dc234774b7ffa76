use mlirbc_dialects::{HOOKS, default_profile, profile, profile_names};
use mlirbc_tables::Kind;
use mlirbc_text::Grammar;

#[test]
fn every_entry_decodes_and_finds_its_enums() {
    for profile in profile_names().map(|name| profile(name).unwrap()) {
        let assert_known = |owner: &str, name: &str| {
            assert!(profile.enumeration(name).is_some(), "{owner} of {} names the missing enum {name}", profile.name());
        };
        for name in profile.names(Kind::Op) {
            profile.op(name.as_bytes()).unwrap().enums().for_each(|used| assert_known(name, used));
        }
        for kind in [Kind::Attribute, Kind::Type] {
            for name in profile.names(kind) {
                profile.entity(kind, name.as_bytes()).unwrap().enums().for_each(|used| assert_known(name, used));
            }
        }
        for name in profile.names(Kind::Enum) {
            assert!(!profile.enumeration(name).unwrap().cases.is_empty(), "{name} has no cases");
        }
    }
}

#[test]
fn the_default_profile_has_every_hook_that_it_names() {
    let grammar = Grammar { profile: default_profile(), hooks: HOOKS, ..Grammar::default() };
    let profile = &grammar.profile;
    for op in profile.names(Kind::Op).into_iter().map(|name| profile.op(name.as_bytes()).unwrap()) {
        assert_eq!(grammar.op_obstacle(&op), None, "{}", op.name);
    }
    for kind in [Kind::Attribute, Kind::Type] {
        for name in profile.names(kind) {
            assert_eq!(grammar.entity_obstacle(&profile.entity(kind, name.as_bytes()).unwrap()), None, "{name}");
        }
    }
}

#[test]
fn the_builtin_view_has_one_dialect() {
    assert_eq!(default_profile().name(), "mlir-22");
    let profile = default_profile().builtin_only();
    assert_eq!(profile.names(Kind::Dialect), ["builtin"]);
    assert_eq!(profile.names(Kind::Op), ["builtin.module", "builtin.unrealized_conversion_cast"]);
}

#[test]
fn a_borrowed_op_has_the_switches_of_its_lender() {
    let [release, iree] = ["mlir-19", "iree-3.14"].map(|name| mlirbc_dialects::profile(name).unwrap());
    let mixed = release.mixed([("util", &iree)]);
    let is_keyed = |name: &[u8]| mixed.switches_of(&mixed.op(name).unwrap()).keyed_prop_dict;
    assert!(is_keyed(b"util.global"));
    assert!(!is_keyed(b"func.func"));
}
