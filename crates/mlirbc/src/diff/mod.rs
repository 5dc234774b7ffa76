//! What differs between two files, and why.
//!
//! One changed constant can renumber every table of a file, so bytes are compared last. First both files are loaded,
//! every attribute and op gets a hash of its contents, and ops are matched by those hashes as a text diff matches
//! lines. Only what that leaves unexplained is reported by section, entry and offset.
//!
//! ```
//! use mlirbc::LoadOptions;
//! use mlirbc::diff::{self, Cause, DiffOptions};
//!
//! let old = r#""demo.op"() {n = 800} : () -> ()"#;
//! let new = r#""demo.op"() {n = 801} : () -> ()"#;
//! let diff = diff::compare(old, new, &LoadOptions::default(), &DiffOptions::default())?;
//! assert_eq!(diff.findings[0].cause, Cause::Ir);
//! assert_eq!(diff.findings[0].new.as_deref(), Some("801 : i64"));
//! # Ok::<(), diff::DiffError>(())
//! ```

mod align;
mod attributes;
mod collector;
pub(crate) mod conversion;
mod distinct;
mod edits;
mod encoding;
mod entity_hashes;
mod excerpts;
mod finding;
mod fingerprint;
mod locations;
mod matching;
mod opaque;
mod operand;
mod ops;
mod pair;
mod resources;
mod tables;
mod use_orders;
mod view;
mod weights;

use std::fmt;

use bytes::Bytes;
use mlirbc_container::{Container, is_bytecode};

use self::attributes::AttributeComparer;
pub use self::collector::DiffOptions;
use self::collector::Findings;
use self::conversion::{Conversion, Settings, convert_to_compare};
use self::entity_hashes::Seed;
pub use self::finding::{Cause, Diff, Finding, Site};
use self::matching::Matching;
pub(crate) use self::operand::Operand;
use self::pair::Pair;
pub use self::pair::Side;
use self::tables::File;
use self::view::View;
use crate::{Error, LoadOptions, Result, SaveOptions};

/// Below this many bytes, a second thread costs more than it saves.
const SMALLEST_SHARED: usize = 64 << 10;

impl Side {
    pub(crate) fn blame(self, error: impl Into<Error>) -> DiffError {
        DiffError { side: self, error: error.into() }
    }
}

/// One of the files could not be read.
#[derive(Debug)]
pub struct DiffError {
    /// Which.
    pub side: Side,
    /// Why.
    pub error: Error,
}

impl fmt::Display for DiffError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the {} file: {}", if self.side == Side::Old { "old" } else { "new" }, self.error)
    }
}

impl std::error::Error for DiffError {}

/// Compares two files, each text or bytecode.
///
/// Two texts get the same source name. Text that is compared with bytecode stands for what it converts to with the
/// producer, version, profile and source name of that bytecode.
pub fn compare(
    old: impl Into<Bytes>,
    new: impl Into<Bytes>,
    load: &LoadOptions,
    options: &DiffOptions,
) -> Result<Diff, DiffError> {
    let (old, new) = (old.into(), new.into());
    let open = |bytes: &Bytes, side: Side| Operand::load(bytes.clone(), load).map_err(|error| side.blame(error));
    let with_text = |model: Operand, text: &Bytes, side: Side| {
        let save = SaveOptions { verify: false, ..SaveOptions::default() };
        let settings = Settings { load: load.clone(), save, ..Settings::default() };
        match convert_to_compare(text, &model, &settings) {
            Ok(converted) => compare_converted(model, converted, side, options),
            // What the artifact's version cannot express is a difference like any other.
            Err(_) if model.document.artifact_version().is_some() => {
                compare_sides(model, open(text, side)?, side, options)
            }
            Err(error) => Err(side.blame(error)),
        }
    };
    match (is_bytecode(&old), is_bytecode(&new)) {
        (true, true) if old == new => {
            Container::read(&old).map(|_| Diff::default()).map_err(|error| Side::Old.blame(error))
        }
        (true, false) => with_text(open(&old, Side::Old)?, &new, Side::New),
        (false, true) => with_text(open(&new, Side::New)?, &old, Side::Old),
        _ => {
            let (old, new) =
                load.execution.join(old.len() >= SMALLEST_SHARED, || open(&old, Side::Old), || open(&new, Side::New));
            compare_operands(old?, new?, options)
        }
    }
}

/// Compares bytecode with a conversion, which is on `side`.
pub(crate) fn compare_converted(
    model: Operand,
    Conversion { text, bytecode, profile }: Conversion,
    side: Side,
    options: &DiffOptions,
) -> Result<Diff, DiffError> {
    if bytecode.equals(&model.bytes) {
        return Ok(Diff::default());
    }
    // Reading the bytes back shows what an old version or another target has made of the text.
    let (dialects, execution) = (text.dialects.clone(), text.grammar.execution.clone());
    let load = LoadOptions { profile: Some(profile), dialects, execution, ..LoadOptions::default() };
    let bytes = bytecode.to_vec().map_err(|error| side.blame(error))?;
    let mut converted = Operand::load(bytes.into(), &load).map_err(|error| side.blame(error))?;
    converted.document.point_into_text_of(text);
    compare_sides(model, converted, side, options)
}

/// Compares `model` with `other`, which is on `side`.
fn compare_sides(model: Operand, other: Operand, side: Side, options: &DiffOptions) -> Result<Diff, DiffError> {
    match side {
        Side::Old => compare_operands(other, model, options),
        Side::New => compare_operands(model, other, options),
    }
}

/// Compares two files as they are.
fn compare_operands(mut old: Operand, mut new: Operand, options: &DiffOptions) -> Result<Diff, DiffError> {
    old.prepare_for(&new);
    new.prepare_for(&old);
    let mut findings = Findings::new(options);
    let profiles = Pair { old: old.document.profile(), new: new.document.profile() };
    let mut moved = None;
    if profiles.old != profiles.new {
        findings.add(Finding::new(Cause::Profile, "the files are for different producers").values(profiles));
        // What cannot be said in the other profile is compared as it stands.
        moved = old.document.retargeted(profiles.new).ok();
    }

    let operands = Pair { old: &old, new: &new };
    let Pair { old: old_file, new: new_file } =
        operands.with(Pair { old: Side::Old, new: Side::New }, |operand, side| {
            is_bytecode(&operand.bytes)
                .then(|| File::read(&operand.bytes).map_err(|error| side.blame(error)))
                .transpose()
        });
    let files = Pair { old: old_file?, new: new_file? }.both();
    if let Some(files) = &files {
        encoding::compare_headers(operands, files.as_ref(), &mut findings);
    }

    let seed = Seed::default();
    let view = |document, side| View::new(document, side, &seed);
    let old_document = moved.as_ref().unwrap_or(&old.document);
    let (old_view, new_view) = new.document.grammar().execution.join(
        old.bytes.len() >= SMALLEST_SHARED,
        || view(old_document, Side::Old),
        || view(&new.document, Side::New),
    );
    let views = Pair { old: &old_view, new: &new_view };
    let matching = Matching::of(views);
    let mut attributes = AttributeComparer::new(views);
    ops::compare(views, &matching, &mut attributes, &mut findings);
    resources::compare(views, &mut findings);
    locations::compare(views, &matching, attributes, &mut findings);
    use_orders::compare(views, &matching, &mut findings);
    match &files {
        Some(files) => encoding::compare_bytes(operands, files.as_ref(), views, &mut findings),
        None => encoding::compare_texts(operands.map(|operand| &operand.bytes[..]), &mut findings),
    }
    Ok(findings.finish())
}
