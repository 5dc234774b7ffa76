//! Custom syntax that no op or type could stand for.

use mlirbc_dialects::{HOOKS, default_profile};
use mlirbc_text::{Grammar, ParseOptions, parse_module};

/// Checks that each text is refused with a message that holds the given words.
fn assert_refused(cases: &[(&str, &str)]) {
    let grammar = Grammar { profile: default_profile(), hooks: HOOKS, ..Grammar::default() };
    for (text, message) in cases {
        let parsed = parse_module(&text.to_string().into(), &grammar, &ParseOptions::default());
        let error = parsed.err().unwrap_or_else(|| panic!("accepted: {text}")).to_string();
        assert!(error.contains(message), "{text}: {error}");
    }
}

#[test]
fn linalg_bodies_that_cannot_be_built() {
    assert_refused(&[
        ("linalg.fill", "takes 2 operands, but has 0"),
        ("linalg.map { arith.addf }", "cannot have 0 input(s) and 0 output(s)"),
        ("linalg.transpose outs(%a : memref<f32>) permutation = []", "cannot have 0 input(s)"),
        ("linalg.exp ins(%a : memref<i32>) outs(%a : memref<i32>)", "cannot compute 'exp' of 'i32'"),
        ("linalg.add ins(%a, %b : f32, i32) outs(%c : memref<f32>)", "cannot compute 'add' of 'f32' and 'i32'"),
        ("linalg.copy ins(%a : memref<bf16>) outs(%b : memref<f16>)", "cannot cast 'bf16' to 'f16'"),
        ("linalg.fill ins(%a : f32) outs(%b : memref<i32>)", "computes 'f32', but its output holds 'i32'"),
        ("linalg.contract ins(%a, %a : f32, f32) outs(%b : memref<f32>)", "expected 'indexing_maps'"),
        ("linalg.elementwise kind=3", "expected a #linalg.elementwise_kind"),
        ("linalg.generic {iterator_types = [\"window\"]} {}", "'iterator_types' must be"),
    ]);
}

#[test]
fn tosa_dictionaries_and_variables() {
    assert_refused(&[
        ("tosa.maximum %a, %a {nan_mode = SKIP}", "expected one of PROPAGATE, IGNORE"),
        ("tosa.maximum %a, %a {x, y, x}", "'x' is given twice"),
        ("tosa.variable @v : tensor<*xf32>", "ranked, shaped type"),
    ]);
}

#[test]
fn quantized_types_out_of_range() {
    assert_refused(&[
        ("!t = !quant.any<u0>", "1 to 32 bits"),
        ("!t = !quant.any<i33>", "1 to 32 bits"),
        ("!t = !quant.any<i8<-129:0>>", "within -128:127"),
        ("!t = !quant.uniform<i8:f16, 1.0e+30>", "within the range of f16"),
        ("!t = !quant.uniform<i8:f32:-1, {1.0}>", "cannot be negative"),
        ("!t = !quant.uniform<i8:f32:{0:1}, {{1.0}, 1.0}>", "another shape"),
    ]);
}
