//! Edits a module, then extracts a function with its weights and saves that for MLIR 19.
//!
//! `cargo run --example edit_module layer.mlirbc && mlir-opt-19 layer.mlirbc`

use std::error::Error;
use std::{env, fs};

use mlirbc::ir::{OpSpec, Position};
use mlirbc::{Document, LoadOptions, SaveOptions};

fn edit(model: &mut Document) -> Result<(), Box<dyn Error>> {
    let find = |name| model.module.walk().find(|op| op.is(name)).map(|op| op.id).ok_or(name);
    let (scale, product) = (find("arith.constant")?, find("arith.mulf")?);
    let (negation, layer) = (find("arith.negf")?, model.find_symbol("layer")?);
    let mut editor = model.edit();

    // Rename a function, with its callers.
    editor.rename_symbol(layer, "dense")?;

    // Replace a constant.
    let half = editor.parse_attribute("dense<0.5> : tensor<2xf32>")?;
    editor.set_attribute(scale, "value", half)?;

    // Insert an op after the product, and make the product's other users use that.
    let value = editor.op(product).result().ok_or("no result")?;
    let types = editor.op(product).result_types().to_vec();
    let tanh = editor.insert(Position::After(product), OpSpec::new("math.tanh", &[value], &types))?;
    let squashed = editor.op(tanh).result().ok_or("no result")?;
    editor.replace_uses_if(value, squashed, |operand| operand.op != tanh)?;

    // Erase an op. That is an error for as long as its result is used.
    let (input, output) = (editor.op(negation).operands()[0], editor.op(negation).result().ok_or("no result")?);
    editor.replace_uses(output, input)?;
    editor.erase(negation)?;
    Ok(())
}

/// Gives the edited model, and the bytecode of its one layer.
fn run() -> Result<(Document, Vec<u8>), Box<dyn Error>> {
    let mut model = Document::load(include_str!("model.mlir"), &LoadOptions::default())?;
    edit(&mut model)?;

    // Extract a function with its weights into a new module, and save that for release 19.
    let layer = model.extract(&[model.find_symbol("dense")?])?;
    let options = SaveOptions { target: Some("mlir-19".into()), ..SaveOptions::default() };
    Ok((model, layer.save(&options)?.to_vec()?))
}

fn main() -> Result<(), Box<dyn Error>> {
    let (model, layer) = run()?;
    print!("{}", model.to_text()?);
    env::args_os().nth(1).map_or(Ok(()), |path| Ok(fs::write(path, layer)?))
}

/// mlir-opt 22 and 19 made the goldens, from text that says what the edits should give.
#[test]
fn gives_what_mlir_opt_makes_of_the_expected_text() -> Result<(), Box<dyn Error>> {
    use mlirbc::diff::{self, Cause, DiffOptions};

    let golden = |name| fs::read(format!("{}/../../fixtures/edits/{name}", env!("CARGO_MANIFEST_DIR")));
    let (model, layer) = run()?;
    print!("{}", model.to_text()?);
    assert_eq!(model.to_text()?.as_bytes(), golden("model.custom.txt")?);

    let options = DiffOptions { ignore: vec![Cause::Locations], ..DiffOptions::default() };
    let diff = diff::compare(golden("layer.mlirbc")?, layer, &LoadOptions::default(), &options)?;
    assert!(diff.is_empty(), "{diff}");
    Ok(())
}
