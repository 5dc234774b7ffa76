//! `mlirbc dialects coverage`

use std::path::PathBuf;

use mlirbc::{Blockers, Escaped};

use crate::commands::check::cases::files_at;
use crate::failure::Result;
use crate::input::Input;
use crate::options::LoadArgs;
use crate::output;

const EXAMPLES: &str = "\
Each line gives how many files something blocks, what it is, and the first of those files.

Examples:
  mlirbc dialects coverage test --dialects imported --dialects patch.table";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Files, or folders to search for .mlir and .mlirbc files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    load: LoadArgs,
}

impl Args {
    pub fn run(self) -> Result {
        let options = self.load.options()?;
        let mut files = self.paths.iter().map(|path| files_at(path)).collect::<Result<Vec<_>>>()?.concat();
        files.sort();
        files.dedup();
        let (mut blockers, mut read) = (Blockers::default(), 0);
        for file in &files {
            let input = Input::open(file)?;
            read += usize::from(blockers.add(&input.name(), &input.bytes, &options)?);
        }
        output::print(|out| {
            for blocker in blockers.ranked() {
                let (cause, first) = (Escaped(blocker.cause.as_bytes()), Escaped(blocker.files[0].as_bytes()));
                writeln!(out, "{:5}  {cause} ({first})", blocker.files.len())?;
            }
            Ok(writeln!(out, "{read} of {} files can be read", files.len())?)
        })
    }
}
