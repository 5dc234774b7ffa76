//! Writing: a few passes work out every number, and the last one emits.
//!
//! 1. [`Scopes`] numbers values and blocks, and finds the isolated ops.
//! 2. [`Shapes`] splits what each op holds into its dictionary and the fields of its property blob.
//! 3. [`Numbering`] counts and sorts op names, attributes and types.
//! 4. The sections are emitted, in the order in which MLIR numbers their strings.

mod distinct;
mod emit;
mod entries;
mod error;
mod numbering;
mod ops;
mod resources;
mod scopes;
mod shapes;

use std::borrow::Cow;

use mlirbc_container::{Chunks, Producer, Sections, StringWriter, Version};
use mlirbc_ir::parallel::join;
use mlirbc_ir::{Module, UseOrders};
use mlirbc_text::Grammar;

pub use distinct::has_string_ids;
pub use emit::BlobPayload;
use entries::EntryEncoder;
pub use error::WriteError;
use numbering::Numbering;
use ops::OpWriter;
use scopes::Scopes;
use shapes::Shapes;

type Result<T> = std::result::Result<T, WriteError>;

/// What goes into the header.
#[derive(Clone, Debug)]
pub struct WriteOptions {
    /// Free text that names the writer. The default is `fixed`.
    pub producer: Vec<u8>,
    /// The version of the container. The default is the latest.
    pub version: Version,
    /// Lets a distinct attribute that several text entries share become several, as mlir-opt does. That changes the
    /// meaning, so it serves only to compare with mlir-opt's files.
    pub split_distinct: bool,
}

impl Default for WriteOptions {
    fn default() -> Self {
        Self { producer: b"fixed".to_vec(), version: Version::LATEST, split_distinct: false }
    }
}

/// Encodes a module as the producer of the grammar's profile would. Large data is referred to, and not yet read.
///
/// # Errors
/// If the file would not give the same IR back.
pub fn write(module: &Module, grammar: &Grammar, options: &WriteOptions) -> Result<Chunks<BlobPayload>> {
    let profile = &grammar.profile;
    let producer = Producer::new(&options.producer).ok_or_else(|| WriteError::new("the producer cannot hold a NUL"))?;
    if profile.switches().read_only {
        return Err(WriteError::new(format!("the profile {} can only be read", profile.name())));
    }
    let (version, in_parallel) = (options.version, module.is_worth_a_thread());
    // Old versions and defaults need attributes that the module may lack. Only then is its context copied.
    let mut ctx = Cow::Borrowed(&module.ctx);
    let (scopes, shapes) = join(in_parallel, || Scopes::of(module), || Shapes::of(module, grammar, version, &mut ctx));
    let (scopes, shapes) = (scopes?, shapes?);
    let codecs = entries::bind_codecs(grammar, &mut ctx)?;
    let encoder = EntryEncoder { ctx: &ctx, builtin: profile.switches().builtin, codecs };
    let stored_grammar = grammar.as_stored();
    let (numbering, use_orders) = join(
        in_parallel,
        || Numbering::of(module, &scopes, &shapes, &encoder, &stored_grammar),
        || if version.has_use_orders() { UseOrders::of(&module.body, module.root) } else { UseOrders::default() },
    );
    let mut numbering = numbering?;
    if !options.split_distinct {
        distinct::keep_shared(&mut numbering, &stored_grammar)?;
    }

    let mut strings = StringWriter::default();
    let names = emit::names(&ctx, &numbering, profile, version, &mut strings);
    let entries = |strings: &mut StringWriter| emit::entries(&encoder, &numbering, strings);
    let ops = OpWriter::new(module, &scopes, &shapes, &numbering, &use_orders, profile, version);
    // The strings of properties are numbered after those of entries. Few files have any.
    let (entries, (ir, properties)) = match shapes.has_strings() {
        true => (entries(&mut strings), ops.run(&mut strings)),
        false => join(in_parallel, || entries(&mut strings), || ops.run(&mut StringWriter::default())),
    };
    let resources = resources::sections(module, &numbering, &mut strings);
    Ok(Sections { names, entries, ir, resources, strings, properties }.assemble(producer))
}
