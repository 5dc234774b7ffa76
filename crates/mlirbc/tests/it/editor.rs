//! What an editor does, and what it refuses.

use mlirbc::ir::{Attr, EditErrorKind as Kind, EditResult, Importer, Op, OpSpec, Operand, Position, Type, Value};
use mlirbc::{Document, Error, LoadOptions, PrintOptions, SaveOptions};

fn load(text: &str) -> Document {
    Document::load(text.to_owned(), &LoadOptions::default()).unwrap()
}

fn reloaded(document: &Document) -> Document {
    Document::load(document.save(&SaveOptions::default()).unwrap().to_vec().unwrap(), &LoadOptions::default()).unwrap()
}

fn generic(document: &Document) -> String {
    let mut text = Vec::new();
    document.print(&PrintOptions { generic: true, ..PrintOptions::default() }, &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

fn all(document: &Document, name: &str) -> Vec<Op> {
    document.module.walk().filter(|op| op.is(name)).map(|op| op.id).collect()
}

fn first(document: &Document, name: &str) -> Op {
    all(document, name)[0]
}

fn result(document: &Document, op: Op) -> Value {
    document.module.op(op).result().unwrap()
}

#[track_caller]
fn kind<T: std::fmt::Debug>(result: EditResult<T>) -> Kind {
    result.unwrap_err().kind
}

const FUNCTIONS: &str = "func.func @f(%x: i32) -> i32 {
  %one = arith.constant 1 : i32
  %sum = arith.addi %x, %one : i32
  %inner = scf.execute_region -> i32 {
    %twice = arith.muli %sum, %sum : i32
    scf.yield %twice : i32
  }
  return %inner : i32
}
func.func @g(%y: i32) -> i32 {
  %z = call @f(%y) : (i32) -> i32
  return %z : i32
}";

#[test]
fn an_edit_that_would_break_the_module_changes_nothing() {
    let mut document = load(FUNCTIONS);
    let before = generic(&document);
    let [root, f, one, sum, region, product, call] = [
        "builtin.module",
        "func.func",
        "arith.constant",
        "arith.addi",
        "scf.execute_region",
        "arith.muli",
        "func.call",
    ]
    .map(|name| first(&document, name));
    let (one_value, twice) = (result(&document, one), result(&document, product));
    let mut editor = document.edit();

    assert_eq!(kind(editor.erase(one)), Kind::StillUsed);
    assert_eq!(editor.erase(f).unwrap_err().to_string(), "cannot erase 'func.func': 'func.call' refers to @f");
    assert_eq!(kind(editor.erase(root)), Kind::OutOfScope);
    assert_eq!(kind(editor.set_results(one, &[])), Kind::StillUsed);
    assert_eq!(kind(editor.replace_op(region, &[twice])), Kind::StillUsed);
    assert_eq!(kind(editor.replace_uses(one_value, twice)), Kind::OutOfScope);
    assert_eq!(kind(editor.set_operand(Operand { op: call, position: 0 }, one_value)), Kind::OutOfScope);
    assert_eq!(kind(editor.insert(Position::Before(call), OpSpec::new("t.use", &[one_value], &[]))), Kind::OutOfScope);
    assert_eq!(kind(editor.move_op(one, Position::Before(product))), Kind::OutOfScope);
    assert_eq!(kind(editor.move_op(one, Position::Before(f))), Kind::OutOfScope);
    assert_eq!(kind(editor.move_op(sum, Position::Before(call))), Kind::OutOfScope);
    assert_eq!(kind(editor.move_op(region, Position::Before(product))), Kind::OutOfScope);
    assert_eq!(kind(editor.remove_attribute(one, "value")), Kind::Attribute);
    assert_eq!(kind(editor.set_attribute(call, "callee", Attr::UNIT)), Kind::Attribute);
    assert_eq!(kind(editor.rename_symbol(f, "g")), Kind::Symbol);
    assert_eq!(kind(editor.rename_symbol(one, "h")), Kind::Symbol);
    let taken = editor.ctx().string("g");
    assert_eq!(kind(editor.set_attribute(f, "sym_name", taken)), Kind::Symbol);
    drop(editor);
    assert_eq!(generic(&document), before);
}

#[test]
fn an_erased_op_and_its_values_are_gone_for_every_later_editor() {
    let mut document = load(FUNCTIONS);
    let (g, call, sum) =
        (all(&document, "func.func")[1], first(&document, "func.call"), first(&document, "arith.addi"));
    let (f, called) = (first(&document, "func.func"), result(&document, call));
    document.edit().erase(g).unwrap();

    let mut editor = document.edit();
    assert_eq!(kind(editor.erase(g)), Kind::Missing);
    assert_eq!(kind(editor.set_attribute(call, "a", Attr::UNIT)), Kind::Missing);
    assert_eq!(kind(editor.insert(Position::After(call), OpSpec::new("t.op", &[], &[]))), Kind::Missing);
    assert_eq!(kind(editor.set_operands(sum, &[called, called])), Kind::Missing);
    editor.erase(f).unwrap();
    drop(editor);
    assert_eq!(reloaded(&document).to_text().unwrap(), "module {\n}\n\n");
}

#[test]
fn an_attribute_goes_where_its_op_keeps_it() {
    let mut document = load("%a = \"t.op\"() <{p = 1}> : () -> i32\n%b = arith.addi %a, %a : i32");
    let (unknown, sum) = (first(&document, "t.op"), first(&document, "arith.addi"));
    let mut editor = document.edit();
    let flags = editor.parse_attribute("#arith.overflow<nsw>").unwrap();
    editor.set_attribute(sum, "overflowFlags", flags).unwrap();
    editor.set_attribute(sum, "note", Attr::UNIT).unwrap();
    editor.set_attribute(unknown, "p", Attr::TRUE).unwrap();
    editor.set_attribute(unknown, "q", Attr::FALSE).unwrap();
    drop(editor);
    let text = generic(&document);
    assert!(text.contains("<{overflowFlags = #arith.overflow<nsw>}> {note}"), "{text}");
    assert!(text.contains("<{p = true}> {q = false}"), "{text}");

    assert_eq!(document.edit().remove_attribute(sum, "overflowFlags"), Ok(Some(flags)));
    assert!(generic(&document).contains("#arith.overflow<none>"));
}

#[test]
fn what_follows_from_a_property_follows_its_change() {
    let pooling = |stride| {
        load(&format!(
            "func.func @f(%a: memref<1x?x1xf32>, %b: memref<2xf32>) {{
               linalg.pooling_nwc_sum {{strides = dense<{stride}> : tensor<1xi64>}}
                 ins(%a, %b : memref<1x?x1xf32>, memref<2xf32>) outs(%a : memref<1x?x1xf32>)
               return
             }}"
        ))
    };
    let mut document = pooling(1);
    let op = first(&document, "linalg.pooling_nwc_sum");
    let mut editor = document.edit();
    let strides = editor.parse_attribute("dense<3> : tensor<1xi64>").unwrap();
    editor.set_attribute(op, "strides", strides).unwrap();
    drop(editor);
    assert_eq!(generic(&document), generic(&pooling(3)));
}

