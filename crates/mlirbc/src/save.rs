//! Writing bytecode.

use std::io::{self, Write};

use bytes::Bytes;
use mlirbc_bytecode::{BlobPayload, UnknownProperties, WriteOptions};
use mlirbc_container::{Chunks, Container, Cursor, Producer, Rewrite, Version, is_bytecode};
use mlirbc_transform::stablehlo::remove_idle_shardings;

use crate::producer::{default_producer, profile_named_by};
use crate::{Document, Error, LoadOptions, Result, artifact, label};

/// How bytecode is written.
#[derive(Clone, Debug)]
pub struct SaveOptions {
    /// The profile to write for, or `stablehlo-X.Y.Z` for a portable artifact. By default it is the document's own,
    /// or the encoding of the file that it came from.
    pub target: Option<String>,
    /// The producer string. By default it is that file's, or else `fixed`, followed by the profile's name unless that is
    /// the default one. It is refused if it names a release that the bytes contradict.
    pub producer: Option<Vec<u8>>,
    /// The version of the container. By default it is that file's, or else the latest.
    pub version: Option<Version>,
    /// Whether IR that fails [verification](Document::verify) is refused. On by default.
    pub verify: bool,
    /// Where the properties of ops without a table go. By default they join the attributes, unless the shipped dialects
    /// are left out.
    pub unknown_properties: Option<UnknownProperties>,
}

impl Default for SaveOptions {
    fn default() -> Self {
        Self { target: None, producer: None, version: None, verify: true, unknown_properties: None }
    }
}

/// A file that is laid out and ready to be written. Large constants still lie in the input.
pub struct Bytecode<'a>(Layout<'a>);

enum Layout<'a> {
    Encoded(Chunks<BlobPayload>),
    Copied(Chunks<Cursor<'a>>),
}

impl<'a> From<Chunks<Cursor<'a>>> for Bytecode<'a> {
    fn from(chunks: Chunks<Cursor<'a>>) -> Self {
        Self(Layout::Copied(chunks))
    }
}

impl<'a> Bytecode<'a> {
    /// The pieces of a file that is a copy of its input, for a caller that copies them by their offsets.
    pub fn as_copy(&self) -> Option<&Chunks<Cursor<'a>>> {
        match &self.0 {
            Layout::Encoded(_) => None,
            Layout::Copied(chunks) => Some(chunks),
        }
    }

    /// Whether the file is `expected`, found without holding it in memory.
    pub fn equals(&self, expected: &[u8]) -> bool {
        self.size() == expected.len() as u64 && self.write_to(&mut Expect(expected)).is_ok()
    }

    /// The size of the file.
    pub fn size(&self) -> u64 {
        match &self.0 {
            Layout::Encoded(chunks) => chunks.len(),
            Layout::Copied(chunks) => chunks.len(),
        }
    }

    /// Writes the file. Some writes are small, so `out` should be buffered.
    pub fn write_to(&self, out: &mut dyn Write) -> io::Result<()> {
        match &self.0 {
            Layout::Encoded(chunks) => chunks.write_to(out),
            Layout::Copied(chunks) => chunks.write_to(out),
        }
    }

    /// The file in memory.
    pub fn to_vec(&self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(self.size() as usize);
        self.write_to(&mut bytes)?;
        Ok(bytes)
    }
}

/// A writer that accepts only these bytes.
struct Expect<'a>(&'a [u8]);

