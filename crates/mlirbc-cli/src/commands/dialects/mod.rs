//! `mlirbc dialects`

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
    /// Make dialect tables from ODS, and report what they cannot express
    Import(import::Args),
}

impl Args {
    pub fn run(self) -> Result {
        match self.action {
            Action::List(args) => args.run(),
            Action::Import(args) => args.run(),
        }
    }
}
