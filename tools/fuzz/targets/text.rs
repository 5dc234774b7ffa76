//! Any text, in any profile, is refused or parsed, verified, printed and saved. Caches and threads change nothing.
#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use mlirbc_fuzz::{exercise, mutate_text, options_for};

fuzz_target!(|text: &[u8]| {
    exercise(text, &options_for(text));
});

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| { mutate_text(data, size, max_size, seed) });
