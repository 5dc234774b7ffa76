//! Different programs are never called the same, and equal ones differ only by what is ignored.

use mlirbc::diff::{self, Cause, DiffOptions};
use mlirbc::{Bytes, Document, LoadOptions, SaveOptions, StripOptions};

const ALL_BUT_MEANING: &[Cause] = &[Cause::Locations, Cause::Producer, Cause::UseOrder, Cause::Encoding];

fn bytecode(text: &str) -> Bytes {
    let document = Document::load(text.to_owned(), &LoadOptions::default()).unwrap();
    document.save(&SaveOptions::default()).unwrap().to_vec().unwrap().into()
}

fn causes(old: impl Into<Bytes>, new: impl Into<Bytes>, ignore: &[Cause]) -> Vec<Cause> {
    let options = DiffOptions { ignore: ignore.to_vec(), ..DiffOptions::default() };
    let diff = diff::compare(old, new, &LoadOptions::default(), &options).unwrap();
    diff.findings.iter().map(|finding| finding.cause).collect()
}

fn replaced(file: &[u8], old: &[u8], new: &[u8]) -> Bytes {
    let at = file.windows(old.len()).position(|window| window == old).unwrap();
    [&file[..at], new, &file[at + old.len()..]].concat().into()
}

fn without_locations(file: &Bytes) -> Vec<u8> {
    let what = StripOptions { locations: true, ..StripOptions::default() };
    mlirbc::strip(file, &LoadOptions::default(), what).unwrap().to_vec().unwrap()
}

#[test]
fn a_distinct_attribute_that_is_shared_differently_is_found_wherever_it_is() {
    for (template, cause) in [
        (r#"%r:2 = "t.a"() : () -> (tensor<f32, distinct[0]<>>, tensor<f32, distinct[N]<>>)"#, Cause::Ir),
        (r#""t.a"() ({ ^b(%x: tensor<f32, distinct[N]<>>): }) {d = distinct[0]<>} : () -> ()"#, Cause::Ir),
        (r#""t.a"() <{p = [distinct[0]<>]}> {d = distinct[N]<>} : () -> ()"#, Cause::Ir),
        (r#""t.a"() {d = distinct[0]<>} : () -> () loc(fused<distinct[N]<>>["f"])"#, Cause::Locations),
        (r#""t.a"() {d = distinct[0]<>, e = loc(fused<distinct[N]<>>["f"])} : () -> ()"#, Cause::Locations),
    ] {
        let [shared, apart, renumbered] = ["0", "1", "7"].map(|number| template.replace('N', number));
        assert_eq!(causes(bytecode(&shared), bytecode(&apart), &[]), [cause], "{template}");
        assert_eq!(causes(apart.clone(), shared, &[]), [cause], "{template}");
        assert_eq!(causes(apart, renumbered, &[Cause::Encoding]), [], "{template}");
    }
}

#[test]
fn each_value_of_a_repeated_external_key_counts() {
    let text = |entries: &str| format!("{{-# external_resources: {{tool: {{{entries}}}}} #-}}");
    for changed in [r#"k: "x", k: "b""#, r#"k: "a", k: "x""#, r#"k: "a", k: "b", k: "b""#] {
        assert_eq!(causes(text(r#"k: "a", k: "b""#), text(changed), ALL_BUT_MEANING), [Cause::Ir], "{changed}");
    }
}

#[test]
fn two_resources_with_one_key_stay_two() {
    let file = |first: &str| {
        let text = format!(
            r#""t.a"() {{a = dense_resource<key1> : tensor<1xi8>, b = dense_resource<key2> : tensor<1xi8>}} : () -> ()
            {{-# dialect_resources: {{builtin: {{key1: "0x01000000{first}", key2: "0x0100000002"}}}} #-}}"#
        );
        replaced(&bytecode(&text), b"key2", b"key1")
    };
    assert_eq!(causes(file("01"), file("09"), ALL_BUT_MEANING), [Cause::Weights]);
}

#[test]
fn a_location_inside_an_attribute_or_a_type_is_a_location() {
    let file = bytecode(r#"%r = "t.a"() {at = [loc("f":1:2)]} : () -> tensor<f32, loc("g":3:4)>"#);
    assert_eq!(causes(file.clone(), without_locations(&file), &[Cause::Locations]), []);
    let text = |line: u32| format!(r#""t.a"() {{at = [loc("f":{line}:2)]}} : () -> ()"#);
    assert_eq!(causes(text(1), text(2), &[]), [Cause::Locations]);
}

#[test]
fn either_byte_for_true_is_the_same_program() {
    let ours = bytecode(r#""t.a"() {flag = dense<true> : tensor<i1>} : () -> ()"#);
    let theirs = replaced(&ours, &[0x03, 0xFF], &[0x03, 0x01]);
    assert_eq!(causes(ours.clone(), theirs.clone(), &[]), [Cause::Encoding]);
    assert_eq!(causes(theirs.clone(), without_locations(&theirs), &[Cause::Locations]), []);
    assert_eq!(causes(theirs, without_locations(&ours), &[Cause::Locations]), []);
}

#[test]
fn a_change_in_a_large_shared_attribute_is_counted_for_each_op() {
    let text = |last: u32| {
        let ops: String = (0..50).map(|index| format!("\"t.a\"() {{a = [#big, {index}]}} : () -> ()\n")).collect();
        format!("#big = [{}{last}]\n{ops}", "0, ".repeat(100))
    };
    let diff = diff::compare(text(1), text(2), &LoadOptions::default(), &DiffOptions::default()).unwrap();
    let findings: Vec<_> = diff.findings.iter().map(|finding| (finding.summary.as_str(), finding.count)).collect();
    assert_eq!(findings, [("attribute a[0][100] of t.a changed", 50)]);
}
