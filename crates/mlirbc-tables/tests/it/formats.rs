use mlirbc_tables::{Element, OilistClause, Syntax, TypesOf, Whitespace};

use crate::{error_of, stack};

fn op_table(format: &str) -> String {
    format!("dialect toy\nop toy.op\n  operand x optional\n  result y\n  property p unit\n  format {format}")
}

fn op_format(format: &str) -> Syntax {
    stack(&[&op_table(format)]).unwrap().op(b"toy.op").unwrap().syntax.clone()
}

fn literal(text: &str) -> Element {
    Element::Literal(text.into())
}

#[test]
fn optional_group_with_else_branch() {
    let then = vec![literal("("), Element::Operand(0), Element::Whitespace(Whitespace::None)];
    let group = Element::Optional { then, anchor: 1, otherwise: vec![literal("none")] };
    assert_eq!(op_format("(`(` $x^ ``) : (`none`)?"), Syntax::Format(vec![group]));
}

#[test]
fn directives_belong_to_their_dialect_unless_named_in_full() {
    let reference = Element::Ref(Box::new(Element::Type { of: TypesOf::Result(0), qualified: false }));
    let expected = vec![
        Element::Custom { hook: "toy.Own".into(), arguments: vec![reference, Element::Text("1".into())] },
        Element::Custom { hook: "common.Shared".into(), arguments: vec![] },
    ];
    assert_eq!(op_format(r#"custom<Own>(ref(type($y)), "1") custom<common.Shared>()"#), Syntax::Format(expected));
}

#[test]
fn oilist_clauses() {
    let clauses = vec![
        OilistClause { keyword: "a".into(), elements: vec![Element::Property { index: 0, qualified: true }] },
        OilistClause { keyword: "b".into(), elements: vec![literal("|")] },
    ];
    assert_eq!(op_format("oilist(`a` qualified($p) | `b` `|`)"), Syntax::Format(vec![Element::Oilist(clauses)]));
}

#[test]
fn struct_of_all_parameters() {
    let profile =
        stack(&["dialect toy\ntype toy.pair\n  param a u8\n  param b type\n  format struct(params)"]).unwrap();
    let fields = (0..2).map(|index| Element::Parameter { index, qualified: false }).collect();
    assert_eq!(profile.ty(b"toy.pair").unwrap().syntax, Syntax::Format(vec![Element::Struct(fields)]));
}

#[test]
fn faulty_formats_are_refused() {
    let cases = [
        ("($x)?".into(), "an optional group needs one anchor `^`"),
        ("$y".into(), "write `type($y)` for a result"),
        ("type($x".into(), "expected `)` at the end of the format"),
        ("`open".into(), "expected a closing quote in the format, found ``open`"),
        ("ref(".repeat(100_000), "a format may nest at most 32 deep"),
    ];
    for (format, error) in cases {
        assert_eq!(error_of(&[&op_table(&format)]), format!("0.table:7: {error}"));
    }
}
