use mlirbc_tables::Term::{List, Number, Word};

use crate::{error_of, stack};

const TOY: &str = "dialect toy\n  with mode fast\nop toy.add\n  with body 2 (add(0)\n    `1 : i8`)\n  with flag\n";

#[test]
fn terms_are_numbers_words_and_lists() {
    let profile = stack(&[TOY]).unwrap();
    let body = [Number(2), List(vec![Word("add".into()), List(vec![Number(0)]), Word("1 : i8".into())])];
    assert_eq!(profile.op(b"toy.add").unwrap().data.get("body"), Some(&body[..]));
    assert_eq!(profile.dialect(b"toy").unwrap().data.get("mode"), Some(&[Word("fast".into())][..]));
}

#[test]
fn a_patch_replaces_or_removes_a_line() {
    let op = stack(&[TOY, "patch op toy.add\n  with body 3\n  remove with flag"]).unwrap().op(b"toy.add").unwrap();
    assert_eq!(op.data.get("body"), Some(&[Number(3)][..]));
    assert_eq!(op.data.get("flag"), None);
}

#[test]
fn parentheses_must_balance_within_the_limit() {
    let error = |terms: &str| error_of(&[&format!("dialect toy\n  with x {terms}")]);
    assert!(error("(a (b)").contains("this `(` is not closed"));
    assert!(error("a)").contains("this `)` closes nothing"));
    assert!(error(&"(".repeat(100_000)).contains("at most 32 deep"));
}
