//! Versions of StableHLO.

use std::fmt;

use mlirbc_tables::{HookData, Profile, Term};

use super::{Obstacle, Outcome, VHLO};

/// A version of StableHLO, such as 1.9.3.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version(pub [u32; 3]);

impl Version {
    /// Stands for a version after all that the tables know.
    pub(super) const LATER: Self = Self([u32::MAX; 3]);

    /// The version that is spelled `MAJOR.MINOR.PATCH`, just as it prints.
    pub fn parse(text: &str) -> Option<Self> {
        let numbers: Vec<u32> = text.split('.').map(|number| number.parse().ok()).collect::<Option<_>>()?;
        Some(Self(numbers.try_into().ok()?)).filter(|version| version.to_string() == text)
    }

    /// The version that a table states. Any other word, such as `later`, is one that no target reaches.
    pub(super) fn of(term: &Term) -> Self {
        term.as_word().and_then(Self::parse).unwrap_or(Self::LATER)
    }

    /// The version in a `with` line, or else one that every target reaches.
    pub(super) fn in_line(data: &HookData, name: &str) -> Self {
        data.get(name).and_then(<[_]>::first).map(Self::of).unwrap_or_default()
    }

    /// Fails if this version is older than the one that brought a feature.
    pub(super) fn require(self, since: Self, feature: impl FnOnce() -> String) -> Outcome<()> {
        if self >= since { Ok(()) } else { Err(Obstacle::TooNew { feature: feature(), since }) }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [major, minor, patch] = self.0;
        write!(f, "{major}.{minor}.{patch}")
    }
}

/// What the tables say of StableHLO's versions as a whole.
#[derive(Clone, Debug)]
pub struct Versions {
    /// The first version that artifacts can have.
    pub oldest: Version,
    /// The last version that is described.
    pub newest: Version,
    /// The first that may hold other dialects beside VHLO.
    pub(super) other_dialects: Version,
    /// The first whose readers know locations that are ranges.
    pub(super) location_ranges: Version,
    /// That of the writer whose use-list orders are matched.
    pub(super) reference: Version,
    containers: Vec<(Version, u32)>,
}

impl Versions {
    /// The versions that a profile describes, if it has VHLO.
    pub fn of(profile: &Profile) -> Option<Self> {
        let data = &profile.dialect(VHLO.as_bytes())?.data;
        let [oldest, newest] = data.get("versions")? else { return None };
        let container = |term: &Term| match term {
            Term::List(pair) if let [since, Term::Number(number)] = &pair[..] => Some((Version::of(since), *number)),
            _ => None,
        };
        Some(Self {
            oldest: Version::of(oldest),
            newest: Version::of(newest),
            other_dialects: Version::in_line(data, "other-dialects"),
            location_ranges: Version::in_line(data, "location-ranges"),
            reference: Version::in_line(data, "reference"),
            containers: data.get("containers")?.iter().map(container).collect::<Option<_>>()?,
        })
    }

    /// Whether an artifact can be written for a version. Patch releases add nothing to VHLO.
    pub fn contains(&self, version: Version) -> bool {
        version >= self.oldest && version.0[..2] <= self.newest.0[..2]
    }

    /// The version of the bytecode container in artifacts of a version.
    pub fn container(&self, version: Version) -> u32 {
        self.containers.iter().rfind(|(since, _)| *since <= version).map_or(0, |(_, number)| *number)
    }
}
