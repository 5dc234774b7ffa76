//! Why a command failed, and how that is shown.

use std::fmt::{self, Display};
use std::io::{self, Write};

use anstyle::Style;
use mlirbc::{Error, Escaped, Place};
use unicode_width::UnicodeWidthStr;

use crate::terminal::Palette;

pub type Result<T = (), E = Failure> = std::result::Result<T, E>;

#[derive(Debug)]
pub enum Failure {
    /// Something is wrong with a file.
    File { name: String, error: Error },
    /// Another program failed on a file, and `said` these lines.
    Command { name: String, cause: String, said: Vec<String> },
    /// Writing failed. [`crate::output`] adds the name of the file.
    Write(io::Error),
    /// Something is wrong that belongs to no file.
    Message(String),
    /// The command line cannot mean anything.
    Usage(String),
    /// The command has already said what is wrong.
    Reported,
}

impl Failure {
    /// A fault of the file that is called `name` in messages.
    pub fn in_file(name: impl Display, error: impl Into<Error>) -> Self {
        Self::File { name: name.to_string(), error: error.into() }
    }

    pub fn exit_code(&self) -> i32 {
        if matches!(self, Self::Usage(_)) { 2 } else { 1 }
    }

    /// Writes the message to standard error, in one piece.
    pub fn report(&self) {
        // If standard error is gone, the exit status is all that can be said.
        let _ = io::stderr().write_all(self.render(Palette::stderr()).as_bytes());
    }

    /// The message, as whole lines.
    pub fn render(&self, palette: Palette) -> String {
        Rendered { failure: self, palette }.to_string()
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Write(error)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Table(table) => {
                Self::in_file(format!("{}:{}", table.file, table.line), Error::Refused(table.message))
            }
            error => Self::Message(error.to_string()),
        }
    }
}

/// Reports each failure but the last, which it returns.
pub fn report_all(results: impl IntoIterator<Item = Result>) -> Result {
    let last = results.into_iter().filter_map(Result::err).reduce(|earlier, later| {
        earlier.report();
        later
    });
    last.map_or(Ok(()), Err)
}

struct Rendered<'a> {
    failure: &'a Failure,
    palette: Palette,
}

impl Display for Rendered<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (error, note) = ((self.palette.bad, "error"), (self.palette.accent, "note"));
        match self.failure {
            Failure::File { name, error: Error::Text(diagnostic) } => {
                self.remark(f, name, Some(&diagnostic.place), error, &diagnostic.message)?;
                diagnostic
                    .notes
                    .iter()
                    .try_for_each(|other| self.remark(f, name, other.place.as_ref(), note, &other.message))?;
                let Some(profile) = diagnostic.profiles.first() else { return Ok(()) };
                self.remark(f, name, None, note, &format_args!("`--from {profile}` reads the text in that profile"))
            }
            Failure::File { name, error: cause @ Error::Wrapped(_) } => {
                self.remark(f, name, None, error, cause)?;
                self.remark(f, name, None, note, &"`mlirbc convert --module N -o OUT` takes one out; `print`, `inspect` and others take `--module N` too")
            }
            Failure::File { name, error: cause @ Error::Ambiguous(_) } => {
                self.remark(f, name, None, error, cause)?;
                self.remark(f, name, None, note, &"choose with --from")
            }
            Failure::File { name, error: cause @ Error::FalseProducer { target: Some(target), .. } } => {
                self.remark(f, name, None, error, cause)?;
                self.remark(f, name, None, note, &format_args!("`--target {target}` writes such a file"))
            }
            Failure::File { name, error: cause } => self.remark(f, name, None, error, cause),
            Failure::Command { name, cause, said } => {
                self.remark(f, name, None, error, cause)?;
                said.iter().try_for_each(|line| writeln!(f, "  | {}", Escaped(line.as_bytes())))
            }
            Failure::Write(cause) => self.remark(f, "mlirbc", None, error, cause),
            Failure::Message(cause) | Failure::Usage(cause) => self.remark(f, "mlirbc", None, error, cause),
            Failure::Reported => Ok(()),
        }
    }
}

impl Rendered<'_> {
    /// `file:line:column: label: message`, then the source line and a caret.
    fn remark(
        &self,
        f: &mut fmt::Formatter<'_>,
        file: &str,
        place: Option<&Place>,
        (style, label): (Style, &str),
        message: &dyn Display,
    ) -> fmt::Result {
        let Palette { strong, dim, .. } = self.palette;
        let position = place.map(|place| format!(":{}:{}", place.line, place.column)).unwrap_or_default();
        let message = message.to_string();
        let (file, message) = (Escaped(file.as_bytes()), Escaped(message.as_bytes()));
        writeln!(f, "{strong}{file}{position}:{strong:#} {style}{label}:{style:#} {message}")?;
        let Some(Place { line, before, after, .. }) = place else { return Ok(()) };
        let gutter = line.to_string().len().max(4);
        writeln!(f, "{dim}{line:>gutter$} |{dim:#} {before}{after}")?;
        writeln!(f, "{dim}{:gutter$} |{dim:#} {:indent$}{style}^{style:#}", "", "", indent = before.width())
    }
}
