//! Where mlir-opt loses data or writes what it cannot read, the writer keeps the data or refuses.

use mlirbc_bytecode::read;
use mlirbc_container::Container;
use mlirbc_container::resources::Value;
use mlirbc_ir::{Attr, NewOp, Type};

use crate::{assert_survives, encode, grammar, parse, refusal, through};

fn with_resource(hex: &str) -> String {
    let op = r#""x.a"() {w = dense_resource<w> : tensor<2xi8>} : () -> ()"#;
    format!("{op}\n{{-# dialect_resources: {{ builtin: {{ w: \"0x{hex}\" }} }} #-}}")
}

#[test]
fn a_blob_is_aligned_in_the_file_wherever_that_lies_in_memory() {
    for (hex, alignment) in [("400000000102", 64), ("001000000102", 4096)] {
        let file = encode(&parse(&with_resource(hex)), 6).unwrap();
        let shifted = bytes::Bytes::from([&[0][..], &file].concat()).slice(1..);
        let tables = Container::read(&shifted).unwrap().tables().unwrap();
        let Value::Blob { data, .. } = tables.dialect_resources().next().unwrap().value else { panic!("no blob") };
        assert_eq!((data.offset() % alignment, data.rest()), (0, &[1, 2][..]));
        assert_eq!(encode(&read(&shifted, &grammar()).unwrap(), 6).unwrap(), file);
    }
}

#[test]
fn an_empty_blob_keeps_an_alignment_that_readers_accept() {
    assert!(through(&with_resource("08000000"), 6).contains(r#"w: "0x08000000""#));
}

#[test]
fn a_resource_that_only_a_text_entry_names_keeps_its_data() {
    let text = with_resource("010000000102")
        .replace("dense_resource<w> : tensor<2xi8>", "#toy.group<dense_resource<w> : tensor<2xi8>>");
    assert_survives(&text, 6);
}

#[test]
fn properties_of_an_unknown_op_join_its_dictionary_below_version_5() {
    let text = r#""x.a"() <{depth = 3 : i32}> {note} : () -> ()"#;
    assert!(through(text, 4).contains(r#""x.a"() {depth = 3 : i32, note} :"#));
    assert_survives(text, 5);
}

#[test]
fn properties_that_cannot_join_the_dictionary_are_refused() {
    assert_eq!(
        refusal(r#""x.a"() <17 : i8> : () -> ()"#, 4),
        "cannot write 'x.a': bytecode version 4 has no place for properties that are not a dictionary; version 5 has"
    );
    assert!(refusal(r#""x.a"() <{n = 1}> {n = 2} : () -> ()"#, 0).contains("both a property and an attribute 'n'"));
}

#[test]
fn a_property_that_is_no_attribute_needs_version_5_unless_it_is_at_its_default() {
    assert_survives(r#""toy.call"() <{callee = @f}> : () -> ()"#, 4);
    for (name, value) in [("wraps", "2 : i32"), ("eager", "unit"), ("alignment", "[8]"), ("label", "\"hot\"")] {
        let text = format!(r#""toy.call"() <{{callee = @f, {name} = {value}}}> : () -> ()"#);
        assert!(refusal(&text, 4).contains(&format!("no place for the property '{name}'")));
        assert_survives(&text, 5);
        assert_survives(&text, 6);
    }
}

#[test]
fn a_distinct_attribute_that_text_entries_would_split_is_refused() {
    let op = |attributes: &str| format!(r#""x.a"() {{{attributes}}} : () -> ()"#);
    assert_survives(&op("a = #toy.group<distinct[0]<>>, b = #toy.group<distinct[0]<>>"), 6);
    let message = refusal(&op("a = #toy.group<distinct[0]<>>, b = distinct[0]<>"), 6);
    assert!(message.starts_with("cannot write #toy.group<distinct[0]<>>") && message.ends_with("in distinct[0]<>"));
    let message = refusal(&op("a = #toy.group<distinct[0]<>>, b = #toy.group<[distinct[0]<>]>"), 6);
    assert!(message.contains("#toy.group<distinct[0]<>>") && message.contains("#toy.group<[distinct[0]<>]>"));
}

#[test]
fn a_map_with_the_least_integer_is_readable_or_refused() {
    let text = r#""x.a"() {f = affine_map<(i) -> (i - 9223372036854775807 - 1)>} : () -> ()"#;
    match encode(&parse(text), 6) {
        Ok(_) => assert_survives(text, 6),
        Err(error) => assert!(error.to_string().contains("could not be read back")),
    }
}

#[test]
fn an_unknown_body_of_several_brackets_is_readable() {
    assert_survives(r#""x.a"() {a = #d<a<b>, c<d>>, b = !d.a-} : () -> ()"#, 6);
}

#[test]
fn a_range_from_column_0_keeps_its_end() {
    assert!(through(r#""x.a"() : () -> () loc("f":3:0 to :9)"#, 6).contains(r#""f":3:0 to :9"#));
}

#[test]
fn one_range_spelled_in_two_ways_has_two_entries_as_in_mlir() {
    let count = |second: &str| {
        let text = format!(r#""x.a"() : () -> () loc("f":3:4 to :9) "x.a"() : () -> () loc("f":3:4 to {second})"#);
        Container::read(&encode(&parse(&text), 6).unwrap()).unwrap().tables().unwrap().attributes.len()
    };
    assert_eq!(count("3:9"), count(":9") + 1);
}

#[test]
fn a_name_that_ends_at_its_dot_is_refused() {
    assert!(refusal(r#""x."() : () -> ()"#, 6).contains("without the dot"));
}

#[test]
fn a_missing_required_property_is_refused() {
    assert_eq!(
        refusal(r#""toy.call"() : () -> ()"#, 6),
        "cannot write 'toy.call': it lacks the required property 'callee'"
    );
}

#[test]
fn a_value_from_a_region_that_is_not_around_its_use_is_refused() {
    let mut module = parse("\"x.a\"() ({\n^b(%x: i32):\n}) : () -> ()");
    let holder = module.walk().find(|op| op.is("x.a")).unwrap().id;
    let inside = module.body.entry_arguments(module.body.regions(holder)[0]).get(0).unwrap();
    let nowhere = module.body.add_values([Type::I32]).get(0).unwrap();
    for value in [inside, nowhere] {
        let mut module = module.clone();
        let name = module.ctx.op_name("x.use");
        let user = module.body.add_op(NewOp { operands: &[value], ..NewOp::new(name, Attr::UNKNOWN_LOCATION) });
        module.body.push_op(module.body.parent_block(holder).unwrap(), user);
        let error = encode(&module, 6).unwrap_err();
        assert_eq!(error.to_string(), "cannot write 'x.use': operand 0 is defined in no region around the op");
        assert_eq!(error.op(), Some(user));
    }
}
