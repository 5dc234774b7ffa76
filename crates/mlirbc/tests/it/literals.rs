//! Numbers, elements and affine expressions: their errors, their round trips, and where mlirbc departs from mlir-opt.

use std::fmt::Write;

use mlirbc::ir::FloatKind;
use mlirbc::{Document, LoadOptions, PrintOptions, SaveOptions};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const BEFORE: &str = "\"t.op\"() {a = ";
const AFTER: &str = "} : () -> ()";

fn load(attribute: &str, profile: &str) -> mlirbc::Result<Document> {
    let options = LoadOptions { profile: Some(profile.to_owned()), ..LoadOptions::default() };
    Document::load(format!("{BEFORE}{attribute}{AFTER}"), &options)
}

/// An attribute as it prints after a trip through bytecode.
fn reprint_in(profile: &str, attribute: &str) -> String {
    let bytes = load(attribute, profile).unwrap().save(&SaveOptions::default()).unwrap().to_vec().unwrap();
    let (options, mut text) = (PrintOptions { local_scope: true, ..PrintOptions::default() }, Vec::new());
    Document::load(bytes, &LoadOptions::default()).unwrap().print(&options, &mut text).unwrap();
    String::from_utf8(text).unwrap().split_once(BEFORE).unwrap().1.split_once(AFTER).unwrap().0.to_owned()
}

fn reprint(attribute: &str) -> String {
    reprint_in("mlir-22", attribute)
}

#[test]
fn errors_name_their_place_and_cause() {
    let mut report = String::new();
    for attribute in [
        "256 : i8",
        "128 : si8",
        "-1 : ui8",
        "-0",
        "36893488147419103232 : i65",
        "1.5 : i32",
        "1 : f32",
        "-0x1 : f32",
        "0x10000 : f16",
        "2.5e400 : f128",
        "-1.0 : f8E8M0FNU",
        "dense<[1, 2]> : tensor<3xi8>",
        "dense<[[1], [2, 3]]> : tensor<2x2xi8>",
        "dense<[1 2]> : tensor<2xi8>",
        "dense<> : tensor<2xi8>",
        "dense<1> : tensor<?xi8>",
        "dense<true> : tensor<i8>",
        "dense<(1, 2)> : tensor<2xi8>",
        "dense<\"0x123\"> : tensor<2xi8>",
        "dense<\"0x12G4\"> : tensor<2xi8>",
        "dense<\"0x123456\"> : tensor<2xi8>",
        "sparse<[[0, 2]], [1]> : tensor<2x2xi8>",
        "sparse<[[0]], [1]> : tensor<2x2xi8>",
        "array<i4: 1>",
        "affine_map<(i, i) -> ()>",
        "affine_map<(i) -> (j)>",
        "affine_map<(i, j) -> (i * j)>",
        "affine_set<(i) : (i > 0)>",
    ] {
        writeln!(report, "{attribute}\n    {}", load(attribute, "mlir-22").unwrap_err()).unwrap();
    }
    insta::assert_snapshot!(report);
}

#[test]
fn the_lowest_affine_constant_is_spelled_so_that_it_reads_back() {
    let printed = reprint("affine_map<(i) -> (i - 9223372036854775807 - 1)>");
    assert_eq!(printed, "affine_map<(d0) -> (d0 + (-9223372036854775807 - 1))>");
}

#[test]
fn an_unknown_body_keeps_the_only_spelling_that_parses() {
    for spelling in ["#d<a<b>, c<d>>", "!d<a<b>c<d>>", "#d.a-", r#"#d.a<b<c>, ">", () -> e<f>>"#] {
        assert_eq!(reprint(spelling), spelling);
    }
    assert_eq!(reprint("#d<a<b<c>, d<e>>>"), "#d.a<b<c>, d<e>>");
}

#[test]
fn an_unknown_body_loses_every_carriage_return_at_a_line_end() {
    assert_eq!(reprint("#d.a<b,\r\r\r\n\r\nc>"), "#d.a<b,\n\nc>");
}

#[test]
fn an_unknown_dialect_needs_a_valid_name() {
    for spelling in ["#.a<b>", "#a-b.c", "!$a.b", "#0<a>"] {
        let error = load(spelling, "mlir-22").unwrap_err();
        assert!(error.to_string().contains("cannot name a dialect"), "{spelling}: {error}");
    }
    assert_eq!(reprint("!_a$9.b"), "!_a$9.b");
}

#[test]
fn only_a_true_remainder_becomes_mod() {
    assert_eq!(reprint("affine_map<(i) -> (i - (i floordiv 2) * 2)>"), "affine_map<(d0) -> (d0 mod 2)>");
    let other = reprint("affine_map<(i) -> (i + ((i floordiv 2) * 2 - 1))>");
    assert_eq!(other, "affine_map<(d0) -> (d0 + (d0 floordiv 2) * 2 - 1)>");
}

#[test]
fn long_and_deep_affine_expressions_need_no_stack() {
    let long = format!("affine_map<(d0, d1) -> (d0{})>", " + d1 + d0".repeat(20_000));
    assert!(reprint(&long) == long);
    let deep = format!("affine_map<(i) -> ({}i{})>", "-(".repeat(20_000), ")".repeat(20_000));
    assert_eq!(reprint(&deep), "affine_map<(d0) -> (d0)>");
}

#[test]
fn hex_booleans_are_read_in_either_layout() {
    let nine = "dense<[true, false, true, false, false, false, false, false, true]> : tensor<9xi1>";
    for profile in ["mlir-22", "iree-3.14"] {
        assert_eq!(reprint_in(profile, "dense<\"0x0501\"> : tensor<9xi1>"), nine);
        assert_eq!(reprint_in(profile, "dense<\"0x010001000000000001\"> : tensor<9xi1>"), nine);
    }
    let one_byte = "dense<\"0x01\"> : tensor<2xi1>";
    assert_eq!(reprint_in("mlir-22", one_byte), "dense<[true, false]> : tensor<2xi1>");
    assert_eq!(reprint_in("iree-3.14", one_byte), "dense<true> : tensor<2xi1>");
}

#[test]
fn complex_booleans_print_their_own_bits() {
    let pairs = "dense<[(true,false), (false,true)]> : tensor<2xcomplex<i1>>";
    assert_eq!(reprint(pairs), pairs);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(64) })]

    /// This profile rounds once, so even the widest formats can be read back.
    #[test]
    fn a_printed_float_reads_back_as_the_same_bits(kind in prop::sample::select(FloatKind::ALL), bits: u128) {
        let written = |attribute: &str| {
            load(attribute, "iree-3.14").unwrap().save(&SaveOptions::default()).unwrap().to_vec().unwrap()
        };
        let pattern = format!("0x{:X} : {}", bits >> (128 - kind.width()), kind.name());
        prop_assert_eq!(written(&reprint_in("iree-3.14", &pattern)), written(&pattern));
    }

    #[test]
    fn integers_of_any_width_print_as_they_were_written(width in 2..=128u32, values: [i128; 2]) {
        let [a, b] = values.map(|value| value >> (128 - width));
        let list = format!("[{a} : si{width}, dense<[{a}, {b}]> : tensor<2xi{width}>]");
        prop_assume!(a != b);
        prop_assert_eq!(reprint(&list), list);
    }
}
