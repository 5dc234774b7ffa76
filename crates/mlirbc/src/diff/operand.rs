//! One of the two files, loaded.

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
        let document = Document::load(bytes.clone(), &LoadOptions { implicit_module, ..options.clone() })?;
        Ok(Self { bytes, document })
    }
}
