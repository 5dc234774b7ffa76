//! What holds for every comparison. The wording of findings is tested with the program.

use mlirbc::diff::{self, Cause, Diff, DiffOptions};
use mlirbc::{Dialects, Document, LoadOptions, SaveOptions};

fn bytecode(text: String) -> Vec<u8> {
    Document::load(text, &LoadOptions::default()).unwrap().save(&SaveOptions::default()).unwrap().to_vec().unwrap()
}

fn compare(old: String, new: String) -> Diff {
    diff::compare(bytecode(old), bytecode(new), &LoadOptions::default(), &DiffOptions::default()).unwrap()
}

fn summaries(diff: &Diff) -> Vec<&str> {
    diff.findings.iter().map(|finding| finding.summary.as_str()).collect()
}

#[test]
fn no_changed_byte_goes_unnoticed() {
    let original = bytecode(
        r#"func.func @f(%x: i32) -> i32 {
          %0 = arith.addi %x, %x {w = dense<[1, 2, 3, 4, 5, 6, 7, 8, 9]> : tensor<9xi8>, d = distinct[0]<>} : i32
          "demo.use"(%0) {r = dense_resource<r> : tensor<2xi8>, m = affine_map<(i) -> (i + 1)>} : (i32) -> ()
          return %0 : i32
        }
        {-# dialect_resources: {builtin: {r: "0x080000000102"}} #-}"#
            .into(),
    );
    for dialects in [Dialects::default(), Dialects::builtin_and(Vec::new())] {
        let load = LoadOptions { dialects, profile: Some("mlir-22".into()), ..LoadOptions::default() };
        let mut compared = 0;
        for (offset, flip) in (0..original.len()).flat_map(|offset| [(offset, 0x02), (offset, 0x14)]) {
            let mut changed = original.clone();
            changed[offset] ^= flip;
            if let Ok(diff) = diff::compare(original.clone(), changed, &load, &DiffOptions::default()) {
                assert!(!diff.is_empty(), "byte {offset} ^ {flip:#x}");
                compared += 1;
            }
        }
        assert!(compared > 100, "only {compared} changed files could be read");
    }
}

#[test]
fn an_op_inserted_anywhere_in_a_uniform_chain_is_one_finding() {
    let chain = |extra: Option<usize>| {
        let mut text = "%v0 = \"demo.start\"() : () -> i1\n".to_owned();
        for index in 0..12 {
            if extra == Some(index) {
                text += &format!("%extra = \"demo.step\"(%v{index}) : (i1) -> i1\n");
            }
            text += &format!("%v{} = \"demo.step\"(%v{index}) : (i1) -> i1\n", index + 1);
        }
        text + "\"demo.end\"(%v12) : (i1) -> ()"
    };
    for position in 0..12 {
        assert_eq!(summaries(&compare(chain(None), chain(Some(position)))), ["demo.step was added"], "{position}");
        assert_eq!(summaries(&compare(chain(Some(position)), chain(None))), ["demo.step was removed"], "{position}");
    }
}

#[test]
fn deep_regions_and_attributes_need_no_deep_stack() {
    const DEPTH: usize = 10_000;
    let nested = |value: u8| {
        let attribute = format!("{}{value}{}", "[".repeat(DEPTH), "]".repeat(DEPTH));
        let leaf = format!("\"demo.leaf\"() {{a = {attribute}}} : () -> ()");
        "\"demo.nest\"() ({".repeat(DEPTH) + &leaf + &"}) : () -> ()".repeat(DEPTH)
    };
    let diff = compare(nested(1), nested(2));
    assert_eq!(diff.findings.len(), 1);
    assert_ne!(diff.findings[0].old, diff.findings[0].new);
}

#[test]
fn aliases_that_double_are_not_spelled_out() {
    let doubling = |value: u8| {
        let aliases: String =
            (0..64).map(|level| format!("#a{} = {{l = #a{level}, r = #a{level}}}\n", level + 1)).collect();
        format!("#a0 = {value}\n{aliases}\"demo.op\"() {{a = #a64}} : () -> ()")
    };
    let diff = compare(doubling(1), doubling(2));
    assert_eq!(diff.findings.iter().map(|finding| finding.cause).collect::<Vec<_>>(), [Cause::Ir]);
}

#[test]
fn a_constant_changed_among_equal_ones_is_one_finding() {
    let program = |changed: usize| {
        let constant =
            |index| format!("%c{index} = \"demo.constant\"() {{n = {}}} : () -> i1\n", u8::from(index == changed));
        let user = |index| format!("\"demo.use\"(%c{index}) : (i1) -> ()\n");
        (0..8).map(constant).chain((0..8).map(user)).collect()
    };
    for changed in 0..8 {
        assert_eq!(summaries(&compare(program(8), program(changed))), ["attribute n of demo.constant changed"]);
    }
}
