//! Definitions from tables, with their names and values interned in one context on first use.

use std::rc::Rc;
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use mlirbc_ir::{Attr, Context, IdMap, NamedAttr, OpName, Str, Type};
use mlirbc_tables::{
    AttrClass, EntityDef, EnumDef, OPERAND_SEGMENTS, OpDef, ParameterKind, Presence, PropertyDef, RESULT_SEGMENTS,
    Storage, ValueDef,
};
use smallvec::SmallVec;

use super::Parser;
use crate::entity_kind::EntityKind;
use crate::find_hook;
use crate::grammar::OpSyntax;
use crate::{FinishHook, Result};

/// What was bound so far. The inner `None` is for a name that no table has.
#[derive(Default)]
pub(crate) struct Bindings {
    ops: IdMap<OpName, Option<Option<Rc<BoundOp>>>>,
    entities: HashMap<(EntityKind, Str), Option<Rc<BoundEntity>>>,
}

impl Bindings {
    /// What an op's name was bound to, if it was.
    #[inline]
    pub(super) fn op(&self, name: OpName) -> Option<Option<Rc<BoundOp>>> {
        self.ops[name].clone()
    }
}

pub(crate) struct BoundOp {
    pub(crate) def: Arc<OpDef>,
    pub(crate) syntax: OpSyntax,
    /// In the order of the definition.
    pub(crate) properties: Vec<BoundProperty>,
    /// The positions of the properties, in the order of their names.
    by_name: Vec<usize>,
    /// The properties and attributes of an op that was given none.
    bare: (Option<Attr>, Attr),
    pub(crate) fixed_operand_types: Vec<Option<Type>>,
    pub(crate) fixed_result_types: Vec<Option<Type>>,
    pub(crate) default_dialect: Str,
    pub(crate) finish: Option<FinishHook>,
}

pub(crate) struct BoundProperty {
    pub(crate) name: Str,
    /// The type of the attribute, or of a dense array's elements.
    pub(crate) ty: Option<Type>,
    pub(crate) enumeration: Option<Arc<EnumDef>>,
    pub(crate) filled: Option<Attr>,
}

pub(crate) struct BoundEntity {
    pub(crate) def: Arc<EntityDef>,
    /// Why its syntax cannot be used.
    pub(crate) obstacle: Option<String>,
    /// For each parameter, the value that counts as leaving it out.
    pub(crate) defaults: Vec<Option<Attr>>,
}

impl BoundOp {
    /// The position of the property with a name. The producer's own name for it will do too.
    #[inline]
    pub(crate) fn property_index(&self, ctx: &Context, name: Str) -> Option<usize> {
        self.properties.iter().position(|property| property.name == name).or_else(|| {
            let new_name = match &ctx[name] {
                b"operand_segment_sizes" => OPERAND_SEGMENTS,
                b"result_segment_sizes" => RESULT_SEGMENTS,
                other => {
                    let is_stored_as =
                        |property: &PropertyDef| property.stored_name.as_ref().is_some_and(|it| it.as_bytes() == other);
                    return self.def.properties.iter().position(is_stored_as);
                }
            };
            self.def.properties.iter().position(|property| property.name == new_name)
        })
    }

    /// Sorts what an op was given into its properties and its attribute dictionary, and fills in
    /// defaults. A name in `attributes` moves if it is inherent, unless `properties` has it too.
    #[inline]
    pub(crate) fn normalize(
        &self,
        ctx: &mut Context,
        properties: &[NamedAttr],
        attributes: &[NamedAttr],
    ) -> (Option<Attr>, Attr) {
        if properties.is_empty() && attributes.is_empty() {
            self.bare
        } else {
            self.split_properties(ctx, properties, attributes)
        }
    }

    /// Whether [`Self::normalize`] would leave these two dictionaries as they are.
    pub(crate) fn is_normalized(&self, ctx: &Context, properties: &[NamedAttr], attributes: &[NamedAttr]) -> bool {
        let mut given = properties.iter().map(|entry| entry.name).peekable();
        let none_is_missing = self.by_name.iter().all(|&index| {
            let BoundProperty { name, filled, .. } = self.properties[index];
            let is_inherent = self.def.properties[index].storage != Storage::Dictionary;
            is_inherent && given.next_if_eq(&name).is_some() || filled.is_none()
        });
        none_is_missing
            && given.next().is_none()
            && attributes.iter().all(|entry| self.property_index(ctx, entry.name).is_none())
    }

