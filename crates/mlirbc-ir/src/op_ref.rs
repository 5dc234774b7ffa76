//! A convenient view of one op.

use std::borrow::Cow;

use smallvec::SmallVec;

use crate::{Attr, Block, Body, Context, Definition, Entity, NamedAttr, Op, Region, Type, Value, Values};

/// An op together with the context and body it lives in.
#[derive(Clone, Copy)]
pub struct OpRef<'a> {
    /// The attributes and types.
    pub ctx: &'a Context,
    /// The ops.
    pub body: &'a Body,
    /// The op itself.
    pub id: Op,
}

impl<'a> OpRef<'a> {
    /// The full name, such as `arith.addi`.
    #[inline]
    pub fn name(self) -> &'a [u8] {
        &self.ctx[self.body.name(self.id)]
    }

    /// The full name, for use in a message.
    pub fn display_name(self) -> Cow<'a, str> {
        String::from_utf8_lossy(self.name())
    }

    /// Whether the op has this full name.
    pub fn is(self, name: &str) -> bool {
        self.name() == name.as_bytes()
    }

    /// The location.
    #[inline]
    pub fn location(self) -> Attr {
        self.body.location(self.id)
    }

    /// The values that the op uses.
    #[inline]
    pub fn operands(self) -> &'a [Value] {
        self.body.operands(self.id)
    }

    /// The types of the operands.
    #[inline]
    pub fn operand_types(self) -> impl ExactSizeIterator<Item = Type> + Clone + use<'a> {
        self.types_of(self.operands())
    }

    /// The types of some values.
    #[inline]
    pub fn types_of(self, values: &'a [Value]) -> impl ExactSizeIterator<Item = Type> + Clone + use<'a> {
        values.iter().map(move |&value| self.body.value_type(value))
    }

    /// The values that the op defines.
    #[inline]
    pub fn results(self) -> Values {
        self.body.results(self.id)
    }

    /// The first result.
    pub fn result(self) -> Option<Value> {
        self.results().get(0)
    }

    /// The types of the results.
    #[inline]
    pub fn result_types(self) -> &'a [Type] {
        self.body.value_types(self.results())
    }

    /// The blocks that the op may branch to.
    #[inline]
    pub fn successors(self) -> &'a [Block] {
        self.body.successors(self.id)
    }

    /// The regions.
    #[inline]
    pub fn regions(self) -> &'a [Region] {
        self.body.regions(self.id)
    }

    /// The first block of the first region.
    pub fn entry_block(self) -> Option<Block> {
        self.body.entry_block(*self.regions().first()?)
    }

    /// All the attributes, types and locations that the op and its blocks' arguments hold directly.
    pub fn entities(self) -> impl Iterator<Item = Entity> + use<'a> {
        let Self { body, id, .. } = self;
        let attrs = body.properties(id).into_iter().chain([body.attributes(id), self.location()]);
        let arguments =
            body.block_arguments(id).flat_map(|it| [body.value_type(it).into(), body.value_location(it).into()]);
        attrs.map(Entity::from).chain(self.result_types().iter().map(|&ty| ty.into())).chain(arguments)
    }

    /// The properties by name. There are none if the op holds something else than a dictionary.
    #[inline]
    pub fn properties(self) -> &'a [NamedAttr] {
        self.body.properties(self.id).and_then(|properties| self.ctx.as_dictionary(properties)).unwrap_or_default()
    }

    /// The attributes that are not properties.
    #[inline]
    pub fn attributes(self) -> &'a [NamedAttr] {
        self.ctx.as_dictionary(self.body.attributes(self.id)).unwrap_or_default()
    }

    /// The property or attribute with a name.
    #[inline]
    pub fn get(self, name: &str) -> Option<Attr> {
        let property = self.body.properties(self.id).and_then(|properties| self.ctx.lookup(properties, name));
        property.or_else(|| self.ctx.lookup(self.body.attributes(self.id), name))
    }

    /// The integer property or attribute with a name.
    pub fn integer(self, name: &str) -> Option<i64> {
        self.ctx.as_integer(self.get(name)?)
    }

    /// The property or attribute with a name that is a list of integers.
    pub fn integers(self, name: &str) -> Option<SmallVec<i64, 8>> {
        self.ctx.as_integers(self.get(name)?)
    }

    /// The string property or attribute with a name.
    pub fn string(self, name: &str) -> Option<&'a [u8]> {
        self.ctx.as_string(self.get(name)?)
    }

    /// Another op of the same body.
    #[inline]
    pub fn at(self, id: Op) -> Self {
        Self { id, ..self }
    }

    /// The op that holds this one.
    pub fn parent(self) -> Option<Self> {
        self.body.parent_op(self.id).map(|id| self.at(id))
    }

    /// The op that a value is a result of.
    pub fn definer_of(self, value: Value) -> Option<Self> {
        match self.body.definition(value) {
            Definition::Result(id) => Some(self.at(id)),
            _ => None,
        }
    }

    /// The ops directly inside this one's regions.
    pub fn children(self) -> impl Iterator<Item = Self> {
        let blocks = self.regions().iter().flat_map(move |&region| self.body.blocks(region));
        blocks.flat_map(move |&block| self.body.ops(block)).map(move |&id| self.at(id))
    }
}

impl std::fmt::Debug for OpRef<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:?} {}", self.id, self.display_name())
    }
}
