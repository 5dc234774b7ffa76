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
            Self::Convert(args) => apart(|| args.run()),
            Self::Print(args) => apart(|| args.run()),
            Self::Inspect(args) => apart(|| args.run()),
            Self::Dump(args) => apart(|| args.run()),
            Self::Diff(args) => apart(|| args.run()),
            Self::Check(args) => apart(|| args.run()),
            Self::Verify(args) => apart(|| args.run()),
            Self::Strip(args) => apart(|| args.run()),
            Self::Resources(args) => apart(|| args.run()),
            Self::Dialects(args) => apart(|| args.run()),
            Self::Opt(args) => apart(|| args.run()),
            Self::Completions(args) => apart(|| args.run()),
        }
    }
}

/// Keeps a command a function of its own, so that running it touches no other's code and stack.
#[inline(never)]
fn apart(command: impl FnOnce() -> Result) -> Result {
    command()
}
