//! Removing locations and the data of resources.

use bytes::Bytes;
use mlirbc_container::{Container, Rewrite, is_bytecode};

use crate::load::read_to_rewrite;
use crate::{Bytecode, Document, Error, Escaped, LoadOptions, Result, SaveOptions};

/// What [`strip`] removes.
#[derive(Clone, Copy, Debug, Default)]
pub struct StripOptions {
    /// See [`Document::strip_locations`].
    pub locations: bool,
    /// See [`Document::strip_resources`].
    pub resources: bool,
}

/// Strips text or bytecode, as `mlirbc strip` does. Bytecode keeps its encoding, and if it keeps its
/// locations too it is not decoded, so that works on any file.
pub fn strip<'a>(input: &'a Bytes, load: &LoadOptions, what: StripOptions) -> Result<Bytecode<'a>> {
    let mut document = match is_bytecode(input) {
        true if !what.locations => {
            return Ok(Rewrite { producer: None, drop_blobs: what.resources }.apply(&Container::read(input)?)?.into());
        }
        true => read_to_rewrite(input, load)?,
        false => Document::load(input.clone(), load)?,
    };
    if what.locations {
        document.strip_locations()?;
    }
    if what.resources {
        document.strip_resources();
    }
    // A file's producer may have other rules than its profile, and stripping breaks none.
    document.save(&SaveOptions { verify: !is_bytecode(input), ..SaveOptions::default() })
}

impl Document {
    /// Drops the bytes of all blobs. A dialect's blob keeps its key, and an external one goes altogether.
    pub fn strip_resources(&mut self) {
        mlirbc_transform::strip_resources(&mut self.module);
    }

    /// Makes every location unknown, those inside attributes too, and blanks the paths in LLVM debug info.
    ///
    /// Fails, naming the place, if a source path may be left in something that cannot be changed. Saving
    /// fails too, if a path that was removed is still anywhere in the bytes.
    pub fn strip_locations(&mut self) -> Result<()> {
        let stripped = mlirbc_transform::strip_locations(&mut self.module, &self.grammar);
        self.stripped_paths.push(stripped.map_err(|error| self.refuse(error.op, error))?);
        Ok(())
    }

    /// Fails if a path that was stripped is anywhere in a file, be it in numeric data, a resource or a name.
    pub(crate) fn refuse_stripped_paths(&self, file: &Bytecode<'_>) -> Result<()> {
        for paths in &self.stripped_paths {
            if let Some(path) = paths.find_in_output(|out| file.write_to(out))? {
                let path = Escaped(&path);
                let cause = format!("the source path \"{path}\" is also in a constant, a resource or a name");
                return Err(Error::Refused(format!("cannot strip every location: {cause}")));
            }
        }
        Ok(())
    }
}