    /// The canonical value of a property that is stored as a plain number or flag. `None` leaves a value as it is.
    #[inline]
    fn canonical_value(&self, ctx: &mut Context, index: usize, value: Attr) -> Option<Attr> {
        let def = &self.def.properties[index];
        match (def.storage, value) {
            (Storage::Integer, _) => {
                let number = ctx.as_unsigned(value).or_else(|| ctx.as_integer(value)?.try_into().ok())?;
                let held = ctx.integer(self.properties[index].ty.unwrap_or(Type::I64), number as i64);
                (ctx.as_unsigned(held) == Some(number)).then_some(held)
            }
            (Storage::OptionalInteger, _) => {
                ctx.as_integers(value).map(|numbers| ctx.integer_array(Type::I64, &numbers))
            }
            (Storage::Flag, Attr::TRUE | Attr::UNIT) => {
                Some(if def.class == AttrClass::Unit { Attr::UNIT } else { Attr::TRUE })
            }
            _ => None,
        }
    }

    fn split_properties(
        &self,
        ctx: &mut Context,
        properties: &[NamedAttr],
        attributes: &[NamedAttr],
    ) -> (Option<Attr>, Attr) {
        let mut slots: SmallVec<Option<Attr>, 32> = std::iter::repeat_n(None, self.properties.len()).collect();
        let mut discardable = SmallVec::<NamedAttr, 8>::new();
        let is_attribute = |&index: &usize| {
            let storage = self.def.properties[index].storage;
            storage.is_attribute() && storage != Storage::Nowhere
        };
        for entry in attributes {
            match self.property_index(ctx, entry.name).filter(is_attribute) {
                Some(index) => slots[index] = Some(entry.value),
                None => discardable.push(*entry),
            }
        }
        let mut strays = Vec::new();
        for entry in properties {
            match self.property_index(ctx, entry.name) {
                Some(index) => {
                    slots[index] = Some(self.canonical_value(ctx, index, entry.value).unwrap_or(entry.value))
                }
                None => strays.push(*entry),
            }
        }
        if !strays.is_empty() {
            let mut names = HashSet::new();
            discardable =
                discardable.into_iter().chain(strays).rev().filter(|entry| names.insert(entry.name)).collect();
        }
        let mut inherent = SmallVec::<NamedAttr, 16>::new();
        for &index in &self.by_name {
            let property = &self.properties[index];
            let Some(value) = slots[index].or(property.filled) else { continue };
            let entry = NamedAttr { name: property.name, value };
            match self.def.properties[index].storage {
                Storage::Dictionary => discardable.push(entry),
                _ => inherent.push(entry),
            }
        }
        ((!inherent.is_empty()).then(|| ctx.sorted_dictionary(&inherent)), ctx.dictionary(&mut discardable))
    }
}

