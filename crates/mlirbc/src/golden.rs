//! Guarding a serialization: does this text still give the bytes that were checked in?
//!
//! ```
//! use mlirbc::golden::{self, Settings};
//!
//! let golden = golden::regenerate(&r#""demo.op"() {n = 800} : () -> ()"#.into(), None, &Settings::default())?;
//!
//! let changed = r#""demo.op"() {n = 801} : () -> ()"#;
//! let diff = golden::compare(changed, golden, &Settings::default())?;
//! assert_eq!(diff.findings[0].summary, "attribute n of demo.op changed");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use bytes::Bytes;
use mlirbc_bytecode::Origin;
use mlirbc_ir::{AttrKind, OpRef};

use crate::diff::{Diff, DiffError, DiffOptions, Operand, Side, compare_operands};
use crate::source_name::{self, base_name};
use crate::{Bytecode, Document, Error, LoadOptions, Result, SaveOptions, UnknownProperties, label, require_bytecode};

/// How text is converted. What is not given here is taken from the golden file, so that it passes on any machine.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// How the text is read. Its source name is the path in findings. The last part of that goes into locations if
    /// neither `source_name` nor the golden file gives a name.
    pub load: LoadOptions,
    /// The file name in locations.
    pub source_name: Option<Vec<u8>>,
    /// The target, the producer and the version.
    pub save: SaveOptions,
    /// What to overlook, and how much to say.
    pub diff: DiffOptions,
}

/// Converts `source` and says how the result differs from `golden`, which is the old side.
pub fn compare(source: impl Into<Bytes>, golden: impl Into<Bytes>, settings: &Settings) -> Result<Diff, DiffError> {
    let golden = read_golden(golden.into(), settings).map_err(|error| Side::Old.blame(error))?;
    let converted = convert_to_compare(&source.into(), &golden, settings).map_err(|error| Side::New.blame(error))?;
    compare_converted(golden, converted, Side::New, &settings.diff)
}

/// The bytes that the golden file of `source` should have. An `existing` one that can be read passes on its settings.
pub fn regenerate(source: &Bytes, existing: Option<&Bytes>, settings: &Settings) -> Result<Vec<u8>> {
    let golden = match existing.map(|bytes| read_golden(bytes.clone(), settings)) {
        Some(Err(error @ Error::Ambiguous(_))) => return Err(error),
        read => read.and_then(Result::ok),
    };
    Ok(convert_like(source, golden.as_ref(), settings, false)?.bytecode.to_vec()?)
}

/// Asserts that `source` converts to `golden`, for use in a `#[test]`.
///
/// # Panics
///
/// With the explanation, if it does not.
#[track_caller]
pub fn assert_matches(source: impl AsRef<[u8]>, golden: impl AsRef<[u8]>) {
    match compare(source.as_ref().to_vec(), golden.as_ref().to_vec(), &Settings::default()) {
        Ok(diff) => assert!(diff.is_empty(), "the text no longer gives the golden file's bytes\n{diff}"),
        Err(DiffError { side: Side::Old, error }) => panic!("the golden file cannot be read: {error}"),
        Err(DiffError { side: Side::New, error }) => panic!("the text cannot be converted: {error}"),
    }
}

/// Reads a golden file in its own profile. Where it does not name that, the settings may.
fn read_golden(bytes: Bytes, settings: &Settings) -> Result<Operand> {
    let producer = require_bytecode(&bytes)?.producer;
    let read = |profile| Operand::load(bytes.clone(), &LoadOptions { profile, ..settings.load.clone() });
    let Some(hint) = settings.save.target.as_ref().or(settings.load.profile.as_ref()) else { return read(None) };
    match (read(None), read(Some(hint.clone()))) {
        (Ok(own), _) if label::names_release(producer, own.document.grammar()) => Ok(own),
        (Ok(own), Ok(hinted)) if own.document.gaps().len() < hinted.document.gaps().len() => Ok(own),
        (own, hinted) => hinted.or(own),
    }
}

