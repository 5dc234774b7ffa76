//! Telling which profile a file is of.
//!
//! The producer string decides if it names a profile that the file fits, which reading shows at no extra cost.
//! Otherwise each candidate decodes the file's distinct properties and dialect entries, and the one that leaves the
//! least unexplained is taken. Candidates that fit equally well must agree on what the file means.

use std::fmt;

use bytes::Bytes;
use hashbrown::HashSet;
use mlirbc_container::{Container, EntryKind, Error, Event, Result, Tables};
use mlirbc_ir::{Attr, IdMap, Module, NamedAttr};
use mlirbc_tables::{AttrClass, OPERAND_SEGMENTS, Profile};
use mlirbc_text::Grammar;
use smallvec::SmallVec;

use crate::read::{Decoder, Gap, Locations, StoredHeader};
use crate::stored::case_of;

/// The profile that a file is read by.
#[derive(Clone, Debug)]
pub struct Detection {
    /// The candidate that was taken.
    pub grammar: Grammar,
    /// Why it was.
    pub reason: Reason,
    /// What it does not describe, and so stays opaque: one fault for each op name and each kind of entry.
    pub gaps: Vec<Error>,
}

/// Why a profile was taken.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    /// The user chose it.
    Chosen,
    /// The producer string names it.
    Producer,
    /// No other fits the file better. These fit as well, and give the file the same meaning.
    Fit(Vec<String>),
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Chosen => f.write_str("as asked"),
            Self::Producer => f.write_str("named by the producer"),
            Self::Fit(others) if others.is_empty() => f.write_str("the one whose layouts fit best"),
            Self::Fit(others) => write!(f, "its layouts fit, and mean the same as those of {}", others.join(", ")),
        }
    }
}

/// Reads a file by the profile that the user chose, and tells what that leaves opaque.
pub fn read_chosen(input: &Bytes, grammar: Grammar, locations: Locations) -> Result<(Module, Detection)> {
    let container = Container::read(input)?;
    let read = Decoder::new(input, &container.tables()?, &grammar).into_module(locations);
    let (module, gaps) = read.map_err(|error| error.with_producer(container.producer))?;
    Ok((module, Detection { grammar, reason: Reason::Chosen, gaps: reasons(gaps) }))
}

/// Reads a file by the profile that [`detect`] takes. Candidates after the one that the producer names are not made.
pub fn read_detected(
    input: &Bytes,
    candidates: impl Iterator<Item = Grammar> + Clone,
    locations: Locations,
) -> Result<(Module, Detection)> {
    let container = Container::read(input)?;
    let tables = container.tables()?;
    let read = |grammar: &Grammar| {
        Decoder::new(input, &tables, grammar)
            .into_module(locations)
            .map_err(|error| error.with_producer(container.producer))
    };
    let mut first_reading = None;
    if let Some(grammar) = candidates.clone().find(|grammar| grammar.profile.is_named_by(container.producer)) {
        // Damage may be the misreading of another profile's file, so it is no error yet.
        if let Ok((module, gaps)) = read(&grammar) {
            let is_hopeless = |gap: &Gap| candidates.clone().all(|other| other.profile.dialect(&gap.dialect).is_none());
            if gaps.iter().all(is_hopeless) {
                return Ok((module, Detection { grammar, reason: Reason::Producer, gaps: reasons(gaps) }));
            }
            first_reading = Some(module);
        }
    }
    let detection = detect(input, &container, &tables, candidates)?;
    match first_reading.filter(|_| detection.reason == Reason::Producer) {
        Some(module) => Ok((module, detection)),
        None => Ok((read(&detection.grammar)?.0, detection)),
    }
}

/// Finds a file's profile among `candidates`, of which earlier ones are preferred. It builds no ops.
///
/// # Errors
/// If the file is damaged, or if several candidates fit but disagree on its meaning.
pub fn detect(
    input: &Bytes,
    container: &Container<'_>,
    tables: &Tables<'_>,
    candidates: impl Iterator<Item = Grammar> + Clone,
) -> Result<Detection> {
    let in_file = |error: Error| error.with_producer(container.producer);
    let headers = distinct_headers(tables).map_err(in_file)?;
    let is_named = |grammar: &Grammar| grammar.profile.is_named_by(container.producer);
    let mut fits: Vec<Fit> = Vec::new();
    let mut damage = None;
    for grammar in candidates.clone().find(is_named).into_iter().chain(candidates.filter(|other| !is_named(other))) {
        match Fit::of(input, tables, &headers, grammar) {
            Ok(fit) if fit.gaps.is_empty() && is_named(&fit.grammar) => return Ok(fit.taken(Reason::Producer)),
            Ok(fit) => fits.push(fit),
            Err(error) => damage = damage.or(Some(error)),
        }
    }
    let Some(fewest) = fits.iter().map(|fit| fit.gaps.len()).min() else {
        return Err(in_file(damage.unwrap_or_else(|| Error::new(None, 0, "there is no profile to read by"))));
    };
    fits.retain(|fit| fit.gaps.len() == fewest);
    let best = fits.remove(0);
    if is_named(&best.grammar) {
        return Ok(best.taken(Reason::Producer));
    }
    for other in &fits {
        let mut meanings = best.meanings.iter().zip(&other.meanings);
        if let Some(position) = meanings.position(|(ours, theirs)| ours.is_some() && theirs.is_some() && ours != theirs)
        {
            let (ours, theirs, header) = (best.grammar.profile.name(), other.grammar.profile.name(), headers[position]);
            let message =
                format!("the file fits both {ours} and {theirs}, which read it differently; choose with --from");
            return Err(in_file(header.error(message).in_op(tables.names.full_name(header.name))));
        }
    }
    let others = fits.iter().map(|fit| fit.grammar.profile.name().into()).collect();
    Ok(best.taken(Reason::Fit(others)))
}

