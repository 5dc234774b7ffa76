//! The parts of an op, gathered while it is parsed.

use std::rc::Rc;
use std::sync::Arc;

use mlirbc_ir::{Attr, Block, NamedAttr, NewOp, Op, OpName, Region, Type, Value};
use mlirbc_tables::{AttrClass, OPERAND_SEGMENTS, OpDef};
use smallvec::SmallVec;

use super::{BoundOp, Parser};
use crate::format::Groups;
use crate::{ParseError, Position, Result};

/// An op that is being parsed. States are reused, so that an op costs no allocation.
pub struct OpState {
    /// The op's name.
    pub name: OpName,
    /// Where that name stands.
    pub position: Position,
    /// The operands, in the order of their groups.
    pub operands: Vec<Value>,
    /// The types of the results.
    pub result_types: Vec<Type>,
    /// The successors.
    pub successors: Vec<Block>,
    /// The regions.
    pub regions: Vec<Region>,
    /// What the op's syntax set by name. A later entry overrides an earlier one.
    pub properties: Vec<NamedAttr>,
    /// What the text gave in attribute dictionaries, inherent or not.
    pub attributes: Vec<NamedAttr>,
    pub(crate) bound: Option<Rc<BoundOp>>,
    /// The properties and the dictionary of an op that no table describes, as they were written.
    pub(super) unregistered: (Option<Attr>, Attr),
    /// Where the op is, if not at its name. A `loc(...)` after the op overrides it.
    pub location: Option<Attr>,
    pub(crate) groups: Groups,
}

impl OpState {
    /// The op's definition, which every op with a custom syntax has.
    pub fn def(&self) -> Option<&OpDef> {
        self.bound.as_ref().map(|bound| &*bound.def)
    }

    /// The op's definition, to hold while the state changes.
    pub fn shared_def(&self) -> Option<Arc<OpDef>> {
        self.bound.as_ref().map(|bound| bound.def.clone())
    }

    /// Forgets what the syntax has set and a dictionary gives too: in custom syntax the dictionary wins.
    #[inline]
    pub(crate) fn prefer_dictionary(&mut self) {
        if !self.attributes.is_empty() {
            self.properties.retain(|set| self.attributes.iter().all(|given| given.name != set.name));
        }
    }

    /// An error at the op's name.
    #[cold]
    pub fn error(&self, message: impl Into<String>) -> ParseError {
        ParseError::new(self.position.offset, message)
    }
}

