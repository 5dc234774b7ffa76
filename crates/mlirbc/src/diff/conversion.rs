//! Converting text the way that some bytecode was converted, so that the two can be compared.

use bytes::Bytes;
use mlirbc_bytecode::Origin;
use mlirbc_ir::{AttrKind, OpRef};

use super::collector::DiffOptions;
use super::operand::Operand;
use crate::source_name::{self, base_name};
use crate::{Bytecode, Document, LoadOptions, Result, SaveOptions, UnknownProperties, label, require_bytecode};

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

/// Text and the bytecode that it gave.
pub(crate) struct Conversion {
    pub text: Document,
    pub bytecode: Bytecode<'static>,
    pub profile: String,
}

/// Converts text to a file that takes the place of `model`.
pub(crate) fn convert_to_store(source: &Bytes, model: Option<&Operand>, settings: &Settings) -> Result<Conversion> {
    convert_like(source, model, settings, false)
}

/// Converts text only to compare it with `model`. If that has no string ids, it may be mlir-opt's, which splits the
/// distinct attributes that text entries share.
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
    if let Some(version) = model.and_then(|model| model.document.artifact_version())
        && settings.save.target.is_none()
        && !mlirbc_transform::stablehlo::has_vhlo(&text.module)
    {
        save.target = Some(crate::artifact::target_for(version));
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
