//! Colour, and the standard streams as files.

use std::fs::File;
use std::io::{self, Write};

use anstream::stream::RawStream;
use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};

/// The styles of everything that is printed. Without colour they print as nothing: `{bad}text{bad:#}`.
#[derive(Clone, Copy, Default)]
pub struct Palette {
    pub strong: Style,
    pub dim: Style,
    pub accent: Style,
    pub good: Style,
    pub bad: Style,
}

impl Palette {
    pub fn stdout() -> Self {
        Self::of(&io::stdout())
    }

    pub fn stderr() -> Self {
        Self::of(&io::stderr())
    }

    fn of(stream: &impl RawStream) -> Self {
        if AutoStream::choice(stream) == ColorChoice::Never {
            return Self::default();
        }
        Self {
            strong: Style::new().bold(),
            dim: Style::new().dimmed(),
            accent: AnsiColor::Cyan.on_default(),
            good: AnsiColor::Green.on_default(),
            bad: AnsiColor::Red.on_default(),
        }
    }
}

/// Applies `--color`.
pub fn choose_color(choice: clap::ColorChoice) {
    match choice {
        clap::ColorChoice::Auto => {}
        clap::ColorChoice::Always => ColorChoice::Always.write_global(),
        clap::ColorChoice::Never => ColorChoice::Never.write_global(),
    }
}

/// A standard stream as a file, which can be mapped and has no line buffer.
#[cfg(unix)]
pub fn as_file(stream: impl std::os::fd::AsFd) -> io::Result<File> {
    stream.as_fd().try_clone_to_owned().map(File::from)
}

/// A standard stream as a file, which can be mapped and has no line buffer.
#[cfg(windows)]
pub fn as_file(stream: impl std::os::windows::io::AsHandle) -> io::Result<File> {
    stream.as_handle().try_clone_to_owned().map(File::from)
}

/// Writes a remark to standard error. One that cannot be shown is no reason to stop.
pub fn note(text: impl std::fmt::Display) {
    let accent = Palette::stderr().accent;
    let _ = writeln!(io::stderr(), "{accent}note:{accent:#} {text}");
}
