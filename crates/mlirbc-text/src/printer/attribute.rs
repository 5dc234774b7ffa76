//! The spelling of builtin attributes and locations.

use mlirbc_ir::{Attr, AttrKind, Entity, NamedAttr, Resource, Str, Type, TypeKind};

use super::Printer;
use super::elision::{ELIDED_ELEMENTS, stores_more_than};
use super::entity::Form;
use crate::literal;

impl Printer<'_> {
    pub(super) fn spell_attribute(&mut self, attr: Attr, form: Form) {
        let ctx = self.ctx;
        let mut shows_type = form != Form::WithoutType;
        match ctx[attr] {
            AttrKind::Unit => self.text("unit"),
            AttrKind::Integer { ty, .. } | AttrKind::WideInteger { ty, .. } | AttrKind::Float { ty, .. } => {
                // Hex bits would be read as an integer if their type were left out.
                let is_hex = literal::print_number(self, ctx, attr);
                shows_type &= ty != Type::I1 && (form != Form::WithoutDefaultType || is_hex);
            }
            AttrKind::String(value) | AttrKind::TypedString { value, .. } => {
                let shown = &ctx[value][..self.shown_length(ctx[value].len())];
                self.data(attr, |p| p.quoted(shown));
            }
            AttrKind::Type(ty) => self.ty(ty),
            AttrKind::Array(items) => self.between("[", "]", |p| {
                p.comma_separated(&ctx[items], |p, &item| p.attribute_without_default_type(item));
            }),
            AttrKind::Dictionary(entries) => self.dictionary(&ctx[entries]),
            AttrKind::SymbolRef { root, nested } => {
                self.symbol_name(&ctx[root]);
                for &reference in &ctx[nested] {
                    self.text("::");
                    self.attribute(reference);
                }
            }
            AttrKind::AffineMap(map) => {
                self.between("affine_map<", ">", |p| p.data(attr, |p| literal::print_affine_map(p, ctx, map)))
            }
            AttrKind::IntegerSet(set) => {
                self.between("affine_set<", ">", |p| p.data(attr, |p| literal::print_integer_set(p, ctx, set)))
            }
            AttrKind::Strided { offset, strides } => self.strided_layout(offset, &ctx[strides]),
            AttrKind::DenseArray { element, data } => self.between("array<", ">", |p| {
                p.ty(element);
                p.text(if ctx[data].is_empty() { "" } else { ": " });
                p.dense_array_elements(attr);
            }),
            AttrKind::Dense { ty, .. } if ctx[ctx.element_or_self(ty)] == TypeKind::MxInt8 && !self.elides(attr) => {
                return self.typed_elements(attr, ty);
            }
            AttrKind::Dense { .. } | AttrKind::DenseStrings { .. } => self.elements("dense<", attr),
            AttrKind::Sparse { .. } => self.elements("sparse<", attr),
            AttrKind::DenseResource { resource, .. } => {
                self.between("dense_resource<", ">", |p| p.resource_key(resource))
            }
            AttrKind::Distinct { referenced, .. } => self.distinct(attr, referenced),
            AttrKind::Dialect { .. } | AttrKind::Verbatim { .. } | AttrKind::Undecoded { .. } => {
                self.dialect_symbol(attr.into());
            }
            AttrKind::UnknownLocation
            | AttrKind::FileLocation { .. }
            | AttrKind::FileRange { .. }
            | AttrKind::NameLocation { .. }
            | AttrKind::CallSiteLocation { .. }
            | AttrKind::FusedLocation { .. } => self.between("loc(", ")", |p| p.spell_location(attr)),
        }
        if let Some(ty) = ctx[attr].ty().filter(|&ty| shows_type && ty != Type::NONE) {
            self.colon_type(ty);
        }
    }

    /// Prints the data of an entity, which holds no other and may be as long as it likes.
    pub(super) fn data(&mut self, owner: impl Into<Entity>, print: impl FnOnce(&mut Self)) {
        if !self.aliases.is_collecting() {
            let start = self.written();
            print(self);
            self.length.exempt(owner.into(), self.out.written() - start);
        }
    }

    pub(super) fn dense_array_elements(&mut self, attr: Attr) {
        let (ctx, most) = (self.ctx, self.shown_length(usize::MAX) as u64);
        self.data(attr, |p| literal::print_dense_array(p, ctx, attr, most));
    }

    /// `{name = value, flag}`
    pub fn dictionary(&mut self, entries: &[NamedAttr]) {
        self.between("{", "}", |p| {
            p.comma_separated(entries, |p, entry| {
                p.word_or_string(&p.ctx[entry.name]);
                if entry.value != Attr::UNIT {
                    p.text(" = ");
                    p.attribute(entry.value);
                }
            });
        });
    }

    fn strided_layout(&mut self, offset: i64, strides: &[i64]) {
        self.between("strided<[", "]", |p| p.comma_separated(strides.iter().copied(), Self::integer_or_dynamic));
        if offset != 0 {
            self.text(", offset: ");
            self.integer_or_dynamic(offset);
        }
        self.text(">");
    }

    fn elides(&self, elements: Attr) -> bool {
        self.options.elide.is_some_and(|most| stores_more_than(self.ctx, elements, most))
    }

    /// `dense<type : elements>`. An `mxi8` has no literal of its own, so its bits are shown as an `i8`.
    fn typed_elements(&mut self, attr: Attr, ty: Type) {
        let ctx = self.ctx;
        self.between("dense<", " : ", |p| p.ty(ty));
        self.data(attr, |p| literal::print_typed_elements(p, ctx, attr, " : i8"));
        self.text(">");
    }

    fn elements(&mut self, opening: &str, attr: Attr) {
        if self.elides(attr) {
            return if self.is_brief {
                self.between(opening, ">", |p| p.text("..."))
            } else {
                self.text(ELIDED_ELEMENTS)
            };
        }
        let (ctx, hex_above, switches) = (self.ctx, self.options.hex_above, self.grammar.profile.switches());
        self.between(opening, ">", |p| p.data(attr, |p| literal::print_elements(p, ctx, attr, hex_above, switches)));
    }

    /// The key of a resource, whose value then goes into the resource block.
    pub fn resource_key(&mut self, resource: Resource) {
        self.resources.insert(resource);
        self.texts.note_side_effect();
        self.word_or_string(&self.ctx[self.ctx[resource].key]);
    }

    fn distinct(&mut self, attr: Attr, referenced: Attr) {
        self.texts.note_side_effect();
        if let Some(string) = self.string_ids.get(&attr) {
            return self.out.quoted(string.as_bytes());
        }
        let (id, _) = self.distinct.insert_full(attr);
        self.between("distinct[", "]", |p| p.integer(id));
        self.between("<", ">", |p| (referenced != Attr::UNIT).then(|| p.attribute(referenced)));
    }

    /// A location without `loc( )` around it.
    pub(super) fn location(&mut self, location: Attr) {
        if !self.alias(location.into()) {
            self.within_limit(location.into(), |p| p.spell_location(location));
        }
    }

    pub(super) fn spell_location(&mut self, location: Attr) {
        let ctx = self.ctx;
        match ctx[location] {
            AttrKind::UnknownLocation => self.text("unknown"),
            AttrKind::FileLocation { file, line, column } => {
                self.data(location, |p| p.file_position(file, line, column))
            }
            AttrKind::FileRange { file, line, column, end_line, end_column, .. } => {
                self.file_position(file, line, column);
                if (line, column) != (end_line, end_column) {
                    self.between(" to ", ":", |p| (line != end_line).then(|| p.integer(end_line)));
                    self.integer(end_column);
                }
            }
            AttrKind::NameLocation { name, child } => {
                self.quoted(&ctx[name]);
                if child != Attr::UNKNOWN_LOCATION {
                    self.between("(", ")", |p| p.location(child));
                }
            }
            AttrKind::CallSiteLocation { callee, caller } => {
                self.between("callsite(", " at ", |p| p.location(callee));
                self.location(caller);
                self.text(")");
            }
            AttrKind::FusedLocation { locations, metadata } => {
                self.text("fused");
                if let Some(metadata) = metadata {
                    self.between("<", ">", |p| p.attribute(metadata));
                }
                self.between("[", "]", |p| p.comma_separated(ctx[locations].iter().copied(), Self::location));
            }
            _ => self.spell_attribute(location, Form::Full),
        }
    }

    fn file_position(&mut self, file: Str, line: u32, column: u32) {
        self.attribute(self.ctx.string_attr(file));
        self.between(":", ":", |p| p.integer(line));
        self.integer(column);
    }
}
