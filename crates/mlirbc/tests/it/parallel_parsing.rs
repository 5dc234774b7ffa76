//! A second thread changes neither the IR that a text gives, nor its error.

use std::fs;

use mlirbc::{Bytes, DEFAULT_PROFILE, Dialects};
use mlirbc::{Execution, Shortcuts};
use mlirbc_bytecode::{WriteOptions, write};
use mlirbc_text::{Grammar, ParseOptions, Parsed, parse_module};

/// Parses with one thread and with two, and gives how many ops the second made.
#[track_caller]
fn adopted_ops(text: &str, grammar: &Grammar) -> usize {
    let source = Bytes::from(text.to_owned());
    let [alone, shared] = [Shortcuts::Off, Shortcuts::Forced].map(|shortcuts| {
        let grammar = Grammar { execution: Execution { shortcuts, ..Execution::default() }, ..grammar.clone() };
        parse_module(&source, &grammar, &ParseOptions::default())
    });
    let all_of = |parsed: &Parsed| {
        let offsets: Vec<_> = parsed.module.walk().map(|op| parsed.op_offsets[op.id]).collect();
        let bytes = write(&parsed.module, grammar, &WriteOptions::default()).map(|chunks| chunks.to_vec().unwrap());
        (offsets, bytes.map_err(|error| error.to_string()))
    };
    assert!(alone.as_ref().map(all_of) == shared.as_ref().map(all_of), "the threads change the result of:\n{text}");
    shared.map_or(0, |parsed| parsed.adopted_ops)
}

fn grammar() -> Grammar {
    Dialects::default().grammar(DEFAULT_PROFILE).unwrap()
}

/// A text whose first parser gets `early`, and whose second gets `late`.
fn halves(early: &str, late: &str) -> String {
    let filler = format!("\"t.op\"() : () -> () // {}\n", "-".repeat(300)).repeat(4);
    let line = &filler[..filler.len() / 4];
    format!("{line}{early}\n{filler}{filler}{late}\n{line}{line}")
}

fn holding(attribute: &str) -> String {
    format!("\"t.op\"() {{a = {attribute}}} : () -> ()")
}

#[test]
fn fixtures_give_the_same_bytes() {
    let (grammar, mut shared_fixtures) = (grammar(), 0);
    for entry in walkdir::WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures")) {
        let path = entry.unwrap().into_path();
        if path.extension().is_some_and(|extension| extension == "mlir" || extension == "txt")
            && let Ok(text) = fs::read_to_string(path)
        {
            shared_fixtures += usize::from(adopted_ops(&text, &grammar) > 0);
        }
    }
    assert!(shared_fixtures > 50, "only {shared_fixtures} fixtures were shared");
}

#[test]
fn what_both_halves_name_is_one_thing() {
    let named_type = holding("!llvm.struct<\"s\", (i32)>");
    let cases = [
        (holding("dense_resource<r> : tensor<1xi8>"), holding("dense_resource<r> : tensor<1xi8>")),
        (named_type.clone(), named_type),
        ("#l = loc(\"f\":1:2)".into(), "\"t.op\"() : () -> () loc(#l)".into()),
        ("\"t.op\"() : () -> () loc(#l)".into(), "#l = loc(\"f\":1:2)".into()),
        // This is also where the first op stands.
        (String::new(), "\"t.op\"() : () -> () loc(\"<stdin>\":1:1)".into()),
        (holding("distinct[0]<>"), holding("distinct[1]<>")),
    ];
    for (early, late) in cases {
        assert!(adopted_ops(&halves(&early, &late), &grammar()) > 0, "{late} was not shared");
    }
}

#[test]
fn aliases_at_the_top_are_known_to_both_halves() {
    let text = format!("#a = 1\n{}", halves("", &holding("#a")));
    assert!(adopted_ops(&text, &grammar()) > 0);
}

#[test]
fn a_half_that_depends_on_the_other_is_parsed_again() {
    let in_region = |op: &str| format!("\"t.op\"() ({{ {op} }}) : () -> ()");
    let cases = [
        ("#a = 1".into(), holding("#a")),
        ("#a = 1".into(), holding("#t.unknown<#a>")),
        ("#a = 1".into(), "#a = 1".into()),
        (holding("distinct[0]<>"), holding("distinct[0]<>")),
        (holding("!llvm.struct<\"s\", (i32)>"), holding("!llvm.struct<\"s\", (i64)>")),
        (" %x = \"t.op\"() : () -> i1".into(), "\"t.op\"(%x) : (i1) -> ()".into()),
        (" %x = \"t.op\"() : () -> i1".into(), in_region("%x = \"t.op\"() : () -> i1")),
        ("\"t.op\"(%x) : (i1) -> ()".into(), in_region("%x = \"t.op\"() : () -> i1")),
        (String::new(), "\"t.op\"()[^nowhere] : () -> ()".into()),
        (String::new(), "t.unknown".into()),
    ];
    for (early, late) in cases {
        let text = halves(&early, &late);
        // Once the first attempt is dropped, no other is made for that block.
        assert_eq!(adopted_ops(&text, &grammar()), 0, "{late} was shared");
    }
}

#[test]
fn an_alias_is_spelled_out_from_its_definition_on() {
    let op = holding("#t.unknown<#a>");
    let parsed = parse_module(&format!("{op}\n#a = 7 : i8\n{op}\n").into(), &grammar(), &ParseOptions::default());
    let module = parsed.unwrap().module;
    let held: Vec<_> = module.walk().filter_map(|op| op.get("a")).collect();
    assert_ne!(held[0], held[1]);
}
