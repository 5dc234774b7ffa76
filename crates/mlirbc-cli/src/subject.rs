//! The input of the commands that look at bytecode as it lies on disk.

use std::path::PathBuf;

use mlirbc::{Catalog, SaveOptions};

use crate::failure::Result;
use crate::input::Input;
use crate::module_choice::ModuleChoice;
use crate::options::LoadArgs;

// A file, and how to read it.
#[derive(clap::Args)]
pub struct Subject {
    /// A bytecode file, or text to look at as bytecode; `-` is standard input
    input: PathBuf,

    #[command(flatten)]
    module: ModuleChoice,

    #[command(flatten)]
    load: LoadArgs,
}

impl Subject {
    /// Lets `work` do what it can with the file, and then fails if the file is damaged.
    pub fn examine(&self, work: impl FnOnce(&Input, &Catalog<'_>) -> Result) -> Result {
        let mut input = self.module.open(&self.input)?;
        let options = self.load.options_for(&self.input)?;
        if !mlirbc::is_bytecode(&input.bytes) {
            let converted = mlirbc::convert(&input.bytes, &options, &SaveOptions::default());
            let bytes = converted.map_err(|error| input.blame(error))?.bytecode.to_vec()?;
            input = input.converted(bytes.into());
        }
        let file = Catalog::new(&input.bytes, &options).map_err(|error| input.blame(error))?;
        work(&input, &file)?;
        input.require_unchanged()?;
        file.damage().map_or(Ok(()), |damage| Err(input.blame(damage.clone())))
    }
}
