//! The commands. Each module has an `Args` with a `run` method.

mod check;
mod completions;
mod convert;
mod dialects;
mod diff;
mod dump;
mod inspect;
pub mod opt;
mod print;
mod resources;
mod strip;
mod verify;

use clap::Subcommand;

use crate::failure::Result;

// Deferred, so that only the arguments of the command in use are built.
#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Write bytecode
    Convert(convert::Args),
    /// Write text
    Print(print::Args),
    /// Show who wrote a file, what it holds and where its bytes go
    Inspect(inspect::Args),
    /// Show every byte beside its meaning
    Dump(dump::Args),
    /// Explain how two files differ
    Diff(diff::Args),
    /// Compare each X.mlir with its golden file X.mlirbc
    Check(check::Args),
    /// Check that IR is valid
    Verify(verify::Args),
    /// Remove locations or the data of resources
    Strip(strip::Args),
    /// List resources, or extract their blobs
    Resources(resources::Args),
    /// List the known dialects, or import one from ODS
    Dialects(dialects::Args),
    /// Read and write IR with the flags of mlir-opt
    Opt(opt::Args),
    /// Print a completion script for a shell
    Completions(completions::Args),
}

impl Command {
    pub fn run(self) -> Result {
        match self {
            Self::Convert(args) => args.run(),
            Self::Print(args) => args.run(),
            Self::Inspect(args) => args.run(),
            Self::Dump(args) => args.run(),
            Self::Diff(args) => args.run(),
            Self::Check(args) => args.run(),
            Self::Verify(args) => args.run(),
            Self::Strip(args) => args.run(),
            Self::Resources(args) => args.run(),
            Self::Dialects(args) => args.run(),
            Self::Opt(args) => args.run(),
            Self::Completions(args) => args.run(),
        }
    }
}
