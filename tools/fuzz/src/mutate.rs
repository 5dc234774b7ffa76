//! Mutations of whole tokens and lines. Changes to single bytes rarely get past a parser.

use std::ops::Range;

use fastrand::Rng;

/// Numbers at the edges of the integer types, and lists of the wrong length.
const EDGES: &[&str] = &[
    "0",
    "1",
    "2",
    "3",
    "-1",
    "63",
    "64",
    "65",
    "255",
    "65536",
    "2147483647",
    "-2147483648",
    "4294967295",
    "4294967296",
    "9223372036854775807",
    "-9223372036854775807",
    "-9223372036854775808",
    "18446744073709551615",
    "0, 0",
    "",
];

/// A mutator for `fuzz_mutator!`. One time in four it leaves the work to libFuzzer.
pub fn mutate_text(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut rng = Rng::with_seed(seed.into());
    match edit(&data[..size], &mut rng).filter(|text| text.len() <= max_size && rng.u8(..4) > 0) {
        Some(text) => {
            data[..text.len()].copy_from_slice(&text);
            text.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(data, size, max_size),
    }
}

fn edit(text: &[u8], rng: &mut Rng) -> Option<Vec<u8>> {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.%^#!@$".contains(byte);
    let pieces = match rng.u8(..8) {
        0 | 1 => {
            let number = rng.choice(runs(text, u8::is_ascii_digit))?;
            return Some(replaced(text, number, rng.choice(EDGES)?.as_bytes()));
        }
        2 => runs(text, |&byte| byte != b'\n'),
        3 | 4 => runs(text, is_word),
        _ => list_items(text),
    };
    let (old, other) = (rng.choice(&pieces)?.clone(), &text[rng.choice(&pieces)?.clone()]);
    Some(match rng.u8(..6) {
        0 => replaced(text, old, b""),
        1 => replaced(text, old.start..old.end + usize::from(text.get(old.end) == Some(&b',')), b""),
        2 => {
            let separator: &[u8] = if text.get(old.end) == Some(&b'\n') { b"\n" } else { b", " };
            replaced(text, old.clone(), &[&text[old], separator, other].concat())
        }
        _ => replaced(text, old, other),
    })
}

fn replaced(text: &[u8], old: Range<usize>, new: &[u8]) -> Vec<u8> {
    [&text[..old.start], new, &text[old.end..]].concat()
}

/// The longest ranges whose bytes all belong.
fn runs(text: &[u8], belongs: impl Fn(&u8) -> bool) -> Vec<Range<usize>> {
    let mut start = 0;
    let ranges = text.split(|byte| !belongs(byte)).map(|run| {
        start += run.len() + 1;
        start - 1 - run.len()..start - 1
    });
    ranges.filter(|range| !range.is_empty()).collect()
}

/// What stands between brackets, commas, colons and equals signs, at every depth: mostly types and attributes.
fn list_items(text: &[u8]) -> Vec<Range<usize>> {
    let (mut items, mut outer_starts, mut start) = (Vec::new(), Vec::new(), 0);
    for (at, byte) in text.iter().enumerate() {
        match byte {
            b'(' | b'[' | b'{' | b'<' => outer_starts.push(std::mem::replace(&mut start, at + 1)),
            b'>' if text[..at].ends_with(b"-") => start = at + 1,
            b')' | b']' | b'}' | b'>' => items.push(std::mem::replace(&mut start, outer_starts.pop().unwrap_or(0))..at),
            b',' | b':' | b'=' | b'\n' => items.push(std::mem::replace(&mut start, at + 1)..at),
            _ => {}
        }
    }
    items
}
