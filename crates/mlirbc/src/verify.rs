//! Verifying a document.

use mlirbc_verify::Fault;

use crate::{Diagnostic, Document, Error, Note, Result};

impl Document {
    /// Checks the IR against its dialects' tables, and reports the first fault.
    ///
    /// Valid IR always passes. So does whatever the tables say nothing about. A portable artifact is checked as
    /// StableHLO.
    ///
    /// ```
    /// use mlirbc::{Document, LoadOptions};
    ///
    /// let document = Document::load("func.func @f() -> i1 { return }", &LoadOptions::default())?;
    /// let fault = document.verify().unwrap_err();
    /// assert_eq!(fault.to_string(), "1:24: 'func.return' op returns (), but its function returns (i1)");
    /// # Ok::<(), mlirbc::Error>(())
    /// ```
    pub fn verify(&self) -> Result<()> {
        match self.as_program() {
            Ok(program) => program.verify_as_stored(),
            // An artifact of a later version may hold what the tables lack.
            Err(_) if !self.gaps.is_empty() => self.verify_as_stored(),
            Err(error) => Err(Error::Invalid(error.to_string())),
        }
    }

    fn verify_as_stored(&self) -> Result<()> {
        self.faults().into_iter().next().map_or(Ok(()), |fault| Err(self.explain(fault)))
    }

    /// A fault for each error that mlir-opt would report.
    pub(crate) fn faults(&self) -> Vec<Fault> {
        mlirbc_verify::verify(&self.module, &self.grammar, &self.dialects.checks())
    }

    /// Verifies the IR while `work` runs, on another thread if the module is large enough to pay for one.
    pub(crate) fn verify_beside<T>(&self, work: impl FnOnce() -> T) -> Result<T> {
        let (done, verdict) =
            self.grammar.execution.join(self.module.is_worth_a_thread(), work, || self.verify_as_stored());
        verdict.map(|()| done)
    }

    fn explain(&self, Fault { op, message, notes }: Fault) -> Error {
        let Some(place) = self.place(op) else {
            let notes = notes.iter().map(|(op, note)| format!("; {note}: {}", self.whereabouts(*op)));
            return Error::Invalid(format!("{message}, at {}{}", self.whereabouts(op), notes.collect::<String>()));
        };
        let notes = notes.into_iter().map(|(op, message)| Note { message, place: self.place(op) });
        Diagnostic { notes: notes.collect(), ..Diagnostic::at(place, message) }.into()
    }
}
