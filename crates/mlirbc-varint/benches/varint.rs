//! Prefix varints against LEB128, in nanoseconds per value: `cargo bench -p mlirbc-varint`.

use std::hint::black_box;
use std::time::Instant;

use mlirbc_varint::{Cursor, PushVarint};

const COUNT: u64 = 1 << 20;
const RUNS: usize = 21;

/// Values of every width up to `max_bits`, in an order that a branch predictor cannot learn.
fn values(max_bits: u64) -> Vec<u64> {
    let mut state = 0x9E37_79B9_7F4A_7C15_u64;
    let mut next = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        state
    };
    (0..COUNT).map(|_| next() >> (63 - (next() >> 32) % max_bits)).collect()
}

fn median_nanoseconds(mut work: impl FnMut()) -> f64 {
    let mut times = [(); RUNS].map(|()| {
        let start = Instant::now();
        work();
        start.elapsed()
    });
    times.sort();
    times[RUNS / 2].as_nanos() as f64 / COUNT as f64
}

fn main() {
    println!("{:<10}{:>8}{:>8}{:>8}{:>8}", "bits", "write", "leb128", "read", "leb128");
    for max_bits in [7, 14, 32, 64] {
        let values = values(max_bits);
        let (mut prefix, mut leb) = (Vec::new(), Vec::new());
        let write = median_nanoseconds(|| {
            prefix.clear();
            values.iter().for_each(|&value| prefix.push_varint(value));
        });
        let write_leb = median_nanoseconds(|| {
            leb.clear();
            for &value in &values {
                leb128::write::unsigned(&mut leb, value).unwrap();
            }
        });
        let read = median_nanoseconds(|| {
            let mut cursor = Cursor::new(black_box(&prefix));
            black_box((0..COUNT).fold(0, |sum, _| sum ^ cursor.varint().unwrap()));
        });
        let read_leb = median_nanoseconds(|| {
            let mut rest = black_box(&leb[..]);
            black_box((0..COUNT).fold(0, |sum, _| sum ^ leb128::read::unsigned(&mut rest).unwrap()));
        });
        println!("1 to {max_bits:<5}{write:>8.2}{write_leb:>8.2}{read:>8.2}{read_leb:>8.2}");
    }
}
