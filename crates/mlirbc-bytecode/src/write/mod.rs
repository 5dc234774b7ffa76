//! Writing: a few passes work out every number, and the last one emits.
//!
//! 1. [`Scopes`] numbers values and blocks, and finds the isolated ops.
//! 2. [`StoredProperties`] splits what each op holds into its dictionary and the fields of its property blob.
//! 3. [`Numbering`] counts and sorts op names, attributes and types.
//! 4. The sections are emitted, in the order in which MLIR numbers their strings.

mod dictionaries;
mod distinct;
mod emit;
mod entries;
mod error;
mod numbering;
mod ops;
mod properties;
mod resources;
mod scopes;
mod target;

use std::borrow::Cow;

use mlirbc_container::{Chunks, Container, Producer, SectionId, Sections, StringWriter, Version};
use mlirbc_ir::{Module, UseOrders};
use mlirbc_text::Grammar;

pub use distinct::has_string_ids;
pub use emit::BlobPayload;
use entries::EntryEncoder;
pub use error::WriteError;
use numbering::Numbering;
use ops::OpWriter;
use properties::StoredProperties;
use scopes::Scopes;
use target::Target;

use crate::origin::{Conventions, Origin};
use crate::read::read;

type Result<T> = std::result::Result<T, WriteError>;

/// Where the properties of an op go that no table describes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum UnknownProperties {
    /// Among its attributes. A tool that has the op's dialect moves them back, and any other keeps them there.
    InDictionary,
    /// Into its property blob as one attribute, as mlir-opt does. A tool that has the op's dialect misreads that.
    #[default]
    AsAttribute,
}

/// How a module is encoded.
#[derive(Clone, Debug)]
pub struct WriteOptions {
    /// Free text that names the writer. The default is `fixed`.
    pub producer: Vec<u8>,
    /// The version of the container. The default is the latest.
    pub version: Version,
    /// Lets a distinct attribute that several text entries share become several, as mlir-opt does. That changes the
    /// meaning, so it serves only to compare with mlir-opt's files.
    pub split_distinct: bool,
    /// Where properties without a layout go, unless the `origin` shows it.
    pub unknown_properties: UnknownProperties,
    /// A file whose encoding is kept, wherever it differs from the profile's.
    pub origin: Option<Origin>,
}

impl Default for WriteOptions {
    fn default() -> Self {
        Self {
            producer: b"fixed".to_vec(),
            version: Version::LATEST,
            split_distinct: false,
            unknown_properties: UnknownProperties::default(),
            origin: None,
        }
    }
}

/// Encodes a module as the producer of the grammar's profile would. Large data is referred to, and not yet read.
///
/// # Errors
/// If the file would not give the same IR back.
pub fn write(module: &Module, grammar: &Grammar, options: &WriteOptions) -> Result<Chunks<BlobPayload>> {
    let producer = Producer::new(&options.producer).ok_or_else(|| WriteError::new("the producer cannot hold a NUL"))?;
    let sections = encode(module, grammar, options)?;
    if let Some(origin) = options.origin.as_ref().filter(|origin| !origin.is_certain) {
        confirm_layouts(origin, grammar)?;
    }
    Ok(sections.assemble(producer))
}

/// A blob can fit a layout by chance, and would then be written with wrong indices. MLIR numbers entries by how often
/// each is used, so the layouts are confirmed if the original, read and encoded again, has the blobs that it had.
fn confirm_layouts(origin: &Origin, grammar: &Grammar) -> Result<()> {
    let container = Container::read(&origin.bytes).map_err(damaged)?;
    let tables = container.tables().map_err(damaged)?;
    if tables.properties.is_empty() {
        return Ok(());
    }
    let options = WriteOptions { version: container.version, origin: Some(origin.clone()), ..WriteOptions::default() };
    let again = encode(&read(&origin.bytes, grammar).map_err(damaged)?, grammar, &options);
    let mut again = again.map_err(|error| WriteError::new(format!("in the original file: {error}")))?;
    let entry_size = container.section(SectionId::ENTRY_DATA).map(|section| section.len);
    let has_same_blobs = again.properties.iter().eq(tables.properties.iter().map(|blob| blob.rest()));
    if has_same_blobs && Some(again.entries.body().len()) == entry_size {
        return Ok(());
    }
    let profile = grammar.profile.name();
    Err(WriteError::new(format!("the file fits the layouts of {profile}, but they do not give its bytes back")))
}

fn damaged(error: mlirbc_container::Error) -> WriteError {
    WriteError::new(format!("the original file is damaged: {error}"))
}

fn encode(module: &Module, grammar: &Grammar, options: &WriteOptions) -> Result<Sections<BlobPayload>> {
    let profile = &grammar.profile;
    if profile.switches().read_only {
        return Err(WriteError::new(format!("the profile {} can only be read", profile.name())));
    }
    let (version, in_parallel) = (options.version, module.is_worth_a_thread());
    let conventions = options.origin.as_ref().map(|origin| Conventions::of(origin, grammar)).transpose();
    let conventions = conventions.map_err(damaged)?;
    let target = Target { profile, version, conventions, unknown_properties: options.unknown_properties };
    // Old versions and defaults need attributes that the module may lack. Only then is its context copied.
    let mut ctx = Cow::Borrowed(&module.ctx);
    let (scopes, stored) = grammar.execution.join(
        in_parallel,
        || Scopes::of(module),
        || StoredProperties::of(module, grammar, &target, &mut ctx),
    );
    let (scopes, stored) = (scopes?, stored?);
    let codecs = entries::bind_codecs(grammar, &target, &mut ctx)?;
    let encoder = EntryEncoder { ctx: &ctx, builtin: target.builtin(), codecs };
    let stored_grammar = grammar.as_stored();
    let (numbering, use_orders) = grammar.execution.join(
        in_parallel,
        || Numbering::of(module, &scopes, &stored, &encoder, &stored_grammar),
        || if version.has_use_orders() { UseOrders::of(&module.body, module.root) } else { UseOrders::default() },
    );
    let mut numbering = numbering?;
    if !options.split_distinct {
        distinct::keep_shared(&mut numbering, &stored_grammar)?;
    }

    let mut strings = StringWriter::default();
    let names = emit::names(&ctx, &numbering, &stored, &target, &mut strings);
    let entries = |strings: &mut StringWriter| emit::entries(&encoder, &numbering, &target, strings);
    let ops = OpWriter::new(module, &scopes, &stored, &numbering, &use_orders, profile, version);
    // The strings of properties are numbered after those of entries. Few files have any.
    let (entries, (ir, properties)) = match stored.has_strings() {
        true => (entries(&mut strings), ops.run(&mut strings)),
        false => {
            grammar.execution.join(in_parallel, || entries(&mut strings), || ops.run(&mut StringWriter::default()))
        }
    };
    let resources = resources::sections(module, &numbering, &mut strings);
    Ok(Sections { names, entries, ir, resources, strings, properties })
}
