//! Differences below the IR: the header, and bytes that the IR does not account for.

use std::collections::BTreeMap;

use mlirbc_container::Container;

use super::tables::{File, differences, hex};
use super::view::{Pair, Views, contrast, first_difference};
use super::{Cause, Finding, Findings, Operand, opaque};
use crate::{Escaped, Place, SaveOptions};

/// Looks for what the findings so far leave unexplained.
pub fn compare_bytes(operands: Pair<&Operand>, files: Pair<&File<'_>>, views: Views<'_>, findings: &mut Findings<'_>) {
    let is_explained = [Cause::Ir, Cause::Weights, Cause::Locations, Cause::UseOrder, Cause::Version, Cause::Profile]
        .into_iter()
        .any(|cause| findings.met(cause));
    if views.old.prints.has_opaque_parts || views.new.prints.has_opaque_parts {
        opaque::compare(operands, files, findings);
    } else if !is_explained {
        if let Some(place) = differences(files).next() {
            findings.add(place.describe(files, Cause::Encoding, "the IR is the same, but "));
        }
    } else if findings.is_empty() && !findings.ignores(Cause::Encoding) {
        // The bytes had to differ, for reasons that do not count. That must not hide a change of encoding.
        let styles = operands.with(files, encoding_style);
        if styles.differs() {
            findings.add(Finding::new(Cause::Encoding, "the IR is encoded differently as well").values(styles));
        }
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
pub fn compare_headers(files: Pair<&File<'_>>, findings: &mut Findings<'_>) {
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
    for (name, versions) in dialects.into_iter().filter_map(|(name, versions)| Some((Escaped(name), versions.both()?)))
    {
        let versions = versions.map(|version| version.map(|version| version.rest()));
        if versions.differs() {
            let finding = Finding::new(Cause::Opaque, format!("the version of dialect {name} {}", versions.fate()));
            findings.add(finding.optional_values(versions.map(|version| version.map(|bytes| hex(bytes, 0)))));
        }
    }
}

fn encoding_style(operand: &Operand, file: &File<'_>) -> &'static str {
    let Container { producer, version, .. } = file.container;
    let options =
        SaveOptions { producer: Some(producer.to_vec()), version: Some(version), target: None, verify: false };
    let again = operand.document.save(&options).ok().and_then(|bytecode| bytecode.to_vec().ok());
    if again.is_some_and(|bytes| bytes == operand.bytes) { "as its profile writes it" } else { "in another way" }
}
