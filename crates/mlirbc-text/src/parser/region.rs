//! Regions, blocks and their arguments.

use hashbrown::HashMap;
use mlirbc_ir::limits::MAX_REGION_NESTING;
use mlirbc_ir::stack::TooDeep;
use mlirbc_ir::{Attr, Block, Region, Type};
use mlirbc_tables::Traits;

use super::location::Owner;
use super::{Location, OpState, Operand, Parser};
use crate::{ParseError, Result};

/// An argument of a block that is yet to be made.
#[derive(Clone, Copy, Debug)]
pub struct Argument {
    /// The name. An argument without one cannot be used by the text.
    pub name: Option<Operand>,
    /// The type.
    pub ty: Type,
    /// The dictionary that followed the type.
    pub attributes: Attr,
    /// The location.
    pub location: Location,
}

impl Argument {
    /// An argument that the text does not name.
    pub fn unnamed(ty: Type, location: Attr) -> Self {
        Self { name: None, ty, attributes: Attr::EMPTY_DICTIONARY, location: location.into() }
    }
}

/// The block names of the regions being parsed.
#[derive(Default)]
pub(super) struct BlockScopes<'a> {
    current: Option<Region>,
    /// How many scopes are open. The outermost is that of the file.
    pub(super) depth: usize,
    by_name: HashMap<(Option<Region>, &'a [u8]), Block>,
    /// Each name in scope, with the offset of its first mention.
    mentioned: Vec<(&'a [u8], usize)>,
}

impl BlockScopes<'_> {
    pub(super) fn any_is_mentioned(&self) -> bool {
        !self.mentioned.is_empty()
    }
}

impl<'a> Parser<'a> {
    /// `%name`, as an argument of type `ty` that is located there.
    pub fn argument_name(&mut self, ty: Type) -> Result<Argument> {
        let position = self.position();
        let name = Some(self.value_name()?);
        Ok(Argument { name, ..Argument::unnamed(ty, self.location_at(position)) })
    }

    /// `%name trailing-location`
    pub fn untyped_argument(&mut self, ty: Type) -> Result<Argument> {
        self.argument_with(|_| Ok((ty, Attr::EMPTY_DICTIONARY)))
    }

    /// `%name : type trailing-location`
    pub fn typed_argument(&mut self) -> Result<Argument> {
        self.argument_with(|p| Ok((p.colon_type()?, Attr::EMPTY_DICTIONARY)))
    }

    /// `%name : type dictionary? trailing-location`
    pub fn argument_with_attributes(&mut self) -> Result<Argument> {
        self.argument_with(|p| Ok((p.colon_type()?, p.optional_dictionary()?)))
    }

    fn argument_with(&mut self, middle: impl FnOnce(&mut Self) -> Result<(Type, Attr)>) -> Result<Argument> {
        let position = self.position();
        let name = Some(self.value_name()?);
        let (ty, attributes) = middle(self)?;
        let location = self.trailing_location()?.unwrap_or_else(|| self.location_at(position).into());
        Ok(Argument { name, ty, attributes, location })
    }

    /// `^name`
    pub fn successor(&mut self) -> Result<Block> {
        let offset = self.offset();
        let name = self.expect_name(b'^', "a block name, such as ^bb1")?;
        Ok(*self.blocks.by_name.entry((self.blocks.current, name)).or_insert_with(|| {
            self.blocks.mentioned.push((name, offset));
            self.body.add_block()
        }))
    }

    /// `{ op* block* }`. If there are `arguments`, they are those of the entry block.
    pub fn region(&mut self, arguments: &[Argument]) -> Result<Region> {
        let start = self.offset();
        self.expect("{")?;
        if self.blocks.depth > MAX_REGION_NESTING {
            return Err(ParseError::new(start, TooDeep::Regions.to_string()));
        }
        let region = self.body.add_region();
        if !arguments.is_empty() || !self.at("}") {
            self.nested(|p| p.scoped(Some(region), |p| p.region_contents(region, arguments)))?;
        }
        if self.eat("}") {
            Ok(region)
        } else {
            Err(self.expected("'}'").with_note(Some(start), "the region starts here"))
        }
    }

    /// Runs `parse` in a new scope of value and block names.
    pub(super) fn scoped(&mut self, region: Option<Region>, parse: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let outer = (std::mem::replace(&mut self.blocks.current, region), self.in_custom_op);
        let (first_value, first_block) = (self.values.enter(), self.blocks.mentioned.len());
        self.blocks.depth += 1;
        parse(self)?;
        self.blocks.depth -= 1;
        self.values.leave(first_value);
        for (name, offset) in self.blocks.mentioned.drain(first_block..) {
            let block = self.blocks.by_name.remove(&(region, name));
            if block.and_then(|block| self.body.parent_region(block)).is_none() {
                return Err(ParseError::new(offset, format!("undefined block '^{}'", name.escape_ascii())));
            }
        }
        (self.blocks.current, self.in_custom_op) = outer;
        Ok(())
    }

