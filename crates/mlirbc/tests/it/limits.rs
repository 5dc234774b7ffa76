//! Input past a limit is refused, and large input within the limits works.

use std::fmt::Write;
use std::io;

use mlirbc::diff::{self, DiffOptions};
use mlirbc::inspect::Report;
use mlirbc::ir::limits::{MAX_DECIMAL_DIGITS, MAX_NESTING, MAX_REGION_NESTING};
use mlirbc::{Bytes, Catalog, Dialects, Document, LoadOptions, PrintOptions, Result, SaveOptions, Table};

fn load(input: impl Into<Bytes>) -> Result<Document> {
    Document::load(input, &LoadOptions::default())
}

fn save(document: &Document) -> Result<Bytes> {
    Ok(document.save(&SaveOptions::default())?.to_vec()?.into())
}

fn spell_out(document: &Document) -> Result<()> {
    document.print(&PrintOptions { locations: true, local_scope: true, ..PrintOptions::default() }, &mut io::sink())
}

#[track_caller]
fn assert_refused<T>(outcome: Result<T>, words: &str) {
    let message = outcome.err().expect("this is past a limit").to_string();
    assert!(message.contains(words), "{message}");
}

fn with_attribute(attribute: &str) -> String {
    format!("\"t.op\"() {{a = {attribute}}} : () -> ()\n")
}

fn nested(open: &str, inside: &str, close: &str, depth: usize) -> String {
    [&open.repeat(depth), inside, &close.repeat(depth)].concat()
}

/// An op that holds the last of some aliases. In `step`, `@` is the alias before and `$` is its number.
fn aliases(sigil: char, first: &str, step: &str, count: usize) -> String {
    let mut text = format!("{sigil}a0 = {first}\n");
    for number in 0..count {
        let value = step.replace('@', &format!("{sigil}a{number}")).replace('$', &number.to_string());
        writeln!(text, "{sigil}a{} = {value}", number + 1).unwrap();
    }
    text + &with_attribute(&format!("{sigil}a{count}"))
}

#[test]
fn dividing_a_long_affine_sum_again_and_again_is_refused() {
    let sum = (0..3000).map(|term| format!("(d0 mod {})", term + 2)).collect::<Vec<_>>().join(" + ");
    let map = |times| with_attribute(&format!("affine_map<(d0) -> (({sum}){})>", " floordiv -1".repeat(times)));
    assert!(load(map(2)).is_ok());
    assert_refused(load(map(3000)), "expands past the limit");
}

#[test]
fn nesting_past_the_limit_is_refused() {
    let too_deep = |open, inside, close| nested(open, inside, close, MAX_NESTING + 1);
    for attribute in [
        too_deep("[", "", "]"),
        format!("loc({})", too_deep("\"n\"(", "unknown", ")")),
        format!("affine_map<(d0) -> ({})>", too_deep("-", "d0", "")),
    ] {
        assert_refused(load(with_attribute(&attribute)), "deeper than the limit of 125000 levels");
    }
    assert_refused(load(nested("module {", "", "}", MAX_REGION_NESTING + 1)), "limit of 20000 regions");
}

#[test]
fn the_deepest_regions_are_saved_and_read() {
    let bytes = save(&load(nested("\"t.op\"() ({", "", "}) : () -> ()", MAX_REGION_NESTING)).unwrap()).unwrap();
    assert_eq!(load(bytes).unwrap().module.walk().count(), MAX_REGION_NESTING + 1);
}

#[test]
fn aliases_that_double_are_saved_and_inspected_but_not_spelled_out() {
    let weights = format!("dense<\"0x{}\"> : tensor<20000xi8>", "0102".repeat(10_000));
    for (sigil, first, step) in [
        ('!', "i1", "tuple<@, @>"),
        ('#', &weights, "[@, @]"),
        ('#', "distinct[0]<>", "{a = @, b = @}"),
        ('#', "loc(\"a\":1:1)", "loc(callsite(@ at @))"),
        ('#', "loc(\"a\":1:1)", "loc(fused<$>[@, \"n\"(@)])"),
    ] {
        let [bytes, other] = [64, 63].map(|count| save(&load(aliases(sigil, first, step, count)).unwrap()).unwrap());
        assert_refused(spell_out(&load(bytes.clone()).unwrap()), "spells out to more than the limit");
        let options = LoadOptions::default();
        assert_eq!(Report::new(&Catalog::new(&bytes, &options).unwrap(), 10).ops.len(), 2);
        let found = diff::compare(bytes, other, &options, &DiffOptions::default()).unwrap();
        assert!(!found.findings.is_empty());
    }
}

