//! Printing an attribute or a type: as its alias, from the cache of texts, or spelled out.

use std::ops::Range;

use mlirbc_ir::{Attr, AttrKind, Entity, EntityMap, Type};

use super::Printer;

/// A short text for each of some entities.
#[derive(Default)]
pub(super) struct TextMap {
    bytes: Vec<u8>,
    spans: EntityMap<Range<u32>>,
}

impl TextMap {
    #[inline]
    pub(super) fn get(&self, entity: Entity) -> Option<&[u8]> {
        let span = &self.spans[entity];
        (span.end > 0).then(|| &self.bytes[span.start as usize..span.end as usize])
    }

    pub(super) fn insert(&mut self, entity: Entity, text: &[u8]) {
        if let Ok(end) = u32::try_from(self.bytes.len() + text.len()) {
            self.spans[entity] = self.bytes.len() as u32..end;
            self.bytes.extend_from_slice(text);
        }
    }
}

/// Texts printed before. Most of a file is the same few types over and over.
#[derive(Default)]
pub(super) struct Texts {
    full: TextMap,
    stripped: TextMap,
    /// Set by a printer of single attributes, for which a table with a slot for every attribute costs more than it saves.
    pub(super) caches_only_types: bool,
    /// Counts what makes a text unfit to be repeated: a resource, a distinct id, an indentation.
    pub(super) side_effects: u64,
}

impl Texts {
    /// The longest text worth keeping.
    const LONGEST: usize = 1024;

    #[inline]
    pub(super) fn note_side_effect(&mut self) {
        self.side_effects += 1;
    }
}

/// How much of an entity is spelled.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    Full,
    /// Without `: i64` or `: f64`, which the parser assumes.
    WithoutDefaultType,
    WithoutType,
    /// Without its dialect and mnemonic.
    Stripped,
}

impl Printer<'_> {
    /// A type.
    #[inline]
    pub fn ty(&mut self, ty: Type) {
        self.entity(ty.into(), Form::Full);
    }

    /// An attribute, with its type.
    #[inline]
    pub fn attribute(&mut self, attr: Attr) {
        self.entity(attr.into(), Form::Full);
    }

    /// An attribute whose type the reader knows.
    pub fn attribute_without_type(&mut self, attr: Attr) {
        let has_type = self.ctx[attr].ty().is_some_and(|ty| ty != Type::NONE);
        self.entity(attr.into(), if has_type { Form::WithoutType } else { Form::Full });
    }

    /// An attribute as an array shows it: an `i64` or an `f64` goes without its type.
    pub fn attribute_without_default_type(&mut self, attr: Attr) {
        let plain =
            matches!(self.ctx[attr], AttrKind::Integer { ty: Type::I64, .. } | AttrKind::Float { ty: Type::F64, .. });
        self.entity(attr.into(), if plain { Form::WithoutDefaultType } else { Form::Full });
    }

    /// A dialect's attribute or type without its prefix, or a dense array as `[1, 2]`.
    pub fn stripped(&mut self, entity: impl Into<Entity>) {
        self.entity(entity.into(), Form::Stripped);
    }

    #[inline]
    pub(super) fn entity(&mut self, entity: Entity, form: Form) {
        let known = match form {
            Form::Full => self.texts.full.get(entity),
            Form::Stripped => self.texts.stripped.get(entity),
            Form::WithoutDefaultType | Form::WithoutType => None,
        };
        match known {
            Some(text) => self.out.text(text),
            None => self.new_entity(entity, form),
        }
    }

    fn new_entity(&mut self, entity: Entity, form: Form) {
        if self.alias(entity) {
            return;
        }
        let (start, side_effects) = (self.written(), self.texts.side_effects);
        self.within_limit(entity, |p| p.spell(entity, form));
        let is_wanted = !self.is_brief && (!self.texts.caches_only_types || matches!(entity, Entity::Type(_)));
        let repeatable = self.grammar.execution.uses_caches()
            && is_wanted
            && self.texts.side_effects == side_effects
            && self.failure.is_none();
        match (self.out.since(start).filter(|text| repeatable && text.len() <= Texts::LONGEST), form) {
            (Some(text), Form::Full) => self.texts.full.insert(entity, text),
            (Some(text), Form::Stripped) => self.texts.stripped.insert(entity, text),
            _ => {}
        }
    }

    /// An entity itself, never its alias.
    pub(super) fn spell(&mut self, entity: Entity, form: Form) {
        if form == Form::Stripped && self.spell_stripped(entity) {
            return;
        }
        match entity {
            Entity::Attr(attr) => self.spell_attribute(attr, form),
            Entity::Type(ty) => self.spell_type(ty),
        }
    }
}
