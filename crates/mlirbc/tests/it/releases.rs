//! Telling which release wrote a file, and moving it to another. The files are the reference tools' own.

use mlirbc::{Bytes, Document, LoadOptions, PrintOptions, Result, SaveOptions};

const RELEASES: [&str; 6] = ["mlir-22", "mlir-21", "mlir-20", "mlir-19", "mlir-17", "iree-3.14"];

fn fixture(name: &str, extension: &str) -> Bytes {
    let path = format!("{}/../../fixtures/releases/{}.{extension}", env!("CARGO_MANIFEST_DIR"), name.replace('.', "-"));
    std::fs::read(path).unwrap().into()
}

fn load(bytes: impl Into<Bytes>) -> Result<Document> {
    Document::load(bytes, &LoadOptions::default())
}

fn convert(input: impl Into<Bytes>, from: Option<&str>, save: &SaveOptions) -> Result<Bytes> {
    let load = LoadOptions { profile: from.map(Into::into), ..LoadOptions::default() };
    Ok(mlirbc::convert(&input.into(), &load, save)?.bytecode.to_vec()?.into())
}

fn to(target: &str) -> SaveOptions {
    SaveOptions { target: Some(target.into()), ..SaveOptions::default() }
}

fn by(producer: &str) -> SaveOptions {
    SaveOptions { producer: Some(producer.into()), ..SaveOptions::default() }
}

