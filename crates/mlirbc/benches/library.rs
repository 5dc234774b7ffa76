//! Times the library's main calls on a small and a large module that it builds, and on any files that are named.
//!
//! `cargo bench -p mlirbc --bench library -- model.mlir`

use std::hint::black_box;
use std::time::Instant;
use std::{env, fs, io};

use mlirbc::build::Builder;
use mlirbc::{Bytes, Document, LoadOptions, PrintOptions, Result, SaveOptions};

const RUNS: usize = 7;
const OPS_PER_FUNCTION: usize = 50;

fn build(functions: usize) -> Result<Document> {
    let mut b = Builder::new(&LoadOptions::default())?;
    let (ty, signature) = (b.ty("tensor<8xf32>"), b.attr("(tensor<8xf32>) -> tensor<8xf32>"));
    for function in 0..functions {
        let body = |b: &mut Builder, [input]: [_; 1]| {
            let last = (2..OPS_PER_FUNCTION).fold(input, |sum, _| b.op("arith.addf").operands([sum, input]).value(ty));
            b.op("func.return").operands([last]).build();
        };
        let op = b.op("func.func").string("sym_name", format!("f{function}"));
        op.attribute("function_type", signature).region([ty], body).build();
    }
    b.finish()
}

/// The median time of a call, in milliseconds.
fn time<T>(mut call: impl FnMut() -> Result<T>) -> Result<f64> {
    let mut times = Vec::new();
    for _ in 0..RUNS {
        let start = Instant::now();
        let result = black_box(call()?);
        times.push(start.elapsed().as_secs_f64() * 1e3);
        drop(result);
    }
    times.sort_by(f64::total_cmp);
    Ok(times[RUNS / 2])
}

fn report(name: &str, document: &Document, build_time: Option<f64>) -> Result<()> {
    let (load, save, print) = (LoadOptions::default(), SaveOptions::default(), PrintOptions::default());
    let mut text = Vec::new();
    document.print(&print, &mut text)?;
    let (text, bytecode) = (Bytes::from(text), Bytes::from(document.save(&save)?.to_vec()?));
    let times = [
        build_time,
        Some(time(|| Document::load(text.clone(), &load))?),
        Some(time(|| Document::load(bytecode.clone(), &load))?),
        Some(time(|| Ok(document.module.walk().map(|op| op.operands().len()).sum::<usize>()))?),
        Some(time(|| Ok(document.save(&save)?.write_to(&mut io::sink())?))?),
        Some(time(|| document.print(&print, &mut io::sink()))?),
    ];
    let cells = times.map(|time| time.map(|time| format!("{time:.3} ms")).unwrap_or_default());
    println!("| {name} | {} | {} |", document.module.walk().count(), cells.join(" | "));
    Ok(())
}

fn main() -> Result<()> {
    println!("| Input | Ops | Build | Load text | Load bytecode | Walk | Save | Print |\n{}|", "|---".repeat(8));
    for (name, functions) in [("small", 1), ("large", 3_000), ("ten times that", 30_000)] {
        report(name, &build(functions)?, Some(time(|| build(functions))?))?;
    }
    for path in env::args().skip(1).filter(|argument| !argument.starts_with("--")) {
        report(&path, &Document::load(fs::read(&path)?, &LoadOptions::default())?, None)?;
    }
    Ok(())
}
