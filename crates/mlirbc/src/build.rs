//! Building a module in Rust.
//!
//! Ops are given as generic form shows them, and attributes and types as text or as ids. Nothing returns an error
//! until [`Builder::finish`], which gives the first.
//!
//! ```
//! use mlirbc::build::Builder;
//! use mlirbc::{LoadOptions, PrintOptions};
//!
//! let mut b = Builder::new(&LoadOptions::default())?;
//! let half = b.op("arith.constant").attribute("value", "0.5 : f32").value("f32");
//! b.op("arith.mulf").operands([half, half]).value("f32");
//!
//! let mut text = Vec::new();
//! b.finish()?.print(&PrintOptions::default(), &mut text)?;
//! assert!(String::from_utf8_lossy(&text).contains("%0 = arith.mulf %cst, %cst : f32"));
//! # Ok::<(), mlirbc::Error>(())
//! ```

use std::mem;

use mlirbc_ir::{Attr, AttrKind, Block, Context, Module, NamedAttr, NewOp, OpName, Region, Type, Value, Values};
use mlirbc_text::{EntryParser, ParseError};

use crate::{Document, Error, LoadOptions, Result};

/// Adds ops to a `builtin.module`, each at the end of the current block.
pub struct Builder {
    document: Document,
    parser: EntryParser,
    block: Block,
    location: Attr,
    error: Option<Error>,
}

impl Builder {
    /// An empty module, in the profile and dialects of `options`.
    pub fn new(options: &LoadOptions) -> Result<Self> {
        let document = Document::new(Module::empty(), options)?;
        let (block, location) =
            (document.module.top_block().expect("an empty module has a block"), Attr::UNKNOWN_LOCATION);
        Ok(Self { parser: EntryParser::new(document.grammar()), document, block, location, error: None })
    }

    /// Where attributes and types are made without text, such as weights by [`Context::dense`].
    pub fn ctx(&mut self) -> &mut Context {
        &mut self.document.module.ctx
    }

    /// Parses a type once, for use in many ops.
    pub fn ty(&mut self, text: &str) -> Type {
        let parsed = self.parser.ty(&mut self.document.module.ctx, text.as_bytes());
        self.or_remember(parsed, text).unwrap_or(Type::NONE)
    }

    /// Parses an attribute once, for use in many ops.
    pub fn attr(&mut self, text: &str) -> Attr {
        let parsed = self.parser.attribute(&mut self.document.module.ctx, text.as_bytes());
        self.or_remember(parsed, text).unwrap_or(Attr::UNIT)
    }

    /// Gives the ops and block arguments that follow a location. At first it is unknown.
    pub fn locate(&mut self, file: &str, line: u32, column: u32) {
        let file = self.ctx().str(file);
        self.location = self.ctx().attr(AttrKind::FileLocation { file, line, column });
    }

    /// Starts an op.
    pub fn op(&mut self, name: &str) -> OpBuilder<'_> {
        OpBuilder {
            name: self.ctx().op_name(name),
            location: self.location,
            builder: self,
            operands: Vec::new(),
            attributes: Vec::new(),
            successors: Vec::new(),
            regions: Vec::new(),
        }
    }

    /// Adds a block to the current region, and returns it and its arguments. It does not become the current one.
    pub fn block<T: ToType>(&mut self, arguments: impl IntoIterator<Item = T>) -> (Block, Vec<Value>) {
        let region = self.document.module.body.parent_region(self.block).expect("every block is made in a region");
        self.block_in(region, arguments)
    }

    /// Makes `block` the current one.
    pub fn switch_to(&mut self, block: Block) {
        self.block = block;
    }

    /// The module, or the first mistake that was made.
    pub fn finish(self) -> Result<Document> {
        self.error.map_or(Ok(self.document), Err)
    }

    fn block_in<T: ToType>(&mut self, region: Region, types: impl IntoIterator<Item = T>) -> (Block, Vec<Value>) {
        let arguments = self.values(types);
        let body = &mut self.document.module.body;
        let block = body.add_block();
        body.set_arguments(block, arguments, std::iter::repeat(self.location));
        body.push_block(region, block);
        (block, arguments.iter().collect())
    }

    fn values<T: ToType>(&mut self, types: impl IntoIterator<Item = T>) -> Values {
        let types: Vec<_> = types.into_iter().map(|ty| ty.to_type(self)).collect();
        self.document.module.body.add_values(types)
    }

    fn or_remember<T>(&mut self, result: Result<T, ParseError>, subject: &str) -> Option<T> {
        let remember = |error| {
            self.error.get_or_insert(Error::Refused(format!("`{subject}`: {error}")));
        };
        result.map_err(remember).ok()
    }
}

/// An op under construction.
#[must_use = "the op is added by `build`, `value` or `values`"]
pub struct OpBuilder<'a> {
    builder: &'a mut Builder,
    name: OpName,
    location: Attr,
    operands: Vec<Value>,
    attributes: Vec<NamedAttr>,
    successors: Vec<Block>,
    regions: Vec<Region>,
}

