//! Valid text survives a trip through bytecode, and one through generic form.
#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use mlirbc::{Document, LoadOptions, PrintOptions, SaveOptions, UnknownProperties};
use mlirbc_fuzz::{mutate_text, options_for};

/// What mlir-opt prints in a way that it reads differently or not at all. mlirbc prints the same text.
const LOSSY_IN_MLIR: &[&str] = &["f80", "f128", "sparse<", " to :", "quant.uniform<u1:", "quant.uniform<i1:"];

fuzz_target!(|text: &[u8]| {
    let options = options_for(text);
    let Ok(document) = Document::load(text.to_vec(), &options) else { return };
    // Custom syntax may have chosen the profile, which generic form cannot.
    let options = LoadOptions { profile: Some(document.profile().into()), ..options };
    if document.verify().is_err() {
        return;
    }
    let Some(printed) = print(&document) else { return };
    if LOSSY_IN_MLIR.iter().any(|spelling| printed.contains(spelling)) {
        return;
    }
    let reload = |input: Vec<u8>| Document::load(input, &options).unwrap_or_else(|error| panic!("refused: {error}"));
    let reprinted = print(&reload(printed.clone().into())).unwrap_or_default();
    // Hex data may differ only in bits that no element has. Those elements print as a list, which parses as a splat.
    let has_hex = text.windows(3).any(|start| start == b"\"0x");
    let lists = |line: &str| line.matches("dense<[").count();
    let is_as_in_mlir = |(old, new)| simplifies_when_parsed(old, &printed) || has_hex && lists(new) < lists(old);
    if first_change(&printed, &reprinted).is_some_and(is_as_in_mlir) {
        return;
    }
    assert_same(&reprinted, &printed, "parsing");

    // As in MLIR, the first trip may merge entries that differ only in how their text was spelled.
    if let Some(read) = save(&document).map(reload) {
        let read_text = print(&read).unwrap_or_default();
        // A distinct id that several text entries share is stored as a string.
        if !read_text.contains("\"mlirbc.distinct.") {
            assert_same(&read_text, &printed, "reading");
        }
        let bytes = save(&read).expect("what was read can be saved");
        assert!(save(&reload(bytes.clone())) == Some(bytes), "the bytes change when they are read and saved");
    }
});

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| { mutate_text(data, size, max_size, seed) });

/// Whether MLIR too may change this line of a text each time it parses it.
fn simplifies_when_parsed(line: &str, text: &str) -> bool {
    let is_affine_sum = line.contains("affine_") && line.contains(" + ");
    // A location with metadata may take over an unknown member from another, and parsing drops that member.
    let may_fuse_unknown = line.contains("loc") && text.contains("fused<") && text.contains("loc(unknown)");
    is_affine_sum || may_fuse_unknown
}

fn save(document: &Document) -> Option<Vec<u8>> {
    // By default the properties of an unknown op become attributes, which prints differently.
    let unknown_properties = Some(UnknownProperties::AsAttribute);
    document.save(&SaveOptions { verify: false, unknown_properties, ..SaveOptions::default() }).ok()?.to_vec().ok()
}

fn print(document: &Document) -> Option<String> {
    let mut text = Vec::new();
    document.print(&PrintOptions { generic: true, locations: true, ..PrintOptions::default() }, &mut text).ok()?;
    String::from_utf8(text).ok()
}

fn assert_same(printed: &str, expected: &str, step: &str) {
    let changed = first_change(expected, printed);
    assert!(printed == expected, "{step} changes the text: {changed:#?}");
}

fn first_change<'a>(old: &'a str, new: &'a str) -> Option<(&'a str, &'a str)> {
    old.lines().zip(new.lines()).find(|(old, new)| old != new)
}
