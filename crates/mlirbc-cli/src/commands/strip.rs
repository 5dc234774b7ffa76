//! `mlirbc strip`

use std::path::PathBuf;

use mlirbc::StripOptions;

use crate::failure::Result;
use crate::module_choice::ModuleChoice;
use crate::options::LoadArgs;
use crate::output::{self, Content};
use crate::terminal;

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
        let (load, blame) = (self.load.options_for(&self.input)?, |error| input.blame(error));
        let stripped = mlirbc::strip(&input.bytes, &load, what).map_err(blame)?;
        if self.resources && !mlirbc::resources::has_blobs(&input.bytes, &load).map_err(blame)? {
            terminal::note("there are no resource blobs to strip; `dense<...>` constants are attributes, and stay");
        }
        output::write_from(&input, &self.output, Content::Binary, |out| Ok(stripped.write_to(out)?))
    }
}
