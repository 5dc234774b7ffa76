use mlirbc_tables::{Arity, Kind, Layer, Presence, Profile, Syntax, Traits};

use crate::{error_of, stack};

const TOY: &str = "dialect toy
op toy.add
  operand inputs variadic
  result sum
  property scale integer of=i64 filled=`1 : i64`
  traits isolated symbol
op toy.sub
enum toy.Flags
  flags `, `
  case a 1
  case b 2
";

#[test]
fn a_patch_changes_only_what_it_names() {
    let patch = "patch op toy.add\n  result sum name=total\n  remove traits symbol\n  add property tag string optional";
    let op = stack(&[TOY, patch]).unwrap().op(b"toy.add").unwrap();
    assert_eq!(op.operands[0].arity, Arity::Variadic);
    assert_eq!(op.results[0].printed_name.as_deref(), Some("total"));
    assert_eq!(op.traits, Traits::ISOLATED);
    assert_eq!(op.properties[0].presence, Presence::Filled("1 : i64".into()));
    assert_eq!(op.properties[1].name, "tag");
}

#[test]
fn patches_in_a_row_share_their_lines() {
    let profile = stack(&[TOY, "patch op toy.add\npatch op toy.sub\n  syntax toy.binary"]).unwrap();
    for name in ["toy.add", "toy.sub"] {
        assert_eq!(profile.op(name.as_bytes()).unwrap().syntax, Syntax::Hook("toy.binary".into()));
    }
}

#[test]
fn upper_layers_replace_and_remove() {
    assert!(stack(&[TOY, "op toy.add"]).unwrap().op(b"toy.add").unwrap().operands.is_empty());
    assert_eq!(stack(&[TOY, "remove op toy.add"]).unwrap().names(Kind::Op), ["toy.sub"]);
    assert_eq!(stack(&[TOY, "dialect toy\nop toy.mul"]).unwrap().names(Kind::Op), ["toy.mul"]);
    assert!(stack(&[TOY, "remove dialect toy"]).unwrap().enumeration("toy.Flags").is_none());
}

#[test]
fn bare_ops_are_found_without_a_prefix() {
    assert!(stack(&[TOY]).unwrap().bare_op(b"add").is_none());
    assert_eq!(stack(&[TOY, "patch dialect toy\n  bare-ops"]).unwrap().bare_op(b"add").unwrap().name, "toy.add");
}

#[test]
fn line_endings_and_tabs_make_no_difference() {
    let text = format!("\u{feff}mlirbc-table 1\n{}", TOY.trim_end()).replace('\n', "\r\n").replace("  ", "\t");
    let profile = Profile::default().with_tables([Layer::parse("toy.table", text).unwrap()]).unwrap();
    let clean = stack(&[TOY]).unwrap();
    assert_eq!(profile.op(b"toy.add"), clean.op(b"toy.add"));
    assert_eq!(profile.enumeration("toy.Flags").unwrap().spelling_of(3).unwrap(), "a, b");
}

#[test]
fn errors_name_the_file_and_line() {
    let cases = [
        ("patch op toy.mul\n  traits symbol", "1.table:2: there is no op `toy.mul` to patch"),
        ("op other.add", "1.table:2: `other.add` is in no dialect; a `dialect` entry declares one"),
        ("op toy.mul\n  operand x many", "1.table:3: `many` is not a field of this line"),
        ("op toy.mul\n  operand x\n  operand x", "1.table:4: operand `x` is already there"),
        ("op toy.mul\n  case x 1", "1.table:3: `case` is not a line of an op"),
        ("op toy.mul\n  format `(`\n    $x", "1.table:4: the format names `$x`, which the entry does not have"),
        ("type toy.box\n  param x enum=toy.Size list", "1.table:2: no table has the enum `toy.Size`"),
        ("switches\n  colour true", "1.table:3: no switch `colour` takes the value `true`"),
    ];
    for (table, error) in cases {
        assert_eq!(error_of(&[TOY, table]), error);
    }
    let error = Layer::parse("new.table", "mlirbc-table 2").unwrap_err();
    assert_eq!(error.to_string(), "new.table:1: unknown table version; this program reads `mlirbc-table 1`");
}
