//! `mlirbc diff`

use std::path::PathBuf;

use mlirbc::diff::{self, Diff, Side};
use serde::Serialize;

use crate::failure::{Failure, Result};
use crate::findings::{self, CompareArgs};
use crate::input::is_standard_stream;
use crate::module_choice::ModuleChoice;
use crate::options::LoadArgs;
use crate::output;
use crate::terminal::Palette;

const EXAMPLES: &str = "\
Prints nothing and exits with 0 if the files are the same. Text that is compared with bytecode is
first converted with that file's producer, version, profile and source name.

Examples:
  mlirbc diff old.mlirbc new.mlirbc
  mlirbc diff --ignore producer,locations old.mlirbc new.mlirbc
  git show HEAD:model.mlirbc | mlirbc diff - model.mlirbc";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The old file, text or bytecode
    old: PathBuf,

    /// The new file
    new: PathBuf,

    /// Print the findings as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    compare: CompareArgs,

    #[command(flatten)]
    load: LoadArgs,
}

#[derive(Serialize)]
struct Report<'a> {
    equal: bool,
    #[serde(flatten)]
    diff: &'a Diff,
}

impl Args {
    pub fn run(self) -> Result {
        if is_standard_stream(&self.old) && is_standard_stream(&self.new) {
            return Err(Failure::Usage("only one of the files can be standard input".into()));
        }
        let only_module = ModuleChoice::default();
        let (old, new) = (only_module.open(&self.old)?, only_module.open(&self.new)?);
        let text = if mlirbc::is_bytecode(&new.bytes) { &self.old } else { &self.new };
        let diff =
            diff::compare(old.bytes.clone(), new.bytes.clone(), &self.load.options_for(text)?, &self.compare.options())
                .map_err(|failure| match failure.side {
                    Side::Old => old.blame(failure.error),
                    Side::New => new.blame(failure.error),
                })?;
        output::print(|out| {
            if self.json {
                return Ok(output::json(out, &Report { equal: diff.is_empty(), diff: &diff })?);
            }
            Ok(findings::write(out, &diff, "", Palette::stdout())?)
        })?;
        if diff.is_empty() { Ok(()) } else { Err(Failure::Reported) }
    }
}
