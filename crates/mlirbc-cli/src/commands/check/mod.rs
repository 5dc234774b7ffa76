//! `mlirbc check`

pub mod cases;
mod converter;
mod report;
mod template;

use std::path::PathBuf;

use bytes::Bytes;
use mlirbc::LoadOptions;
use mlirbc::diff::{self, Diff, Side};
use mlirbc::golden::{self, Settings};

use self::cases::Case;
use self::report::Format;
use crate::failure::{Failure, Result};
use crate::findings::CompareArgs;
use crate::input::Input;
use crate::options::{LoadArgs, SaveArgs, bytes_of};
use crate::output::{self, Content};
use crate::progress;

const EXAMPLES: &str = "\
The producer, version, profile and source name come from each golden file, unless flags give them.
A missing golden file, one without a source, and finding nothing to check are failures.

Examples:
  mlirbc check tests/                       Check a folder and all below it
  mlirbc check tests/ --bless               Write the golden files that are missing or differ
  mlirbc check tests/ --format github       Annotate a pull request
  mlirbc check tests/ --run 'my-opt --emit-bytecode {}'";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Sources, golden files, or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Write the golden files that are missing or differ
    #[arg(long)]
    bless: bool,

    /// Convert with this shell command, which prints bytecode; {} is the source, else that is its standard input
    #[arg(long, value_name = "CMD")]
    #[arg(conflicts_with_all = ["producer", "bytecode_version", "target", "source_name", "source_root"])]
    run: Option<String>,

    /// The form of the report
    #[arg(long, default_value = "text")]
    format: Format,

    #[command(flatten)]
    compare: CompareArgs,

    #[command(flatten)]
    save: SaveArgs,

    #[command(flatten)]
    load: LoadArgs,
}

enum Outcome {
    Passed,
    /// The golden file was written.
    Blessed,
    Differs(Diff),
    /// The source has no golden file.
    Missing,
    /// The golden file has no source.
    Orphaned,
    /// The comparison could not be made.
    Error(Failure),
}

impl Outcome {
    fn is_failure(&self) -> bool {
        !matches!(self, Self::Passed | Self::Blessed)
    }
}

impl Args {
    pub fn run(self) -> Result {
        let cases = cases::find(&self.paths)?;
        let load = self.load.options()?;
        let outcomes = progress::map_files(&cases, |case| self.check(case, &load).unwrap_or_else(Outcome::Error));
        let results: Vec<_> = cases.into_iter().zip(outcomes).collect();
        output::print(|out| Ok(self.format.write(out, &results)?))?;
        if results.iter().any(|(_, outcome)| outcome.is_failure()) { Err(Failure::Reported) } else { Ok(()) }
    }

    fn check(&self, case: &Case, load: &LoadOptions) -> Result<Outcome> {
        let golden = case.golden.exists().then(|| Input::open(&case.golden)).transpose()?;
        match golden {
            Some(_) if !case.source.exists() => return Ok(Outcome::Orphaned),
            None if !self.bless => return Ok(Outcome::Missing),
            _ => {}
        }
        let source = Input::open(&case.source)?;
        let settings = Settings {
            load: LoadOptions { source_name: bytes_of(&case.source), ..load.clone() },
            source_name: self.load.chosen_name(&case.source)?,
            save: self.save.options(),
            diff: self.compare.options(),
        };
        let converted = self.run.as_deref().map(|command| converter::run(command, &source, load)).transpose()?;
        match golden.as_ref().map(|golden| compare(&source, converted.as_ref(), golden, &settings)) {
            Some(Ok(diff)) if diff.is_empty() => Ok(Outcome::Passed),
            Some(diff) if !self.bless => diff.map(Outcome::Differs),
            _ => {
                let existing = golden.as_ref().map(|golden| &golden.bytes);
                let regenerate = || golden::regenerate(&source.bytes, existing, &settings).map(Bytes::from);
                let bytes = converted.map_or_else(regenerate, Ok).map_err(|error| source.blame(error))?;
                output::write_from(golden.as_ref().unwrap_or(&source), &case.golden, Content::Binary, |out| {
                    Ok(out.write_all(&bytes)?)
                })?;
                Ok(Outcome::Blessed)
            }
        }
    }
}

/// Compares the golden file with what the user's command has `converted`, or else with our own conversion.
fn compare(source: &Input, converted: Option<&Bytes>, golden: &Input, settings: &Settings) -> Result<Diff> {
    let diff = match converted {
        Some(converted) => {
            mlirbc::require_bytecode(&golden.bytes).map_err(|error| golden.blame(error))?;
            diff::compare(golden.bytes.clone(), converted.clone(), &settings.load, &settings.diff)
        }
        None => golden::compare(source.bytes.clone(), golden.bytes.clone(), settings),
    };
    diff.map_err(|failure| match failure.side {
        Side::Old => golden.blame(failure.error),
        Side::New => source.blame(failure.error),
    })
}
