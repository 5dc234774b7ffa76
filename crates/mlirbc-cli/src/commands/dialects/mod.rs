//! `mlirbc dialects`

mod coverage;
mod import;
mod list;

use crate::failure::Result;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Show the known dialects, and how much of their custom syntax is supported
    List(list::Args),
    /// Rank what the tables lack by how many of some files it blocks
    Coverage(coverage::Args),
    /// Make dialect tables from ODS, and report what they cannot express
    Import(import::Args),
}

impl Args {
    pub fn run(self) -> Result {
        match self.action {
            Action::List(args) => args.run(),
            Action::Coverage(args) => args.run(),
            Action::Import(args) => args.run(),
        }
    }
}
