//! Builds a function in Rust, and saves it for the MLIR release that will read it.
//!
//! `cargo run --example build_module mlir-19 | mlir-opt-19`

use std::error::Error;
use std::{env, io};

use mlirbc::build::Builder;
use mlirbc::{Document, LoadOptions, SaveOptions};

fn square() -> mlirbc::Result<Document> {
    let mut b = Builder::new(&LoadOptions::default())?;
    b.op("func.func")
        .string("sym_name", "square")
        .attribute("function_type", "(f32) -> f32")
        .region(["f32"], |b, [x]| {
            let product = b.op("arith.mulf").operands([x, x]).value("f32");
            b.op("func.return").operands([product]).build();
        })
        .build();
    b.finish()
}

fn main() -> Result<(), Box<dyn Error>> {
    let options = SaveOptions { target: env::args().nth(1), ..SaveOptions::default() };
    Ok(square()?.save(&options)?.write_to(&mut io::stdout().lock())?)
}

#[test]
fn is_what_mlir_opt_writes_for_the_same_text() -> Result<(), Box<dyn Error>> {
    use mlirbc::diff::{self, Cause, DiffOptions};

    let built = square()?.save(&SaveOptions::default())?.to_vec()?;
    let options = DiffOptions { ignore: vec![Cause::Producer, Cause::Locations], ..DiffOptions::default() };
    let diff = diff::compare(&include_bytes!("square.mlirbc")[..], built, &LoadOptions::default(), &options)?;
    assert!(diff.is_empty(), "{diff}");
    Ok(())
}
