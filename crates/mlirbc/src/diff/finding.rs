//! The result of a comparison.

use std::fmt;

use serde::Serialize;

use super::pair::Pair;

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
