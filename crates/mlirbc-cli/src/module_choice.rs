//! Finding the module in a file that may be a wrapper.

use std::ops::Range;
use std::path::Path;

use mlirbc::{Error, Wrapper};

use crate::failure::{Failure, Result};
use crate::input::{Input, TEXT_EXTENSION, has_extension, is_standard_stream};

// Which module of a file is read.
#[derive(clap::Args, Default)]
#[command(next_help_heading = "Reading")]
pub struct ModuleChoice {
    /// Read this module, counted from 0, of a file that holds several, such as a jax.export
    #[arg(long, value_name = "N", conflicts_with = "offset")]
    module: Option<usize>,

    /// Read the bytecode that starts at this byte of a larger file
    #[arg(long, value_name = "N")]
    offset: Option<usize>,
}

impl ModuleChoice {
    /// Opens `path`, and narrows it to the chosen module, or to the only one, if it is a wrapper.
    pub fn open(&self, path: &Path) -> Result<Input> {
        self.open_with(path, has_extension(path, TEXT_EXTENSION))
    }

    /// As [`Self::open`], but empty standard input is an empty module, as it is to mlir-opt.
    pub fn open_as_filter(&self, path: &Path) -> Result<Input> {
        self.open_with(path, has_extension(path, TEXT_EXTENSION) || is_standard_stream(path))
    }

    /// No text is a valid module, but an empty file of any other kind is what a failed write leaves.
    fn open_with(&self, path: &Path, is_text: bool) -> Result<Input> {
        let input = Input::open(path)?;
        // Git compares a new file with `/dev/null`.
        if input.bytes.is_empty() && !is_text && path != "/dev/null" {
            return Err(input.blame(Error::OtherFormat("empty")));
        }
        match self.range_in(&input.bytes) {
            Ok(range) => Ok(input.narrowed(range)),
            Err(error) => Err(input.blame(error)),
        }
    }

    /// Whether a flag names the module.
    pub fn is_given(&self) -> bool {
        self.module.or(self.offset).is_some()
    }

    fn range_in(&self, bytes: &[u8]) -> mlirbc::Result<Range<usize>> {
        if let Some(offset) = self.offset {
            return mlirbc::module_at(bytes, offset);
        }
        let wrapper = if self.module.is_some() { Wrapper::search(bytes) } else { Wrapper::find(bytes) };
        match (wrapper, self.module) {
            (None, None | Some(0)) => Ok(0..bytes.len()),
            (None, Some(number)) => Err(Error::Refused(format!("there is no module {number}: the file wraps none"))),
            (Some(wrapper), None) if wrapper.modules.len() > 1 => Err(Error::Wrapped(wrapper)),
            (Some(wrapper), number) => {
                let number = number.unwrap_or(0);
                let absent = || Error::Refused(format!("there is no module {number}: the file is {wrapper}"));
                wrapper.modules.get(number).map(|module| module.range()).ok_or_else(absent)
            }
        }
    }

    /// Refuses to edit a wrapper's module unless it was asked for, since the output lacks the wrapper.
    pub fn require_given_for(&self, input: &Input) -> Result {
        if self.is_given() || !input.is_narrowed() {
            return Ok(());
        }
        let reason = "the file wraps its module, and only the module can be written; ask for that with `--module 0`";
        Err(Failure::in_file(input.name(), Error::Refused(reason.into())))
    }
}
