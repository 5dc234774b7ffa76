//! Flags that several commands share.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{self, Component, Path, PathBuf};

use clap::builder::{PossibleValue, TypedValueParser};
use mlirbc::{Dialects, Error, LoadOptions, SaveOptions, TABLE_EXTENSION, Table, Version};

use crate::failure::{Failure, Result};
use crate::input::{display_name, has_extension, is_standard_stream};

// Not doc comments: clap would take them for the description of each command that has these flags.
// How IR is read.
#[derive(clap::Args)]
#[command(next_help_heading = "Reading")]
pub struct LoadArgs {
    /// The profile that the input is in [default: found from the input]
    #[arg(long, value_name = "PROFILE", value_parser = ProfileParser)]
    from: Option<String>,

    /// A dialect table or a folder of them, used ahead of the profile's own; repeatable
    #[arg(long, value_name = "PATH")]
    dialects: Vec<PathBuf>,

    /// Know no shipped dialect but builtin, as mlir-minimal-opt does
    #[arg(long)]
    no_default_dialects: bool,

    /// The file name in locations [default: the path as typed]
    #[arg(long, value_name = "NAME", conflicts_with = "source_root")]
    source_name: Option<OsString>,

    /// Name each file in locations by its path from this folder
    #[arg(long, value_name = "DIR")]
    source_root: Option<PathBuf>,
}

impl LoadArgs {
    /// The options for the file at `path`.
    pub fn options_for(&self, path: &Path) -> Result<LoadOptions> {
        self.named(&self.options()?, path)
    }

    /// Reads the tables. A command with many inputs does this once, and calls [`Self::named`] for each.
    pub fn options(&self) -> Result<LoadOptions> {
        let mut tables = Vec::new();
        for path in &self.dialects {
            for file in table_files(path)? {
                let text = fs::read_to_string(&file).map_err(|error| Failure::in_file(file.display(), error))?;
                tables.push(Table::parse(file.display().to_string(), text).map_err(Error::from)?);
            }
        }
        let dialects =
            if self.no_default_dialects { Dialects::builtin_and(tables) } else { Dialects::shipped_and(tables) };
        if !self.dialects.is_empty() {
            // A faulty table is reported once, and not as the fault of every input.
            dialects.grammar(self.from.as_deref().unwrap_or(mlirbc::DEFAULT_PROFILE))?;
        }
        let execution = crate::execution::chosen().clone();
        Ok(LoadOptions { profile: self.from.clone(), dialects, execution, ..LoadOptions::default() })
    }

    /// `options` with the source name of the file at `path`.
    pub fn named(&self, options: &LoadOptions, path: &Path) -> Result<LoadOptions> {
        let as_typed = || if is_standard_stream(path) { display_name(path).into() } else { bytes_of(path) };
        Ok(LoadOptions { source_name: self.chosen_name(path)?.unwrap_or_else(as_typed), ..options.clone() })
    }

    /// The source name that the flags give the file at `path`, if they give one.
    pub fn chosen_name(&self, path: &Path) -> Result<Option<Vec<u8>>> {
        let Some(root) = self.source_root.as_ref().filter(|_| !is_standard_stream(path)) else {
            return Ok(self.source_name.as_ref().map(bytes_of));
        };
        let outside = || Failure::Usage(format!("{} is not inside --source-root {}", path.display(), root.display()));
        let relative = relative_path(path, root, normalized).or_else(|| relative_path(path, root, fs::canonicalize));
        relative.map(Some).ok_or_else(outside)
    }
}

// How bytecode is written.
#[derive(clap::Args)]
#[command(next_help_heading = "Writing")]
pub struct SaveArgs {
    /// The producer string [default: `fixed`, and the target's name unless that is mlir-22]
    #[arg(long, value_name = "TEXT")]
    producer: Option<OsString>,

    /// The version of the container, 0 to 6 [default: 6]
    #[arg(long, value_name = "N", value_parser = parse_version)]
    bytecode_version: Option<Version>,

    /// The profile to write for; for text, also the default of --from
    #[arg(long, value_name = "PROFILE", value_parser = ProfileParser)]
    target: Option<String>,

    /// Write IR even if it is not valid
    #[arg(long)]
    no_verify: bool,
}

impl SaveArgs {
    pub fn options(&self) -> SaveOptions {
        let producer = self.producer.as_ref().map(bytes_of);
        SaveOptions {
            target: self.target.clone(),
            producer,
            version: self.bytecode_version,
            verify: !self.no_verify,
            ..SaveOptions::default()
        }
    }
}

pub fn parse_version(text: &str) -> Result<Version, String> {
    text.parse().ok().and_then(Version::new).ok_or_else(|| format!("the versions are 0 to {}", Version::LATEST))
}

pub fn bytes_of(text: impl AsRef<OsStr>) -> Vec<u8> {
    text.as_ref().as_encoded_bytes().to_vec()
}

/// Takes the name of any profile. The help lists them, with one line for all versions of StableHLO.
#[derive(Clone)]
struct ProfileParser;

impl TypedValueParser for ProfileParser {
    type Value = String;

    fn parse_ref(
        &self,
        command: &clap::Command,
        arg: Option<&clap::Arg>,
        value: &OsStr,
    ) -> Result<String, clap::Error> {
        let known = |name: &str| mlirbc::require_profile(name).map(|()| name.to_owned());
        known.parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(mlirbc::profile_names().chain(["stablehlo-X.Y.Z"]).map(PossibleValue::new)))
    }
}

/// The file itself, or the tables of a folder in the order of their names.
fn table_files(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let entries = fs::read_dir(path).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> = entries.map_err(|error| Failure::in_file(path.display(), error))?;
    files.retain(|file| has_extension(file, TABLE_EXTENSION));
    files.sort();
    if files.is_empty() {
        return Err(Failure::Message(format!("{} holds no .{TABLE_EXTENSION} file", path.display())));
    }
    Ok(files)
}

/// The way from `root` to `path`, with the same separator on every system.
fn relative_path<'p>(
    path: &'p Path,
    root: &'p Path,
    resolve: fn(&'p Path) -> std::io::Result<PathBuf>,
) -> Option<Vec<u8>> {
    let path = resolve(path).ok()?;
    let parts: Vec<_> = path.strip_prefix(resolve(root).ok()?).ok()?.iter().map(bytes_of).collect();
    Some(parts.join(&b'/'))
}

/// An absolute path without `..`, in which symbolic links keep their names.
fn normalized(path: &Path) -> std::io::Result<PathBuf> {
    let mut normal = PathBuf::new();
    for component in path::absolute(path)?.components() {
        if component == Component::ParentDir {
            normal.pop();
        } else {
            normal.push(component);
        }
    }
    Ok(normal)
}