impl Parser<'_> {
    /// The definition of an op, if a table has one.
    #[inline]
    pub(crate) fn bound_op(&mut self, name: OpName) -> Result<Option<Rc<BoundOp>>> {
        if let Some(bound) = self.bindings.op(name) {
            return Ok(bound);
        }
        let (profile, full_name) = (&self.grammar.profile, &self.ctx[name]);
        let def = profile.op(full_name).or_else(|| profile.op_stored_as(full_name));
        let bound = def.map(|def| self.bind_op(def)).transpose()?;
        self.bindings.ops[name] = Some(bound.clone());
        Ok(bound)
    }

    #[cold]
    fn bind_op(&mut self, def: Arc<OpDef>) -> Result<Rc<BoundOp>> {
        let properties =
            def.properties.iter().map(|property| self.bind_property(&def, property)).collect::<Result<_>>()?;
        let mut by_name: Vec<usize> = (0..def.properties.len()).collect();
        by_name.sort_by_key(|&index| &def.properties[index].name);
        let mut fixed_types = |groups: &[ValueDef]| -> Result<Vec<_>> {
            groups.iter().map(|group| self.table_type(group.fixed_type.as_deref())).collect()
        };
        let mut bound = BoundOp {
            fixed_operand_types: fixed_types(&def.operands)?,
            fixed_result_types: fixed_types(&def.results)?,
            syntax: self.grammar.op_syntax(&def),
            properties,
            by_name,
            bare: (None, Attr::EMPTY_DICTIONARY),
            default_dialect: self.ctx.str(def.default_dialect.as_deref().unwrap_or_default()),
            finish: def.hooks.finish.as_ref().and_then(|name| find_hook!(self.grammar, name, Finish(hook))),
            def,
        };
        bound.bare = bound.split_properties(self.ctx, &[], &[]);
        Ok(Rc::new(bound))
    }

    fn bind_property(&mut self, op: &OpDef, def: &PropertyDef) -> Result<BoundProperty> {
        let filled = match (&def.presence, def.storage) {
            (Presence::Filled(text), _) => Some(self.parse_other(text.as_bytes(), |p| p.attribute())?),
            (_, Storage::Segments) => {
                let groups = if def.name == RESULT_SEGMENTS { &op.results } else { &op.operands };
                Some(self.ctx.dense_array(Type::I32, &vec![0; groups.len()]))
            }
            _ => None,
        };
        let (ty, enumeration) = match &def.class {
            AttrClass::DenseArray(element) => (Some(element.as_str()), None),
            AttrClass::Enum(name) => (def.value_type.as_deref(), self.grammar.profile.enumeration(name)),
            _ => (def.value_type.as_deref(), None),
        };
        Ok(BoundProperty { name: self.ctx.str(&def.name), ty: self.table_type(ty)?, enumeration, filled })
    }

    pub(crate) fn table_type(&mut self, text: Option<&str>) -> Result<Option<Type>> {
        text.map(|text| self.parse_other(text.as_bytes(), |p| p.ty())).transpose()
    }

    /// The definition of an attribute or a type, if a table has one.
    pub(super) fn bound_entity(&mut self, entity_kind: EntityKind, name: Str) -> Result<Option<Rc<BoundEntity>>> {
        if let Some(bound) = self.bindings.entities.get(&(entity_kind, name)) {
            return Ok(bound.clone());
        }
        let def = entity_kind.definition(&self.grammar.profile, &self.ctx[name]);
        // Stored first, so that a default which refers to the entity itself does not recurse forever.
        let obstacle = Some("it occurs in a default of its own".to_owned());
        let unfinished = def.clone().map(|def| Rc::new(BoundEntity { def, obstacle, defaults: Vec::new() }));
        self.bindings.entities.insert((entity_kind, name), unfinished);
        let bound = def.map(|def| self.bind_entity(def)).transpose();
        let bound = bound.inspect_err(|_| _ = self.bindings.entities.remove(&(entity_kind, name)))?;
        self.bindings.entities.insert((entity_kind, name), bound.clone());
        Ok(bound)
    }

    /// An enum attribute as the producer itself spells it, if that is another way.
    #[cold]
    pub(super) fn stored_spelling(&mut self, entity_kind: EntityKind, bound: &BoundEntity) -> Option<Rc<BoundEntity>> {
        let def = entity_kind.definition(&self.grammar.profile.as_stored(), bound.def.name.as_bytes())?;
        let is_enum = def.parameters.iter().all(|parameter| matches!(parameter.kind, ParameterKind::Enum(_)));
        (is_enum && def.syntax != bound.def.syntax)
            .then(|| self.bind_entity(def).ok())?
            .filter(|it| it.obstacle.is_none())
    }

    fn bind_entity(&mut self, def: Arc<EntityDef>) -> Result<Rc<BoundEntity>> {
        let obstacle = self.grammar.entity_obstacle(&def);
        let usable = if obstacle.is_none() { def.parameters.len() } else { 0 };
        let defaults = (0..usable).map(|index| self.parameter_default(&def, index)).collect::<Result<_>>()?;
        Ok(Rc::new(BoundEntity { def, obstacle, defaults }))
    }

    /// The value that counts as leaving a parameter out.
    pub fn parameter_default(&mut self, def: &EntityDef, index: usize) -> Result<Option<Attr>> {
        let Some(parameter) = def.parameters.get(index) else { return Ok(None) };
        let Some(text) = parameter.default.as_deref().filter(|text| !text.is_empty()) else { return Ok(None) };
        self.parse_other(text.as_bytes(), |p| p.parameter(&parameter.kind, false))
    }
}
