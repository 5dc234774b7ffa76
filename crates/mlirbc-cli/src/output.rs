//! Writing files, whole or not at all.

use std::fs::{self, File, OpenOptions, Permissions};
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::failure::{Failure, Result};
use crate::input::is_standard_stream;
use crate::progress::Metered;
use crate::terminal;
use crate::write_behind::WriteBehind;

/// Linux follows no more symbolic links than this either.
const MOST_LINKS: usize = 40;

/// What is written, which decides whether a terminal may get it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    Text,
    Binary,
}

/// Lets `fill` write text to standard output.
pub fn print(fill: impl FnOnce(&mut dyn Write) -> Result) -> Result {
    write(Path::new("-"), Content::Text, fill)
}

/// Writes `value` as indented JSON, and ends the line.
pub fn json(out: &mut dyn Write, value: &impl serde::Serialize) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, value)?;
    writeln!(out)
}

/// Lets `fill` write the file at `path`; `-` is standard output.
///
/// A regular file is replaced only once `fill` has succeeded, so it may be the file that `fill` reads. A pipe that
/// closes early is no failure.
pub fn write(path: &Path, content: Content, fill: impl FnOnce(&mut dyn Write) -> Result) -> Result {
    match try_write(path, content, fill) {
        Err(Failure::Write(error)) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        Err(Failure::Write(error)) if is_standard_stream(path) => Err(Failure::in_file("<stdout>", error)),
        Err(Failure::Write(error)) => Err(Failure::in_file(path.display(), error)),
        result => result,
    }
}

fn try_write(path: &Path, content: Content, fill: impl FnOnce(&mut dyn Write) -> Result) -> Result {
    let (file, replacement) = open(path)?;
    if content == Content::Binary && replacement.is_none() && file.is_terminal() {
        return Err(Failure::Usage("binary output would go to the terminal; redirect it, or use `-o FILE`".into()));
    }
    let mut out = WriteBehind::new(Metered::new(file, replacement.is_some()));
    fill(&mut out)?;
    out.finish()?;
    Ok(replacement.map_or(Ok(()), Replacement::commit)?)
}

/// Opens a stream itself, and a regular file's replacement.
fn open(path: &Path) -> io::Result<(File, Option<Replacement>)> {
    if is_standard_stream(path) {
        return Ok((terminal::as_file(io::stdout())?, None));
    }
    // Opening what is there refuses a read-only file, as writing into it would.
    let existing = match OpenOptions::new().append(true).open(path) {
        Ok(file) => Some((file.metadata()?, file)),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let target = follow_links(path);
    let permissions = match existing {
        Some((metadata, file)) if !metadata.is_file() || is_descriptor(&target) => return Ok((file, None)),
        existing => existing.map(|(metadata, _)| metadata.permissions()),
    };
    Replacement::begin(target, permissions).map(|(file, replacement)| (file, Some(replacement)))
}

/// The path that a chain of symbolic links ends at, which need not exist.
fn follow_links(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        match fs::read_link(&path) {
            Ok(next) if !is_descriptor(&path) => path = folder_of(&path).join(next),
            _ => break,
        }
    }
    path
}

/// Whether `path` stands for a file that the shell has opened, as `/dev/stdout` does.
fn is_descriptor(path: &Path) -> bool {
    path.starts_with("/dev/fd") || path.starts_with("/proc")
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// A hidden file beside the target. Dropping it deletes it.
struct Replacement {
    temporary: TempPath,
    target: PathBuf,
}

impl Replacement {
    fn begin(target: PathBuf, permissions: Option<Permissions>) -> io::Result<(File, Self)> {
        let (file, temporary) = tempfile::Builder::new()
            .prefix(".mlirbc-")
            .make_in(folder_of(&target), |path| File::create_new(path))?
            .into_parts();
        if let Some(permissions) = permissions {
            file.set_permissions(permissions)?;
        }
        Ok((file, Self { temporary, target }))
    }

    fn commit(self) -> io::Result<()> {
        Ok(self.temporary.persist(&self.target)?)
    }
}
