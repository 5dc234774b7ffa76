//! `mlirbc verify`

use std::ops::Range;
use std::path::PathBuf;

use mlirbc::{Document, Error, LoadOptions, SPLIT_MARKER};

use crate::failure::{self, Failure, Result};
use crate::input::{Input, Offset};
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
    offset: Offset,
}

impl Args {
    pub fn run(self) -> Result {
        let load = self.load.options()?;
        failure::report_all(progress::map_files(&self.inputs, |path| {
            let (input, load) = (self.offset.open(path)?, self.load.named(&load, path)?);
            let parts = mlirbc::split(&input.bytes, if self.split_input_file { SPLIT_MARKER } else { "" });
            let verified = |part| load_verified(&input, part, &load, self.verify_diagnostics).map(drop);
            failure::report_all(parts.into_iter().map(verified))
        }))
    }
}

/// One part of a file, if it is valid. With `expecting`, an error that a comment announces is no failure.
pub fn load_verified(
    input: &Input,
    part: Range<usize>,
    load: &LoadOptions,
    expecting: bool,
) -> Result<Option<Document>> {
    let loaded = Document::load_part(&input.bytes, part.clone(), load);
    let (document, fault) = match loaded.and_then(|document| document.verify().map(|()| document)) {
        Ok(document) if !expecting => return Ok(Some(document)),
        Ok(document) => (Some(document), None),
        Err(Error::Text(fault)) if expecting => (None, Some(fault)),
        Err(error) => return Err(input.blame(error)),
    };
    let complaints = mlirbc::unmet_expectations(&input.bytes, part, fault.as_deref());
    if complaints.is_empty() {
        return Ok(document);
    }
    complaints.into_iter().for_each(|complaint| input.blame(complaint).report());
    Err(Failure::Reported)
}
