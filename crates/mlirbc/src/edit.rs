//! Editing a document.

use mlirbc_ir::{EditError, Editor, Op};

use crate::{Document, Error, Result};

impl Document {
    /// An editor of the module, which knows the ops of the document's profile.
    ///
    /// To edit the program of a portable artifact, take [`Self::to_stablehlo`] first.
    ///
    /// ```
    /// use mlirbc::{Document, LoadOptions};
    ///
    /// let text = "func.func private @old()\nfunc.func @main() {\n  call @old() : () -> ()\n  return\n}";
    /// let mut document = Document::load(text, &LoadOptions::default())?;
    /// let callee = document.find_symbol("old")?;
    /// assert!(document.edit().erase(callee).is_err());
    /// document.edit().rename_symbol(callee, "new")?;
    /// assert!(document.to_text()?.contains("call @new()"));
    /// # Ok::<(), mlirbc::Error>(())
    /// ```
    pub fn edit(&mut self) -> Editor<'_> {
        self.grammar.editor(&mut self.module)
    }

    /// A new document with copies of some functions or other ops that lie side by side, of the symbols that they refer
    /// to, and of the resources that all these name. Weights are shared, not copied.
    ///
    /// It is saved as this document would be, except that a portable artifact gives plain StableHLO.
    pub fn extract(&self, ops: &[Op]) -> Result<Self> {
        if self.is_artifact() {
            // VHLO names its callees in strings, which are no references until they are StableHLO's.
            return self.to_stablehlo()?.extract(ops);
        }
        let module = self.module.extract(ops).map_err(|error| self.locate(error))?;
        let (origin, stripped_paths) = (self.origin.clone(), self.stripped_paths.clone());
        Ok(Self { origin, stripped_paths, ..Self::with_grammar(module, self.grammar.clone(), &self.dialects) })
    }

    /// The error of an edit of this document, with the place of its op.
    pub fn locate(&self, error: EditError) -> Error {
        self.refuse(error.op, error)
    }
}