impl OpBuilder<'_> {
    /// Adds operands.
    pub fn operands(mut self, values: impl IntoIterator<Item = Value>) -> Self {
        self.operands.extend(values);
        self
    }

    /// Sets an attribute. It becomes a property if the op's table says so.
    pub fn attribute(mut self, name: &str, value: impl ToAttr) -> Self {
        let entry = NamedAttr { name: self.builder.ctx().str(name), value: value.to_attr(self.builder) };
        self.attributes.retain(|other| other.name != entry.name);
        self.attributes.push(entry);
        self
    }

    /// Sets an attribute that is a string, which needs no quotes or escapes.
    pub fn string(self, name: &str, value: impl AsRef<[u8]>) -> Self {
        let value = self.builder.ctx().string(value);
        self.attribute(name, value)
    }

    /// Adds a block that the op may branch to.
    pub fn successor(mut self, block: Block) -> Self {
        self.successors.push(block);
        self
    }

    /// Adds a region. `fill` starts in its first block, whose arguments are of these types.
    pub fn region<T: ToType, const N: usize>(self, types: [T; N], fill: impl FnOnce(&mut Builder, [Value; N])) -> Self {
        self.region_of(types, |builder, arguments| fill(builder, std::array::from_fn(|index| arguments[index])))
    }

    /// Like [`Self::region`], for a number of arguments that is not known in advance.
    pub fn region_of<T: ToType>(
        mut self,
        types: impl IntoIterator<Item = T>,
        fill: impl FnOnce(&mut Builder, &[Value]),
    ) -> Self {
        self = self.empty_region();
        let (block, arguments) = self.builder.block_in(self.regions[self.regions.len() - 1], types);
        let outer = mem::replace(&mut self.builder.block, block);
        fill(self.builder, &arguments);
        self.builder.block = outer;
        self
    }

    /// Like [`Self::region`], with no arguments.
    pub fn body(self, fill: impl FnOnce(&mut Builder)) -> Self {
        self.region::<Type, 0>([], |builder, []| fill(builder))
    }

    /// Adds a region with no block, as the declaration of a function has.
    pub fn empty_region(mut self) -> Self {
        self.regions.push(self.builder.document.module.body.add_region());
        self
    }

    /// Adds the op, with no results.
    pub fn build(self) {
        self.values::<Type>([]);
    }

    /// Adds the op, with one result.
    pub fn value(self, ty: impl ToType) -> Value {
        self.values([ty]).get(0).expect("one type was given")
    }

    /// Adds the op, with a result of each type.
    pub fn values<T: ToType>(self, types: impl IntoIterator<Item = T>) -> Values {
        let Self { builder, name, location, operands, mut attributes, successors, regions } = self;
        let results = builder.values(types);
        let ctx = &mut builder.document.module.ctx;
        let dictionary = ctx.dictionary(&mut attributes);
        let normalized = builder.parser.normalize(ctx, name, None, dictionary);
        let subject = if normalized.is_ok() { String::new() } else { String::from_utf8_lossy(&ctx[name]).into_owned() };
        let (properties, attributes) = builder.or_remember(normalized, &subject).unwrap_or((None, dictionary));

        let Document { module: Module { ctx, body, .. }, grammar, .. } = &mut builder.document;
        let (operands, successors, regions) = (&operands[..], &successors[..], &regions[..]);
        let op = body.add_op(NewOp { name, location, properties, attributes, operands, results, successors, regions });
        body.push_op(builder.block, op);
        if let Some(finish) = builder.parser.finish_hook(ctx, name) {
            finish(ctx, body, op, &grammar.profile);
        }
        results
    }
}

/// A [`Type`], or its text.
pub trait ToType {
    /// The type in the builder's module.
    fn to_type(self, builder: &mut Builder) -> Type;
}

impl ToType for Type {
    fn to_type(self, _: &mut Builder) -> Type {
        self
    }
}

impl ToType for &str {
    fn to_type(self, builder: &mut Builder) -> Type {
        builder.ty(self)
    }
}

/// An [`Attr`], its text, a [`Type`], an `i64` or a `bool`.
pub trait ToAttr {
    /// The attribute in the builder's module.
    fn to_attr(self, builder: &mut Builder) -> Attr;
}

impl ToAttr for Attr {
    fn to_attr(self, _: &mut Builder) -> Attr {
        self
    }
}

impl ToAttr for &str {
    fn to_attr(self, builder: &mut Builder) -> Attr {
        builder.attr(self)
    }
}

impl ToAttr for Type {
    fn to_attr(self, builder: &mut Builder) -> Attr {
        builder.ctx().type_attr(self)
    }
}

impl ToAttr for i64 {
    fn to_attr(self, builder: &mut Builder) -> Attr {
        builder.ctx().integer(Type::I64, self)
    }
}

impl ToAttr for bool {
    fn to_attr(self, _: &mut Builder) -> Attr {
        self.into()
    }
}