#[test]
fn aliases_that_double_cannot_be_stored_as_text() {
    assert_refused(save(&load(aliases('!', "i1", "!llvm.struct<(@, @)>", 64)).unwrap()), "spells out to more than");
    let in_unknown_dialect = aliases('#', "1", "[@, @]", 64) + &with_attribute("#x.y<#a64>");
    assert_refused(load(in_unknown_dialect), "spells out to more than");
}

#[test]
fn little_text_cannot_imply_much_ir() {
    let zeros = ["0"; 1000].join(", ");
    for wide in [format!("dense<[{zeros}]> : tensor<1000xi16777215>"), format!("array<i16777208: {zeros}>")] {
        assert_refused(load(with_attribute(&wide)), "expands past the limit");
    }
    let results = "vector.to_elements %v : vector<1000000xi1>\n".repeat(10);
    assert_refused(load(format!("%v = \"t.op\"() : () -> vector<1000000xi1>\n{results}")), "expands past the limit");
    let padded = "{-# external_resources: {a: {b: \"0x0000008001\"}} #-}";
    assert_refused(load(padded), "with this alignment");
}

#[test]
fn a_vast_integer_is_hex() {
    let integer = |prefix| with_attribute(&format!("{prefix}{} : i1000000", "7".repeat(MAX_DECIMAL_DIGITS + 1)));
    assert_refused(load(integer("")), "at most 100000 digits");
    let mut printed = Vec::new();
    load(integer("0x")).unwrap().print(&PrintOptions::default(), &mut printed).unwrap();
    assert!(String::from_utf8(printed).unwrap().contains(&integer("0x")));
}

#[test]
fn a_splat_of_any_size_stays_small() {
    let bytes = save(&load(with_attribute("dense<1.0> : tensor<1000000x1000000xf32>")).unwrap()).unwrap();
    assert!(bytes.len() < 200);
    spell_out(&load(bytes).unwrap()).unwrap();
}

#[test]
fn a_long_chain_of_call_sites_is_saved_read_and_printed() {
    let chain = format!("loc({})", nested("callsite(unknown at ", "unknown", ")", 100_000));
    spell_out(&load(save(&load(with_attribute(&chain)).unwrap()).unwrap()).unwrap()).unwrap();
}

/// A file of one op, whose dictionary holds attribute 3, which has these fields. They and all else are one-byte varints.
fn file_with_attribute(fields: &[u8]) -> Bytes {
    let varints = |numbers: &[u8]| numbers.iter().map(|number| number << 1 | 1).collect::<Vec<_>>();
    let section = |id: u8, body: Vec<u8>| [vec![id], varints(&[body.len() as u8]), body].concat();
    let size = fields.len() as u8 * 2 + 1;
    let sections = [
        section(1, varints(&[2, 0, 2, 1, 1, 1, 4])),
        section(3, varints(&[4, 0, 0, 4, 3, 5, 9, size])),
        section(2, varints(&[&[15, 2, 0, 1, 1, 1, 3], fields].concat())),
        section(4, [varints(&[2, 0]), vec![1], varints(&[0, 2])].concat()),
        section(0, [&varints(&[3, 2, 2, 8])[..], b"builtin\0t\0o\0"].concat()),
        section(8, varints(&[0])),
    ];
    [&b"ML\xEFR\x0Dfixed\0"[..], &sections.concat()].concat().into()
}

#[test]
fn entries_that_cannot_be_are_refused() {
    const ARRAY: u8 = 0;
    load(file_with_attribute(&[ARRAY, 1, 1])).unwrap();
    assert_refused(load(file_with_attribute(&[ARRAY, 1, 3])), "attribute 3 contains itself");
    assert_refused(load(file_with_attribute(&[ARRAY, 1, 2])), "attribute 2 contains itself");
    assert_refused(load(file_with_attribute(&[ARRAY, 127, 1])), "127");
}

fn load_with_table(entries: &str, text: &'static str) -> Result<Document> {
    let table = Table::parse("t.table", format!("mlirbc-table 1\ndialect t\n{entries}"))?;
    Document::load(text, &LoadOptions { dialects: Dialects::builtin_and(vec![table]), ..LoadOptions::default() })
}

#[test]
fn a_default_may_hold_its_own_attribute() {
    let entries = "attr t.a\n  param next attr default=#t.a<unit>\n  format `<` $next `>`";
    let document = load_with_table(entries, "\"x.op\"() {a = #t.a<1>} : () -> ()").unwrap();
    let mut printed = Vec::new();
    document.print(&PrintOptions::default(), &mut printed).unwrap();
    assert!(String::from_utf8(printed).unwrap().contains("#t.a<1 : i64>"));
}

#[test]
fn a_format_may_spell_operands_that_the_op_lacks() {
    load_with_table("op t.op\n  format operands attr-dict", "t.op").unwrap();
}