impl Write for Expect<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 = self.0.strip_prefix(bytes).ok_or(io::ErrorKind::InvalidData)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Document {
    /// Lays the module out as bytecode. It is refused if the target or the version cannot hold all of it.
    ///
    /// Without a target, a document that was loaded from bytecode is encoded as that file was, so that whoever wrote
    /// the file reads the result.
    pub fn save(&self, options: &SaveOptions) -> Result<Bytecode<'static>> {
        self.lay_out(options, false)
    }

    /// [`Self::save`], with a choice of [`WriteOptions::split_distinct`].
    pub(crate) fn lay_out(&self, options: &SaveOptions, split_distinct: bool) -> Result<Bytecode<'static>> {
        match options.target.as_deref() {
            Some(target) if let Some(version) = artifact::version_of_target(target) => {
                self.lay_out_artifact(version, options)
            }
            Some(target) if !self.is_in(target) || self.has_hints_for_others(&self.grammar) => {
                self.retargeted(target)?.encode(options, split_distinct, false)
            }
            _ => self.encode(options, split_distinct, false),
        }
    }

    /// Whether the IR is as a profile has it.
    pub(crate) fn is_in(&self, profile: &str) -> bool {
        self.profile() == profile && !self.grammar.profile.is_mixed() && !self.is_artifact()
    }

    /// Lays the IR out as it is. With `is_label_true`, the caller vouches for the producer string.
    pub(crate) fn encode(
        &self,
        options: &SaveOptions,
        split_distinct: bool,
        is_label_true: bool,
    ) -> Result<Bytecode<'static>> {
        let write_options = WriteOptions { split_distinct, ..self.write_options(options)? };
        let WriteOptions { producer, origin, .. } = &write_options;
        // A producer string that names no release may be that of a newer build, which has more than the profile.
        let is_for_profile = options.target.is_some()
            || (origin.is_none() && options.producer.is_none())
            || options.producer.as_deref().is_some_and(|producer| label::names_release(producer, &self.grammar));
        let write = || {
            if is_for_profile {
                mlirbc_bytecode::refuse_absent(&self.module, &self.grammar)?;
            }
            mlirbc_bytecode::write(&self.module, &self.grammar, &write_options)
        };
        let chunks = if options.verify { self.verify_beside(write)? } else { write() };
        let bytecode = Bytecode(Layout::Encoded(chunks.map_err(|error| self.refuse(error.op(), &error))?));
        if !is_label_true && !self.vouches_for(&write_options)? {
            label::check(&bytecode.to_vec()?.into(), producer, Some(&self.grammar), &self.dialects)?;
        }
        self.refuse_stripped_paths(&bytecode)?;
        Ok(bytecode)
    }

    fn write_options(&self, options: &SaveOptions) -> Result<WriteOptions> {
        let origin = self.origin.clone().filter(|_| options.target.is_none());
        let (producer, version) = match &origin {
            Some(origin) => Container::read(&origin.bytes).map(|file| (file.producer.to_vec(), file.version))?,
            None => (default_producer(self.profile()).into(), Version::LATEST),
        };
        let producer = options.producer.clone().unwrap_or(producer);
        checked_producer(&producer)?;
        let unknown_properties = options.unknown_properties.unwrap_or(match self.dialects.is_builtin_only() {
            true => UnknownProperties::AsAttribute,
            false => UnknownProperties::InDictionary,
        });
        let version = options.version.unwrap_or(version);
        Ok(WriteOptions { producer, version, unknown_properties, origin, split_distinct: false })
    }

    /// Whether a producer string is known to be true without a look at the bytes.
    fn vouches_for(&self, WriteOptions { producer, version, origin, .. }: &WriteOptions) -> Result<bool> {
        let original = origin.as_ref().map(|origin| Container::read(&origin.bytes)).transpose()?;
        let is_artifact = artifact::version_of_producer(producer).is_some();
        Ok(match original {
            Some(file) if file.producer == producer => !is_artifact || file.version == *version,
            None if !is_artifact && self.grammar.profile.is_named_by(producer) => true,
            _ => !label::is_claim(producer, &self.dialects)?,
        })
    }

    /// The same IR in another profile, by the names of properties and enum cases. It is refused if anything would be
    /// lost, or if the profile requires something that does not follow from the IR. A portable artifact gives StableHLO.
    pub fn retargeted(&self, target: &str) -> Result<Self> {
        let mut moved =
            Self { grammar: self.dialects.grammar(target)?, origin: None, ..self.as_program()?.into_owned() };
        if self.has_hints_for_others(&moved.grammar) {
            remove_idle_shardings(&mut moved.module, &self.grammar).map_err(|error| self.refuse(error.op, error))?;
        }
        match mlirbc_transform::retarget(&mut moved.module, &self.grammar, &moved.grammar) {
            Ok(()) => Ok(moved),
            Err(error) => Err(self.refuse(error.op, error)),
        }
    }
}

/// What [`convert`] gives.
pub struct Converted<'a> {
    /// The file.
    pub bytecode: Bytecode<'a>,
    /// The IR, unless the input was only copied. Dropping a large module takes time that a program about to exit can
    /// save.
    pub document: Option<Document>,
}

impl SaveOptions {
    /// How to load `input` to save it this way. Text is in the target's profile unless `load` names another, or
    /// its syntax needs one; bytecode stays in its own.
    pub fn load_options(&self, input: &[u8], mut load: LoadOptions) -> LoadOptions {
        if !is_bytecode(input) {
            load.text_profile = self.target.clone().unwrap_or(load.text_profile);
        } else if self.target.is_none() {
            load.implicit_module = false;
        }
        load
    }
}

/// Turns text or bytecode into bytecode, as `mlirbc convert` does.
///
/// Text is read in the target's profile unless `load` names another. Bytecode for which neither a target nor a version
/// is asked is copied without decoding it, so that works on any file and changes nothing but the producer.
///
/// ```
/// use mlirbc::{Bytes, LoadOptions, SaveOptions};
///
/// let text = Bytes::from("module {}");
/// let bytes = mlirbc::convert(&text, &LoadOptions::default(), &SaveOptions::default())?.bytecode.to_vec()?;
/// assert!(bytes.starts_with(b"ML\xEFR\x0Dfixed\0"));
/// # Ok::<(), mlirbc::Error>(())
/// ```
pub fn convert<'a>(input: &'a Bytes, load: &LoadOptions, save: &SaveOptions) -> Result<Converted<'a>> {
    if is_bytecode(input) && save.target.is_none() && save.version.is_none() {
        return Ok(Converted { bytecode: copy(input, save.producer.as_deref(), load)?, document: None });
    }
    let document = Document::load(input.clone(), &save.load_options(input, load.clone()))?;
    Ok(Converted { bytecode: document.save(save)?, document: Some(document) })
}

fn copy<'a>(input: &'a Bytes, producer: Option<&[u8]>, load: &LoadOptions) -> Result<Bytecode<'a>> {
    let container = Container::read(input)?;
    if let Some(producer) = producer.filter(|&producer| producer != container.producer) {
        let profile = load.profile.as_deref().or_else(|| profile_named_by(container.producer));
        let actual = profile.map(|profile| load.dialects().grammar(profile)).transpose()?;
        label::check(input, producer, actual.as_ref(), &load.dialects())?;
    }
    let rewrite = Rewrite { producer: producer.map(checked_producer).transpose()?, ..Rewrite::default() };
    Ok(Bytecode(Layout::Copied(rewrite.apply(&container)?)))
}

fn checked_producer(producer: &[u8]) -> Result<Producer<'_>> {
    Producer::new(producer).ok_or_else(|| Error::Refused("a producer string cannot hold a NUL byte".to_owned()))
}
