//! What fixtures cannot show of StableHLO: bad input, text that its own printer garbles, and moves between producers.

use mlirbc::{Document, LoadOptions, PrintOptions, Result, SaveOptions};

fn load(text: &str, profile: &str) -> Result<Document> {
    Document::load(text.to_owned(), &LoadOptions { profile: Some(profile.into()), ..LoadOptions::default() })
}

fn text_of(document: &Document, generic: bool) -> String {
    let mut text = Vec::new();
    document.print(&PrintOptions { generic, ..PrintOptions::default() }, &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

/// A function around some ops.
fn function(ops: &str) -> String {
    format!("func.func @f(%z: tensor<f32>, %v: tensor<2xf32>, %p: tensor<i1>) {{\n{ops}\nreturn\n}}")
}

#[test]
fn bad_syntax_is_refused_with_its_reason() {
    let cases = [
        ("stablehlo.constant 1 : i32", "expected elements"),
        ("stablehlo.complex %z, %z : tensor<f32>", "a tensor of complex numbers"),
        ("stablehlo.tuple %z : tensor<f32>", "a tuple type"),
        ("stablehlo.reduce_precision %z, format = e5 : tensor<f32>", "such as e5m10"),
        ("stablehlo.reduce(%v init: %z) applies stablehlo.subtract", "one of stablehlo.add, "),
        ("stablehlo.reduce applies stablehlo.add across dimensions = [] : () -> ()", "no input"),
        ("stablehlo.dot %v, %v, algorithm = <>", "expected 'precision'"),
        ("stablehlo.convolution(%v, %v) dim_numbers = [b, 1, f]", "numbers from 0 up, each once"),
        ("stablehlo.convolution(%v, %v) dim_numbers = [b, f]x[i, o]->[b, f], window = {pad = [[1]]}", "low and high"),
        (
            "stablehlo.convolution(%v, %v) dim_numbers = [b, f]x[i, o]->[b, f], window = {pad = [], pad = []}",
            "each once",
        ),
        ("chlo.scan(%v) inits(%z) dimension=0 {} : (tensor<2xf32>, tensor<f32>) -> ()", "needs a result"),
        ("stablehlo.return {a = #vhlo.integer_v1<1 : i3>}", "a type that VHLO has"),
        ("stablehlo.return {a = #vhlo.float_v1<1.0 : !vhlo.i8_v1>}", "a float type of VHLO"),
        ("stablehlo.return {a = #sdy.sharding<@m, [{?, \"x\"}]>}", "nothing can follow '?'"),
        ("stablehlo.return {a = #sdy.sharding<@m, [{}px]>}", "a priority"),
        ("stablehlo.return {a = #sdy.op_sharding_rule<([a])->([])>}", "a factor: i to z"),
        ("stablehlo.return {a = #sdy.op_sharding_rule<([i])->([]) {j=2}>}", "in order"),
    ];
    for (op, reason) in cases {
        let error = load(&function(op), "jax-0.10").err().unwrap_or_else(|| panic!("accepted: {op}")).to_string();
        assert!(error.contains(reason), "{op}: {error}");
    }
}

#[test]
fn custom_syntax_loses_nothing() {
    let cases = [
        r#"%0 = "stablehlo.dynamic_slice"(%z) {slice_sizes = array<i64>} : (tensor<f32>) -> tensor<f32>"#,
        r#"%0 = "stablehlo.tuple"(%v) : (tensor<2xf32>) -> tuple<tensor<?xf32>>"#,
        r#"%0 = "stablehlo.reduce"(%v, %z) ({
           ^bb0(%a: tensor<f32>, %b: tensor<f32>):
             %sum = stablehlo.add %a, %b {note} : tensor<f32>
             stablehlo.return %sum : tensor<f32>
           }) {dimensions = array<i64: 0>} : (tensor<2xf32>, tensor<f32>) -> tensor<f32>"#,
        r#"%0 = "stablehlo.while"(%v) (
             {^bb0(%a: tensor<?xf32>): stablehlo.return %p : tensor<i1>},
             {^bb0(%a: tensor<?xf32>): stablehlo.return %a : tensor<?xf32>}
           ) : (tensor<2xf32>) -> tensor<?xf32>"#,
        "stablehlo.optimization_barrier {a = #stablehlo.conv<raw input_spatial_dimensions = [7]>} ()",
    ];
    for op in cases {
        let document = load(&function(op), "iree-3.14").unwrap();
        let again = load(&text_of(&document, false), "iree-3.14").unwrap();
        assert_eq!(text_of(&again, true), text_of(&document, true));
    }
}

