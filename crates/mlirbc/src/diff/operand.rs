//! One of the two files, loaded.

use std::borrow::Cow;

use bytes::Bytes;
use mlirbc_container::is_bytecode;
use mlirbc_transform::stablehlo::{from_vhlo, to_vhlo};

use crate::{Document, LoadOptions, Result, artifact};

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

    /// Makes plain StableHLO what an artifact of it would read as, since an artifact does not keep which defaults were
    /// spelled out. A program that no artifact can hold stays as it is.
    pub fn prepare_for(&mut self, other: &Self) {
        if other.document.artifact_version().is_none() || self.document.artifact_version().is_some() {
            return;
        }
        let (mut module, grammar) = (self.document.module.clone(), &self.document.grammar);
        let stored = to_vhlo(&mut module, grammar, artifact::versions().newest);
        if stored.and_then(|()| from_vhlo(&mut module, grammar)).is_ok() {
            self.document.module = module;
        }
    }
}
