//! Telling which layouts a file has.
//!
//! The producer string is a hint, and the bytes are the evidence. The profile that the string suggests reads the file
//! first, and as a rule that is all. Otherwise each candidate decodes the file's distinct properties and dialect
//! entries ([`Fit`]), and each dialect and op is read as a candidate that fits it ([`Choice`]).

mod choice;
mod fit;
mod label;

use std::fmt;

use bytes::Bytes;
use mlirbc_container::{Container, Error, Result, Tables};
use mlirbc_ir::Module;
use mlirbc_text::Grammar;

use crate::read::{Decoder, Gap, Locations, distinct_headers, read_with_gaps};
use choice::Choice;
use fit::{Fit, may_disagree};
use label::Label;
pub use label::contradiction;

/// The profile that a file is read by.
#[derive(Clone, Debug)]
pub struct Detection {
    /// The candidate that was taken, with what it borrows from others.
    pub grammar: Grammar,
    /// Why it was.
    pub reason: Reason,
    /// What it does not describe, and so stays opaque: one fault for each op name and each kind of entry.
    pub gaps: Vec<Error>,
    /// Whether another candidate fits as well, and reads the file differently.
    pub doubt: Option<Doubt>,
}

/// An op that two candidates fit, and read differently.
#[derive(Clone, Debug)]
pub struct Doubt {
    /// The op and the candidates.
    pub reason: Error,
    /// Whether they find the same values, and only name them differently. Either then writes the file back the same.
    pub is_only_of_meaning: bool,
}

/// Why a profile was taken.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    /// The user chose it.
    Chosen,
    /// The producer string names it.
    Producer,
    /// The producer is a build between releases, which may be like this one.
    Resemblance,
    /// No other fits the file better. These fit as well, and give the file the same meaning.
    Fit(Vec<String>),
    /// It fits best, but each of these dialects and ops is read as the profile beside it.
    Mixed(Vec<(String, String)>),
}

impl Reason {
    /// Whether the profile is the producer's, and so also tells how that stores what the file does not hold.
    pub fn is_certain(&self) -> bool {
        matches!(self, Self::Chosen | Self::Producer)
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Chosen => f.write_str("as asked"),
            Self::Producer => f.write_str("named by the producer"),
            Self::Resemblance => f.write_str("its layouts fit, and the producer is a build of about its age"),
            Self::Fit(others) if others.is_empty() => f.write_str("the one whose layouts fit best"),
            Self::Fit(others) => write!(f, "its layouts fit, and mean the same as those of {}", others.join(", ")),
            Self::Mixed(parts) => {
                let parts: Vec<_> = parts.iter().map(|(part, profile)| format!("{part} as in {profile}")).collect();
                write!(f, "its layouts fit, with {}", parts.join(", "))
            }
        }
    }
}

/// Reads a file by the profile that the user chose, and tells what that leaves opaque.
pub fn read_chosen(input: &Bytes, grammar: Grammar, locations: Locations) -> Result<(Module, Detection)> {
    let (module, gaps) = read_with_gaps(input, &grammar, locations)?;
    Ok((module, Detection { grammar, reason: Reason::Chosen, gaps: reasons(gaps), doubt: None }))
}

/// Reads a file by the profile that [`detect`] takes.
pub fn read_detected(
    input: &Bytes,
    candidates: impl Iterator<Item = Grammar> + Clone,
    locations: Locations,
) -> Result<(Module, Detection)> {
    let container = Container::read(input)?;
    let tables = container.tables()?;
    let in_file = |error: Error| error.with_producer(container.producer);
    let read = |grammar: &Grammar| Decoder::new(input, &tables, grammar).into_module(locations);
    let label = Label::of(container.producer, &tables, candidates.clone());
    let is_hopeless = |gap: &Gap| candidates.clone().all(|other| other.profile.dialect(&gap.dialect).is_none());
    // Damage may be the misreading of another profile's file, so it is no error yet.
    if let Some(grammar) = label.suggested.first()
        && let Ok((module, gaps)) = read(grammar)
        && gaps.iter().all(is_hopeless)
    {
        let doubt = doubt_among(input, &tables, &label).map_err(in_file)?;
        return Ok((
            module,
            Detection { grammar: grammar.clone(), reason: label.reason(), gaps: reasons(gaps), doubt },
        ));
    }
    let detection = detect(input, &container, &tables, candidates)?;
    Ok((read(&detection.grammar).map_err(in_file)?.0, detection))
}

/// Compares the profiles that a label suggests, on those ops that they store differently.
fn doubt_among(input: &Bytes, tables: &Tables<'_>, label: &Label) -> Result<Option<Doubt>> {
    let [first, others @ ..] = &label.suggested[..] else { return Ok(None) };
    let is_contested = |name| others.iter().any(|other| may_disagree(tables, name, &first.profile, &other.profile));
    let contested: Vec<bool> = (0..tables.names.ops.len()).map(is_contested).collect();
    if !contested.contains(&true) {
        return Ok(None);
    }
    let headers = distinct_headers(tables, |name| contested[name as usize])?;
    let fits = label.suggested.iter().filter_map(|grammar| Fit::of_ops(input, tables, &headers, grammar).ok());
    Ok(Choice::new(tables, &fits.collect::<Vec<_>>(), label).doubt(&headers))
}

/// Finds a file's layouts among `candidates`, of which earlier ones are preferred. It builds no ops.
///
/// # Errors
/// If the file is damaged.
pub fn detect(
    input: &Bytes,
    container: &Container<'_>,
    tables: &Tables<'_>,
    candidates: impl Iterator<Item = Grammar> + Clone,
) -> Result<Detection> {
    let in_file = |error: Error| error.with_producer(container.producer);
    let headers = distinct_headers(tables, |_| true).map_err(in_file)?;
    let label = Label::of(container.producer, tables, candidates.clone());
    let others = candidates.filter(|other| !label.suggests(other));
    let (mut fits, mut damage) = (Vec::new(), None);
    for grammar in label.suggested.iter().cloned().chain(others) {
        match Fit::of(input, tables, &headers, &grammar) {
            Ok(fit) => fits.push(fit),
            Err(error) => damage = damage.or(Some(error)),
        }
        if label.names_one && fits.first().is_some_and(|fit| fit.gaps.is_empty() && label.suggests(&fit.grammar)) {
            break;
        }
    }
    if fits.is_empty() {
        return Err(in_file(damage.unwrap_or_else(|| Error::new(None, 0, "there is no profile to read by"))));
    }
    let choice = Choice::new(tables, &fits, &label);
    let doubt = choice.doubt(&headers);
    let (grammar, reason) = choice.grammar();
    let gaps = reasons(Fit::of(input, tables, &headers, &grammar).map_err(in_file)?.gaps);
    Ok(Detection { grammar, reason, gaps, doubt })
}

fn reasons(gaps: Vec<Gap>) -> Vec<Error> {
    gaps.into_iter().map(|gap| gap.reason).collect()
}