#[test]
fn vhlo_that_jaxlib_lacks_is_read_and_kept_but_not_written_for_it() {
    let cases = [
        (
            r#"%0 = "vhlo.fma_v1"(%p, %p, %p) : (tensor<i1>, tensor<i1>, tensor<i1>) -> i1"#,
            "jax-0.10 does not have this op",
        ),
        (r#""t.op"() {a = [!vhlo.f8E5M3FNU_v1]} : () -> ()"#, "jax-0.10 does not have !vhlo.f8E5M3FNU_v1"),
    ];
    for (op, reason) in cases {
        let document = load(&function(op), "jax-0.10").unwrap();
        let error = document.save(&SaveOptions::default()).err().unwrap().to_string();
        assert!(error.contains(reason), "{error}");

        let newer = SaveOptions { producer: Some("a newer build".into()), ..SaveOptions::default() };
        let bytes = document.save(&newer).unwrap().to_vec().unwrap();
        mlirbc::golden::assert_matches(function(op), &bytes);
        let read = Document::load(bytes, &LoadOptions::default()).unwrap();
        assert_eq!(text_of(&read, true), text_of(&document, true));
        assert!(read.save(&SaveOptions { target: Some("jax-0.10".into()), ..newer }).is_err());
    }
}

#[test]
fn jaxlib_is_given_only_what_it_has() {
    let to_jax = |op: &str| {
        let options = SaveOptions { target: Some("jax-0.10".into()), ..SaveOptions::default() };
        let saved = load(&function(op), "iree-3.14").unwrap().save(&options);
        saved.map(|bytecode| bytecode.to_vec().unwrap()).map_err(|error| error.to_string())
    };
    let top_k = |option: &str| {
        to_jax(&format!("%0:2 = chlo.top_k(%v, k = 1{option}) : tensor<2xf32> -> (tensor<1xf32>, tensor<1xi32>)"))
    };
    assert_eq!(top_k(", is_stable = true").unwrap(), top_k("").unwrap());
    assert!(top_k(", is_stable = false").unwrap_err().contains("is_stable"));
    assert!(to_jax("%0 = stablehlo.exp2 %z : tensor<f32>").unwrap_err().contains("stablehlo.exp2"));
}

#[test]
fn a_stored_table_may_name_the_verifier_of_select_and_scatter() {
    let example = include_str!("../../../../fixtures/dialects/mhlo-2022/example.mlir");
    for hook in ["hlo.select_and_scatter", "hlo.select_and_scatter_2022"] {
        let stored = format!("mlirbc-table 1\npatch op mhlo.select_and_scatter\n  verify {hook}\n");
        let base = include_str!("../../../../fixtures/dialects/mhlo-2022/mhlo.table");
        let tables = [base, &stored].map(|text| mlirbc::Table::parse("mhlo.table", text.to_owned()).unwrap());
        let options = LoadOptions { dialects: mlirbc::Dialects::shipped_and(tables.into()), ..LoadOptions::default() };
        let verify = |text: String| Document::load(text, &options).unwrap().verify();
        verify(example.to_owned()).unwrap();
        assert!(verify(example.replace("dense<5>", "dense<4>")).is_err());
    }
}
