//! A producer string is a claim, and is not written on a file whose bytes contradict it.

use bytes::Bytes;
use mlirbc_container::{Container, Escaped};
use mlirbc_tables::Profile;
use mlirbc_text::Grammar;

use crate::producer::profile_named_by;
use crate::{Dialects, Error, Result, StablehloVersion, artifact};

/// Whether a producer string says that a file is like one of a profile's.
pub(crate) fn suggests(producer: &[u8], grammar: &Grammar) -> bool {
    grammar.profile.is_named_by(producer) || grammar.profile.may_resemble(producer)
}

/// Whether a producer string says that the very release of a profile wrote a file.
pub(crate) fn names_release(producer: &[u8], grammar: &Grammar) -> bool {
    Profile::is_release(producer)
        && grammar.profile.is_named_by(producer)
        && artifact::version_of_producer(producer).is_none()
}

/// Whether a producer string says anything about a file's bytes.
pub(crate) fn is_claim(producer: &[u8], dialects: &Dialects) -> Result<bool> {
    Ok(dialects.candidates()?.any(|grammar| suggests(producer, &grammar)))
}

/// Refuses `producer` for a file if the bytes contradict it. `actual` is how the file is meant to be read.
pub(crate) fn check(file: &Bytes, producer: &[u8], actual: Option<&Grammar>, dialects: &Dialects) -> Result<()> {
    let is_writable = |name: &&str| dialects.grammar(name).is_ok_and(|grammar| !grammar.profile.switches().read_only);
    let (reason, target) = match artifact::version_of_producer(producer) {
        Some(version) => (artifact_fault(file, version)?, Some(artifact::target_for(version))),
        None => (
            mlirbc_bytecode::contradiction(file, producer, actual, dialects.candidates()?)?,
            profile_named_by(producer).filter(is_writable).map(str::to_owned),
        ),
    };
    reason.map_or(Ok(()), |reason| Err(Error::FalseProducer { producer: producer.to_vec(), reason, target }))
}

/// Why a file is no portable artifact of a StableHLO version.
fn artifact_fault(file: &Bytes, version: StablehloVersion) -> Result<Option<String>> {
    /// From about this version on, artifacts hold ops of other dialects beside those of `vhlo`.
    const MIXED: StablehloVersion = StablehloVersion([1, 9, 0]);
    let container = Container::read(file)?;
    let names = container.tables()?.names;
    let is_foreign = |dialect: &[u8]| match dialect {
        b"builtin" | b"vhlo" => false,
        b"stablehlo" | b"func" => true,
        _ => version < MIXED,
    };
    let mut dialects = names.ops.iter().map(|op| names.dialects[op.dialect as usize].name.bytes());
    let expected = artifact::container_version(version);
    Ok(if let Some(dialect) = dialects.find(|dialect| is_foreign(dialect)) {
        Some(format!("such an artifact cannot hold ops of the dialect '{}'", Escaped(dialect)))
    } else if container.version != expected {
        Some(format!("such an artifact has bytecode version {expected}, and this has {}", container.version))
    } else if artifact::version_of_producer(container.producer).is_some_and(|stated| stated != version) {
        Some(format!("its ops are those of {}", Escaped(container.producer)))
    } else {
        None
    })
}
