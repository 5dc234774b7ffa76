//! `mlirbc verify`

use std::path::PathBuf;

use mlirbc::{Document, LoadOptions, Part, SPLIT_MARKER, Verdict};

use crate::failure::{self, Failure, Result};
use crate::input::Input;
use crate::module_choice::ModuleChoice;
use crate::options::LoadArgs;
use crate::progress;

const EXAMPLES: &str = "\
It prints nothing if the IR is valid.

Examples:
  mlirbc verify model.mlir model.mlirbc
  mlirbc verify --split-input-file --verify-diagnostics invalid.mlir    Run a test of errors";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Text or bytecode files
    #[arg(required = true, value_name = "IN")]
    inputs: Vec<PathBuf>,

    /// Verify each part between `// -----` lines on its own
    #[arg(long)]
    split_input_file: bool,

    /// Succeed if the errors are exactly those that `expected-error` comments announce
    #[arg(long)]
    verify_diagnostics: bool,

    #[command(flatten)]
    load: LoadArgs,

    #[command(flatten)]
    module: ModuleChoice,
}

impl Args {
    pub fn run(self) -> Result {
        let load = self.load.options()?;
        failure::report_all(progress::map_files(&self.inputs, |path| {
            let (input, load) = (self.module.open(path)?, self.load.named(&load, path)?);
            let parts = mlirbc::split(&input.bytes, if self.split_input_file { SPLIT_MARKER } else { "" });
            let verified = |part| load_verified(&input, part, &load, self.verify_diagnostics).map(drop);
            failure::report_all(parts.into_iter().map(verified))
        }))
    }
}

/// One part of a file, if it is valid. With `expecting`, an error that a comment announces is no failure.
pub fn load_verified(input: &Input, part: Part, load: &LoadOptions, expecting: bool) -> Result<Option<Document>> {
    let blame = |error| input.blame(error);
    if !expecting {
        let document = Document::load_part(&part, load).map_err(blame)?;
        return document.verify().map(|()| Some(document)).map_err(blame);
    }
    let Verdict { document, complaints } = mlirbc::verify_diagnostics(&part, load).map_err(blame)?;
    if complaints.is_empty() {
        return Ok(document);
    }
    complaints.into_iter().for_each(|complaint| input.blame(complaint).report());
    Err(Failure::Reported)
}
