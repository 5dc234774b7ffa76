//! Profiles that are newer than release 22 have a syntax of their own. `fixtures/newer` holds their goldens.

use mlirbc::{Document, Error, LoadOptions, PrintOptions, SaveOptions};

fn load(text: &str, profile: &str) -> Result<Document, Error> {
    Document::load(text.to_owned(), &LoadOptions { profile: Some(profile.into()), ..LoadOptions::default() })
}

fn printed(document: &Document) -> String {
    let mut text = Vec::new();
    document.print(&PrintOptions { local_scope: true, ..PrintOptions::default() }, &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

fn moved(text: &str, from: &str, to: &str) -> Result<String, Error> {
    let bytes = load(text, from)?.save(&SaveOptions { target: Some(to.into()), ..SaveOptions::default() })?.to_vec()?;
    Ok(printed(&Document::load(bytes, &LoadOptions::default())?))
}

fn in_function(op: &str) -> String {
    format!("func.func @f(%t: tensor<4xf32>, %m: memref<4xf32>, %i: index) {{\n{op}\nreturn\n}}")
}

#[test]
fn the_spelling_of_release_22_means_the_same() {
    for (old, new) in [
        (
            "tosa.argmax %t {axis = 0 : i32, nan_mode = IGNORE} : (tensor<4xf32>) -> tensor<i32>",
            "tosa.argmax %t axis(0) nan_mode<IGNORE> : (tensor<4xf32>) -> tensor<i32>",
        ),
        ("memref.load %m[%i] {alignment = 4} : memref<4xf32>", "memref.load %m[%i] alignment(4) : memref<4xf32>"),
        ("gpu.block_id x {note.a = #gpu<dim y>}", "gpu.block_id x {note.a = #gpu.dim<y>}"),
    ] {
        let [old, new] = [old, new].map(|op| in_function(&format!("%0 = {op}")));
        let expected = printed(&load(&new, "iree-3.14").unwrap());
        assert_eq!(printed(&load(&old, "iree-3.14").unwrap()), expected);
        assert_eq!(moved(&old, "mlir-22", "iree-3.14").unwrap(), expected);
        assert_eq!(moved(&new, "iree-3.14", "mlir-22").unwrap(), printed(&load(&old, "mlir-22").unwrap()));
        assert!(load(&new, "mlir-22").is_err());
    }
}

#[test]
fn an_error_is_that_of_the_syntax_which_got_further() {
    for axis in ["axis(0)", "{axis = 0 : i32}"] {
        let text = in_function(&format!("%0 = tosa.argmax %t {axis} : (tensor<4xf32>) -> tensor<i32>\ntosa.nothing"));
        let error = load(&text, "iree-3.14").unwrap_err().to_string();
        assert!(error.contains("unknown op 'tosa.nothing'"), "{error}");
    }
}

#[test]
fn a_source_language_moves_unless_it_says_more() {
    let unit = |language: &str| {
        format!(
            "module attributes {{debug.unit = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = {language}, \
             file = <\"a\" in \"b\">, isOptimized = true, emissionKind = Full>}} {{\n}}\n"
        )
    };
    let plain = unit("DW_LANG_Rust");
    for (from, to) in [("mlir-22", "iree-3.14"), ("iree-3.14", "mlir-22"), ("iree-3.14", "jax-0.10")] {
        assert_eq!(moved(&plain, from, to).unwrap().trim_end(), plain.trim_end());
    }
    let named = unit("#llvm.di_source_language_name<name = DW_LNAME_Rust, version = 1>");
    let error = moved(&named, "iree-3.14", "mlir-22").unwrap_err().to_string();
    assert!(error.contains("mlir-22 has no equal for this 'sourceLanguage'"), "{error}");
}

#[test]
fn flags_get_the_quotes_that_iree_leaves_out_and_cannot_do_without() {
    let text = "module attributes {debug.type = #llvm.di_derived_type<flags = Private|Virtual, line = 1>} {}";
    assert!(printed(&load(text, "iree-3.14").unwrap()).contains(r#"flags = "Private|Virtual""#));
}
