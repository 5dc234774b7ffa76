//! What starts with `#` or `!`: aliases, and the attributes and types of dialects.

use std::rc::Rc;

use mlirbc_ir::{Attr, AttrKind, Entity, Str, Type, TypeKind};
use mlirbc_tables::{Syntax, may_be_named};

use super::Parser;
use super::bindings::BoundEntity;
use super::spellings::{Spelled, bracketed_length};
use crate::entity_kind::EntityKind;
use crate::{Cursor, ParseError, Result};

impl<'a> Parser<'a> {
    /// `!alias | !dialect.name body? | !dialect body`
    #[inline]
    pub(super) fn dialect_type(&mut self) -> Result<Type> {
        self.symbol(EntityKind::Type)
    }

    /// `#alias | (#dialect.name body? | #dialect body) (: type)?`
    pub(super) fn dialect_attribute(&mut self, given: Option<Type>) -> Result<Attr> {
        let start = self.offset();
        let attr: Attr = self.symbol(EntityKind::Attr)?;
        if given.is_none() && !self.at(":") || !self.since(start).iter().any(|byte| matches!(byte, b'.' | b'<')) {
            return Ok(attr);
        }
        let ty = if self.eat(":") { Some(self.nested(Self::ty)?) } else { given };
        self.give_type(attr, ty.filter(|&ty| ty != Type::NONE))
    }

    /// Gives a dialect attribute its type, if it is of a kind that has one.
    fn give_type(&mut self, attr: Attr, new: Option<Type>) -> Result<Attr> {
        let mut kind = self.ctx[attr];
        match &mut kind {
            AttrKind::Verbatim { ty, .. } => *ty = new,
            AttrKind::Dialect { name, ty: ty @ None, .. } => {
                let bound = self.bound_entity(EntityKind::Attr, *name)?;
                *ty = new.filter(|_| bound.is_some_and(|bound| bound.def.typed));
            }
            _ => {}
        }
        Ok(self.ctx.attr(kind))
    }

    #[inline]
    fn symbol<T: Spelled>(&mut self, entity_kind: EntityKind) -> Result<T> {
        let name = self.peek_name();
        let name_length = 1 + name.len();
        let has_body = self.peek_at(name_length) == b'<';
        if !has_body && !name.is_empty() && !name.contains(&b'.') {
            return self.alias(name_length);
        }
        let length = if has_body { bracketed_length(self.rest(), name_length) } else { Some(name_length) };
        self.cached(Str::EMPTY, length, |p| {
            let start = p.cursor;
            T::from_entity(p.new_symbol(entity_kind, has_body)?).ok_or_else(|| start.expected(entity_kind.noun()))
        })
    }

    #[inline]
    fn alias<T: Spelled>(&mut self, length: usize) -> Result<T> {
        let offset = self.offset();
        let spelling = self.advance(length);
        let undefined = || ParseError::new(offset, format!("undefined alias '{}'", spelling.escape_ascii()));
        self.aliases.get(spelling).and_then(T::from_entity).ok_or_else(undefined)
    }

    fn new_symbol(&mut self, entity_kind: EntityKind, has_body: bool) -> Result<Entity> {
        let start = self.cursor;
        let name = self.cursor.expect_name(start.peek(), "the name of an alias or a dialect")?;
        let dot = name.iter().position(|&byte| byte == b'.');
        let dialect = &name[..dot.unwrap_or(name.len())];
        let mut inside = self.cursor;
        let full_name = match dot {
            Some(_) => self.ctx.str(name),
            None => {
                inside.advance(1);
                self.ctx.str([dialect, b".", inside.eat_word().unwrap_or_default()].concat())
            }
        };
        let bound = self.bound_entity(entity_kind, full_name)?;
        let Some(bound) = bound.clone().filter(|bound| bound.obstacle.is_none()) else {
            let is_described = bound.is_some();
            self.check_verbatim(entity_kind, dialect, full_name, bound, start)?;
            return self.verbatim(entity_kind, dialect, dot.map(|dot| &name[dot + 1..]), has_body, is_described);
        };
        if !has_body {
            return self.entity_without_body(entity_kind, full_name, &bound);
        }
        if dot.is_some() && bound.def.syntax == Syntax::None && inside.rest().starts_with(b"<>") {
            inside.advance(2);
        }
        self.cursor = inside;
        let entity = self.entity_body(entity_kind, full_name, &bound).or_else(|error| {
            self.cursor = inside;
            let stored = self.stored_spelling(entity_kind, &bound);
            stored.and_then(|stored| self.entity_body(entity_kind, full_name, &stored).ok()).ok_or(error)
        })?;
        if dot.is_none() {
            self.expect(">")?;
        }
        Ok(entity)
    }

