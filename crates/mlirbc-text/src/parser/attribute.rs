//! Builtin attributes.

use mlirbc_ir::{Attr, AttrKind, DYNAMIC, Entity, NamedAttr, Resource, Str, Type, TypeKind};
use smallvec::SmallVec;

use super::Parser;
use super::spellings::bracketed_length;
use crate::literal::{self, ElementsLiteral, Scalar, SparseLiteral};
use crate::{Cursor, EntryPrinter, ParseError, Result};

impl Parser<'_> {
    /// Whether an attribute is next.
    pub fn at_attribute(&self) -> bool {
        match self.peek_word() {
            b"true" | b"false" | b"unit" | b"dense" | b"dense_resource" | b"sparse" | b"array" | b"affine_map"
            | b"affine_set" | b"strided" | b"distinct" | b"loc" => true,
            _ => matches!(self.peek(), b'"' | b'#' | b'@' | b'[' | b'{') || self.at_integer() || self.at_type(),
        }
    }

    /// Any attribute.
    #[inline]
    pub fn attribute(&mut self) -> Result<Attr> {
        self.attribute_of(None)
    }

    /// Any attribute. If its type is given, no `: type` follows it.
    pub fn attribute_of(&mut self, ty: Option<Type>) -> Result<Attr> {
        match self.peek() {
            b'0'..=b'9' | b'-' => self.number(ty),
            b'#' => self.dialect_attribute(ty),
            b'{' => self.dictionary(),
            b'@' => self.symbol_ref(),
            b'[' => {
                let items = self.nested(|p| p.list_of("[", "]", Self::attribute))?;
                Ok(self.ctx.array(&items))
            }
            b'"' => {
                let value = self.string()?;
                let ty = self.optional_type_suffix(ty)?;
                Ok(self.ctx.typed_string(value, ty.unwrap_or(Type::NONE)))
            }
            _ => self.keyword_attribute(ty),
        }
    }

    fn keyword_attribute(&mut self, ty: Option<Type>) -> Result<Attr> {
        let (switches, source) = (self.switches(), self.source);
        match self.peek_word() {
            word @ (b"true" | b"false" | b"unit") => {
                self.advance(word.len());
                Ok(if word == b"unit" { Attr::UNIT } else { Attr::from(word == b"true") })
            }
            word @ b"dense" => self.dense(word, ty),
            word @ b"sparse" => {
                let elements = self.after_keyword(word, |p| SparseLiteral::parse(p, source))?;
                let ty = self.elements_type(ty)?;
                elements.build(self.ctx, ty, switches)
            }
            word @ b"dense_resource" => self.dense_resource(word, ty),
            word @ b"array" => self.self_contained(word, Self::dense_array),
            word @ b"strided" => self.self_contained(word, Self::strided_layout),
            word @ b"affine_map" => self.self_contained(word, Self::affine_map),
            word @ b"affine_set" => self.self_contained(word, Self::integer_set),
            b"distinct" => self.nested(Self::distinct),
            b"loc" => {
                self.expect("loc")?;
                self.between("(", ")", Self::location)
            }
            _ if self.at_type() => {
                let ty = self.ty()?;
                Ok(self.ctx.type_attr(ty))
            }
            _ => Err(self.expected("an attribute")),
        }
    }

    /// `dense < elements > : type`, or `dense < type : typed-elements >`, which builds after release 22 have
    fn dense(&mut self, keyword: &[u8], ty: Option<Type>) -> Result<Attr> {
        let (grammar, source) = (self.grammar, self.source);
        self.advance(keyword.len());
        self.expect("<")?;
        if self.peek() == b'!' || matches!(self.peek_word(), b"tensor" | b"vector" | b"memref") {
            let (start, ty) = (self.cursor, self.nested(Self::ty)?);
            self.require_shaped(ty, start)?;
            let switches = self.switches();
            return self.between(":", ">", |p| literal::parse_typed_elements(&mut p.cursor, p.ctx, ty, switches));
        }
        let elements = ElementsLiteral::parse(self, source, &grammar.execution)?;
        self.expect(">")?;
        let ty = self.elements_type(ty)?;
        elements.build(self.ctx, ty, grammar.profile.switches())
    }

    /// The type after dense or sparse elements, unless it is given.
    fn elements_type(&mut self, given: Option<Type>) -> Result<Type> {
        let (start, ty) = (self.cursor, self.type_suffix(given)?);
        self.require_shaped(ty, start).map(|()| ty)
    }

    fn require_shaped(&self, ty: Type, at: Cursor<'_>) -> Result<()> {
        let is_shaped = match self.ctx[ty] {
            TypeKind::Dialect { name, .. } => self.grammar.profile.ty(&self.ctx[name]).is_some_and(|def| def.shaped),
            kind => kind.element().is_some(),
        };
        if is_shaped { Ok(()) } else { Err(at.error("elements need a shaped type, such as a tensor or a vector")) }
    }

    /// `keyword < inside >`
    fn after_keyword<T>(&mut self, keyword: &[u8], inside: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.advance(keyword.len());
        self.between("<", ">", inside)
    }

    /// `keyword < inside >`, for an attribute that takes no type after it.
    fn self_contained(&mut self, keyword: &[u8], inside: fn(&mut Self) -> Result<Attr>) -> Result<Attr> {
        self.cached(Str::EMPTY, bracketed_length(self.rest(), keyword.len()), |p| p.after_keyword(keyword, inside))
    }

    fn type_suffix(&mut self, given: Option<Type>) -> Result<Type> {
        given.map_or_else(|| self.nested(Self::colon_type), Ok)
    }

    #[inline]
    fn optional_type_suffix(&mut self, given: Option<Type>) -> Result<Option<Type>> {
        if given.is_none() && self.eat(":") { self.ty().map(Some) } else { Ok(given) }
    }

    /// `-? number (: type)?`
    fn number(&mut self, ty: Option<Type>) -> Result<Attr> {
        let scalar = Scalar::parse(self)?;
        let ty = self.optional_type_suffix(ty)?.unwrap_or(if scalar.is_float() { Type::F64 } else { Type::I64 });
        scalar.build(self.ctx, ty, self.grammar.profile.switches())
    }

    /// A quoted string, interned.
    pub fn string(&mut self) -> Result<Str> {
        let bytes = self.expect_string()?;
        Ok(self.ctx.str(bytes))
    }

    /// `@ (word | string)`
    pub fn symbol_name(&mut self) -> Result<Str> {
        let next = self.peek_at(1);
        if self.peek() != b'@' || !(next == b'"' || next == b'_' || next.is_ascii_alphabetic()) {
            return Err(self.expected("a symbol name, such as @name"));
        }
        self.advance(1);
        let name = self.expect_word_or_string("a symbol name")?;
        Ok(self.ctx.str(name))
    }

    /// `symbol-name (:: symbol-name)*`
    pub fn symbol_ref(&mut self) -> Result<Attr> {
        let root = self.symbol_name()?;
        let mut nested = SmallVec::<Attr, 4>::new();
        while self.eat("::") {
            let name = self.symbol_name()?;
            nested.push(self.ctx.symbol_ref(name));
        }
        let nested = self.ctx.list(&nested);
        Ok(self.ctx.attr(AttrKind::SymbolRef { root, nested }))
    }

    /// `{ ((word | string) (= attribute)?),* }`
    pub fn dictionary(&mut self) -> Result<Attr> {
        self.cached(Str::EMPTY, bracketed_length(self.rest(), 0), |p| {
            let mut entries = p.list_of("{", "}", |p| Ok((p.offset(), p.dictionary_entry()?)))?;
            entries.sort_by(|(_, a), (_, b)| p.ctx[a.name].cmp(&p.ctx[b.name]));
            if let Some([(first, entry), (second, _)]) =
                entries.windows(2).find(|pair| pair[0].1.name == pair[1].1.name)
            {
                let message = format!("duplicate key '{}' in a dictionary", p.ctx[entry.name].escape_ascii());
                return Err(ParseError::new(*second, message).with_note(Some(*first), "first given here"));
            }
            let entries: SmallVec<NamedAttr, 8> = entries.iter().map(|&(_, entry)| entry).collect();
            Ok(p.ctx.sorted_dictionary(&entries))
        })
    }

    /// `dictionary?`
    pub fn optional_dictionary(&mut self) -> Result<Attr> {
        if self.at("{") { self.dictionary() } else { Ok(Attr::EMPTY_DICTIONARY) }
    }

    fn dictionary_entry(&mut self) -> Result<NamedAttr> {
        let start = self.cursor;
        let name = self.expect_word_or_string("an attribute name")?;
        if name.is_empty() {
            return Err(start.error("an attribute name cannot be empty"));
        }
        let name = self.ctx.str(name);
        Ok(NamedAttr { name, value: if self.eat("=") { self.attribute()? } else { Attr::UNIT } })
    }

    /// `type (: elements)?`
    fn dense_array(&mut self) -> Result<Attr> {
        let element = self.ty()?;
        if !self.at(">") {
            self.expect(":")?;
        }
        self.dense_array_elements(element)
    }

    /// The elements of a dense array, up to a closing bracket.
    pub fn dense_array_elements(&mut self, element: Type) -> Result<Attr> {
        literal::parse_dense_array(&mut self.cursor, self.ctx, element, self.grammar.profile.switches())
    }

    /// `(dims)[symbols] -> (results)`
    pub fn affine_map(&mut self) -> Result<Attr> {
        let map = literal::parse_affine_map(&mut self.cursor, self.ctx, self.grammar.profile.switches())?;
        Ok(self.ctx.attr(AttrKind::AffineMap(map)))
    }

    /// `(dims)[symbols] : (constraints)`
    fn integer_set(&mut self) -> Result<Attr> {
        let set = literal::parse_integer_set(&mut self.cursor, self.ctx, self.grammar.profile.switches())?;
        Ok(self.ctx.attr(AttrKind::IntegerSet(set)))
    }

    /// `[ stride,* ] (, offset : stride)?`
    fn strided_layout(&mut self) -> Result<Attr> {
        let strides = self.list_of("[", "]", Self::integer_or_dynamic)?;
        let mut offset = 0;
        if self.eat(",") {
            self.expect("offset")?;
            self.expect(":")?;
            offset = self.integer_or_dynamic()?;
        }
        let strides = self.ctx.list(&strides);
        Ok(self.ctx.attr(AttrKind::Strided { offset, strides }))
    }

    /// `integer | ?`
    pub fn integer_or_dynamic(&mut self) -> Result<i64> {
        let start = self.cursor;
        if self.eat("?") {
            return Ok(DYNAMIC);
        }
        Some(self.expect_integer()?)
            .filter(|&value| value != DYNAMIC)
            .ok_or_else(|| start.error("integer is out of range"))
    }

    /// `dense_resource < key > : type`
    fn dense_resource(&mut self, keyword: &[u8], ty: Option<Type>) -> Result<Attr> {
        let resource = self.after_keyword(keyword, Self::resource_key)?;
        let start = self.cursor;
        let ty = self.type_suffix(ty)?;
        if self.ctx[ty].element().is_none() {
            return Err(start.error("a dense resource needs a shaped type"));
        }
        Ok(self.ctx.attr(AttrKind::DenseResource { ty, resource }))
    }

    /// The key of one of the builtin dialect's resources: `word | string`
    pub fn resource_key(&mut self) -> Result<Resource> {
        let key = self.expect_word_or_string("a resource key")?;
        let (dialect, key) = (self.ctx.str("builtin"), self.ctx.str(key));
        Ok(self.ctx.resource(dialect, key))
    }

    /// `distinct [ integer ] < attribute? >`
    fn distinct(&mut self) -> Result<Attr> {
        let start = self.cursor;
        self.expect("distinct")?;
        let id = self.between("[", "]", |p| p.expect_u64())?;
        let referenced = self.between("<", ">", |p| if p.at(">") { Ok(Attr::UNIT) } else { p.attribute() })?;
        let attr = *self.distinct.entry(id).or_insert_with(|| self.ctx.distinct(referenced));
        match self.ctx[attr] {
            AttrKind::Distinct { referenced: first, .. } if first != referenced => {
                Err(start.error(format!("distinct[{id}] held {} before", self.describe(first))))
            }
            _ => Ok(attr),
        }
    }

    /// An attribute or type in quotes, for a message.
    #[cold]
    pub fn describe(&self, entity: impl Into<Entity>) -> String {
        format!("'{}'", EntryPrinter::new(self.ctx, self.grammar).describe(entity))
    }
}
