//! `mlirbc print`

use std::mem::ManuallyDrop;
use std::path::PathBuf;

use mlirbc::{Document, LoadOptions, Locations, PrintOptions};

use crate::failure::Result;
use crate::module_choice::ModuleChoice;
use crate::options::LoadArgs;
use crate::output::{self, Content};

const EXAMPLES: &str = "\
Examples:
  mlirbc print model.mlirbc --elide 16              Leave out the weights
  mlirbc print model.mlirbc --symbol main           One function
  mlirbc print model.mlirbc --generic --locations   All that the file holds";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A text or bytecode file
    #[arg(value_name = "IN")]
    input: PathBuf,

    /// The file to write
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,

    /// Print every op in generic form
    #[arg(long)]
    generic: bool,

    /// Print locations
    #[arg(long)]
    locations: bool,

    /// Spell everything out in place: no aliases, and no resource section
    #[arg(long)]
    local_scope: bool,

    /// Leave out constants of more than N elements
    #[arg(long, value_name = "N")]
    elide: Option<u64>,

    /// Print only the op that defines this symbol, such as `main` or `@kernels::@gemm`
    #[arg(long, value_name = "NAME")]
    symbol: Option<String>,

    /// Fail on an op whose syntax is unknown and on opaque parts, instead of printing what can be said
    #[arg(long)]
    strict: bool,

    #[command(flatten)]
    load: LoadArgs,

    #[command(flatten)]
    module: ModuleChoice,
}

impl Args {
    pub fn run(self) -> Result {
        let locations = if self.locations { Locations::Read } else { Locations::Skipped };
        let load = LoadOptions { locations, ..self.load.options_for(&self.input)? };
        let input = self.module.open_as_filter(&self.input)?;
        let blame = |error| input.blame(error);
        // The process is about to end, which frees the IR faster.
        let document = ManuallyDrop::new(Document::load(input.bytes.clone(), &load).map_err(blame)?);
        let options = PrintOptions {
            generic: self.generic,
            locations: self.locations,
            local_scope: self.local_scope,
            strict: self.strict,
            elide: self.elide,
            root: self.symbol.map(|name| document.find_symbol(&name)).transpose().map_err(blame)?,
            ..PrintOptions::default()
        };
        output::write_from(&input, &self.output, Content::Text, |out| document.print(&options, out).map_err(blame))
    }
}
