//! Resources and distinct attributes that only text refers to.

use mlirbc::diff::Cause;
use mlirbc::golden::{self, Settings};
use mlirbc::{Bytes, Document, LoadOptions, PrintOptions, SaveOptions, StripOptions};

fn load(input: impl Into<Bytes>) -> Document {
    Document::load(input, &LoadOptions::default()).unwrap()
}

fn save(input: impl Into<Bytes>) -> Bytes {
    load(input).save(&SaveOptions::default()).unwrap().to_vec().unwrap().into()
}

fn print(document: &Document, options: PrintOptions) -> String {
    let mut text = Vec::new();
    document.print(&options, &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

fn printed(input: impl Into<Bytes>) -> String {
    print(&load(input), PrintOptions::default())
}

fn stripped(file: &Bytes) -> Vec<u8> {
    let what = StripOptions { locations: true, ..StripOptions::default() };
    mlirbc::strip(file, &LoadOptions::default(), what).unwrap().to_vec().unwrap()
}

const BLOB: &str = "0x01000000C0FFEE";

#[test]
fn a_resource_that_verbatim_text_names_survives_every_step() {
    for (op, owner, key) in [
        (r#""t.a"() {w = #t.packed<[dense_resource<w> : tensor<3xi8>]>} : () -> ()"#, "builtin", "w"),
        (r#""t.a"() <#t.packed<dense_resource<"a \22b\22"> : tensor<3xi8>>> : () -> ()"#, "builtin", r#""a \22b\22""#),
        (r#"%r = "t.a"() : () -> !t.sized_by<w>"#, "builtin", "w"),
        ("#w = dense_resource<w> : tensor<3xi8>\n\"t.a\"() {w = #t.packed<#w>} : () -> ()", "builtin", "w"),
        (r#""t.a"() {w = #t.handle<0>} : () -> ()"#, "t", "w"),
    ] {
        let text = format!("{op}\n{{-# dialect_resources: {{{owner}: {{{key}: \"{BLOB}\"}}}} #-}}");
        let file = save(text.clone());
        for result in [printed(text.clone()), printed(stripped(&file)), printed(save(printed(file.clone())))] {
            assert!(result.contains(&format!("{key}: \"{BLOB}\"")), "{result}");
        }
        let diff = golden::compare(text.replace("C0FFEE", "C0FFEF"), file, &Settings::default()).unwrap();
        assert_eq!(diff.findings[0].cause, Cause::Weights, "{op}");
    }
}

#[test]
fn a_resource_of_bytecode_stays_although_nothing_is_seen_to_name_it() {
    let text = format!(
        "\"t.a\"() {{w = #t.handle<w>}} : () -> ()\n{{-# dialect_resources: {{builtin: {{w: \"{BLOB}\"}}}} #-}}"
    );
    let mut file = save(text).to_vec();
    let at = file.windows(3).position(|window| window == b"<w>").unwrap();
    file[at + 1] = b'0';
    assert!(printed(file.clone()).contains(BLOB));
    assert!(printed(stripped(&file.into())).contains(BLOB));
}

#[test]
fn one_symbol_is_printed_with_its_own_resources() {
    let document = load(save(
        r#"func.func private @f() attributes {w = #t.handle<of_f>}
        func.func private @g() attributes {w = #t.handle<of_g>}
        {-# dialect_resources: {builtin: {of_f: "0x01000000AA", of_g: "0x01000000BB"}} #-}"#,
    ));
    let text = print(&document, PrintOptions { root: document.find_symbol("g").ok(), ..PrintOptions::default() });
    assert!(text.contains("0x01000000BB") && !text.contains("of_f"), "{text}");
}

#[test]
fn eliding_leaves_out_large_resources_and_weights_in_verbatim_text() {
    let document = load(
        r#""t.a"() {a = dense_resource<small> : tensor<2xi32>, b = dense_resource<large> : tensor<3xi8>,
                    c = #t.packed<packed, dense<[7, 8, 9]> : tensor<3xi8>>} : () -> ()
        {-# dialect_resources: {builtin: {
          small: "0x04000000AAAAAAAAAAAAAAAA", large: "0x01000000BBBBBB", packed: "0x01000000CCCCCC"}} #-}"#,
    );
    let shown = |elide_only_attributes| {
        let text = print(&document, PrintOptions { elide: Some(2), elide_only_attributes, ..PrintOptions::default() });
        ["AAAA", "BBBB", "CCCC", "7, 8, 9"].map(|data| text.contains(data))
    };
    assert_eq!(shown(false), [true, false, false, false]);
    assert_eq!(shown(true), [true; 4]);
}

const SCOPES: &str = include_str!("../../../../fixtures/llvm/shared-domain.mlir");

#[test]
fn alias_scopes_still_share_their_domain() {
    let file = save(SCOPES);
    let text = printed(file.clone());
    assert_eq!(text.matches("#llvm.alias_scope_domain<").count(), 1, "{text}");
    assert_eq!(text.matches("#llvm.alias_scope<id = distinct").count(), 2, "{text}");
    golden::assert_matches(SCOPES, &file);
}

#[test]
fn blessing_never_splits_a_domain() {
    let earlier = save("module {}");
    let blessed = golden::regenerate(&SCOPES.into(), Some(&earlier), &Settings::default()).unwrap();
    assert_eq!(printed(blessed).matches("#llvm.alias_scope_domain<").count(), 1);
}

#[test]
fn distinct_attributes_of_an_unknown_dialect_stay_apart_although_their_entries_are_equal() {
    let mut file = save(
        r#""t.a"() {a = #t.id<distinct[0]<>, "distinct[0]">, b = #t.id<distinct[1]<>, "distinct[0]">} : () -> ()"#,
    )
    .to_vec();
    let at = file.windows(3).position(|window| window == b"[1]").unwrap();
    file[at + 1] = b'0';
    let text = printed(stripped(&file.into()));
    assert!(
        text.contains(r#"a = #t.id<distinct[0]<>, "distinct[0]">, b = #t.id<distinct[1000]<>, "distinct[0]">"#),
        "{text}"
    );
}

#[test]
fn sharing_that_no_string_can_keep_is_refused() {
    let group = r#"#group = #llvm.access_group<id = distinct[0]<>>
        "t.a"() {a = #group, b = #llvm.loop_annotation<parallelAccesses = #group>} : () -> ()"#;
    for (text, target) in [(SCOPES, "mlir-19"), (group, "mlir-21")] {
        let options = SaveOptions { target: Some(target.into()), ..SaveOptions::default() };
        let error = load(text).save(&options).err().unwrap().to_string();
        assert!(error.contains("would no longer be the same"), "{error}");
    }
}
