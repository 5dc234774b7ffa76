//! The types that came after release 22 are refused for the targets that lack them.

use mlirbc::{Document, LoadOptions, Result, SaveOptions};

/// Writes a type for IREE, which has them all, and moves that file to `target`.
fn moved(ty: &str, target: &str) -> Result<Vec<u8>> {
    let load = LoadOptions { profile: Some("iree-3.14".into()), ..LoadOptions::default() };
    let text = format!(r#"%0 = "demo.source"() : () -> {ty}"#);
    let bytecode = Document::load(text, &load)?.save(&SaveOptions::default())?.to_vec()?;
    let save = SaveOptions { target: Some(target.into()), ..SaveOptions::default() };
    Ok(Document::load(bytecode, &load)?.save(&save)?.to_vec()?)
}

#[test]
fn a_target_takes_only_the_types_that_it_has() {
    let is_in_jax = [
        ("token", true),
        ("tensor<2xmxi8>", false),
        ("vector<2xf8E5M3FNU>", false),
        ("tensor<2x!quant.uniform<f8E5M2:f32, 0.5>>", true),
        ("!quant.any<f4E2M1FN>", true),
        ("!quant.quantile<ui1:f16, {0.0, 1.0}>", true),
    ];
    for (ty, is_in_jax) in is_in_jax {
        assert_eq!(moved(ty, "jax-0.10").is_ok(), is_in_jax, "{ty}");
        for target in ["mlir-22", "mlir-21", "mlir-20", "mlir-19", "mlir-17"] {
            let refusal = moved(ty, target).expect_err(ty).to_string();
            assert!(refusal.contains(&format!("{target} does not have")), "{ty}: {refusal}");
        }
    }
    moved("!quant.uniform<si8:f32, 0.5>", "mlir-22").unwrap();
}

#[test]
fn ill_formed_types_and_elements_are_refused() {
    for (attribute, cause) in [
        ("!quant.uniform<f16:f32, 0.5>", "expected a storage type"),
        ("!quant.uniform<f4E2M1FN<-7:6>:f32, 0.5>", "within -6:6"),
        ("!quant.uniform<f8E5M2:f32:{0:1}, {0.5}>", "need an integer storage type"),
        ("!quant.quantile<si2:f16, {0.0, 1.0}>", "must have one quantile"),
        ("!quant.quantile<i1:f16, {0.0, 0x7FF0000000000000}>", "must be finite"),
        ("-0.0 : f8E5M3FNU", "has no sign"),
        ("dense<tensor<2xi8> : [1, 2]>", "does not have the type of the elements"),
        ("dense<tensor<1xcomplex<f64>> : [[1.0]]>", "a list of two"),
        ("dense<1> : !llvm.array<2 x i8>", "need a shaped type"),
    ] {
        let text = format!(r#""demo.op"() {{a = {attribute}}} : () -> ()"#);
        let refusal = Document::load(text, &LoadOptions::default()).expect_err(attribute).to_string();
        assert!(refusal.contains(cause), "{attribute}: {refusal}");
    }
}
