//! The result of a comparison.

use std::collections::BTreeMap;
use std::fmt;
use std::hash::{BuildHasher, Hash};

use foldhash::HashMap;
use serde::Serialize;

use super::DiffOptions;
use super::view::Pair;

/// The kind of a difference, from the gravest down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Cause {
    /// Ops, operands, types, attributes or resources.
    Ir,
    /// Elements of a large constant or of a resource.
    Weights,
    /// Bytes whose meaning is not known.
    Opaque,
    /// The locations of ops and block arguments.
    Locations,
    /// The order in which a value lists its uses.
    UseOrder,
    /// The producer string.
    Producer,
    /// The profile.
    Profile,
    /// The version of the container.
    Version,
    /// The same IR in other bytes.
    Encoding,
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Ir => "IR",
            Self::Weights => "weights",
            Self::Opaque => "opaque",
            Self::Locations => "locations",
            Self::UseOrder => "use-order",
            Self::Producer => "producer",
            Self::Profile => "profile",
            Self::Version => "version",
            Self::Encoding => "encoding",
        })
    }
}

/// One difference. Its strings are escaped, and so are single lines.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// Its kind.
    pub cause: Cause,
    /// What happened to what.
    pub summary: String,
    /// The op that it is about.
    pub op: Option<Site>,
    /// What the old file has.
    pub old: Option<String>,
    /// What the new file has.
    pub new: Option<String>,
    /// In how many places it occurs. `op` is the first.
    pub count: usize,
}

/// Where an op is: in the new file, unless it was removed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Site {
    /// Its name, such as `arith.constant`.
    pub name: String,
    /// The symbol that it defines or lies in, such as `@kernels::@gemm`.
    pub symbol: Option<String>,
    /// Its place in the text or else its location, such as `model.mlir:3:8`.
    pub location: Option<String>,
    /// Its line in the new file, if that is text.
    pub line: Option<usize>,
}

impl Finding {
    pub(super) fn new(cause: Cause, summary: impl Into<String>) -> Self {
        Self { cause, summary: summary.into(), op: None, old: None, new: None, count: 1 }
    }

    pub(super) fn at(self, site: Site) -> Self {
        Self { op: Some(site), ..self }
    }

    pub(super) fn values(self, values: Pair<impl ToString>) -> Self {
        self.optional_values(values.map(Some))
    }

    pub(super) fn optional_values(self, values: Pair<Option<impl ToString>>) -> Self {
        let Pair { old, new } = values.map(|value| value.map(|value| value.to_string()));
        Self { old, new, ..self }
    }

    /// The op's location and how often the finding recurs, if there is something to say.
    fn whereabouts(&self) -> Option<String> {
        let location = self.op.as_ref().and_then(|op| op.location.as_ref());
        let others = self.count - 1;
        let places = format!("{others} more place{}", if others == 1 { "" } else { "s" });
        match (location, others) {
            (None, 0) => None,
            (None, _) => Some(format!("in {} places", self.count)),
            (Some(location), 0) => Some(format!("at {location}")),
            (Some(location), _) => Some(format!("at {location} and in {places}")),
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}: {}", self.cause, self.summary)?;
        for (mark, line) in [("", &self.whereabouts()), ("- ", &self.old), ("+ ", &self.new)] {
            if let Some(line) = line {
                writeln!(f, "  {mark}{line}")?;
            }
        }
        Ok(())
    }
}

/// All differences between two files.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Diff {
    /// The differences that count, the gravest cause first and then in program order.
    pub findings: Vec<Finding>,
    /// How many more there are, beyond [`DiffOptions::limit`].
    pub omitted: usize,
    /// The causes that were met but do not count.
    pub ignored: Vec<Cause>,
}

impl Diff {
    /// Whether the files are the same, but for what was to be ignored.
    pub fn is_empty(&self) -> bool {
        self.findings.is_empty() && self.omitted == 0
    }
}

impl fmt::Display for Diff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.findings.iter().try_for_each(|finding| finding.fmt(f))?;
        if self.omitted > 0 { writeln!(f, "and {} more", self.omitted) } else { Ok(()) }
    }
}

/// A [`Diff`] under construction, which words only the findings that will be shown.
pub(super) struct Findings<'a> {
    options: &'a DiffOptions,
    diff: Diff,
    counts: BTreeMap<Cause, usize>,
    /// For each change that may recur, its finding unless that was left out.
    changes: HashMap<u64, Option<usize>>,
}

impl<'a> Findings<'a> {
    pub fn new(options: &'a DiffOptions) -> Self {
        Self { options, diff: Diff::default(), counts: BTreeMap::new(), changes: HashMap::default() }
    }

    pub fn add(&mut self, finding: Finding) {
        self.add_with(finding.cause, || finding);
    }

    /// Counts a finding, and returns its position if it is shown.
    pub fn add_with(&mut self, cause: Cause, word: impl FnOnce() -> Finding) -> Option<usize> {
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
        self.diff.findings.push(word());
        Some(self.diff.findings.len() - 1)
    }

    /// Like [`Self::add_with`], but findings with the same `change` become one.
    pub fn add_recurring(&mut self, cause: Cause, change: impl Hash, word: impl FnOnce() -> Finding) {
        let key = self.changes.hasher().hash_one((cause, change));
        match self.changes.get(&key) {
            Some(&Some(position)) => self.diff.findings[position].count += 1,
            Some(None) => {}
            None => {
                let position = self.add_with(cause, word);
                self.changes.insert(key, position);
            }
        }
    }

    pub fn ignores(&self, cause: Cause) -> bool {
        let ignore = &self.options.ignore;
        ignore.contains(&cause) || matches!(cause, Cause::Version | Cause::Profile) && ignore.contains(&Cause::Encoding)
    }

    /// Whether this cause was met, ignored or not.
    pub fn met(&self, cause: Cause) -> bool {
        self.counts.contains_key(&cause)
    }

    /// Whether the program changed, which moves lines, reorders uses and renumbers tables as a matter of course.
    pub fn program_changed(&self) -> bool {
        [Cause::Ir, Cause::Weights].into_iter().any(|cause| self.met(cause) && !self.ignores(cause))
    }

    /// Whether nothing that counts has been found.
    pub fn is_empty(&self) -> bool {
        self.diff.is_empty()
    }

    pub fn finish(mut self) -> Diff {
        self.diff.ignored = self.counts.keys().copied().filter(|&cause| self.ignores(cause)).collect();
        self.diff.findings.sort_by_key(|finding| finding.cause);
        self.diff
    }
}
