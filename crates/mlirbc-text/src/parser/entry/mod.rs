//! Parsing and table look-ups on behalf of the bytecode reader.

mod schema;

use std::rc::Rc;

use mlirbc_ir::{Attr, Context, NamedAttr, OpName, Type};
use mlirbc_tables::{EntityDef, PropertyDef};
use smallvec::SmallVec;

use super::{Bindings, BoundOp, Parser};
use crate::{FinishHook, Grammar, Result};

/// Parses single attributes and types. It remembers definitions, so use it with one context only.
pub struct EntryParser {
    grammar: Grammar,
    bindings: Bindings,
}

impl EntryParser {
    /// A parser of the dialects in `grammar`.
    pub fn new(grammar: &Grammar) -> Self {
        Self { grammar: grammar.clone(), bindings: Bindings::default() }
    }

    fn parser<'a>(&'a mut self, ctx: &'a mut Context, text: &'a [u8]) -> Parser<'a> {
        Parser::new(text, ctx, &self.grammar, &mut self.bindings)
    }

    fn bound_op(&mut self, ctx: &mut Context, name: OpName) -> Result<Option<Rc<BoundOp>>> {
        self.bindings.op(name).map_or_else(|| self.parser(ctx, b"").bound_op(name), Ok)
    }

    /// Parses a text that is one attribute.
    pub fn attribute(&mut self, ctx: &mut Context, text: &[u8]) -> Result<Attr> {
        self.parser(ctx, text).whole(Parser::attribute)
    }

    /// Parses a text that is one type.
    pub fn ty(&mut self, ctx: &mut Context, text: &[u8]) -> Result<Type> {
        self.parser(ctx, text).whole(Parser::ty)
    }

    /// An op's properties and attribute dictionary as the IR holds them. If a table describes the
    /// op, inherent names move out of the dictionary and defaults are filled in.
    pub fn normalize(
        &mut self,
        ctx: &mut Context,
        name: OpName,
        properties: Option<Attr>,
        attributes: Attr,
    ) -> Result<(Option<Attr>, Attr)> {
        let Some(bound) = self.bound_op(ctx, name)? else { return Ok((properties, attributes)) };
        let given = properties.unwrap_or(Attr::EMPTY_DICTIONARY);
        let Some((inherent, others)) = ctx.as_dictionary(given).zip(ctx.as_dictionary(attributes)) else {
            return Ok((properties, attributes));
        };
        if bound.is_normalized(ctx, inherent, others) {
            return Ok(((!inherent.is_empty()).then_some(given), attributes));
        }
        let [inherent, others] = [inherent, others].map(SmallVec::<NamedAttr, 16>::from);
        Ok(bound.normalize(ctx, &inherent, &others))
    }

    /// The hook to run on every op of this name once it is read.
    pub fn finish_hook(&mut self, ctx: &mut Context, name: OpName) -> Option<FinishHook> {
        self.bound_op(ctx, name).ok()??.finish
    }

    /// The value that a property has if it is left out.
    pub fn property_default(&mut self, ctx: &mut Context, property: &PropertyDef) -> Option<Attr> {
        self.attribute(ctx, property.presence.default_value()?.as_bytes()).ok()
    }

    /// The value that counts as leaving a parameter out, and that the IR holds as `None`.
    pub fn parameter_default(&mut self, ctx: &mut Context, def: &EntityDef, index: usize) -> Result<Option<Attr>> {
        self.parser(ctx, b"").parameter_default(def, index)
    }
}
