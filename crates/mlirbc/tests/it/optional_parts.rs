//! Flags, defaults and segment sizes in custom syntax. The expected texts are those of the code that ODS generates.

use mlirbc::{Dialects, Document, LoadOptions, PrintOptions, SaveOptions, Table};

const TABLE: &str = "mlirbc-table 1
dialect toy
op toy.split
  result low variadic
  result high variadic
  property resultSegmentSizes segments
  format attr-dict `:` type(results)
op toy.pad
  property width array filled=[] stored=optional-integer
  format ($width^)? attr-dict
op toy.tile
  property width array filled=[] stored=optional-integer
  property exact unit filled=false stored=flag
  format $width $exact attr-dict
";

/// The one op of `text`, as it prints after a trip through bytecode.
fn reprinted(text: &str) -> String {
    let dialects = Dialects::shipped_and(vec![Table::parse("toy.table", TABLE).unwrap()]);
    let options = LoadOptions { dialects, ..LoadOptions::default() };
    let bytecode = Document::load(text.to_owned(), &options).unwrap().save(&SaveOptions::default()).unwrap();
    let mut printed = Vec::new();
    let document = Document::load(bytecode.to_vec().unwrap(), &options).unwrap();
    document.print(&PrintOptions::default(), &mut printed).unwrap();
    String::from_utf8(printed).unwrap().lines().nth(1).unwrap().trim().into()
}

#[test]
fn segment_sizes_are_printed_where_the_format_does_not_tell_the_results_apart() {
    let text = "%0:2 = toy.split {resultSegmentSizes = array<i32: 0, 2>} : i32, i32";
    assert_eq!(reprinted(text), text);
}

#[test]
fn an_optional_property_may_open_a_group_or_be_spelled_as_absent() {
    for text in ["toy.pad", "toy.pad 8", "toy.tile none unit_absent", "toy.tile 4 unit"] {
        assert_eq!(reprinted(text), text);
    }
    assert_eq!(reprinted("toy.pad none"), "toy.pad");
}
