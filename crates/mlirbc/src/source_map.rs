//! Saying where an op is: by its place in the text if it has one, and else by its location and its symbol.

use std::fmt;

use mlirbc_ir::{Attr, Id, IdMap, Op};
use mlirbc_text::EntryPrinter;

use crate::{Diagnostic, Document, Error, Part, Place};

/// The text that a module was parsed from.
#[derive(Clone)]
pub(crate) struct SourceMap {
    pub name: Vec<u8>,
    pub part: Part,
    pub op_offsets: IdMap<Op, usize>,
    /// Ops with a later id were added by an edit.
    pub op_count: usize,
}

impl SourceMap {
    /// Where an op starts in the text, if it was parsed.
    pub fn offset(&self, op: Op) -> Option<usize> {
        (op.index() < self.op_count).then(|| self.op_offsets[op])
    }
}

impl Document {
    /// Where an op is in the file, if it came from text.
    pub fn place(&self, op: Op) -> Option<Place> {
        let source = self.source.as_ref()?;
        Some(Place::new(&source.part.lines, source.offset(op)?).moved_down(source.part.lines_before))
    }

    /// The location of an op, and the symbol that it is in.
    pub(crate) fn whereabouts(&self, op: Op) -> String {
        let is_unknown = self.module.body.location(op) == Attr::UNKNOWN_LOCATION;
        let skipped = self.unlocated.as_ref().filter(|_| is_unknown);
        let located = skipped.and_then(|bytes| mlirbc_bytecode::read(bytes, &self.grammar).ok());
        let module = located.as_ref().filter(|module| op.index() < module.body.op_count()).unwrap_or(&self.module);
        let location = EntryPrinter::new(&module.ctx, &self.grammar).describe(module.body.location(op));
        match self.symbol_path(op) {
            path if path.is_empty() => location,
            path => format!("{location} in {path}"),
        }
    }

    /// A refusal because of `op`, with its place.
    pub(crate) fn refuse(&self, op: Option<Op>, reason: impl fmt::Display) -> Error {
        if let Some(place) = op.and_then(|op| self.place(op)) {
            return Diagnostic::at(place, reason.to_string()).into();
        }
        // A transformation works on a copy, and may fail at an op that it made there.
        let at = op.filter(|&op| self.module.contains(op)).map(|op| self.whereabouts(op));
        let at = at.filter(|at| at != "loc(unknown)").map(|at| format!(", at {at}"));
        let gap = self.gaps.first().map(|gap| format!("; the file was read as {}: {gap}", self.profile()));
        Error::Refused(format!("{reason}{}{}", at.unwrap_or_default(), gap.unwrap_or_default()))
    }

    /// Makes messages about these ops point into the text of `original`, of which this is a copy.
    pub(crate) fn point_into_text_of(&mut self, original: Self) {
        self.source = original.source.map(|source| {
            let mut op_offsets = IdMap::default();
            for (ours, theirs) in self.module.walk().zip(original.module.walk()) {
                op_offsets[ours.id] = source.op_offsets[theirs.id];
            }
            SourceMap { op_offsets, op_count: self.module.body.op_count(), ..source }
        });
    }
}
