//! What `diff` and `check` share: the flags of a comparison, and its findings on a terminal.

use std::io::{self, Write};

use mlirbc::diff::{Cause, Diff, DiffOptions};

use crate::terminal::Palette;

#[derive(clap::Args)]
pub struct CompareArgs {
    /// Kinds of difference that do not count, with commas between
    #[arg(long, value_name = "KINDS", value_delimiter = ',')]
    ignore: Vec<Ignorable>,

    /// How many findings of each kind to show
    #[arg(long, value_name = "N", default_value_t = DiffOptions::default().limit)]
    limit: usize,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Ignorable {
    Producer,
    Locations,
    UseOrder,
    Version,
    Encoding,
}

impl CompareArgs {
    pub fn options(&self) -> DiffOptions {
        let ignore = self.ignore.iter().map(|kind| match kind {
            Ignorable::Producer => Cause::Producer,
            Ignorable::Locations => Cause::Locations,
            Ignorable::UseOrder => Cause::UseOrder,
            Ignorable::Version => Cause::Version,
            Ignorable::Encoding => Cause::Encoding,
        });
        DiffOptions { ignore: ignore.collect(), limit: self.limit }
    }
}

/// Writes the findings with each line after `indent`.
pub fn write(out: &mut dyn Write, diff: &Diff, indent: &str, palette: Palette) -> io::Result<()> {
    for line in diff.to_string().lines() {
        let style = match line.get(..3) {
            Some("  -") => palette.bad,
            Some("  +") => palette.good,
            _ if line.starts_with(' ') => palette.dim,
            _ => palette.strong,
        };
        writeln!(out, "{indent}{style}{line}{style:#}")?;
    }
    Ok(())
}
