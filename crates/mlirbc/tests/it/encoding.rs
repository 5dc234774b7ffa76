//! An edit changes only what was asked, and a producer string is a claim. `tools/build_samples.py` makes the files.

use mlirbc::container::Container;
use mlirbc::golden::{self, Settings};
use mlirbc::{Bytes, Document, Error, LoadOptions, PrintOptions, Result, SaveOptions, StripOptions, Version};

fn read(path: &str) -> Bytes {
    std::fs::read(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap().into()
}

fn sample(name: &str) -> Bytes {
    read(&format!("tests/builds/{name}.mlirbc"))
}

fn release(name: &str) -> Bytes {
    read(&format!("../../fixtures/releases/{name}"))
}

fn load(input: impl Into<Bytes>) -> Result<Document> {
    Document::load(input, &LoadOptions::default())
}

fn convert(input: impl Into<Bytes>, save: &SaveOptions) -> Result<Bytes> {
    Ok(mlirbc::convert(&input.into(), &LoadOptions::default(), save)?.bytecode.to_vec()?.into())
}

fn by(producer: &str) -> SaveOptions {
    SaveOptions { producer: Some(producer.into()), ..SaveOptions::default() }
}

fn in_version(number: u64) -> SaveOptions {
    SaveOptions { version: Version::new(number), ..SaveOptions::default() }
}

fn strip(input: impl Into<Bytes>) -> Result<Vec<u8>> {
    let what = StripOptions { locations: true, resources: false };
    Ok(mlirbc::strip(&input.into(), &LoadOptions::default(), what)?.to_vec()?)
}

fn text_of(document: &Document) -> String {
    let mut text = Vec::new();
    document.print(&PrintOptions { strict: true, local_scope: true, ..PrintOptions::default() }, &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

fn property_blobs(file: &[u8]) -> usize {
    Container::read(file).unwrap().tables().unwrap().properties.len()
}

const SAMPLES: [&str; 10] = [
    "layouts.iree-3.0",
    "layouts.iree-3.6",
    "layouts.iree-3.11",
    "layouts.iree-3.13",
    "layouts.torch-mlir-2026.10",
    "broadcast.iree-3.0",
    "broadcast.jax-0.4",
    "broadcast.jax-0.6",
    "broadcast.jax-0.8",
    "sharded.jax-0.8",
];

#[test]
fn a_file_of_any_build_is_saved_and_stripped_as_that_build_does() {
    for name in SAMPLES {
        let saved = load(sample(name)).unwrap().save(&SaveOptions::default()).unwrap();
        assert!(saved.equals(&sample(name)), "{name}");
        assert_eq!(strip(sample(name)).unwrap(), sample(&format!("{name}.stripped")), "{name}");
    }
}

#[test]
fn a_build_is_read_dialect_by_dialect() {
    let expected = text_of(&load(sample("broadcast.jax-0.8")).unwrap());
    assert!(expected.contains("stablehlo.broadcast_in_dim %arg0, dims = [1]"), "{expected}");
    assert_eq!(text_of(&load(sample("broadcast.jax-0.4")).unwrap()), expected);
}

#[test]
fn an_enum_that_was_renumbered_between_releases_is_not_guessed() {
    for (name, profile) in [("renumbered.iree-3.6", "mlir-21"), ("renumbered.iree-3.8", "mlir-22")] {
        assert!(matches!(load(sample(name)), Err(Error::Ambiguous(_))), "{name}");
        let chosen = LoadOptions { profile: Some(profile.into()), ..LoadOptions::default() };
        assert!(text_of(&Document::load(sample(name), &chosen).unwrap()).contains("atomic_rmw assign"), "{name}");
        assert_eq!(strip(sample(name)).unwrap(), sample(&format!("{name}.stripped")), "{name}");
    }
}

#[test]
fn a_layout_that_a_build_has_not_shown_is_not_guessed() {
    let old = convert(sample("layouts.iree-3.13"), &in_version(4)).unwrap();
    let new = convert(old, &in_version(6)).unwrap();
    assert_eq!(property_blobs(&new), 0);
    assert_eq!(text_of(&load(new).unwrap()), text_of(&load(sample("layouts.iree-3.13")).unwrap()));
    // That of a release is known.
    assert_eq!(convert(release("mlir-21.v4.mlirbc"), &in_version(6)).unwrap(), release("mlir-21.mlirbc"));
}

#[test]
fn ops_that_the_writer_did_not_know_stay_so() {
    let text = r#"%0:2 = "demo.pair"() : () -> (f32, f32)
        %1 = "arith.addf"(%0#0, %0#1) : (f32, f32) -> f32
        %2 = "arith.cmpf"(%1, %1) <{predicate = 1 : i64}> : (f32, f32) -> i1
        %3 = "arith.constant"() {value = 1 : i32} : () -> i32"#;
    let minimal = LoadOptions { dialects: mlirbc::Dialects::builtin_and(Vec::new()), ..LoadOptions::default() };
    let file = Document::load(text, &minimal).unwrap().save(&SaveOptions::default()).unwrap().to_vec().unwrap();
    assert!(load(file.clone()).unwrap().save(&SaveOptions::default()).unwrap().equals(&file));
}

#[test]
fn properties_without_a_table_join_the_attributes_unless_a_golden_has_them_apart() {
    let text = r#""demo.constant"() <{value = 7}> : () -> ()"#;
    let joined = convert(text, &SaveOptions::default()).unwrap();
    assert!(text_of(&load(joined.clone()).unwrap()).contains(r#""demo.constant"() {value = 7 : i64}"#));
    let unknown_properties = Some(mlirbc::UnknownProperties::AsAttribute);
    let apart = convert(text, &SaveOptions { unknown_properties, ..SaveOptions::default() }).unwrap();
    assert_eq!((property_blobs(&joined), property_blobs(&apart)), (1, 2));
    for golden in [joined, apart] {
        golden::assert_matches(text, golden);
    }
}

#[test]
fn a_release_is_not_named_on_bytes_that_it_would_not_read() {
    let is_false = |result: Result<Bytes>| matches!(result, Err(Error::FalseProducer { .. }));
    let function = "func.func private @f()";
    assert!(is_false(convert(function, &by("MLIR19.1.7"))));
    assert!(is_false(convert("module {}", &by("MLIR16.0.6"))));
    assert!(is_false(convert(read("tests/builds/renumbered.mlir"), &by("MLIR21.1.8"))));
    assert!(is_false(convert(release("iree-3-14.mlirbc"), &by("MLIR22.1.8"))));
    assert!(is_false(convert(sample("layouts.iree-3.13"), &by("MLIR22.1.8"))));
    assert!(convert(function, &by("MLIR21.1.8")).is_ok());
}

#[test]
fn a_stablehlo_version_is_named_only_on_an_artifact_of_it() {
    let target_of = |result: Result<Bytes>| match result {
        Err(Error::FalseProducer { target, .. }) => target.unwrap(),
        other => panic!("{other:?}"),
    };
    let artifact = sample("sharded.jax-0.8");
    assert_eq!(target_of(convert(artifact.clone(), &by("StableHLO_v0.14.0"))), "stablehlo-0.14.0");
    assert_eq!(target_of(convert(artifact.clone(), &in_version(4))), "stablehlo-1.13.0");
    assert_eq!(target_of(convert(sample("broadcast.jax-0.8"), &by("StableHLO_v1.13.0"))), "stablehlo-1.13.0");
    assert_eq!(convert(convert(artifact.clone(), &by("mine")).unwrap(), &by("StableHLO_v1.13.0")).unwrap(), artifact);
}

#[test]
fn blessing_for_another_target_drops_the_old_release_from_the_producer() {
    let source = release("mlir-21.mlir");
    let golden = convert(release("mlir-21.mlirbc"), &by("MLIR21.1.8")).unwrap();
    let save = SaveOptions { target: Some("mlir-22".into()), ..SaveOptions::default() };
    let settings = Settings { save, ..Settings::default() };
    let blessed = golden::regenerate(&source, Some(&golden), &settings).unwrap();
    assert_eq!(Container::read(&blessed).unwrap().producer, b"fixed");
    let diff = golden::compare(source, golden, &settings).unwrap();
    assert!(diff.findings.iter().all(|finding| finding.cause != mlirbc::diff::Cause::Ir), "{diff}");
}

#[test]
fn a_golden_of_any_build_is_blessed_in_its_own_encoding() {
    for name in ["layouts.iree-3.13", "broadcast.jax-0.4"] {
        let source = read(&format!("tests/builds/{}.mlir", name.split('.').next().unwrap()));
        assert_eq!(golden::regenerate(&source, Some(&sample(name)), &Settings::default()).unwrap(), sample(name));
    }
}

#[test]
fn stripping_leaves_out_what_must_be_a_fused_location() {
    let text = r#""demo.loop"() {hint = #llvm.loop_annotation<mustProgress = true, endLoc = LOCATION>} : () -> ()"#;
    let stripped = strip(text.replace("LOCATION", r#"loc(fused<"body">["sum.c":8:1])"#)).unwrap();
    assert!(text_of(&load(stripped).unwrap()).contains("#llvm.loop_annotation<mustProgress = true>"));
    let error = load(text.replace("LOCATION", "loc(unknown)")).unwrap_err();
    assert!(error.to_string().contains("expected a fused location"), "{error}");
}

#[test]
fn stripping_removes_the_paths_of_debug_info() {
    let text = r#"#file = #llvm.di_file<"sum.c" in "/home/ann/src">
        "demo.unit"() {
          unit = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_C, file = #file,
            isOptimized = false, emissionKind = Full, splitDebugFilename = "/home/ann/out/sum.dwo">,
          module = #llvm.di_module<name = "m", includePath = "/home/ann/include", apinotes = "/home/ann/m.apinotes">
        } : () -> ()"#;
    assert!(!String::from_utf8_lossy(&strip(text).unwrap()).contains("/home/ann"));
}

#[test]
fn stripping_removes_a_location_that_a_dialect_defines() {
    let mut document = load(r#""demo.op"() {at = #demo.place<"/home/ann/net.py">} : () -> ()"#).unwrap();
    let module = &mut document.module;
    let op = module.walk().last().unwrap().id;
    let place = module.ctx.lookup(module.body.attributes(op), "at").unwrap();
    module.body.set_location(op, place);
    module.body.set_attributes(op, mlirbc::ir::Attr::EMPTY_DICTIONARY);
    let file = document.save(&SaveOptions::default()).unwrap().to_vec().unwrap();
    assert!(String::from_utf8_lossy(&file).contains("/home/ann"));
    assert!(!String::from_utf8_lossy(&strip(file).unwrap()).contains("/home/ann"));
}

#[test]
fn a_layout_that_fits_by_chance_is_not_written() {
    let dialects = |presence: &str| {
        let table = format!("mlirbc-table 1\ndialect demo\nop demo.op\n  property p {presence}\n");
        mlirbc::Dialects::shipped_and(vec![mlirbc::Table::parse("demo.table", &table).unwrap()])
    };
    let options = |presence| LoadOptions { dialects: dialects(presence), ..LoadOptions::default() };
    let text = r#"module { "demo.op"() <{p = 5}> : () -> () loc(unknown) } loc(unknown)"#;
    let file = Document::load(text, &options("")).unwrap().save(&by("MLIR22.0.0git")).unwrap().to_vec().unwrap();
    assert!(Document::load(file.clone(), &options("")).unwrap().save(&SaveOptions::default()).is_ok());
    // An odd index also reads as an optional attribute that is present, with half that index.
    let misread = Document::load(file, &options("optional")).unwrap();
    assert!(misread.gaps().is_empty());
    let error = misread.save(&SaveOptions::default()).err().unwrap();
    assert!(error.to_string().contains("do not give its bytes back"), "{error}");
}

#[test]
fn stripping_is_refused_where_a_path_would_stay() {
    let in_attribute =
        |attribute: &str| format!(r#""demo.op"() {{{attribute}}} : () -> () loc("D:\\ann\\net.py":1:1)"#);
    for attribute in [
        r#""D:\\ann\\net.py" = 1"#,
        r#"callee = @"D:\\ann\\net.py""#,
        r#"source = #demo.source<"D:\5Cann\5Cnet.py">"#,
        r#"json = "{\"file\": \"D:\\\\ann\\\\net.py\"}""#,
        r#"source = #demo.source<loc  ("other.py":1:1)>"#,
        r#"bytes = dense<"0x443A5C616E6E5C6E65742E7079"> : tensor<13xi8>"#,
    ] {
        let error = strip(in_attribute(attribute)).expect_err(attribute);
        assert!(error.to_string().contains("cannot strip every location"), "{attribute}: {error}");
    }
    assert!(strip(in_attribute(r#"note = "net.py", at = #demo.source<loc(unknown)>"#)).is_ok());
}
