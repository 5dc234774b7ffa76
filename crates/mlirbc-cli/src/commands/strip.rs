//! `mlirbc strip`

use std::path::PathBuf;

use mlirbc::StripOptions;

use crate::failure::Result;
use crate::module_choice::ModuleChoice;
use crate::options::LoadArgs;
use crate::output::{self, Content};

const EXAMPLES: &str = "\
Examples:
  mlirbc strip model.mlirbc --locations -o public.mlirbc
  mlirbc strip model.mlirbc --resources -o graph.mlirbc
  mlirbc strip model.mlirbc --locations --resources | mlirbc print -";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, group = clap::ArgGroup::new("what").required(true).multiple(true))]
pub struct Args {
    /// A bytecode or text file; `-` is standard input
    input: PathBuf,

    /// The bytecode file to write, which may be the input; `-` is standard output
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,

    /// Make every location unknown, or fail if a source path might remain
    #[arg(long, group = "what")]
    locations: bool,

    /// Drop the bytes of resource blobs, and keep the keys that the IR refers to
    #[arg(long, group = "what")]
    resources: bool,

    #[command(flatten)]
    module: ModuleChoice,

    #[command(flatten)]
    load: LoadArgs,
}

impl Args {
    pub fn run(self) -> Result {
        let input = self.module.open(&self.input)?;
        self.module.require_given_for(&input)?;
        let what = StripOptions { locations: self.locations, resources: self.resources };
        let stripped = mlirbc::strip(&input.bytes, &self.load.options_for(&self.input)?, what);
        let stripped = stripped.map_err(|error| input.blame(error))?;
        output::write_from(&input, &self.output, Content::Binary, |out| Ok(stripped.write_to(out)?))
    }
}
