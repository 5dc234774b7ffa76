//! StableHLO portable artifacts. The goldens in `fixtures/artifacts` are jaxlib's.

use std::fs;
use std::path::Path;

use mlirbc::diff::{self, Cause, DiffOptions};
use mlirbc::inspect::Report;
use mlirbc::{Bytes, Catalog, Document, LoadOptions, PrintOptions, Result, SaveOptions};

fn convert(input: impl Into<Bytes>, name: &str, target: &str) -> Result<Vec<u8>> {
    let load = LoadOptions { source_name: name.into(), ..LoadOptions::default() };
    let save = SaveOptions { target: Some(target.into()), ..SaveOptions::default() };
    Ok(mlirbc::convert(&input.into(), &load, &save)?.bytecode.to_vec()?)
}

fn load(input: impl Into<Bytes>) -> Document {
    Document::load(input, &LoadOptions::default()).unwrap()
}

fn print(document: &Document, options: &PrintOptions) -> String {
    let mut text = Vec::new();
    document.print(options, &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

fn text_of(input: impl Into<Bytes>) -> String {
    print(&load(input), &PrintOptions::default())
}

/// A function around some ops, the first of which is on line 2.
fn function(ops: &str) -> String {
    format!("func.func @f(%v: tensor<2xf32>) {{\n{ops}\nreturn\n}}")
}

#[test]
fn artifacts_are_written_read_and_moved_as_jaxlib_does() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/artifacts");
    let read = |name: String| fs::read(folder.join(name)).unwrap();
    for (stem, versions) in [("oldest", &["0.9.0", "0.14.0", "1.17.0"][..]), ("newer", &["1.11.0", "1.17.0"])] {
        let (name, program) = (format!("{stem}.mlir"), String::from_utf8(read(format!("{stem}.read"))).unwrap());
        let golden = |version| read(format!("{stem}.{version}.artifact"));
        for version in versions {
            let target = format!("stablehlo-{version}");
            assert!(convert(read(name.clone()), &name, &target).unwrap() == golden(version), "{stem} for {version}");
            assert!(convert(golden(&versions[0]), "", &target).unwrap() == golden(version), "{stem} to {version}");
            assert_eq!(text_of(golden(version)), program);
            assert_eq!(text_of(convert(golden(version), "", "jax-0.10").unwrap()), program);
            assert_eq!(load(golden(version)).oldest_stablehlo().unwrap().to_string(), versions[0]);
            mlirbc::golden::assert_matches(read(name.clone()), golden(version));
        }
    }
}

#[test]
fn a_refusal_names_the_place_the_feature_and_its_version() {
    let gather = r#"%0:2 = "stablehlo.all_gather"(%v, %v) {all_gather_dim = 0, replica_groups = dense<0> : tensor<1x1xi64>}
        : (tensor<2xf32>, tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>)"#;
    let cases = [
        ("%0 = stablehlo.tan %v : tensor<2xf32>", "this op", "1.4.0"),
        ("%0 = stablehlo.convert %v : (tensor<2xf32>) -> tensor<2xf8E4M3>", "the type f8E4M3", "1.7.0"),
        ("stablehlo.custom_call @k() {api_version = 4 : i32} : () -> ()", "'api_version' = 4", "1.3.0"),
        ("%0 = chlo.erf %v : tensor<2xf32> -> tensor<2xf32>", "other dialects", "1.11.0"),
        (gather, "number of operands", "1.5.0"),
    ];
    for (op, feature, since) in cases {
        let error = convert(function(op), "", "stablehlo-1.0.0").unwrap_err().to_string();
        assert!(error.starts_with("2:") && error.contains(feature) && error.ends_with(since), "{error}");
        let artifact = Bytes::from(convert(function(op), "f.mlir", &format!("stablehlo-{since}")).unwrap());
        let error = convert(artifact.clone(), "", "stablehlo-1.0.0").unwrap_err().to_string();
        assert!(error.contains(r#"loc("f.mlir":2:"#), "{error}");
        let catalog = Catalog::new(&artifact, &LoadOptions::default()).unwrap();
        assert_eq!(Report::new(&catalog, 0).oldest_stablehlo.as_deref(), Some(since));
    }
}

#[test]
fn an_artifact_shows_stablehlo_and_keeps_its_vhlo() {
    let model = |weight| {
        function(&format!("%w = stablehlo.constant dense<{:?}> : tensor<32xi32>", [&[weight][..], &[7; 31]].concat()))
    };
    let artifact = |weight| convert(model(weight), "", "stablehlo-0.9.0").unwrap();
    let document = load(artifact(1));
    let root = Some(document.find_symbol("f").unwrap());
    assert!(print(&document, &PrintOptions { root, ..PrintOptions::default() }).starts_with("func.func @f"));
    assert!(print(&document, &PrintOptions { generic: true, ..PrintOptions::default() }).contains("vhlo.constant_v1"));
    assert!(document.save(&SaveOptions::default()).unwrap().equals(&artifact(1)));
    for new in [artifact(2), model(2).into()] {
        let diff = diff::compare(artifact(1), new, &LoadOptions::default(), &DiffOptions::default()).unwrap();
        assert_eq!(diff.findings[0].cause, Cause::Weights);
    }
}

#[test]
fn an_artifact_is_verified_as_stablehlo() {
    let text = function("%0 = stablehlo.reshape %v : (tensor<2xf32>) -> tensor<3xf32>");
    assert!(convert(text.clone(), "", "stablehlo-1.0.0").is_err());
    let unchecked = SaveOptions { target: Some("stablehlo-1.0.0".into()), verify: false, ..SaveOptions::default() };
    let fault = load(load(text).save(&unchecked).unwrap().to_vec().unwrap()).verify().unwrap_err();
    assert!(fault.to_string().contains("stablehlo.reshape"), "{fault}");
}

#[test]
fn a_range_becomes_its_start_for_readers_without_ranges() {
    let text = function(r#"%0 = stablehlo.abs %v : tensor<2xf32> loc("a.py":1:2 to :9)"#);
    let located = PrintOptions { locations: true, ..PrintOptions::default() };
    let printed = |target| print(&load(convert(text.clone(), "", target).unwrap()), &located);
    assert!(printed("stablehlo-1.8.3").contains(r#"loc("a.py":1:2)"#));
    assert!(printed("stablehlo-1.8.4").contains(r#"loc("a.py":1:2 to :9)"#));
}

#[test]
fn only_an_unsharded_program_sheds_its_hints_for_readers_without_shardy() {
    let ops = "%0 = sdy.sharding_constraint %v <@mesh, [{}]> : tensor<2xf32>
        stablehlo.custom_call @k(%0) {sdy.sharding_rule = #sdy.op_sharding_rule<([i])->() {i=2}>} : (tensor<2xf32>) -> ()";
    let on_mesh = |axes| format!("sdy.mesh @mesh = <[{axes}]>\n{}", function(ops));
    let plain = text_of(function("stablehlo.custom_call @k(%v) : (tensor<2xf32>) -> ()"));
    assert_eq!(text_of(convert(on_mesh(""), "", "iree-3.14").unwrap()), plain);
    let artifact = convert(on_mesh(""), "", "stablehlo-1.17.0").unwrap();
    assert_eq!(text_of(convert(artifact, "", "iree-3.14").unwrap()), plain);
    assert_eq!(text_of(convert(on_mesh(""), "", "stablehlo-1.0.0").unwrap()), plain);
    assert_eq!(load(on_mesh("")).oldest_stablehlo().unwrap().to_string(), "0.9.0");
    assert!(convert(on_mesh(r#""x"=2"#), "", "iree-3.14").unwrap_err().to_string().contains("sdy.mesh"));
}

#[test]
fn text_finds_the_first_profile_that_has_its_dialects() {
    let abs = function("%0 = stablehlo.abs %v : tensor<2xf32>");
    assert_eq!(load(abs).profile(), "jax-0.10");
    assert_eq!(load(r#""stablehlo.create_token"() : () -> i1"#).profile(), "mlir-22");
}

#[test]
fn what_jaxlib_cannot_write_comes_back_unchanged() {
    let pair = "(tensor<2xf32>, tensor<2xf32>)";
    let broadcast = format!(
        r#"%0:2 = "stablehlo.collective_broadcast"(%v, %v) {{replica_groups = dense<0> : tensor<1x1xi64>}} : {pair} -> {pair}"#
    );
    let quantize =
        |to| format!("%0 = stablehlo.uniform_quantize %v : (tensor<2xf32>) -> tensor<2x!quant.uniform<{to}>>");
    for (op, since) in
        [(quantize("i8:f32, 0.5:3"), "0.9.0"), (quantize("i8:f32:0, {0.5:1, 0.25}"), "0.18.0"), (broadcast, "1.20.0")]
    {
        let op = format!("{op}\n%token = stablehlo.create_token : !stablehlo.token");
        let artifact = convert(function(&op), "", &format!("stablehlo-{since}")).unwrap();
        assert_eq!(load(artifact.clone()).oldest_stablehlo().unwrap().to_string(), since);
        assert_eq!(text_of(artifact), text_of(function(&op)));
    }
}

#[test]
fn a_default_that_plain_stablehlo_spells_out_is_no_difference() {
    let text = function(r#"stablehlo.custom_call @k() {backend_config = ""} : () -> ()"#);
    let [artifact, plain] = ["stablehlo-1.0.0", "jax-0.10"].map(|target| convert(text.clone(), "", target).unwrap());
    let diff = diff::compare(artifact, plain, &LoadOptions::default(), &DiffOptions::default()).unwrap();
    assert!(!diff.is_empty() && diff.findings.iter().all(|finding| finding.cause != Cause::Ir), "{diff}");
}

#[test]
fn text_that_an_artifact_cannot_express_is_still_compared_with_it() {
    let old = convert(function("%r = stablehlo.sine %v : tensor<2xf32>"), "f.mlir", "stablehlo-1.0.0").unwrap();
    let new = function("%r = stablehlo.tan %v : tensor<2xf32>");
    let diff = diff::compare(old, new, &LoadOptions::default(), &DiffOptions::default()).unwrap();
    assert!(diff.to_string().contains("stablehlo.sine in @f was replaced by stablehlo.tan"), "{diff}");
}
