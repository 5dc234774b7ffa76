//! One of the two files, loaded.

use std::borrow::Cow;

use bytes::Bytes;
use mlirbc_container::is_bytecode;

use crate::{Document, LoadOptions, Result};

/// A file and its IR.
pub(crate) struct Operand {
    pub bytes: Bytes,
    pub document: Document,
}

impl Operand {
    pub fn load(bytes: Bytes, options: &LoadOptions) -> Result<Self> {
        let implicit_module = options.implicit_module && !is_bytecode(&bytes);
        let mut document = Document::load(bytes.clone(), &LoadOptions { implicit_module, ..options.clone() })?;
        // An artifact that is not all known as StableHLO is compared as it is stored.
        if let Ok(Cow::Owned(program)) = document.as_program() {
            document.module = program.module;
        }
        Ok(Self { bytes, document })
    }
}
