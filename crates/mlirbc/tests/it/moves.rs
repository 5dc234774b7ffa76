//! Ops, attributes and types that a target shapes otherwise or lacks. `tools/sweep.py` asks the targets themselves.

use mlirbc::{Document, LoadOptions, PrintOptions, Result, SaveOptions};

/// The generic form of a file that was written for `target` from text of `source`. The IR need not be valid.
fn moved(text: &str, source: &str, target: &str) -> Result<String> {
    let options = |profile: &str| LoadOptions { profile: Some(profile.into()), ..LoadOptions::default() };
    let save = SaveOptions { target: Some(target.into()), verify: false, ..SaveOptions::default() };
    let bytecode = Document::load(text.to_owned(), &options(source))?.save(&save)?.to_vec()?;
    let mut printed = Vec::new();
    let print = PrintOptions { generic: true, local_scope: true, strict: true, ..PrintOptions::default() };
    Document::load(bytecode, &options(target))?.print(&print, &mut printed)?;
    Ok(String::from_utf8(printed).unwrap())
}

#[track_caller]
fn assert_moves(text: &str, source: &str, target: &str, expected: &str) {
    let printed = moved(text, source, target).unwrap();
    assert!(printed.contains(expected), "{printed}");
}

#[track_caller]
fn assert_refused(text: &str, source: &str, target: &str, cause: &str) {
    let message = moved(text, source, target).unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

fn in_function(arguments: &str, op: &str) -> String {
    format!("func.func @f({arguments}) {{ {op} return }}")
}

fn holding(value: &str) -> String {
    format!("module attributes {{x.value = {value}}} {{}}")
}

#[test]
fn regions_move_by_name() {
    let init = "init { ^bb0(%a: i32): omp.yield(%a : i32) }";
    let combiner = "combiner { ^bb0(%a: i32, %b: i32): omp.yield(%b : i32) }";
    let text = format!("omp.declare_reduction @r : i32 {init} {combiner}");
    for (source, target, start, count) in [
        ("mlir-22", "mlir-19", "}> ({\n  ^bb0", 4),
        ("mlir-19", "mlir-19", "}> ({\n  ^bb0", 4),
        ("mlir-22", "mlir-21", "}> ({\n  }, {\n  ^bb0", 5),
        ("mlir-19", "mlir-22", "}> ({\n  }, {\n  ^bb0", 6),
    ] {
        let printed = moved(&text, source, target).unwrap();
        assert!(printed.contains(start), "{printed}");
        assert_eq!(printed.matches("}, {").count() + 1, count, "{printed}");
    }
    let allocating = text.replace("init {", "alloc { ^bb0(%p: i32): omp.yield(%p : i32) } init {");
    assert_refused(&allocating, "mlir-22", "mlir-19", "mlir-19 does not have its region 'allocRegion'");
}

#[test]
fn operands_move_by_the_names_of_their_groups() {
    let op = "llvm.intr.vector.insert %part, %whole[0] : vector<2xi8> into vector<4xi8>";
    let text = in_function("%part: vector<2xi8>, %whole: vector<4xi8>", op);
    assert_moves(&text, "mlir-22", "mlir-22", "\"llvm.intr.vector.insert\"(%arg1, %arg0)");
    assert_moves(&text, "mlir-22", "mlir-17", "\"llvm.intr.vector.insert\"(%arg0, %arg1)");

    // Release 17 has a device's type where 22 has its number.
    let text = in_function("%n: i32", "acc.init device_num(%n : i32)");
    assert_refused(&text, "mlir-22", "mlir-17", "it has other operands or results in mlir-17");
}

#[test]
fn a_flag_that_is_false_stays_false() {
    let fuse = |flag| format!(r#""transform.structured.fuse"() <{{apply_cleanup = {flag}}}> : () -> ()"#);
    assert_moves(&fuse(false), "mlir-21", "mlir-21", "apply_cleanup = false");
    assert_moves(&fuse(true), "mlir-21", "mlir-21", "apply_cleanup = true");

    let cast = r#""amdgpu.fat_raw_buffer_cast"(%m) <{operandSegmentSizes = array<i32: 1, 0, 0>}> : (memref<i8>) -> memref<i8>"#;
    assert!(!moved(&in_function("%m: memref<i8>", cast), "mlir-21", "mlir-22").unwrap().contains("resetOffset"));
}

#[test]
fn a_value_without_an_equal_stays_in_its_release_and_leaves_it_never() {
    let properties = "map_capture_type = #omp<variable_capture_kind(ByRef)>, map_type = 3 : ui64, var_type = i8, \
                      operandSegmentSizes = array<i32: 1, 0, 0, 0>";
    let text =
        in_function("%p: !llvm.ptr", &format!(r#""omp.map.info"(%p) <{{{properties}}}> : (!llvm.ptr) -> !llvm.ptr"#));
    assert_moves(&text, "mlir-21", "mlir-21", "map_type = 3 : ui64");
    assert_refused(&text, "mlir-21", "mlir-22", "in its property 'map_type': it is another kind of attribute");
}

#[test]
fn generic_form_has_the_attribute_that_the_release_shows_for_a_number() {
    let text = in_function("%i: i8", "llvm.add %i, %i overflow<nuw> : i8");
    assert_moves(&text, "mlir-22", "mlir-20", "<{overflowFlags = #llvm.overflow<nuw>}>");
    assert_moves(&moved(&text, "mlir-22", "mlir-19").unwrap(), "mlir-19", "mlir-22", "<{overflowFlags = 2 : i32}>");
}

#[test]
fn what_only_the_targets_code_shows_to_be_missing_is_refused() {
    for (value, target, cause) in [
        ("!llvm.token", "iree-3.14", "iree-3.14 does not have !llvm.token"),
        ("!llvm.token", "jax-0.10", "jax-0.10 does not have !llvm.token"),
        ("!tosa.shape<2>", "jax-0.10", "jax-0.10 does not have !tosa.shape<2>"),
        ("#sparse_tensor.encoding<{map = (i) -> (i : dense)}>", "mlir-17", "does not have #sparse_tensor.encoding"),
        ("!spirv.arm.tensor<2xi8>", "mlir-20", "mlir-20 does not have !spirv.arm.tensor"),
        ("#llvm.di_subroutine_type<callingConvention = DW_CC_LLVM_SwiftTail>", "mlir-17", "'DW_CC_LLVM_SwiftTail'"),
    ] {
        assert_refused(&holding(value), "mlir-22", target, cause);
    }
    assert_refused(&in_function("", "index.constant 1"), "mlir-22", "jax-0.10", "jax-0.10 does not have this op");
    let counted = "llvm.func @f() attributes {function_entry_count = 7}";
    assert_refused(counted, "mlir-22", "iree-3.14", "cannot express the value of its property 'function_entry_count'");
}

#[test]
fn later_builds_put_a_list_in_brackets_unless_it_is_last() {
    let text = holding(r#"#llvm.di_subprogram<retainedNodes = #llvm.di_basic_type<name = "b">>"#);
    assert_moves(&text, "mlir-22", "iree-3.14", "retainedNodes = [#llvm.di_basic_type<");
}

#[test]
fn a_parameter_that_the_target_requires_is_spelled_out() {
    assert_moves(&holding(r#"#llvm.di_basic_type<name = "b">"#), "mlir-22", "mlir-19", "<tag = DW_TAG_null, name");
}
