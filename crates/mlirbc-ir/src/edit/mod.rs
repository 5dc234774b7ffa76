//! Changing a module without breaking it.

mod attributes;
mod copy;
mod error;
mod ops;
mod symbols;
mod uses;

pub use self::error::{EditError, EditErrorKind, EditResult};
pub use self::ops::{OpSpec, Position};
use self::symbols::SymbolIndex;
pub use self::uses::Operand;
use self::uses::UseIndex;
use crate::{Attr, Block, Body, Context, Dictionaries, Id, Module, Op, OpName, OpRef, Type, Value};

/// What an [`Editor`] needs to know of the dialects. Errors are causes in words.
pub trait Schema {
    /// Parses an attribute.
    fn parse_attribute(&mut self, ctx: &mut Context, text: &str) -> Result<Attr, String>;

    /// Parses a type.
    fn parse_type(&mut self, ctx: &mut Context, text: &str) -> Result<Type, String>;

    /// Whether the regions of such ops may use no value from outside.
    fn is_isolated(&mut self, ctx: &mut Context, op: OpName) -> bool;

    /// Whether such ops have an inherent attribute of this name. Fails if it cannot have `value`, or cannot be absent.
    fn is_inherent(&mut self, ctx: &mut Context, op: OpName, name: &str, value: Option<Attr>) -> Result<bool, String>;

    /// Moves each attribute of such an op into the dictionary where it belongs, and fills in defaults.
    fn sort_attributes(&mut self, ctx: &mut Context, op: OpName, given: Dictionaries) -> Result<Dictionaries, String>;

    /// Brings up to date what an op stores although it follows from its other attributes.
    fn refresh(&mut self, ctx: &mut Context, body: &mut Body, op: Op);
}

/// Changes a module. An edit that fails leaves it as it was.
///
/// No edit leaves an op with a value, a block or a symbol that is gone, or with an inherent attribute in the wrong
/// dictionary. Use lists keep the order that MLIR's would have. The order of ops in a block, their types and their
/// dialects' other rules are for the verifier to judge, since a run of edits may have to break them on its way.
///
/// The users of values and symbols are indexed when first asked for, so keep one editor for many edits.
pub struct Editor<'m> {
    module: &'m mut Module,
    schema: Box<dyn Schema + 'm>,
    uses: Option<UseIndex>,
    symbols: Option<SymbolIndex>,
}

impl<'m> Editor<'m> {
    /// An editor of a module whose dialects `schema` knows.
    pub fn new(module: &'m mut Module, schema: impl Schema + 'm) -> Self {
        Self { module, schema: Box::new(schema), uses: None, symbols: None }
    }

    /// The module as it is now.
    #[inline]
    pub fn module(&self) -> &Module {
        self.module
    }

    /// A view of one op.
    #[inline]
    pub fn op(&self, op: Op) -> OpRef<'_> {
        self.module.op(op)
    }

    /// Where attributes and types are made.
    #[inline]
    pub fn ctx(&mut self) -> &mut Context {
        &mut self.module.ctx
    }

    /// The module, for changes that nothing checks. The indices are made again afterwards.
    pub fn unchecked(&mut self) -> &mut Module {
        (self.uses, self.symbols) = (None, None);
        self.module
    }

    /// Every op in program order, the root first. Later edits do not change the list.
    pub fn ops(&self) -> Vec<Op> {
        self.module.body.walk(self.module.root).collect()
    }

    /// Whether an op is part of the module, and has not been erased.
    #[inline]
    pub fn contains(&self, op: Op) -> bool {
        self.module.contains(op)
    }

    /// Parses an attribute, such as `0.5 : f32`.
    pub fn parse_attribute(&mut self, text: &str) -> EditResult<Attr> {
        self.schema.parse_attribute(&mut self.module.ctx, text).map_err(|cause| invalid_text(text, &cause))
    }

    /// Parses a type, such as `tensor<4xf32>`.
    pub fn parse_type(&mut self, text: &str) -> EditResult<Type> {
        self.schema.parse_type(&mut self.module.ctx, text).map_err(|cause| invalid_text(text, &cause))
    }

    #[inline]
    fn require_op(&self, op: Op) -> EditResult {
        if self.contains(op) { Ok(()) } else { Err(missing("op")) }
    }

    /// The op that holds a block.
    fn require_block(&self, block: Block) -> EditResult<Op> {
        let body = &self.module.body;
        let region = (block.index() < body.block_count()).then(|| body.parent_region(block)).flatten();
        let owner = region.and_then(|region| body.region_owner(region));
        owner.filter(|&owner| self.contains(owner)).ok_or_else(|| missing("block"))
    }

    /// The block that a value is defined in.
    fn require_value(&self, value: Value) -> EditResult<Block> {
        let body = &self.module.body;
        let block = (value.index() < body.value_count()).then(|| body.defining_block(value)).flatten();
        block.filter(|&block| self.require_block(block).is_ok()).ok_or_else(|| missing("value"))
    }

    fn cannot(&self, kind: EditErrorKind, verb: &str, op: Op, cause: impl std::fmt::Display) -> EditError {
        EditError::cannot(kind, verb, self.op(op), cause)
    }
}

fn missing(what: &str) -> EditError {
    EditError::without_op(EditErrorKind::Missing, format!("the {what} is not in the module, or has been erased"))
}

fn invalid_text(text: &str, cause: &str) -> EditError {
    EditError::without_op(EditErrorKind::Attribute, format!("`{}`: {cause}", text.escape_debug()))
}