    /// What follows a mnemonic is not part of it, however well it would fit its format.
    fn entity_without_body(&mut self, entity_kind: EntityKind, name: Str, bound: &BoundEntity) -> Result<Entity> {
        let after = std::mem::replace(&mut self.cursor, Cursor::new(b""));
        let entity = self.entity_body(entity_kind, name, bound);
        self.cursor = after;
        let lacks_body = |_| format!("expected '<' right after '{}'", self.ctx.lossy(name));
        entity.map_err(lacks_body).map_err(|message| ParseError::new(after.token_end(), message))
    }

    /// Refuses an entity that no table can parse, unless it is safe to keep as it is written.
    fn check_verbatim(
        &self,
        entity_kind: EntityKind,
        dialect: &[u8],
        name: Str,
        bound: Option<Rc<BoundEntity>>,
        start: Cursor<'_>,
    ) -> Result<()> {
        let (noun, name) = (entity_kind.noun(), self.ctx.lossy(name));
        let obstacle = bound.as_ref().and_then(|bound| bound.obstacle.as_ref());
        let message = match (self.grammar.profile.dialect(dialect), obstacle) {
            (None, _) if dialect == crate::printer::PLACEHOLDER_DIALECT.as_bytes() => {
                format!("this {noun} is a placeholder for bytecode that could not be decoded")
            }
            (None, _) if !is_dialect_name(dialect) => format!("'{}' cannot name a dialect", dialect.escape_ascii()),
            (None, _) if self.allow_unknown_dialects => return Ok(()),
            (None, _) => format!("{noun} of the unknown dialect '{}'", dialect.escape_ascii()),
            (Some(def), _) if def.open_entities => return Ok(()),
            (Some(_), Some(_)) => return Ok(()),
            (Some(_), None) => format!("unknown {noun} '{name}'"),
        };
        Err(start.error(message).with_unknown_name(name))
    }

    /// The dialect attribute with this full name, which may go without its prefix.
    pub fn stripped_attribute(&mut self, name: &str, ty: Option<Type>) -> Result<Attr> {
        if self.at("#") {
            return self.prefixed(EntityKind::Attr, name, |p| p.attribute_of(ty));
        }
        let attr = self.stripped(EntityKind::Attr, name)?;
        if ty.is_some_and(|ty| ty != Type::NONE) { self.give_type(attr, ty) } else { Ok(attr) }
    }

    /// The dialect type with this full name, which may go without its prefix.
    pub fn stripped_type(&mut self, name: &str) -> Result<Type> {
        if self.at("!") {
            self.prefixed(EntityKind::Type, name, Self::ty)
        } else {
            self.stripped(EntityKind::Type, name)
        }
    }

    /// Refuses an entity of another name, which would be printed without its prefix and so change its kind.
    fn prefixed<T: Spelled>(
        &mut self,
        entity_kind: EntityKind,
        name: &str,
        parse: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let start = self.cursor;
        let parsed = parse(self)?;
        let fits = may_be_named(self.ctx, parsed.into(), name);
        if fits { Ok(parsed) } else { Err(start.expected(format_args!("the {} '{name}'", entity_kind.noun()))) }
    }

    fn stripped<T: Spelled>(&mut self, entity_kind: EntityKind, name: &str) -> Result<T> {
        let full_name = self.ctx.str(name);
        self.cached(full_name, bracketed_length(self.rest(), 0), |p| {
            let start = p.cursor;
            let expected = || start.expected(format_args!("the {} '{name}'", entity_kind.noun()));
            let bound = p.bound_entity(entity_kind, full_name)?;
            let entity = match bound.clone().filter(|bound| bound.obstacle.is_none()) {
                Some(bound) => p.entity_body(entity_kind, full_name, &bound)?,
                None => {
                    let (dialect, mnemonic) = name.split_once('.').ok_or_else(expected)?;
                    let is_described = bound.is_some();
                    p.check_verbatim(entity_kind, dialect.as_bytes(), full_name, bound, start)?;
                    p.verbatim(entity_kind, dialect.as_bytes(), Some(mnemonic.as_bytes()), p.at("<"), is_described)?
                }
            };
            T::from_entity(entity).filter(|_| p.offset() > start.offset()).ok_or_else(expected)
        })
    }

    pub(crate) fn dialect_entity(&mut self, entity_kind: EntityKind, name: Str, parameters: &[Option<Attr>]) -> Entity {
        let parameters = self.ctx.list(parameters);
        match entity_kind {
            EntityKind::Attr => self.ctx.attr(AttrKind::Dialect { name, parameters, ty: None }).into(),
            EntityKind::Type => self.ctx.ty(TypeKind::Dialect { name, parameters }).into(),
        }
    }
}

/// `(letter | _) (letter | digit | _ | $)*`
fn is_dialect_name(name: &[u8]) -> bool {
    matches!(name, [first, ..] if first.is_ascii_alphabetic() || *first == b'_')
        && name.iter().all(|byte| byte.is_ascii_alphanumeric() || b"_$".contains(byte))
}
