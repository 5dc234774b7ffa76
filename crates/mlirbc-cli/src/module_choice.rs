//! Finding the module in a file that may be a wrapper.

use std::ops::Range;
use std::path::Path;

use mlirbc::{Error, Wrapper};

use crate::failure::{Failure, Result};
use crate::input::{Input, TEXT_EXTENSION, has_extension};

pub const EMPTY: Error = Error::OtherFormat("empty");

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
        let input = Input::open(path)?;
        // No text is a valid module, but an empty file of any other kind is what a failed write leaves.
        if input.bytes.is_empty() && input.is_regular_file() && !has_extension(path, TEXT_EXTENSION) {
            return Err(input.blame(EMPTY));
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
