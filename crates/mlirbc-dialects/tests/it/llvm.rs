//! What fixtures cannot show of the llvm and gpu dialects: bad input, and input that mlir-opt garbles.

use mlirbc_bytecode::WriteOptions;
use mlirbc_dialects::{HOOKS, default_profile};
use mlirbc_ir::Module;
use mlirbc_text::{Grammar, ParseError, ParseOptions, PrintOptions, parse_module, print_module};

fn grammar() -> Grammar {
    Grammar { profile: default_profile(), hooks: HOOKS, ..Grammar::default() }
}

fn parse(text: &str) -> Result<Module, ParseError> {
    parse_module(&text.to_owned().into(), &grammar(), &ParseOptions::default()).map(|parsed| parsed.module)
}

/// The text after a trip through bytecode.
fn round_trip(text: &str) -> String {
    let written = mlirbc_bytecode::write(&parse(text).unwrap(), &grammar(), &WriteOptions::default()).unwrap();
    let module = mlirbc_bytecode::read(&written.to_vec().unwrap().into(), &grammar()).unwrap();
    let mut printed = Vec::new();
    let options = PrintOptions { local_scope: true, ..PrintOptions::default() };
    print_module(&module, &grammar(), &options, &mut printed).unwrap();
    String::from_utf8(printed).unwrap()
}

#[track_caller]
fn assert_refused(text: &str, reason: &str) {
    let message = parse(text).expect_err("the text should be refused").to_string();
    assert!(message.contains(reason), "{message}");
}

#[track_caller]
fn assert_survives(before: &str, line: &str, after: &str) {
    let printed = round_trip(&format!("{before}\n{line}\n{after}"));
    assert!(printed.contains(line), "{printed}");
}