/// MLIR moves the uses one by one from the head of the old list to the head of the new one.
#[test]
fn replaced_uses_are_reversed_ahead_of_the_others_and_stay_so_in_bytecode() {
    let mut document = load(
        r#"%old = "t.old"() : () -> i1
           %new = "t.new"() : () -> i1
           "t.a"(%old) : (i1) -> ()
           "t.b"(%new) : (i1) -> ()
           "t.c"(%old) : (i1) -> ()"#,
    );
    let users = |document: &mut Document| {
        let value = result(document, first(document, "t.new"));
        let uses = document.edit().uses(value);
        uses.iter().map(|operand| document.module.op(operand.op).display_name().into_owned()).collect::<Vec<_>>()
    };
    let [old, new] = ["t.old", "t.new"].map(|name| result(&document, first(&document, name)));
    document.edit().replace_uses(old, new).unwrap();
    assert_eq!(users(&mut document), ["t.a", "t.c", "t.b"]);
    assert_eq!(users(&mut reloaded(&document)), ["t.a", "t.c", "t.b"]);

    let a = first(&document, "t.a");
    document.edit().insert(Position::Before(a), OpSpec::new("t.e", &[new], &[])).unwrap();
    assert_eq!(users(&mut reloaded(&document)), ["t.e", "t.a", "t.c", "t.b"]);
}

#[test]
fn a_rename_follows_scopes_and_nested_references() {
    let text = |outer: &str, table: &str, inner: &str| {
        format!(
            r#"func.func private @{outer}()
               "t.use"() {{refs = [@{outer}, @{table}::@{inner}, @other::@f]}} : () -> tensor<1xf32, @{outer}>
               module @{table} {{
                 func.func private @{inner}()
                 "t.use"() {{ref = @{inner}}} : () -> ()
               }}"#
        )
    };
    let mut document = load(&text("f", "m", "f"));
    let [outer, inner] = all(&document, "func.func")[..] else { panic!() };
    let table = all(&document, "builtin.module")[1];
    document.edit().rename_symbol(inner, "in").unwrap();
    assert_eq!(generic(&document), generic(&load(&text("f", "m", "in"))));

    let mut editor = document.edit();
    editor.rename_symbol(table, "n").unwrap();
    editor.rename_symbol(outer, "out").unwrap();
    assert_eq!(editor.lookup_symbol(table, "in"), Some(inner));
    assert_eq!(editor.symbol_users(inner).unwrap().len(), 2);
    drop(editor);
    assert_eq!(generic(&document), generic(&load(&text("out", "n", "in"))));
}

