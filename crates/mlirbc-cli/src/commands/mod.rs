//! The commands. Each module has an `Args` with a `run` method.

mod completions;
mod dialects;

use clap::Subcommand;

use crate::failure::Result;

// Deferred, so that only the arguments of the command in use are built.
#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// List the known dialects, or import one from ODS
    Dialects(dialects::Args),
    /// Print a completion script for a shell
    Completions(completions::Args),
}

impl Command {
    pub fn run(self) -> Result {
        match self {
            Self::Dialects(args) => args.run(),
            Self::Completions(args) => args.run(),
        }
    }
}