/// Text and the bytecode that it gave.
pub(crate) struct Conversion {
    text: Document,
    bytecode: Bytecode<'static>,
    profile: String,
}

/// Converts text only to compare it with `model`, which may be a file of mlir-opt's that has lost what text entries shared.
pub(crate) fn convert_to_compare(source: &Bytes, model: &Operand, settings: &Settings) -> Result<Conversion> {
    convert_like(source, Some(model), settings, !mlirbc_bytecode::has_string_ids(&model.document.module.ctx))
}

/// Converts text the way that `model` was converted.
fn convert_like(
    source: &Bytes,
    model: Option<&Operand>,
    settings: &Settings,
    split_distinct: bool,
) -> Result<Conversion> {
    let (mut load, mut save) = (settings.load.clone(), settings.save.clone());
    load.source_name = base_name(&load.source_name).to_vec();
    let mut origin = None;
    if let Some(model) = model {
        origin = follow(model, &mut load, &mut save)?;
        let module = &model.document.module;
        load.implicit_module &= module.op(module.root).is("builtin.module");
        let parse = |name: &[u8]| {
            let named = LoadOptions { source_name: name.to_vec(), ..load.clone() };
            Document::load(source.clone(), &save.load_options(source, named))
        };
        if settings.source_name.is_none()
            && let Some(name) = source_name::find(&module.ctx, &load.source_name, parse)?
        {
            load.source_name = name.to_vec();
        }
    }
    load.source_name = settings.source_name.clone().unwrap_or(load.source_name);
    let mut text = Document::load(source.clone(), &save.load_options(source, load))?;
    if let Some(source) = &mut text.source {
        source.name.clone_from(&settings.load.source_name);
    }
    text.origin = origin;
    let bytecode = text.lay_out(&save, split_distinct)?;
    Ok(Conversion { profile: save.target.unwrap_or_else(|| text.profile().to_owned()), text, bytecode })
}

/// Takes from `model` what the options leave open. Gives its encoding too, if no profile is known to be its producer's.
fn follow(model: &Operand, load: &mut LoadOptions, save: &mut SaveOptions) -> Result<Option<Origin>> {
    let (container, document) = (require_bytecode(&model.bytes)?, &model.document);
    let (name, profile) = (document.profile(), &document.grammar.profile);
    let is_moved = save.target.as_ref().is_some_and(|target| target != name);
    if !is_moved || !label::is_claim(container.producer, &load.dialects)? {
        save.producer.get_or_insert_with(|| container.producer.to_vec());
    }
    save.version.get_or_insert(container.version);
    let is_without_layout = |op: OpRef<'_>| {
        let is_decoded = |properties| !matches!(op.ctx[properties], AttrKind::Undecoded { .. });
        op.body.properties(op.id).is_some_and(is_decoded) && profile.op(op.name()).is_none()
    };
    if document.module.walk().any(is_without_layout) {
        save.unknown_properties.get_or_insert(UnknownProperties::AsAttribute);
    }
    if save.target.is_some() {
        return Ok(None);
    }
    if load.profile.get_or_insert_with(|| name.to_owned()) != name {
        save.target = Some(name.to_owned());
        return Ok(None);
    }
    if profile.is_mixed() {
        load.dialects = load.dialects.with_grammar(document.grammar.clone());
    }
    Ok(document.origin.clone().filter(|_| profile.is_mixed() || profile.may_resemble(container.producer)))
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
    let load = LoadOptions { profile: Some(profile), dialects: text.dialects.clone(), ..LoadOptions::default() };
    let bytes = bytecode.to_vec().map_err(|error| side.blame(error))?;
    let mut converted = Operand::load(bytes.into(), &load).map_err(|error| side.blame(error))?;
    converted.document.point_into_text_of(text);
    match side {
        Side::Old => compare_operands(converted, model, options),
        Side::New => compare_operands(model, converted, options),
    }
}