fn reasons(gaps: Vec<Gap>) -> Vec<Error> {
    gaps.into_iter().map(|gap| gap.reason).collect()
}

/// Each combination of an op name, a property blob and a dictionary, where it first occurs.
fn distinct_headers(tables: &Tables<'_>) -> Result<Vec<StoredHeader>> {
    let (mut seen, mut headers) = (HashSet::new(), Vec::new());
    let mut walk = tables.walk();
    while let Some((range, event)) = walk.next_event()? {
        if let Event::Op(op) = event
            && let header = StoredHeader::of(&op, range.start)
            && seen.insert(header.key())
        {
            headers.push(header);
        }
    }
    Ok(headers)
}

/// How one candidate reads a file.
struct Fit {
    grammar: Grammar,
    gaps: Vec<Gap>,
    /// For each header, what it says by name, unless its properties are opaque.
    meanings: Vec<Option<ByName>>,
}

/// The properties and attributes of an op, sorted by name.
type ByName = Vec<(Vec<u8>, Meaning)>;

/// A property's value, in terms that do not depend on a context or a profile.
#[derive(PartialEq)]
enum Meaning {
    Case(Option<String>),
    Numbers(SmallVec<i64, 8>),
    /// The attribute at this index of the file, if it is one of those.
    Entry(Option<u32>),
}

impl Fit {
    fn of(input: &Bytes, tables: &Tables<'_>, headers: &[StoredHeader], grammar: Grammar) -> Result<Self> {
        let mut decoder = Decoder::new(input, tables, &grammar);
        let held = headers.iter().map(|header| decoder.held_dictionaries(header)).collect::<Result<Vec<_>>>()?;
        for kind in [EntryKind::Attribute, EntryKind::Type] {
            decoder.decode_dialect_entries(kind)?;
        }
        let indices = decoder.attribute_indices();
        let meanings = held.into_iter().map(|(name, (properties, attributes))| {
            let ctx = decoder.context();
            let def = grammar.profile.op(&ctx[name]);
            let entries = ctx.as_dictionary(properties.unwrap_or(Attr::EMPTY_DICTIONARY))?;
            let entries = entries.iter().chain(ctx.as_dictionary(attributes)?).map(|&entry| {
                let property = def.as_ref().and_then(|def| def.property(&ctx.lossy(entry.name)));
                let class = property.map_or(&AttrClass::Any, |property| &property.class);
                (ctx[entry.name].to_vec(), Meaning::of(&decoder, &grammar.profile, &indices, class, entry))
            });
            let mut entries: Vec<_> = entries.collect();
            entries.sort_by(|a, b| a.0.cmp(&b.0));
            Some(entries)
        });
        let meanings = meanings.collect();
        let gaps = decoder.take_gaps();
        Ok(Self { grammar, gaps, meanings })
    }

    fn taken(self, reason: Reason) -> Detection {
        Detection { grammar: self.grammar, reason, gaps: reasons(self.gaps) }
    }
}

impl Meaning {
    fn of(
        decoder: &Decoder<'_>,
        profile: &Profile,
        indices: &IdMap<Attr, Option<u32>>,
        class: &AttrClass,
        entry: NamedAttr,
    ) -> Self {
        let (ctx, value) = (decoder.context(), entry.value);
        let is_segments = ctx[entry.name] == *OPERAND_SEGMENTS.as_bytes();
        match (class, indices[value]) {
            (AttrClass::Enum(_), _) => Self::Case(case_of(profile, ctx, class, value)),
            (_, index @ Some(_)) if !is_segments => Self::Entry(index),
            _ => match ctx.as_integers(value).or_else(|| ctx.as_integer(value).map(|number| [number][..].into())) {
                Some(mut numbers) => {
                    // A group that only one profile has is last, and says nothing while it is empty.
                    numbers.truncate(
                        numbers.iter().rposition(|&number| number != 0 || !is_segments).map_or(0, |last| last + 1),
                    );
                    Self::Numbers(numbers)
                }
                None => Self::Entry(None),
            },
        }
    }
}
