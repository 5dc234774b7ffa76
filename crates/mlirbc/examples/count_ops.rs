//! Walks a bytecode file lazily: counts its ops without decoding an attribute or knowing a dialect.
//!
//! `cargo run --example count_ops model.mlirbc`

use std::collections::BTreeMap;
use std::error::Error;
use std::{env, fs};

use mlirbc::container::{Container, Event};

fn count_ops(file: &[u8]) -> mlirbc::Result<BTreeMap<String, usize>> {
    let tables = Container::read(file)?.tables()?;
    let mut counts = BTreeMap::new();
    let mut walk = tables.walk();
    while let Some((_, event)) = walk.next_event()? {
        if let Event::Op(op) = event {
            *counts.entry(op.name).or_default() += 1;
        }
    }
    Ok(counts.into_iter().map(|(name, count)| (tables.names.full_name(name).to_string(), count)).collect())
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = env::args_os().nth(1).ok_or("usage: count_ops FILE")?;
    for (name, count) in count_ops(&fs::read(path)?)? {
        println!("{count:>8} {name}");
    }
    Ok(())
}

#[test]
fn counts_nested_ops() {
    let counts = count_ops(include_bytes!("square.mlirbc")).unwrap();
    assert_eq!(Vec::from_iter(counts.keys()), ["arith.mulf", "builtin.module", "func.func", "func.return"]);
    assert!(counts.values().all(|&count| count == 1));
}
