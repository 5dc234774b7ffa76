//! Any text, in any profile, is refused or parsed, verified, printed and saved. A second thread changes nothing.
#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use mlirbc::DEFAULT_PROFILE;
use mlirbc_bytecode::{WriteOptions, write};
use mlirbc_fuzz::{exercise, mutate_text, options_for};
use mlirbc_text::{ParseOptions, Parsed, Sharing, parse_module};

fuzz_target!(|text: &[u8]| {
    let options = options_for(text);
    exercise(text, &options);

    let grammar = options.dialects.grammar(options.profile.as_deref().unwrap_or(DEFAULT_PROFILE)).unwrap();
    let parse =
        |sharing| parse_module(&text.to_vec().into(), &grammar, &ParseOptions { sharing, ..Default::default() });
    let bytes = |parsed: &Parsed| write(&parsed.module, &grammar, &WriteOptions::default()).ok()?.to_vec().ok();
    let shared = parse(Sharing::Always);
    if shared.as_ref().ok().is_none_or(|parsed| parsed.shared_ops > 0) {
        assert!(shared.as_ref().map(bytes) == parse(Sharing::Never).as_ref().map(bytes), "threads change the result");
    }
});

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| { mutate_text(data, size, max_size, seed) });
