//! The commands. Each module has an `Args` with a `run` method.

mod completions;

use clap::Subcommand;

use crate::failure::Result;

// Deferred, so that only the arguments of the command in use are built.
#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Print a completion script for a shell
    Completions(completions::Args),
}

impl Command {
    pub fn run(self) -> Result {
        match self {
            Self::Completions(args) => args.run(),
        }
    }
}
