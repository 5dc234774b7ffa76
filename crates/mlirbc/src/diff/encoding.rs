//! Differences below the IR: the header, and bytes that the IR does not account for.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use mlirbc_bytecode::Decoder;
use mlirbc_container::{Cursor, EntryKind};
use mlirbc_ir::{Context, Entity};
use mlirbc_text::EntryPrinter;

use super::collector::Findings;
use super::entity_hashes::{EntityHashes, Seed};
use super::excerpts::{clip, contrast, first_difference};
use super::finding::{Cause, Finding};
use super::opaque;
use super::operand::Operand;
use super::pair::Pair;
use super::tables::{File, differences, hex};
use super::view::Views;
use crate::{Escaped, Place};

/// Looks for what the findings so far leave unexplained.
pub fn compare_bytes(operands: Pair<&Operand>, files: Pair<&File<'_>>, views: Views<'_>, findings: &mut Findings<'_>) {
    let is_explained = [Cause::Ir, Cause::Weights, Cause::Locations, Cause::UseOrder, Cause::Version, Cause::Profile]
        .into_iter()
        .any(|cause| findings.met(cause));
    if views.old.prints.entities.has_opaque_parts || views.new.prints.entities.has_opaque_parts {
        opaque::compare(operands, files, findings);
    } else if !is_explained {
        if let Some(place) = differences(files).next() {
            findings.add(place.describe(files, Cause::Encoding, "the IR is the same, but "));
        }
    } else if findings.is_empty() && !findings.ignores(Cause::Encoding) {
        // The bytes had to differ, for reasons that do not count. That must not hide a change of encoding.
        compare_forms(operands, files, findings);
    }
}

/// Does the same for two texts.
pub fn compare_texts(texts: Pair<&[u8]>, findings: &mut Findings<'_>) {
    if texts.differs() && findings.is_empty() && !findings.met(Cause::Locations) && !findings.met(Cause::UseOrder) {
        let line = Place::new(texts.new, first_difference(texts)).line;
        let lines = texts.map(|text| text.split(|&byte| byte == b'\n').nth(line - 1).unwrap_or_default());
        let summary = format!("the IR is the same, but the text differs, first on line {line}");
        findings.add(Finding::new(Cause::Encoding, summary).values(contrast(lines)));
    }
}

/// Compares the producers, and the versions of the container and of each dialect.
pub fn compare_headers(operands: Pair<&Operand>, files: Pair<&File<'_>>, findings: &mut Findings<'_>) {
    let producers = files.map(|file| file.container.producer);
    if producers.differs() {
        findings.add(Finding::new(Cause::Producer, "the producer string changed").values(contrast(producers)));
    }
    let versions = files.map(|file| file.container.version);
    if versions.differs() {
        findings.add(Finding::new(Cause::Version, "the bytecode version changed").values(versions));
    }
    let mut dialects = BTreeMap::<_, Pair<Option<_>>>::new();
    for dialect in &files.old.tables.names.dialects {
        dialects.entry(dialect.name.bytes()).or_default().old = Some(dialect.version);
    }
    for dialect in &files.new.tables.names.dialects {
        dialects.entry(dialect.name.bytes()).or_default().new = Some(dialect.version);
    }
    for (name, versions) in dialects.into_iter().filter_map(|(name, versions)| Some((name, versions.both()?))) {
        let described = operands.with(versions, |operand, version| is_described(operand, name, version));
        let cause = if described.old && described.new { Cause::Encoding } else { Cause::Opaque };
        let (name, versions) = (Escaped(name), versions.map(|version| version.map(|version| version.rest())));
        if versions.differs() {
            let finding = Finding::new(cause, format!("the version of dialect {name} {}", versions.verb()));
            findings.add(finding.optional_values(versions.map(|version| version.map(|bytes| hex(bytes, 0)))));
        }
    }
}

/// Whether the file's profile describes a dialect at the version that the file gives, if it gives one.
fn is_described(operand: &Operand, dialect: &[u8], version: Option<Cursor<'_>>) -> bool {
    operand.document.grammar().profile.dialect(dialect).is_some_and(|definition| {
        version.is_none_or(|mut bytes| bytes.varint().ok() == definition.version && bytes.finish().is_ok())
    })
}

/// How an attribute or a type is stored, apart from the indices in it.
#[derive(Clone, Copy, PartialEq)]
enum Form<'a> {
    Text(&'a [u8]),
    Native { code: u64 },
}

/// Looks for an attribute or a type that both files hold, but store in different forms.
fn compare_forms(operands: Pair<&Operand>, files: Pair<&File<'_>>, findings: &mut Findings<'_>) {
    let seed = Seed::default();
    let entries = operands.with(files, |operand, file| stored_forms(operand, file, &seed));
    let Pair { old: (_, old), new: (ctx, new) } = entries;
    let changed = new.iter().find_map(|(hash, &(entity, new))| {
        Some((entity, Pair { old: old.get(hash)?.1, new })).filter(|(_, forms)| forms.differs())
    });
    let Some((entity, forms)) = changed else { return };
    let subject = EntryPrinter::new(&ctx, operands.new.document.grammar()).describe(entity);
    let texts = forms.map(|form| match form {
        Form::Text(text) => [b"as the text ", text].concat(),
        Form::Native { code } => format!("natively, with code {code}").into_bytes(),
    });
    let summary = format!("{} is encoded differently as well", clip(subject.as_bytes(), 0));
    findings.add(Finding::new(Cause::Encoding, summary).values(contrast(texts.as_ref().map(Vec::as_slice))));
}

/// The attributes and types of a file by their hashes. Those that a hash does not identify are left out.
fn stored_forms<'a>(operand: &Operand, file: &File<'a>, seed: &Seed) -> (Context, IndexMap<u64, (Entity, Form<'a>)>) {
    let mut decoder = Decoder::new(&operand.bytes, &file.tables, operand.document.grammar());
    let mut entries = Vec::new();
    for kind in [EntryKind::Attribute, EntryKind::Type] {
        for (index, mut entry) in file.tables.entries(kind).iter().enumerate() {
            let entity = match kind {
                EntryKind::Attribute => decoder.attribute(index).map(Entity::from),
                EntryKind::Type => decoder.type_at(index).map(Entity::from),
            };
            let form = match entry.is_native {
                true => entry.body.varint().map(|code| Form::Native { code }),
                false => entry.text().map(Form::Text),
            };
            entries.extend(entity.ok().zip(form.ok()));
        }
    }
    let ctx = decoder.into_context();
    let hashes = EntityHashes::of(&ctx, seed);
    entries.retain(|&(entity, _)| !hashes.get(entity).holds_distinct);
    let by_hash = entries.into_iter().map(|entry| (hashes.get(entry.0).with_locations, entry)).collect();
    (ctx, by_hash)
}
