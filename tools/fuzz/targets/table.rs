//! Any table is refused or can be used. The input is a table, a split marker, and IR to try it on.
#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use mlirbc::{DEFAULT_PROFILE, Dialects, LoadOptions, SPLIT_MARKER, Table};
use mlirbc_fuzz::{accept, exercise, mutate_text};

fuzz_target!(|input: &[u8]| {
    let input = String::from_utf8_lossy(input);
    let (table, text) = input.split_once(SPLIT_MARKER).unwrap_or((&input, ""));
    let Some(table) = accept(Table::parse("fuzz.table", table)) else { return };
    let dialects = Dialects::shipped_and(vec![table]);
    let options = LoadOptions { profile: Some(DEFAULT_PROFILE.into()), dialects, ..LoadOptions::default() };
    if let Some(saved) = exercise(text.as_bytes(), &options) {
        exercise(&saved, &options);
    }
});

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| { mutate_text(data, size, max_size, seed) });