    fn region_contents(&mut self, region: Region, arguments: &[Argument]) -> Result<()> {
        if !self.at("^") {
            let entry = self.add_block(region, arguments)?;
            self.block_items(entry)?;
        } else if !arguments.is_empty() {
            return Err(self.error("the entry block has no label here, since the op declares its arguments"));
        }
        while self.at("^") {
            let block = self.block_label(region)?;
            self.block_items(block)?;
        }
        Ok(())
    }

    /// `^name (( typed-argument,* ))? :`
    fn block_label(&mut self, region: Region) -> Result<Block> {
        let start = self.cursor;
        let block = self.successor()?;
        if self.body.parent_region(block).is_some() {
            return Err(start.error(format!("block '^{}' is defined twice", start.peek_name().escape_ascii())));
        }
        self.body.push_block(region, block);
        if self.at("(") {
            let arguments = self.list_of("(", ")", Self::typed_argument)?;
            self.set_arguments(block, &arguments)?;
        }
        self.expect(":")?;
        Ok(block)
    }

    /// `op*`, with alias definitions among them outside all regions
    pub(super) fn block_items(&mut self, block: Block) -> Result<()> {
        // A second parser needs the aliases at the top.
        while self.blocks.depth == 1 && matches!(self.peek(), b'#' | b'!') {
            self.alias_definition()?;
        }
        self.parse_in_parallel(block)?;
        self.items_before(usize::MAX, block)
    }

    /// Those of a block's items that start before `end`.
    pub(super) fn items_before(&mut self, end: usize, block: Block) -> Result<()> {
        let is_outermost = self.blocks.depth == 1;
        while self.offset() < end {
            match self.peek() {
                b'^' | b'}' | 0 => break,
                b'{' if is_outermost => break,
                b'#' | b'!' if is_outermost => self.alias_definition()?,
                _ => {
                    let op = self.op()?;
                    self.body.push_op(block, op);
                }
            }
        }
        Ok(())
    }

    /// Appends a block with these arguments to a region.
    pub fn add_block(&mut self, region: Region, arguments: &[Argument]) -> Result<Block> {
        let block = self.body.add_block();
        self.body.push_block(region, block);
        self.set_arguments(block, arguments)?;
        Ok(block)
    }

    fn set_arguments(&mut self, block: Block, arguments: &[Argument]) -> Result<()> {
        let values = self.body.add_values(arguments.iter().map(|argument| argument.ty));
        self.body.set_arguments(block, values, std::iter::repeat(Attr::UNKNOWN_LOCATION));
        for (position, (argument, value)) in arguments.iter().zip(values.iter()).enumerate() {
            self.locate(Owner::Argument(value), argument.location);
            if let Some(name) = argument.name {
                self.define(name, values.slice(position..position + 1))?;
            }
        }
        Ok(())
    }

    /// The last block of a region, made if there is none.
    pub fn ensure_block(&mut self, region: Region) -> Result<Block> {
        self.body.blocks(region).last().copied().map_or_else(|| self.add_block(region, &[]), Ok)
    }

    /// Ends a region of `op` with the op's implicit terminator, unless it has a terminator.
    pub fn ensure_terminator(&mut self, op: &mut OpState, region: Region) -> Result<()> {
        let Some(bound) = op.bound.clone() else { return Ok(()) };
        let Some(terminator) = &bound.def.implicit_terminator else { return Ok(()) };
        self.ensure_terminator_with(op, region, terminator, |_, _| Ok(()))
    }

    /// Ends a region of `op` with the op called `terminator`, unless it has a terminator.
    /// `fill` gives the new op its parts.
    pub fn ensure_terminator_with(
        &mut self,
        op: &mut OpState,
        region: Region,
        terminator: &str,
        fill: impl FnOnce(&mut Self, &mut OpState) -> Result<()>,
    ) -> Result<()> {
        let block = self.ensure_block(region)?;
        if let Some(&last) = self.body.ops(block).last()
            && self.bound_op(self.body.name(last))?.is_some_and(|last| last.def.traits.contains(Traits::TERMINATOR))
        {
            return Ok(());
        }
        let location = self.op_location(op);
        self.build_op(block, terminator, location, fill).map(drop)
    }
}