impl Parser<'_> {
    /// An empty state. [`Self::create`] takes it back.
    #[inline]
    pub(super) fn begin_op(&mut self, name: OpName, position: Position) -> Result<Box<OpState>> {
        let bound = self.bound_op(name)?;
        let renamed = bound.as_ref().filter(|bound| bound.def.stored_name.is_some());
        let name = renamed.map_or(name, |bound| self.ctx.op_name(&bound.def.name));
        let unregistered = (None, Attr::EMPTY_DICTIONARY);
        let Some(mut op) = self.spare_states.pop() else {
            return Ok(Box::new(OpState {
                name,
                position,
                operands: Vec::new(),
                result_types: Vec::new(),
                successors: Vec::new(),
                regions: Vec::new(),
                properties: Vec::new(),
                attributes: Vec::new(),
                bound,
                unregistered,
                location: None,
                groups: Groups::default(),
            }));
        };
        (op.name, op.position, op.bound, op.unregistered, op.location) = (name, position, bound, unregistered, None);
        op.operands.clear();
        op.result_types.clear();
        op.successors.clear();
        op.regions.clear();
        op.properties.clear();
        op.attributes.clear();
        Ok(op)
    }

    /// Makes the op that a state describes. It is in no block yet.
    #[inline]
    pub(super) fn create(&mut self, op: Box<OpState>, location: Attr) -> Op {
        let (properties, attributes) = match &op.bound {
            Some(bound) => bound.normalize(self.ctx, &op.properties, &op.attributes),
            None => op.unregistered,
        };
        let results = self.body.add_values(op.result_types.iter().copied());
        let id = self.body.add_op(NewOp {
            name: op.name,
            location,
            properties,
            attributes,
            operands: &op.operands,
            results,
            successors: &op.successors,
            regions: &op.regions,
        });
        self.note_op(id, op.position);
        if let Some(finish) = op.bound.as_ref().and_then(|bound| bound.finish) {
            finish(self.ctx, &mut self.body, id, &self.grammar.profile);
        }
        self.spare_states.push(op);
        id
    }

    #[inline]
    pub(super) fn note_op(&mut self, op: Op, position: Position) {
        self.op_offsets[op] = position.offset;
        self.note_early_uses(op);
    }

    /// Appends to a block an op that the text implies. `fill` gives it its parts.
    pub fn build_op(
        &mut self,
        block: Block,
        name: &str,
        location: Attr,
        fill: impl FnOnce(&mut Self, &mut OpState) -> Result<()>,
    ) -> Result<Op> {
        let name = self.ctx.op_name(name);
        let mut op = self.begin_op(name, Position { offset: self.token_end(), ..self.position() })?;
        op.location = Some(location);
        fill(self, &mut op)?;
        let id = self.create(op, location);
        self.body.push_op(block, id);
        Ok(id)
    }

    /// The location of an op's name, which implied ops and arguments take even if `loc(...)` follows.
    #[inline]
    pub fn op_location(&mut self, op: &mut OpState) -> Attr {
        *op.location.get_or_insert_with(|| self.location_at(op.position))
    }

    /// Sets a property, or an attribute if the op has no property of that name.
    pub fn set(&mut self, op: &mut OpState, name: &str, value: Attr) {
        op.properties.push(NamedAttr { name: self.ctx.str(name), value });
    }

    /// Gives an op all the entries of a dictionary, whether or not a table describes the op.
    pub fn set_attributes(&mut self, op: &mut OpState, dictionary: Attr) {
        match op.bound {
            Some(_) => op.attributes.extend_from_slice(self.ctx.as_dictionary(dictionary).unwrap_or_default()),
            None => op.unregistered.1 = dictionary,
        }
    }

    /// The property or attribute that an op was given so far.
    pub fn get(&self, op: &OpState, name: &str) -> Option<Attr> {
        let mut latest_first = op.attributes.iter().chain(&op.properties).rev();
        latest_first.find(|entry| self.ctx[entry.name] == *name.as_bytes()).map(|entry| entry.value)
    }

    /// Sets how many operands each group has. Groups that a profile adds after those are empty.
    pub fn set_operand_segments(&mut self, op: &mut OpState, sizes: &[usize]) {
        let later_groups = op.def().map_or(0, |def| def.operands.len().saturating_sub(sizes.len()));
        self.set_sizes(op, OPERAND_SEGMENTS, sizes.iter().copied().chain(std::iter::repeat_n(0, later_groups)));
    }

    /// Sets a property to an `array<i32>` of sizes.
    pub fn set_sizes(&mut self, op: &mut OpState, name: &str, sizes: impl IntoIterator<Item = usize>) {
        let sizes: SmallVec<i64, 16> = sizes.into_iter().map(|size| size as i64).collect();
        let sizes = self.ctx.dense_array(Type::I32, &sizes);
        self.set(op, name, sizes);
    }

    /// `dictionary?`, added to the op's attributes
    #[inline]
    pub fn attr_dict(&mut self, op: &mut OpState) -> Result<()> {
        if self.at("{") { self.required_attr_dict(op) } else { Ok(()) }
    }

    /// `(attributes dictionary)?`, added to the op's attributes
    pub fn attr_dict_with_keyword(&mut self, op: &mut OpState) -> Result<()> {
        if self.eat("attributes") { self.required_attr_dict(op) } else { Ok(()) }
    }

    fn required_attr_dict(&mut self, op: &mut OpState) -> Result<()> {
        let start = self.cursor;
        let dictionary = self.dictionary()?;
        let entries = self.ctx.as_dictionary(dictionary).unwrap_or_default();
        if let Some(entry) = op.attributes.iter().find(|earlier| entries.iter().any(|entry| entry.name == earlier.name))
        {
            return Err(start.error(format!("attribute '{}' is given twice", self.ctx[entry.name].escape_ascii())));
        }
        op.attributes.extend_from_slice(entries);
        if self.in_custom_op {
            op.prefer_dictionary();
        }
        Ok(())
    }

    /// `(< dictionary > | < keyed-property,* >)?`, added to the op's properties
    pub fn prop_dict(&mut self, op: &mut OpState) -> Result<()> {
        let mut inside = self.cursor;
        let is_keyed = |def| self.grammar.profile.switches_of(def).keyed_prop_dict;
        if self.in_custom_op && op.def().is_some_and(is_keyed) && inside.eat("<") && !inside.at("{") && !inside.at("#")
        {
            return self.delimited("<", ">", |p| p.keyed_property(op));
        }
        if !self.eat("<") {
            return Ok(());
        }
        let start = self.cursor;
        let properties = self.attribute()?;
        self.expect(">")?;
        let Some(bound) = &op.bound else {
            op.unregistered.0 = Some(properties);
            return Ok(());
        };
        let entries = self.ctx.as_dictionary(properties).ok_or_else(|| start.expected("a dictionary of properties"))?;
        if let Some(entry) = entries.iter().find(|entry| bound.property_index(self.ctx, entry.name).is_none()) {
            let (op, profile) = (&bound.def.name, self.grammar.profile.name());
            let message = format!("'{op}' has no property '{}' in {profile}", self.ctx[entry.name].escape_ascii());
            return Err(start.error(message));
        }
        op.properties.extend_from_slice(entries);
        Ok(())
    }

    /// `name = value`, or the name alone of a unit property
    fn keyed_property(&mut self, op: &mut OpState) -> Result<()> {
        let (start, def) = (self.cursor, op.shared_def());
        let name = self.expect_word("the name of a property")?;
        let property = def.iter().flat_map(|def| &def.properties).find(|property| property.name.as_bytes() == name);
        let property = property.ok_or_else(|| start.expected("one of the op's properties"))?;
        if self.get(op, &property.name).is_some() {
            return Err(start.error(format!("property '{}' is given twice", property.name)));
        }
        if property.class == AttrClass::Unit && !self.at("=") {
            self.set(op, &property.name, Attr::UNIT);
            return Ok(());
        }
        self.expect("=")?;
        self.property(op, &property.name).map(drop)
    }
}
