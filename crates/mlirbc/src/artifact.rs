//! StableHLO portable artifacts: a program in VHLO, under a producer string that names its version.

use std::borrow::Cow;

use mlirbc_container::{Container, Version};
use mlirbc_ir::OpRef;
use mlirbc_text::Grammar;
use mlirbc_transform::stablehlo::{self, Version as StablehloVersion, Versions};

use crate::producer::profile_named_by;
use crate::{Bytecode, Document, Result, SaveOptions};

/// The profile whose tables and encodings the artifacts of every version have.
pub(crate) const PROFILE: &str = "jax-0.10";
/// What precedes the version in the name of a target, and in a producer string.
const TARGET_PREFIX: &str = "stablehlo-";
const PRODUCER_PREFIX: &str = "StableHLO_v";

/// What the shipped tables say of StableHLO's versions.
pub(crate) fn versions() -> Versions {
    let versions = mlirbc_dialects::profile(PROFILE).and_then(|profile| Versions::of(&profile));
    versions.expect("the shipped tables describe StableHLO's versions")
}

/// The version in a target such as `stablehlo-1.9.3`, if the tables describe it.
pub(crate) fn version_of_target(target: &str) -> Option<StablehloVersion> {
    StablehloVersion::parse(target.strip_prefix(TARGET_PREFIX)?).filter(|&version| versions().contains(version))
}

/// The version in a producer string such as `StableHLO_v1.9.3`.
pub(crate) fn version_of_producer(producer: &[u8]) -> Option<StablehloVersion> {
    StablehloVersion::parse(str::from_utf8(producer).ok()?.strip_prefix(PRODUCER_PREFIX)?)
}

pub(crate) fn target_for(version: StablehloVersion) -> String {
    format!("{TARGET_PREFIX}{version}")
}

/// The version of the container in an artifact.
pub(crate) fn container_version(version: StablehloVersion) -> Version {
    Version::new(versions().container(version).into()).unwrap_or_default()
}

/// The name of the symbol that an op defines, which VHLO keeps in a string of its own.
pub(crate) fn symbol_name(op: OpRef<'_>) -> Option<&[u8]> {
    let name = op.get("sym_name")?;
    let wrapped = op.ctx.attr_parameters(name, "vhlo.string_v1").and_then(|parameters| *parameters.first()?);
    op.ctx.as_string(wrapped.unwrap_or(name))
}

impl Document {
    /// The StableHLO version that the file which this was loaded from says it is a portable artifact of.
    pub fn artifact_version(&self) -> Option<StablehloVersion> {
        version_of_producer(self.producer()?)
    }

    /// Whether this was loaded from bytecode that holds VHLO, and that no profile's own writer made. The earliest
    /// artifacts name no version, and the producer string of any can be changed.
    pub(crate) fn is_artifact(&self) -> bool {
        let may_be_one = |producer| version_of_producer(producer).is_some() || profile_named_by(producer).is_none();
        self.origin.is_some() && stablehlo::has_vhlo(&self.module) && self.producer().is_some_and(may_be_one)
    }

    fn producer(&self) -> Option<&[u8]> {
        Some(Container::read(&self.origin.as_ref()?.bytes).ok()?.producer)
    }

    /// The program that this holds, with StableHLO in the place of VHLO.
    ///
    /// A document of a portable artifact holds the `vhlo` ops that are stored, so that an edit changes nothing else.
    /// This gives the same ops, under the same ids, as StableHLO's. Any document without VHLO is its own result.
    ///
    /// ```
    /// use mlirbc::{Document, LoadOptions, SaveOptions};
    ///
    /// let text = "func.func @f(%x: tensor<f32>) { %y = stablehlo.tan %x : tensor<f32> return }";
    /// let old = SaveOptions { target: Some("stablehlo-1.5.0".into()), ..SaveOptions::default() };
    /// let bytes = Document::load(text, &LoadOptions::default())?.save(&old)?.to_vec()?;
    ///
    /// let artifact = Document::load(bytes, &LoadOptions::default())?;
    /// assert!(artifact.module.walk().any(|op| op.is("vhlo.tan_v1")));
    /// assert!(artifact.to_stablehlo()?.module.walk().any(|op| op.is("stablehlo.tan")));
    /// assert_eq!(artifact.oldest_stablehlo()?.to_string(), "1.4.0");
    /// # Ok::<(), mlirbc::Error>(())
    /// ```
    pub fn to_stablehlo(&self) -> Result<Cow<'_, Self>> {
        if !stablehlo::has_vhlo(&self.module) {
            return Ok(Cow::Borrowed(self));
        }
        let mut program = Self { origin: None, ..self.clone() };
        stablehlo::from_vhlo(&mut program.module, &self.grammar).map_err(|error| self.locate(error))?;
        Ok(Cow::Owned(program))
    }

    /// [`Self::to_stablehlo`] for an artifact. VHLO in any other file is a dialect like the rest.
    pub(crate) fn as_program(&self) -> Result<Cow<'_, Self>> {
        if self.is_artifact() { self.to_stablehlo() } else { Ok(Cow::Borrowed(self)) }
    }

    /// The oldest version of StableHLO whose artifacts can hold the program. It is refused if none can.
    pub fn oldest_stablehlo(&self) -> Result<StablehloVersion> {
        let Self { module, grammar, .. } = self.for_artifact()?.into_owned();
        stablehlo::oldest_version(module, &grammar).map_err(|error| self.locate(error))
    }

    /// The program in StableHLO, and in the profile of artifacts.
    fn for_artifact(&self) -> Result<Cow<'_, Self>> {
        let program = self.to_stablehlo()?;
        if program.is_in(PROFILE) { Ok(program) } else { program.retargeted(PROFILE).map(Cow::Owned) }
    }

    /// Lays the program out as a portable artifact.
    pub(crate) fn lay_out_artifact(
        &self,
        target: StablehloVersion,
        options: &SaveOptions,
    ) -> Result<Bytecode<'static>> {
        let program = self.for_artifact()?;
        let own = (Some(format!("{PRODUCER_PREFIX}{target}").into_bytes()), Some(container_version(target)));
        let chosen = (options.producer.clone().or(own.0.clone()), options.version.or(own.1));
        let (is_label_true, (producer, version)) = (chosen == own, chosen);
        let write = || {
            let mut stored = Self { origin: None, ..Self::clone(&program) };
            stablehlo::to_vhlo(&mut stored.module, &program.grammar, target).map_err(|error| program.locate(error))?;
            let options = SaveOptions { target: None, producer, version, verify: false, ..options.clone() };
            stored.encode(&options, false, is_label_true)
        };
        if options.verify { program.verify_beside(write)? } else { write() }
    }

    /// Whether the program has Shardy's hints but is not sharded, and `target` has StableHLO but not Shardy.
    pub(crate) fn has_hints_for_others(&self, target: &Grammar) -> bool {
        let has = |dialect| target.profile.dialect(dialect).is_some();
        has(&b"stablehlo"[..]) && !has(b"sdy") && stablehlo::has_idle_shardings(&self.module)
    }
}
