//! Constructors of locations.

use hashbrown::HashSet;

use crate::{Attr, AttrKind, Context, Str, TooLarge};

/// How the `file:line:column` locations of one file are stored.
///
/// Most ops have a location of their own, so hashing them would be the main cost of loading a
/// module. They are appended unseen until someone needs to look one up.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum FileIndexing {
    #[default]
    NoLocations,
    /// Appended without an index, from this position in the attribute table on.
    Appending(u32),
    Indexed,
}

impl Context {
    /// `loc("file":line:column)`, faster, for a caller that never asks for one place twice.
    #[inline]
    pub fn new_file_location(&mut self, file: Str, line: u32, column: u32) -> Attr {
        let kind = AttrKind::FileLocation { file, line, column };
        let indexing = &mut self.file_indexing[file];
        match indexing {
            FileIndexing::Indexed => return self.attr(kind),
            FileIndexing::NoLocations if self.indexes_all_locations => return self.attr(kind),
            FileIndexing::NoLocations => *indexing = FileIndexing::Appending(self.attrs.values.len() as u32),
            FileIndexing::Appending(_) => {}
        }
        Attr::at(self.attrs.push_unindexed(kind))
    }

    /// Turns the shortcut of [`Self::new_file_location`] off, in a context that has no locations yet.
    pub fn index_all_locations(&mut self) {
        self.indexes_all_locations = true;
    }

    /// Makes every location in a file visible to look-ups, now and from now on.
    pub(crate) fn index_locations_in(&mut self, file: Str) {
        if let FileIndexing::Appending(first) = self.file_indexing[file] {
            for position in first as usize..self.attrs.values.len() {
                if matches!(self.attrs.values[position], AttrKind::FileLocation { file: other, .. } if other == file) {
                    self.attrs.index(position);
                }
            }
        }
        self.file_indexing[file] = FileIndexing::Indexed;
    }

    /// `loc(fused<metadata>[members])`, without unknown members, repeats or needless nesting.
    ///
    /// A chain of them, each with the members of the one before, grows quadratically until it is refused.
    pub fn fused_location(&mut self, members: &[Attr], metadata: Option<Attr>) -> Result<Attr, TooLarge> {
        // It stands for the time that hashing takes, more than for memory.
        const MEMBER_COST: usize = 64;
        let mut seen = HashSet::new();
        let mut kept = Vec::new();
        for member in members {
            let parts = match self[*member] {
                AttrKind::UnknownLocation => &[],
                AttrKind::FusedLocation { locations, metadata: inner } if inner == metadata => {
                    self.expand(self[locations].len(), MEMBER_COST)?;
                    &self[locations]
                }
                _ => std::slice::from_ref(member),
            };
            kept.extend(parts.iter().filter(|&&part| seen.insert(part)));
        }
        if kept.is_empty() {
            kept.push(Attr::UNKNOWN_LOCATION);
        }
        if let ([only], None) = (kept.as_slice(), metadata) {
            return Ok(*only);
        }
        let locations = self.list(&kept);
        Ok(self.attr(AttrKind::FusedLocation { locations, metadata }))
    }
}
