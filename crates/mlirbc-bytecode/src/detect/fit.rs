//! How one candidate reads a file: what it cannot explain, and what it takes the rest to mean.

use bytes::Bytes;
use hashbrown::HashSet;
use mlirbc_container::{EntryKind, Result, Tables};
use mlirbc_ir::{Attr, IdMap, NamedAttr};
use mlirbc_tables::{AttrClass, OPERAND_SEGMENTS, OpDef, Profile};
use mlirbc_text::Grammar;
use smallvec::SmallVec;

use crate::layout::{Versions, slots};
use crate::read::{Decoder, Gap, StoredHeader, Subject, stated_version, stored_name};
use crate::stored::case_of;

pub(super) struct Fit {
    pub grammar: Grammar,
    pub gaps: Vec<Gap>,
    subjects: HashSet<Subject>,
    /// For each header, unless the candidate lacks the op or its layout.
    pub readings: Vec<Option<Reading>>,
}

/// The properties and attributes of an op, in terms that do not depend on a context or a profile.
pub(super) struct Reading {
    /// Sorted by name.
    pub meanings: Vec<(Vec<u8>, Meaning)>,
    /// The attributes of the file that they are, sorted.
    pub entries: Vec<u32>,
}

#[derive(PartialEq)]
pub(super) enum Meaning {
    Case(Option<String>),
    Numbers(SmallVec<i64, 8>),
    /// The attribute at this index of the file, if it is one of those.
    Entry(Option<u32>),
}

/// Whether two profiles both have the op name at an index, but differ in its fields or in the numbers of its enums.
pub(super) fn may_disagree(tables: &Tables<'_>, index: usize, ours: &Profile, theirs: &Profile) -> bool {
    let name = stored_name(tables, index);
    let Some((our_def, their_def)) = ours.op_stored_as(&name).zip(theirs.op_stored_as(&name)) else { return false };
    let dialect = stated_version(tables, tables.names.ops[index].dialect).flatten();
    let fields = |def: &OpDef, profile: &Profile| -> Vec<_> {
        let versions = Versions { container: tables.version, dialect, switches: profile.switches() };
        slots(def, versions).iter().map(|slot| (slot.property.name.clone(), slot.form)).collect()
    };
    fields(&our_def, ours) != fields(&their_def, theirs)
        || our_def.enums().any(|name| ours.enumeration(name) != theirs.enumeration(name))
}

impl Fit {
    /// Decodes the headers, and every attribute and type of a dialect.
    pub fn of(input: &Bytes, tables: &Tables<'_>, headers: &[StoredHeader], grammar: &Grammar) -> Result<Self> {
        let mut decoder = Decoder::new(input, tables, grammar);
        for kind in [EntryKind::Attribute, EntryKind::Type] {
            decoder.decode_dialect_entries(kind)?;
        }
        Self::new(decoder, headers, grammar)
    }

    /// Decodes only the headers, and what they refer to.
    pub fn of_ops(input: &Bytes, tables: &Tables<'_>, headers: &[StoredHeader], grammar: &Grammar) -> Result<Self> {
        Self::new(Decoder::new(input, tables, grammar), headers, grammar)
    }

    fn new(mut decoder: Decoder<'_>, headers: &[StoredHeader], grammar: &Grammar) -> Result<Self> {
        let held = headers.iter().map(|header| decoder.dictionaries_in_ir(header)).collect::<Result<Vec<_>>>()?;
        let (indices, ctx, profile) = (decoder.attribute_indices(), decoder.context(), &grammar.profile);
        let readings = held.into_iter().map(|(name, (properties, attributes))| {
            let def = profile.op(&ctx[name])?;
            let properties = ctx.as_dictionary(properties.unwrap_or(Attr::EMPTY_DICTIONARY))?;
            let meanings = properties.iter().chain(ctx.as_dictionary(attributes)?).map(|&entry| {
                let class = def.property(&ctx.lossy(entry.name)).map_or(&AttrClass::Any, |property| &property.class);
                (ctx[entry.name].to_vec(), Meaning::of(&decoder, profile, &indices, class, entry))
            });
            let mut meanings: Vec<_> = meanings.collect();
            meanings.sort_by(|a, b| a.0.cmp(&b.0));
            let mut entries: Vec<_> = properties.iter().filter_map(|entry| indices[entry.value]).collect();
            entries.sort_unstable();
            Some(Reading { meanings, entries })
        });
        let readings = readings.collect();
        let gaps = decoder.take_gaps();
        Ok(Self { grammar: grammar.clone(), subjects: gaps.iter().map(|gap| gap.subject).collect(), gaps, readings })
    }

    pub fn name(&self) -> &str {
        self.grammar.profile.name()
    }

    pub fn has_dialect(&self, name: &[u8]) -> bool {
        self.grammar.profile.dialect(name).is_some()
    }

    pub fn has_gap(&self, subject: Subject) -> bool {
        self.subjects.contains(&subject)
    }

    pub fn gaps_in(&self, dialect: &[u8]) -> usize {
        self.gaps.iter().filter(|gap| gap.dialect == dialect).count()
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
