//! What a producer string says about a file, and whether the bytes agree.

use bytes::Bytes;
use mlirbc_container::{Container, Escaped, Result, Tables};
use mlirbc_tables::Profile;
use mlirbc_text::Grammar;

use super::{Fit, Reason};
use crate::read::{Subject, builtin_codes, distinct_headers, stated_version};

/// The profiles that a producer string suggests.
pub(super) struct Label {
    /// The likeliest first.
    pub suggested: Vec<Grammar>,
    /// Whether it names one producer, and is not that of many builds.
    pub names_one: bool,
}

impl Label {
    /// Candidates after one that the string names outright are not made.
    pub fn of(producer: &[u8], tables: &Tables<'_>, candidates: impl Iterator<Item = Grammar> + Clone) -> Self {
        let named = candidates.clone().find(|grammar| grammar.profile.is_named_by(producer));
        if let Some(named) = named.filter(|named| !named.profile.may_resemble(producer)) {
            return Self { suggested: vec![named], names_one: true };
        }
        let mut suggested: Vec<_> = candidates.filter(|grammar| grammar.profile.may_resemble(producer)).collect();
        suggested.sort_by_key(|grammar| !grammar.profile.is_named_by(producer));
        let is_recent_enough = |grammar: &Grammar| unknown_version(tables, &grammar.profile).is_none();
        if suggested.iter().any(is_recent_enough) {
            suggested.retain(is_recent_enough);
        }
        Self { suggested, names_one: false }
    }

    pub fn suggests(&self, grammar: &Grammar) -> bool {
        self.suggested.iter().any(|other| other.profile.name() == grammar.profile.name())
    }

    /// Why a suggested profile is taken.
    pub fn reason(&self) -> Reason {
        if self.names_one { Reason::Producer } else { Reason::Resemblance }
    }
}

/// A dialect of the profile's for which the file states a version that the profile does not know.
fn unknown_version<'a>(tables: &Tables<'a>, profile: &Profile) -> Option<&'a [u8]> {
    tables.names.dialects.iter().zip(0..).find_map(|(dialect, index)| {
        let (stated, name) = (stated_version(tables, index)?, dialect.name.bytes());
        (stated > profile.dialect(name)?.version || stated.is_none()).then_some(name)
    })
}

/// Why a file must not have the producer string `producer`, if it must not.
///
/// No string may have the file read in another way than by `actual`, where that is known. One that names a release
/// also needs bytes that the release can read.
///
/// # Errors
/// If the file is damaged.
pub fn contradiction(
    input: &Bytes,
    producer: &[u8],
    actual: Option<&Grammar>,
    candidates: impl Iterator<Item = Grammar> + Clone,
) -> Result<Option<String>> {
    let tables = Container::read(input)?.tables()?;
    let label = Label::of(producer, &tables, candidates.clone());
    if label.suggested.is_empty() {
        return Ok(None);
    }
    let headers = distinct_headers(&tables, |_| true)?;
    let fit = |grammar: &Grammar| Fit::of(input, &tables, &headers, grammar);
    let claimed = label.suggested.iter().map(fit).collect::<Result<Vec<_>>>()?;
    if let Some(actual) = actual.map(fit).transpose()? {
        let misread = headers.iter().zip(&actual.readings).enumerate().find(|(position, (header, reading))| {
            let readers = claimed.iter().filter(|fit| !fit.has_gap(Subject::Op(header.name)));
            let mut others = readers.filter_map(|fit| fit.readings[*position].as_ref()).peekable();
            let Some(reading) = reading else { return false };
            others.peek().is_some() && others.all(|other| other.meanings != reading.meanings)
        });
        if let Some((_, (header, _))) = misread {
            let op = tables.names.full_name(header.name);
            return Ok(Some(format!("`{op}` is stored as by {}, and would be misread", actual.name())));
        }
    }
    if !Profile::is_release(producer) {
        return Ok(None);
    }
    let faults: Vec<_> = claimed.iter().map(|fit| container_fault(&tables, &fit.grammar.profile)).collect();
    if faults.iter().all(Option::is_some) {
        return Ok(faults.into_iter().next().flatten());
    }
    // What no profile explains may as well be missing from the tables.
    let mut gaps = claimed[0].gaps.iter().filter(|gap| {
        claimed.iter().all(|fit| fit.has_dialect(&gap.dialect) && fit.has_gap(gap.subject))
            && candidates
                .clone()
                .filter(|other| other.profile.dialect(&gap.dialect).is_some())
                .any(|other| fit(&other).is_ok_and(|other| !other.has_gap(gap.subject)))
    });
    Ok(gaps.next().map(|gap| match gap.subject {
        Subject::Op(name) => format!("`{}`: {}", tables.names.full_name(name), gap.reason.cause()),
        _ => gap.reason.cause().to_string(),
    }))
}

/// What a profile's producer could not have written, whatever the ops.
fn container_fault(tables: &Tables<'_>, profile: &Profile) -> Option<String> {
    let (name, switches) = (profile.name(), profile.switches());
    if switches.only_version_0 && tables.version.number() > 0 {
        Some(format!("{name} does not have bytecode version {}", tables.version))
    } else if let Some(dialect) = unknown_version(tables, profile) {
        Some(format!("{name} does not know the version of the dialect '{}'", Escaped(dialect)))
    } else if !switches.builtin.has_all(builtin_codes(tables)) {
        Some(format!("{name} does not know the encoding of some builtin attribute or type"))
    } else {
        None
    }
}
