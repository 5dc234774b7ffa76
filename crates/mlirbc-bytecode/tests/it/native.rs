//! Encodings that a table describes.

use mlirbc_bytecode::read;
use mlirbc_container::Container;
use mlirbc_text::Grammar;

use crate::{assert_survives, encode, parse};

fn op_with(attribute: &str) -> String {
    format!(r#""x.a"() {{a = {attribute}}} : () -> ()"#)
}

/// The body of the one attribute of the dialect `toy`, unless it is stored as text.
fn native_body(attribute: &str) -> Option<Vec<u8>> {
    assert_survives(&op_with(attribute), 6);
    let file = encode(&parse(&op_with(attribute)), 6).unwrap();
    let tables = Container::read(&file).unwrap().tables().unwrap();
    let is_toy = |dialect: u32| tables.names.dialects[dialect as usize].name.bytes() == b"toy";
    let entry = tables.attributes.iter().find(|entry| is_toy(entry.dialect)).unwrap();
    entry.is_native.then(|| entry.body.rest().to_vec())
}

#[test]
fn fields_follow_the_code_and_hold_defaults() {
    // The code 0, a string, the default line 1, and no sizes.
    assert!(matches!(native_body(r#"#toy.member<"m", []>"#).unwrap()[..], [0x01, _, 0x03, 0]));
    assert!(matches!(
        native_body(r#"#toy.member<"m", line = 0 [-1, 2]>"#).unwrap()[..],
        [0x01, _, 0x01, 1, 0x05, 0x03, 0x09]
    ));
}

#[test]
fn a_value_takes_the_first_encoding_that_holds_it_or_else_is_text() {
    assert_eq!(native_body(r#"#toy.member<"m", scope = unit []>"#).unwrap()[0], 7 << 1 | 1);
    assert_eq!(native_body(r#"#toy.member<"m", note = unit []>"#), None);
    assert_eq!(native_body(r#"#toy.member<"m", scope = [] []>"#).unwrap()[0], 7 << 1 | 1);
}

#[test]
fn a_number_has_the_width_that_its_type_stands_for() {
    assert_eq!(native_body("#toy.number<!toy.byte, -2 : i8>").unwrap(), [0x03, 0x01, 0xFE]);
}

#[test]
fn what_no_table_describes_is_read_but_not_written() {
    let cases = [
        (
            op_with("#toy.number<!toy.byte, 1 : i8>"),
            "an attribute of the dialect 'toy' in an encoding that is not known",
        ),
        (r#""toy.call"() <{callee = @f}> : () -> ()"#.into(), "properties were read in a layout that is not known"),
    ];
    for (text, cause) in cases {
        let module = read(&encode(&parse(&text), 6).unwrap(), &Grammar::default()).unwrap();
        assert!(encode(&module, 6).unwrap_err().to_string().ends_with(cause));
    }
}
