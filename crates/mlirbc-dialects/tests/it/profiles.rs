use mlirbc_dialects::{default_profile, profile, profile_names};
use mlirbc_tables::{AttrClass, Kind, ParameterKind, Profile};

fn assert_class_is_known(profile: &Profile, owner: &str, class: &AttrClass) {
    if let AttrClass::Enum(name) = class {
        assert!(profile.enumeration(name).is_some(), "{owner} names the missing enum {name}");
    }
}

fn assert_kind_is_known(profile: &Profile, owner: &str, kind: &ParameterKind) {
    match kind {
        ParameterKind::Enum(name) => assert_class_is_known(profile, owner, &AttrClass::Enum(name.clone())),
        ParameterKind::Attribute(class) => assert_class_is_known(profile, owner, class),
        ParameterKind::List(element) => assert_kind_is_known(profile, owner, element),
        _ => {}
    }
}

#[test]
fn every_entry_decodes_and_finds_its_enums() {
    for profile in profile_names().map(|name| profile(name).unwrap()) {
        for name in profile.names(Kind::Op) {
            let op = profile.op(name.as_bytes()).unwrap();
            op.properties.iter().for_each(|property| assert_class_is_known(&profile, name, &property.class));
        }
        let attributes = profile.names(Kind::Attribute).into_iter().map(|name| profile.attribute(name.as_bytes()));
        let types = profile.names(Kind::Type).into_iter().map(|name| profile.ty(name.as_bytes()));
        for def in attributes.chain(types).map(Option::unwrap) {
            def.parameters.iter().for_each(|parameter| assert_kind_is_known(&profile, &def.name, &parameter.kind));
        }
        for name in profile.names(Kind::Enum) {
            assert!(!profile.enumeration(name).unwrap().cases.is_empty(), "{name} has no cases");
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