#[test]
fn a_symbol_that_opaque_text_may_name_is_not_renamed_or_erased() {
    let mut document =
        load("func.func private @f()\nfunc.func private @ff()\n\"t.use\"() {a = #t.call<@f, 1>} : () -> ()");
    let [named, other] = all(&document, "func.func")[..] else { panic!() };
    assert_eq!(kind(document.edit().rename_symbol(named, "g")), Kind::Opaque);
    assert_eq!(kind(document.edit().erase(named)), Kind::Opaque);
    document.edit().erase(other).unwrap();
}

fn with_weights(function: &str, attribute: &str, data: &str) -> Document {
    load(&format!(
        "func.func private @{function}() attributes {{w = {attribute}}}
         {{-# dialect_resources: {{builtin: {{w: \"0x01000000{data}\"}}}} #-}}"
    ))
}

const RESOURCE: &str = "dense_resource<w> : tensor<1xi8>";
const PACKED: &str = "#t.packed<dense_resource<w> : tensor<1xi8>>";

fn copy_function(target: &mut Document, source: &Document) -> EditResult<Op> {
    let end = Position::End(target.module.top_block().unwrap());
    target.edit().insert_copy(end, &source.module, first(source, "func.func"))
}

#[test]
fn a_copy_brings_its_weights_and_never_takes_those_of_another() {
    let mut target = with_weights("f", RESOURCE, "AA");
    copy_function(&mut target, &with_weights("same", PACKED, "AA")).unwrap();
    copy_function(&mut target, &with_weights("other", RESOURCE, "BB")).unwrap();
    assert_eq!(kind(copy_function(&mut target, &with_weights("opaque", PACKED, "CC"))), Kind::Opaque);
    assert_eq!(kind(copy_function(&mut target, &with_weights("f", RESOURCE, "AA"))), Kind::Symbol);
    let text = reloaded(&target).to_text().unwrap();
    assert!(text.contains("@other() attributes {w = dense_resource<w_1>"), "{text}");
    assert!(text.contains("w: \"0x01000000AA\",\n      w_1: \"0x01000000BB\"\n"), "{text}");
}

#[test]
fn an_appended_body_brings_its_weights() {
    for attribute in [RESOURCE, PACKED] {
        let (mut target, source) = (load(""), with_weights("f", attribute, "AA"));
        let (block, module) = (target.module.top_block().unwrap(), &mut target.module);
        let mut importer = Importer::new(&source.module.ctx);
        let shift = module.body.append(source.module.body.clone(), &mut importer, &mut module.ctx).unwrap();
        module.body.push_op(block, shift.op(source.module.root));
        assert!(reloaded(&target).to_text().unwrap().contains("w: \"0x01000000AA\""));
    }
}

#[test]
fn an_extracted_function_comes_with_what_it_calls_and_nothing_else() {
    let needed = format!("module @m attributes {{t.a}} {{ {FUNCTIONS} }}");
    let document = load(&needed.replacen("func.func", "func.func private @unused()\nfunc.func", 1));
    let extracted = document.extract(&[document.find_symbol("g").unwrap()]).unwrap();
    assert_eq!(generic(&reloaded(&extracted)), generic(&load(&needed)));
    let error = document.extract(&[first(&document, "arith.addi")]).unwrap_err();
    assert!(error.to_string().contains("it uses a value or a block from outside"), "{error}");
}

#[test]
fn an_error_on_a_new_op_does_not_point_into_the_text() {
    let mut document = load(FUNCTIONS);
    let (one, sum) = (first(&document, "arith.constant"), first(&document, "arith.addi"));
    let value = result(&document, one);
    let mut editor = document.edit();
    let location = editor.parse_attribute("loc(\"pass.rs\":7:1)").unwrap();
    let spec = OpSpec { location, ..OpSpec::new("arith.addi", &[], &[Type::I32]) };
    let new = editor.insert(Position::After(sum), spec).unwrap();
    let still_used = editor.erase(one).unwrap_err();
    drop(editor);
    let Err(Error::Invalid(fault)) = document.verify() else { panic!() };
    assert!(fault.ends_with(", at loc(\"pass.rs\":7:1) in @f"), "{fault}");
    assert!(document.locate(still_used).to_string().starts_with("2:10: cannot erase 'arith.constant'"));

    document.edit().set_operands(new, &[value, value]).unwrap();
    document.verify().unwrap();
}
