//! Collecting findings: merging those that recur, and leaving out those that are ignored or past the limit.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hash};
use std::ops::Range;

use foldhash::HashMap;

use super::finding::{Cause, Diff, Finding};

/// What to overlook, and how much to say.
#[derive(Clone, Debug)]
pub struct DiffOptions {
    /// Causes that do not count. [`Cause::Encoding`] takes the version and the profile with it.
    pub ignore: Vec<Cause>,
    /// How many findings of each cause are spelled out. The rest are counted.
    pub limit: usize,
}

impl Default for DiffOptions {
    fn default() -> Self {
        Self { ignore: Vec::new(), limit: 20 }
    }
}

/// A [`Diff`] under construction, which builds the text only of findings that will be shown.
pub(super) struct Findings<'a> {
    options: &'a DiffOptions,
    diff: Diff,
    counts: BTreeMap<Cause, usize>,
    /// For each change that may recur, its finding unless that was left out.
    changes: HashMap<u64, Option<usize>>,
    /// How often each range of findings occurred again as a whole.
    repeats: HashMap<Range<usize>, usize>,
}

impl<'a> Findings<'a> {
    pub fn new(options: &'a DiffOptions) -> Self {
        Self {
            options,
            diff: Diff::default(),
            counts: BTreeMap::new(),
            changes: HashMap::default(),
            repeats: HashMap::default(),
        }
    }

    pub fn add(&mut self, finding: Finding) {
        self.add_with(finding.cause, || finding);
    }

    /// Counts a finding, and returns its position if it is shown.
    pub fn add_with(&mut self, cause: Cause, describe: impl FnOnce() -> Finding) -> Option<usize> {
        let count = self.counts.entry(cause).or_default();
        *count += 1;
        let is_past_limit = *count > self.options.limit;
        if self.ignores(cause) {
            return None;
        }
        if is_past_limit {
            self.diff.omitted += 1;
            return None;
        }
        self.diff.findings.push(describe());
        Some(self.diff.findings.len() - 1)
    }

    /// Like [`Self::add_with`], but findings with the same `change` become one.
    pub fn add_recurring(&mut self, cause: Cause, change: impl Hash, describe: impl FnOnce() -> Finding) {
        let key = self.changes.hasher().hash_one((cause, change));
        match self.changes.get(&key) {
            Some(&Some(position)) => self.diff.findings[position].count += 1,
            Some(None) => {}
            None => {
                let position = self.add_with(cause, describe);
                self.changes.insert(key, position);
            }
        }
    }

    /// The position that the next finding to be shown will have.
    pub fn next_position(&self) -> usize {
        self.diff.findings.len()
    }

    /// Counts one more occurrence of the findings at these positions, in constant time.
    pub fn repeat(&mut self, positions: Range<usize>) {
        *self.repeats.entry(positions).or_default() += 1;
    }

    pub fn ignores(&self, cause: Cause) -> bool {
        let ignore = &self.options.ignore;
        ignore.contains(&cause) || matches!(cause, Cause::Version | Cause::Profile) && ignore.contains(&Cause::Encoding)
    }

    /// Whether this cause was met, ignored or not.
    pub fn met(&self, cause: Cause) -> bool {
        self.counts.contains_key(&cause)
    }

    /// Whether the program changed, which moves lines, reorders uses and renumbers tables as a side effect.
    pub fn program_changed(&self) -> bool {
        [Cause::Ir, Cause::Weights].into_iter().any(|cause| self.met(cause) && !self.ignores(cause))
    }

    /// Whether nothing that counts has been found.
    pub fn is_empty(&self) -> bool {
        self.diff.is_empty()
    }

    pub fn finish(mut self) -> Diff {
        for (positions, times) in std::mem::take(&mut self.repeats) {
            self.diff.findings[positions].iter_mut().for_each(|finding| finding.count += times);
        }
        self.diff.ignored = self.counts.keys().copied().filter(|&cause| self.ignores(cause)).collect();
        self.diff.findings.sort_by_key(|finding| finding.cause);
        self.diff
    }
}
