//! `mlirbc completions`

use clap::CommandFactory;
use clap_complete::{Generator, Shell};

use crate::failure::Result;
use crate::{Cli, output};

const EXAMPLES: &str = "\
Examples:
  mlirbc completions bash > ~/.local/share/bash-completion/completions/mlirbc
  mlirbc completions fish > ~/.config/fish/completions/mlirbc.fish";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The shell to complete for
    shell: Shell,
}

impl Args {
    pub fn run(self) -> Result {
        let mut command = Cli::command().bin_name("mlirbc");
        command.build();
        output::print(|out| Ok(self.shell.try_generate(&command, out)?))
    }
}