#[test]
fn a_struct_name_stands_for_one_body() {
    assert_refused(r#"llvm.func @f(!llvm.struct<"a", (i8)>, !llvm.struct<"a", opaque>)"#, "already stands for");
    assert_refused(r#"llvm.func @f(!llvm.struct<"a", (i8)>, !llvm.struct<"a">)"#, "only inside its own definition");
    assert_refused(r#"llvm.func @f(!llvm.struct<"a", (struct<"a", ()>)>)"#, "again inside itself");
}

#[test]
fn a_cycle_of_structs_may_be_entered_anywhere_but_not_changed() {
    let from_a = r#"!llvm.struct<"a", (i8, struct<"b", (struct<"a">)>)>"#;
    let from_b = |member: &str| format!(r#"!llvm.struct<"b", (struct<"a", ({member}, struct<"b">)>)>"#);
    assert_survives("", &format!("llvm.func @f({from_a}, {})", from_b("i8")), "");
    assert_refused(&format!("llvm.func @f({from_a}, {})", from_b("i16")), "already stands for");
    let two_bodies = r#"!llvm.struct<"c", (i8)>, !llvm.struct<"c", packed (i8)>"#;
    assert_refused(&format!("llvm.func @f({from_a}, {two_bodies})"), "already stands for");
}

#[test]
fn a_reference_to_an_enclosing_struct_is_refused_where_it_is_repeated_outside() {
    let inner = r#"array<0 x struct<"a">>"#;
    let text = format!(r#"llvm.func @f(!llvm.struct<"a", ({inner})>, !llvm.struct<({inner})>)"#);
    assert_refused(&text, "only inside its own definition");
}

#[test]
fn a_struct_that_was_spelled_before_is_refused_inside_one_of_its_name() {
    let (plain, recursive) = (r#"!llvm.struct<"a", ()>"#, r#"!llvm.struct<"r", (struct<"r">)>"#);
    let outer = |members: &str| format!(r#"!llvm.struct<"a", ({members})>"#);
    assert_refused(&format!("llvm.func @f({recursive}, {plain}, {})", outer(plain)), "again inside itself");
    let with_reference = outer(&format!(r#"{plain}, struct<"a">"#));
    assert_refused(&format!("llvm.func @f({plain}, {with_reference})"), "already stands for");
}

#[test]
fn a_part_that_may_go_without_its_prefix_cannot_have_another() {
    let with = |attribute: &str| format!(r#""t.a"() {{a = {attribute}}} : () -> ()"#);
    let scope = with(r#"#llvm.alias_scope<id = "s", domain = #other.domain<id = "d">>"#);
    assert_refused(&scope, "expected the attribute 'llvm.alias_scope_domain'");
    let descriptor = with(r#"#llvm.tbaa_type_desc<id = "d", members = {#llvm.tbaa_root<id = "r">}>"#);
    assert_refused(&descriptor, "expected the attribute 'llvm.tbaa_member'");
}

#[test]
fn an_attribute_that_is_kept_as_text_keeps_a_prefix_that_its_place_does_not_imply() {
    let grammar =
        Grammar { profile: mlirbc_dialects::profile("iree-3.14").unwrap(), hooks: HOOKS, ..Grammar::default() };
    let scope = r#"#llvm.alias_scope<id = "s", domain = #llvm.newer_domain<id = "d">>"#;
    let text = format!(r#""t.a"() {{a = {scope}}} : () -> ()"#);
    let module = parse_module(&text.into(), &grammar, &ParseOptions::default()).unwrap().module;
    let mut printed = Vec::new();
    print_module(&module, &grammar, &PrintOptions::default(), &mut printed).unwrap();
    assert!(String::from_utf8(printed).unwrap().contains(scope));
}

#[test]
fn malformed_ops_are_refused() {
    assert_refused("llvm.func @f() -> (i8, i8)", "at most one result");
    assert_refused("llvm.func @f() vscale_range(@x, 16)", "expected an integer");
    assert_refused("llvm.mlir.global @g(1 : i8)", "expected ':'");
    assert_refused("%0 = llvm.extractvalue %a[2] : !llvm.array<2 x i8>", "no member at position 2");
    assert_refused("%0 = llvm.extractvalue %a[0, 0] : !llvm.struct<(i8)>", "no member at position 0");
    assert_refused("%0 = llvm.shufflevector %a, %a [0] : i8", "needs a vector type");
    assert_refused("gpu.func @f(i8) { gpu.return }", "must have names");
    assert_refused("gpu.launch blocks(%x) in (%s = %n)", "three ids and three sizes");
}

#[test]
fn a_compile_unit_keeps_the_field_that_its_encoding_lacks() {
    let unit = r#"#llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_C, file = <"a" in "b">, isOptimized = false, emissionKind = Full, splitDebugFilename = "a.dwo">"#;
    assert_survives(r#""t.op"() {unit ="#, unit, "} : () -> ()");
}

#[test]
fn a_list_may_be_followed_by_another_field() {
    let lists = "#llvm.di_subprogram<retainedNodes = #llvm.di_null_type, annotations = #llvm.di_null_type>";
    assert_survives(r#""t.op"() {lists ="#, lists, "} : () -> ()");
}

#[test]
fn an_invoke_tells_bundles_from_block_arguments() {
    assert_survives(
        "llvm.func @f(%arg0: i8, %arg1: f32) {",
        r#"llvm.invoke @g() to ^bb1(%arg0 : i8) unwind ^bb2 ["deopt"(%arg1 : f32)] : () -> ()"#,
        "^bb1(%0: i8): llvm.return ^bb2: llvm.return }",
    );
}

#[test]
fn a_string_global_shows_a_type_that_does_not_follow_from_it() {
    assert_survives("", r#"llvm.mlir.global external @g("ab") {addr_space = 0 : i32} : !llvm.array<9 x i8>"#, "");
}

#[test]
fn a_message_shows_a_deeply_shared_type_without_expanding_it() {
    let levels = (1..=80).map(|level| format!("!t{level} = !llvm.struct<(!t{0}, !t{0})>\n", level - 1));
    let text = format!("!t0 = i8\n{}%0 = llvm.extractvalue %a[2] : !t80", levels.collect::<String>());
    assert_refused(&text, "!llvm.struct<(struct<(struct<(");
}
