//! Writing files, whole or not at all.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};

use crate::escaping::{Escaping, Notation};
use crate::failure::{Failure, Result};
use crate::input::{Input, is_standard_stream};
use crate::progress::Metered;
use crate::replacement::{Replacement, folder_of};
use crate::terminal;
use crate::write_behind::WriteBehind;

/// Linux follows no more symbolic links than this either.
const MOST_LINKS: usize = 40;

/// What is written, which decides how a terminal gets it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    /// The program's own words, in which all that came from a file has been escaped. It may have colours.
    Report,
    /// A terminal gets it escaped.
    Text,
    /// A terminal does not get it.
    Binary,
    /// Binary too, and not IR. What it replaces is not searched for modules, since that may be gigabytes of weights.
    Weights,
}

/// Lets `fill` write a report to standard output.
pub fn print(fill: impl FnOnce(&mut dyn Write) -> Result) -> Result {
    write(Path::new("-"), Content::Report, fill)
}

/// Writes `value` as indented JSON, and ends the line.
pub fn json(out: &mut dyn Write, value: &impl serde::Serialize) -> io::Result<()> {
    let mut out = Escaping::new(out, Notation::Json);
    serde_json::to_writer_pretty(&mut out, value)?;
    writeln!(out)
}

/// Lets `fill` write the file at `path`; `-` is standard output.
///
/// A regular file is replaced only once `fill` has succeeded, and never if it is a wrapper. A pipe that closes early is no failure.
pub fn write(path: &Path, content: Content, fill: impl FnOnce(&mut dyn Write) -> Result) -> Result {
    name_failure(path, try_write(None, path, content, fill))
}

/// As [`write`], for what is made from `input`. It fails if that changes meanwhile, and it may replace it.
pub fn write_from(input: &Input, path: &Path, content: Content, fill: impl FnOnce(&mut dyn Write) -> Result) -> Result {
    name_failure(path, try_write(Some(input), path, content, fill))
}

fn name_failure(path: &Path, result: Result) -> Result {
    match result {
        Err(Failure::Write(error)) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        Err(Failure::Write(error)) if is_standard_stream(path) => Err(Failure::in_file("<stdout>", error)),
        Err(Failure::Write(error)) => Err(Failure::in_file(path.display(), error)),
        result => result,
    }
}

fn try_write(
    input: Option<&Input>,
    path: &Path,
    content: Content,
    fill: impl FnOnce(&mut dyn Write) -> Result,
) -> Result {
    let existing = open_existing(path)?;
    let replaced_input = input.filter(|input| existing.as_ref().is_some_and(|file| input.is_from(file)));
    replaced_input.map_or(Ok(()), Input::allow_overwriting)?;
    let fill = |out: &mut dyn Write| {
        let filled = fill(out);
        input.map_or(Ok(()), Input::require_unchanged).and(filled)
    };

    let (target, old) = (follow_links(path), existing.as_ref().map(File::metadata).transpose()?);
    let is_stream =
        is_standard_stream(path) || is_descriptor(&target) || old.as_ref().is_some_and(|old| !old.is_file());
    if let Some(stream) = existing.filter(|_| is_stream) {
        return write_stream(stream, content, fill);
    }
    // A file that cannot be read may still be written.
    if old.is_some()
        && replaced_input.is_none()
        && content != Content::Weights
        && let Ok(old) = Input::open(path)
    {
        old.allow_overwriting()?;
    }
    let replacement = Replacement::begin(target, old.as_ref())?;
    write_all(Metered::new(replacement.writer()), fill)?;
    // Any other file can be made again, and a sync takes longer than a small conversion.
    if replaced_input.is_some() {
        replacement.sync()?;
    }
    Ok(replacement.commit()?)
}

fn write_stream(stream: File, content: Content, fill: impl FnOnce(&mut dyn Write) -> Result) -> Result {
    match content {
        Content::Binary | Content::Weights if stream.is_terminal() => {
            Err(Failure::Usage("binary output would go to the terminal; redirect it, or use `-o FILE`".into()))
        }
        Content::Text if stream.is_terminal() => write_all(stream, |out| {
            let mut out = Escaping::new(out, Notation::Mlir);
            fill(&mut out)?;
            Ok(out.flush()?)
        }),
        _ => write_all(stream, fill),
    }
}

fn write_all(file: impl Write + Send + 'static, fill: impl FnOnce(&mut dyn Write) -> Result) -> Result {
    let mut out = WriteBehind::new(file);
    fill(&mut out)?;
    Ok(out.finish()?)
}

/// Opens what is at `path`, which refuses a read-only file as writing into it would.
fn open_existing(path: &Path) -> io::Result<Option<File>> {
    if is_standard_stream(path) {
        return terminal::as_file(io::stdout()).map(Some);
    }
    match OpenOptions::new().append(true).open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        opened => opened.map(Some),
    }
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