fn text_of(document: &Document, generic: bool) -> String {
    let mut text = Vec::new();
    document.print(&PrintOptions { generic, strict: true, ..PrintOptions::default() }, &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

fn refusal(input: impl Into<Bytes>, from: &str, target: &str) -> String {
    convert(input, Some(from), &to(target)).unwrap_err().to_string()
}

const CALL: &str = "func.func @f() { call @f() : () -> () return }";

#[test]
fn every_release_and_version_reads_as_the_same_text() {
    let expected = fixture("mlir-22", "custom.txt");
    for release in RELEASES {
        for extension in ["mlirbc", "v5.mlirbc", "v4.mlirbc"] {
            let document = load(fixture(release, extension)).unwrap();
            assert_eq!((document.profile(), document.gaps()), (release, &[][..]));
            assert_eq!(text_of(&document, false), expected, "{release}.{extension}");
        }
    }
}

#[test]
fn a_file_moves_from_any_release_to_what_any_other_writes() {
    for target in RELEASES {
        let expected = text_of(&load(fixture(target, "mlirbc")).unwrap(), true);
        for source in RELEASES {
            let moved = load(convert(fixture(source, "mlirbc"), None, &to(target)).unwrap()).unwrap();
            assert_eq!(moved.profile(), target);
            assert_eq!(text_of(&moved, true), expected, "from {source} to {target}");
        }
    }
}

#[test]
fn a_sub_channel_type_is_refused_before_release_21() {
    let alias = "!q = !quant.uniform<i8:f32:{0:1}, {1.0, 2.0}>\n";
    let text = format!("{alias}func.func private @f(tensor<2x!q>)");
    assert!(convert(text.clone(), Some("mlir-22"), &to("mlir-21")).is_ok());
    for target in ["mlir-20", "mlir-19", "mlir-17"] {
        for from in ["mlir-22", target] {
            assert!(refusal(text.clone(), from, target).contains(&format!("{target} does not have !quant.uniform")));
        }
        assert!(convert(text.replace(":{0:1}", ":0"), Some("mlir-22"), &to(target)).is_ok(), "it has per-axis types");
        assert!(convert(format!("{alias}{CALL}"), None, &to(target)).is_ok(), "no op holds the type");
    }
}

#[test]
fn the_generic_form_of_every_release_parses() {
    for release in RELEASES {
        let options = LoadOptions { profile: Some(release.into()), ..LoadOptions::default() };
        let document = Document::load(text_of(&load(fixture(release, "mlirbc")).unwrap(), true), &options).unwrap();
        assert_eq!(text_of(&document, false), fixture("mlir-22", "custom.txt"), "{release}");
    }
}

#[test]
fn a_producer_that_names_no_profile_leaves_it_to_the_layouts() {
    for release in ["mlir-21", "mlir-20", "mlir-19", "mlir-17", "iree-3.14"] {
        let document = load(convert(fixture(release, "mlirbc"), None, &by("vendor")).unwrap()).unwrap();
        assert_eq!(document.profile(), release);
    }
}

#[test]
fn a_producer_that_the_file_does_not_fit_is_overruled() {
    let file = convert(CALL, None, &SaveOptions { target: Some("mlir-20".into()), ..by("MLIR24.0.0git") }).unwrap();
    assert_eq!(text_of(&load(file).unwrap(), false), text_of(&load(CALL).unwrap(), false));
}

#[test]
fn profiles_that_fit_but_disagree_ask_for_the_flag() {
    let text =
        "func.func @f(%m: memref<i8>, %v: i8) { memref.atomic_rmw assign %v, %m[] : (i8, memref<i8>) -> i8 return }";
    let file = convert(text, None, &SaveOptions { target: Some("mlir-21".into()), ..by("vendor") }).unwrap();
    let message = load(file.clone()).unwrap_err().to_string();
    assert!(message.contains("fits both mlir-22 and mlir-21"), "{message}");
    assert!(message.contains("memref.atomic_rmw"));

    let chosen = Document::load(file, &LoadOptions { profile: Some("mlir-21".into()), ..LoadOptions::default() });
    assert!(text_of(&chosen.unwrap(), false).contains("atomic_rmw assign"));
}

#[test]
fn properties_that_do_not_fit_are_opaque_with_the_reason() {
    let file = convert(CALL, None, &to("mlir-19")).unwrap();
    let message = refusal(file, "mlir-22", "mlir-22");
    assert!(message.contains("cannot write 'func.func'") && message.contains("do not have the layout of mlir-22"));
}

#[test]
fn a_producer_cannot_be_changed_to_that_of_another_release() {
    let message = convert(fixture("mlir-21", "mlirbc"), None, &by("MLIR22.1.8")).unwrap_err().to_string();
    assert!(message.contains("would be false"), "{message}");
}

#[test]
fn a_required_property_is_filled_in_only_where_it_follows_from_the_op() {
    let upgraded = load(convert(fixture("expand-17", "mlirbc"), None, &to("mlir-22")).unwrap()).unwrap();
    assert!(text_of(&upgraded, false).contains("output_shape [3, 4]"));
    let message = refusal(fixture("expand-dynamic-17", "mlirbc"), "mlir-17", "mlir-22");
    assert!(message.contains("'tensor.expand_shape'") && message.contains("'static_output_shape'"), "{message}");
}

#[test]
fn a_transfer_of_release_17_that_names_no_bounds_promises_none() {
    let text = "func.func @f(%m: memref<8xi8>, %i: index, %v: vector<4xi8>) { vector.transfer_write %v, %m[%i] : vector<4xi8>, memref<8xi8> return }";
    let old = convert(text, None, &to("mlir-17")).unwrap();
    assert!(!text_of(&load(old.clone()).unwrap(), true).contains("in_bounds"));
    assert!(text_of(&load(convert(old, None, &to("mlir-22")).unwrap()).unwrap(), true).contains("in_bounds = [false]"));
}

#[test]
fn an_op_gains_and_loses_a_result_that_nothing_uses() {
    let function = |body: &str| format!("func.func @f(%m: memref<8xi8>) {{ {body} return }}");
    let old =
        convert(function("memref.assume_alignment %m, 8 : memref<8xi8>"), Some("mlir-22"), &to("mlir-20")).unwrap();
    assert!(text_of(&load(old.clone()).unwrap(), true).contains("(memref<8xi8>) -> ()\n    \"func.return"));
    assert!(
        text_of(&load(convert(old, None, &to("mlir-22")).unwrap()).unwrap(), false)
            .contains("= memref.assume_alignment")
    );

    let used = function("%a = memref.assume_alignment %m, 8 : memref<8xi8> memref.dealloc %a : memref<8xi8>");
    assert!(
        refusal(used, "mlir-22", "mlir-20").contains("'memref.assume_alignment': mlir-20 does not have its result")
    );
}

#[test]
fn what_a_target_lacks_is_refused_by_name() {
    let cases = [
        (
            "arith.addi %i, %i overflow<nsw> : i8",
            "mlir-17",
            "'arith.addi': mlir-17 does not have its property 'overflowFlags'",
        ),
        ("math.erfc %f : f32", "mlir-20", "'math.erfc': mlir-20 does not have this op"),
        (
            "memref.atomic_rmw xori %i, %m[] : (i8, memref<i8>) -> i8",
            "mlir-21",
            "mlir-21 does not have the case 'xori'",
        ),
        ("arith.truncf %f : f32 to f4E2M1FN", "mlir-19", "mlir-19 does not have the type f4E2M1FN"),
        ("arith.negf %f : f32", "mlir-16", "mlir-16 can only be read"),
    ];
    for (op, target, cause) in cases {
        let message =
            refusal(format!("func.func @f(%i: i8, %f: f32, %m: memref<i8>) {{ {op} return }}"), "mlir-22", target);
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_property_of_a_later_producer_is_dropped_only_at_its_default() {
    let text =
        r#"func.func @f(%f: f32) { "arith.addf"(%f, %f) <{roundingmode = 1 : i32}> : (f32, f32) -> f32 return }"#;
    let message = refusal(text, "iree-3.14", "mlir-22");
    assert!(message.contains("'arith.addf'") && message.contains("'roundingmode'"), "{message}");
}

#[test]
fn reshaped_ops_move_to_their_release_and_back() {
    for (name, release) in [("reshaped-iree", "iree-3.14"), ("reshaped-20", "mlir-20")] {
        let (source, file) = (fixture(name, "mlir"), fixture(name, "mlirbc"));
        let upgraded = load(convert(file.clone(), None, &to("mlir-22")).unwrap()).unwrap();
        assert_eq!(text_of(&upgraded, true), text_of(&load(source.clone()).unwrap(), true), "{name}");
        let moved = load(convert(source, Some("mlir-22"), &to(release)).unwrap()).unwrap();
        assert_eq!(text_of(&moved, true), text_of(&load(file).unwrap(), true), "{name}");
    }
}

#[test]
fn an_old_basis_is_all_dynamic() {
    let upgraded = load(convert(fixture("basis-19", "mlirbc"), None, &to("mlir-22")).unwrap()).unwrap();
    assert!(text_of(&upgraded, false).contains("affine.delinearize_index %arg0 into (%arg1, %arg2)"));
}

#[test]
fn a_flag_that_is_no_attribute_is_not_lost_below_version_5() {
    let text = "llvm.func @f(%i: i8) { llvm.add %i, %i overflow<nsw> : i8 llvm.return }";
    let error = convert(text, None, &SaveOptions { version: mlirbc::Version::new(4), ..SaveOptions::default() });
    assert!(error.unwrap_err().to_string().contains("no place for the property 'overflowFlags'"));
}

#[test]
fn a_file_range_is_narrowed_to_its_start_for_release_19() {
    let file = convert(r#""x.a"() : () -> () loc("unit.src":4:2 to 6:11)"#, None, &to("mlir-19")).unwrap();
    let module = load(file).unwrap().module;
    let location = module.ctx[module.walk().last().unwrap().location()];
    assert!(matches!(location, mlirbc::ir::AttrKind::FileLocation { line: 4, column: 2, .. }));
}

#[test]
fn text_with_an_op_of_another_release_names_the_flag() {
    let error = load("func.func @f(%f: f32) { vector.splat %f : vector<2xf32> return }").unwrap_err();
    assert!(format!("{error:?}").contains("belongs to mlir-21"), "{error:?}");
}

#[test]
fn a_profile_knows_an_op_by_its_old_name_only_in_bytecode() {
    use mlirbc_tables::Storage;
    let profile = mlirbc_dialects::profile("mlir-17").unwrap();
    assert_eq!(profile.op_stored_as(b"arith.maxf").unwrap().name, "arith.maximumf");
    assert!(profile.op_stored_as(b"arith.maximumf").is_none());
    assert_eq!(profile.op(b"func.call").unwrap().property("no_inline").unwrap().storage, Storage::Nowhere);
}

#[test]
fn a_convolution_moves_to_release_17_by_its_filter_layout_and_not_its_name() {
    let convolution = |layout: &str| {
        format!(
            "func.func @f(%i: memref<1x2x3x8x8xf32>, %k: memref<2x2x3x3x3xf32>, %o: memref<1x2x2x6x6xf32>) {{
               linalg.conv_2d_ngchw_{layout} ins(%i, %k : memref<1x2x3x8x8xf32>, memref<2x2x3x3x3xf32>)
                 outs(%o : memref<1x2x2x6x6xf32>)
               return
             }}"
        )
    };
    let moved = load(convert(convolution("gfchw"), Some("mlir-22"), &to("mlir-17")).unwrap()).unwrap();
    assert!(text_of(&moved, true).contains("\"linalg.conv_2d_ngchw_fgchw\""));
    assert!(text_of(&moved, false).contains("linalg.conv_2d_ngchw_gfchw"));
    assert!(refusal(convolution("fgchw"), "mlir-22", "mlir-17").contains("does not have this op"));
}

#[test]
fn another_profile_is_suggested_only_if_it_has_the_same_kind_of_thing() {
    let refusal = |text: &'static str| {
        let Err(mlirbc::Error::Text(diagnostic)) = load(text) else { panic!("{text} is not refused") };
        diagnostic.notes.iter().map(|note| note.message.clone()).collect::<String>()
    };
    // Release 16 has an op of this name.
    assert!(refusal("llvm.access_group @g").contains("this op belongs to mlir-16"));
    assert_eq!(refusal(r#"#a = #llvm.alias_scope<id = "s", domain = #llvm.access_group<id = distinct[0]<>>>"#), "");
}

#[test]
fn maps_that_custom_syntax_spells_never_become_an_ordinary_attribute() {
    let product = |op: &str, shape: &str, maps: &str| {
        let ty = format!("memref<{shape}xf32>");
        format!("func.func @f(%m: {ty}) {{ linalg.{op} {maps} ins(%m, %m : {ty}, {ty}) outs(%m : {ty}) return }}")
    };
    let maps = |dims: &str, results: [&str; 3]| {
        format!("indexing_maps = [{}]", results.map(|result| format!("affine_map<({dims}) -> ({result})>")).join(", "))
    };
    let cases = [
        ("matmul", "4x4", maps("m, n, k", ["k, m", "k, n", "m, n"]), "mlir-19"),
        ("batch_matmul", "4x4x4", maps("b, m, n, k", ["b, k, m", "b, k, n", "b, m, n"]), "mlir-20"),
    ];
    for (op, shape, maps, target) in cases {
        let message = refusal(product(op, shape, &maps), target, target);
        assert!(message.contains(&format!("{target} does not have its property 'indexing_maps'")), "{message}");
        let plain = load(convert(product(op, shape, ""), None, &to(target)).unwrap()).unwrap();
        assert!(!text_of(&plain, true).contains("{indexing_maps"));
    }
}

#[test]
fn flags_that_an_old_release_keeps_as_a_unit_attribute_print_as_flags() {
    let text =
        "llvm.func @f(%p: !llvm.ptr) { llvm.getelementptr inbounds %p[1] : (!llvm.ptr) -> !llvm.ptr, i32 llvm.return }";
    for release in ["mlir-20", "mlir-19", "mlir-17"] {
        let old = load(convert(text, None, &to(release)).unwrap()).unwrap();
        assert!(text_of(&old, false).contains("llvm.getelementptr inbounds %arg0[1]"), "{release}");
    }
}
