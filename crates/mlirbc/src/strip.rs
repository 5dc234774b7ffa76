//! Removing locations and the data of resources.

use bytes::Bytes;
use mlirbc_container::{Container, Rewrite, is_bytecode};

use crate::{Bytecode, Document, LoadOptions, Result, SaveOptions};

/// What [`strip`] removes.
#[derive(Clone, Copy, Debug, Default)]
pub struct StripOptions {
    /// See [`Document::strip_locations`].
    pub locations: bool,
    /// See [`Document::strip_resources`].
    pub resources: bool,
}

/// Strips text or bytecode, as `mlirbc strip` does. Bytecode keeps its producer and version, and if it keeps its
/// locations too it is not decoded, so that works on any file.
pub fn strip<'a>(input: &'a Bytes, load: &LoadOptions, what: StripOptions) -> Result<Bytecode<'a>> {
    let (mut load, mut save) = (load.clone(), SaveOptions::default());
    if is_bytecode(input) {
        let container = Container::read(input)?;
        if !what.locations {
            return Ok(Rewrite { producer: None, drop_blobs: what.resources }.apply(&container)?.into());
        }
        load.implicit_module = false;
        (save.producer, save.version) = (Some(container.producer.to_vec()), Some(container.version));
    }
    let mut document = Document::load(input.clone(), &load)?;
    if what.locations {
        document.strip_locations()?;
    }
    if what.resources {
        document.strip_resources();
    }
    document.save(&save)
}

impl Document {
    /// Drops the bytes of all blobs. A dialect's blob keeps its key, and an external one goes altogether.
    pub fn strip_resources(&mut self) {
        mlirbc_transform::strip_resources(&mut self.module);
    }

    /// Makes every location unknown, those inside attributes too, and blanks the file names of LLVM debug info.
    ///
    /// Fails, naming the place, if a source path may be left in something that cannot be changed.
    pub fn strip_locations(&mut self) -> Result<()> {
        mlirbc_transform::strip_locations(&mut self.module, &self.grammar).map_err(|error| self.refuse(error.op, error))
    }
}
