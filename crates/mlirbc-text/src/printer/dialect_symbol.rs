//! The spelling of the attributes and types of dialects.

use std::rc::Rc;
use std::sync::Arc;

use mlirbc_ir::{Attr, AttrKind, Context, Data, Entity, List, Str, TypeKind};
use mlirbc_tables::{EntityDef, Syntax};

use super::Printer;
use super::elision::{ELIDED_STRING, without_weights};
use super::entity::Form;
use crate::brackets::closes_early;
use crate::entity_kind::EntityKind;
use crate::find_hook;
use crate::format::{Step, entity_steps};
use crate::{Printed, literal};

/// The dialect of the placeholders that stand for undecoded bytecode. The parser refuses it.
pub(crate) const PLACEHOLDER_DIALECT: &str = "mlirbc";

/// What the printer knows of an attribute or type that a table describes.
pub(super) struct EntityStyle {
    pub(super) def: Arc<EntityDef>,
    steps: Vec<Step>,
}

/// An attribute or type that is not builtin.
#[derive(Clone, Copy)]
pub(super) enum Symbol {
    Described { name: Str, parameters: List<Option<Attr>> },
    Verbatim { dialect: Str, body: Str },
    Undecoded { dialect: Str, bytes: Data },
}

impl Symbol {
    pub(super) fn of(ctx: &Context, entity: Entity) -> Option<Self> {
        Some(match entity {
            Entity::Attr(attr) => match ctx[attr] {
                AttrKind::Dialect { name, parameters, .. } => Self::Described { name, parameters },
                AttrKind::Verbatim { dialect, body, .. } => Self::Verbatim { dialect, body },
                AttrKind::Undecoded { dialect, bytes } => Self::Undecoded { dialect, bytes },
                _ => return None,
            },
            Entity::Type(ty) => match ctx[ty] {
                TypeKind::Dialect { name, parameters } => Self::Described { name, parameters },
                TypeKind::Verbatim { dialect, body } => Self::Verbatim { dialect, body },
                TypeKind::Undecoded { dialect, bytes } => Self::Undecoded { dialect, bytes },
                _ => return None,
            },
        })
    }
}

/// The dialect of an attribute or a type.
#[inline]
pub fn dialect_of(ctx: &Context, entity: Entity) -> &[u8] {
    match Symbol::of(ctx, entity) {
        None => b"builtin",
        Some(Symbol::Described { name, .. }) => ctx[name].split(|&byte| byte == b'.').next().unwrap_or_default(),
        Some(Symbol::Verbatim { dialect, .. } | Symbol::Undecoded { dialect, .. }) => &ctx[dialect],
    }
}

/// Splits a body into its mnemonic and the rest.
fn split_mnemonic(body: &[u8]) -> (&[u8], &[u8]) {
    body.split_at(body.iter().take_while(|&&byte| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_')).count())
}

/// Whether a body can follow its dialect after a dot, instead of standing in angle brackets.
fn follows_a_dot(body: &[u8]) -> bool {
    matches!(split_mnemonic(body), ([first, ..], [] | [b'<', .., b'>']) if first.is_ascii_alphabetic())
}

/// The same for a body that may be any text. MLIR's rule gives `#d.a<b>, c<d>` and `#d<a->`, and neither parses.
fn verbatim_follows_a_dot(body: &[u8]) -> bool {
    body.ends_with(b"-") || follows_a_dot(body) && !closes_early(split_mnemonic(body).1)
}

impl Printer<'_> {
    pub(super) fn entity_style(&mut self, entity: Entity, name: Str) -> Option<Rc<EntityStyle>> {
        let entity_kind = if matches!(entity, Entity::Attr(_)) { EntityKind::Attr } else { EntityKind::Type };
        let style = self.entity_styles.entry((entity_kind, name)).or_insert_with(|| {
            let def = entity_kind.definition(&self.grammar.profile, &self.ctx[name])?;
            let steps =
                if let Syntax::Format(elements) = &def.syntax { entity_steps(&def, elements) } else { Vec::new() };
            Some(Rc::new(EntityStyle { def, steps }))
        });
        style.clone()
    }

    /// `#dialect.body` or `#dialect<body>`, and the same with `!`
    pub(super) fn dialect_symbol(&mut self, entity: Entity) {
        let Some(symbol) = Symbol::of(self.ctx, entity) else { return };
        let (ctx, dialect) = (self.ctx, dialect_of(self.ctx, entity));
        self.text(if matches!(entity, Entity::Attr(_)) { "#" } else { "!" });
        if let Symbol::Undecoded { bytes, .. } = symbol {
            return self.placeholder(entity, dialect, bytes);
        }
        self.text(dialect);
        self.text(".");
        // Which form it takes shows only once the body is there.
        let body_start = self.out.len();
        self.out.holds += 1;
        match symbol {
            Symbol::Described { name, parameters } => {
                self.text(ctx[name].get(dialect.len() + 1..).unwrap_or_default());
                self.described_body(entity, name, &ctx[parameters]);
            }
            Symbol::Verbatim { body, .. } => self.verbatim_text(entity, &ctx[body]),
            Symbol::Undecoded { .. } => {}
        }
        self.out.holds -= 1;
        let keeps_dot = match symbol {
            Symbol::Verbatim { body, .. } if self.shown_length(ctx[body].len()) < ctx[body].len() => {
                matches!(split_mnemonic(&ctx[body]), ([first, ..], [b'<', ..]) if first.is_ascii_alphabetic())
            }
            Symbol::Verbatim { body, .. } => verbatim_follows_a_dot(&ctx[body]),
            _ => follows_a_dot(&self.out[body_start..]),
        };
        if !keeps_dot {
            self.out[body_start - 1] = b'<';
            self.text(">");
        }
    }

    /// An entity where a parser takes one without a prefix for `full_name`. Text of another name keeps its prefix.
    pub fn stripped_as(&mut self, full_name: &str, entity: impl Into<Entity>) {
        let (ctx, entity) = (self.ctx, entity.into());
        let expected = full_name.split_once('.').unwrap_or_default().1.as_bytes();
        match Symbol::of(ctx, entity) {
            Some(Symbol::Verbatim { body, .. }) if split_mnemonic(&ctx[body]).0 != expected => {
                self.entity(entity, Form::Full);
            }
            _ => self.stripped(entity),
        }
    }

    /// An entity without its prefix. It says whether that left anything to print.
    pub(super) fn spell_stripped(&mut self, entity: Entity) -> bool {
        let (ctx, start) = (self.ctx, self.written());
        match (Symbol::of(ctx, entity), entity) {
            (Some(Symbol::Described { name, parameters }), _) => self.described_body(entity, name, &ctx[parameters]),
            (Some(Symbol::Verbatim { body, .. }), _) => self.verbatim_text(entity, split_mnemonic(&ctx[body]).1),
            (_, Entity::Attr(attr)) if matches!(ctx[attr], AttrKind::DenseArray { .. }) => {
                self.between("[", "]", |p| p.dense_array_elements(attr));
            }
            _ => {}
        }
        self.written() > start
    }

    fn verbatim_text(&mut self, entity: Entity, text: &[u8]) {
        if self.is_brief {
            let shown = &text[..self.shown_length(text.len())];
            return self.text(shown);
        }
        self.data(entity, |p| {
            for resource in p.ctx.resources_named_in(text) {
                p.verbatim_resources.insert(resource);
                p.texts.note_side_effect();
            }
            match p.options.elide_other_data() {
                Some(most) => p.text(&*without_weights(text, most)),
                None => p.text(text),
            }
        });
    }

    fn described_body(&mut self, entity: Entity, name: Str, parameters: &[Option<Attr>]) {
        let printed: Printed = self.entity_style(entity, name).and_then(|style| match (&style.def.syntax, entity) {
            (Syntax::Hook(hook), Entity::Attr(attr)) => {
                find_hook!(self.grammar, hook, Attr(_parse, print))?.1(self, attr)
            }
            (Syntax::Hook(hook), Entity::Type(ty)) => find_hook!(self.grammar, hook, Type(_parse, print))?.1(self, ty),
            (Syntax::Unsupported(_), _) => None,
            (Syntax::Format(_) | Syntax::None, _) => self.entity_steps(&style.def, parameters, &style.steps),
        });
        if printed.is_none() {
            let (name, profile) = (self.ctx[name].escape_ascii(), self.grammar.profile.name());
            self.fail(format_args!("'{name}' has parameters that its syntax in {profile} cannot express"));
        }
    }

    /// `mlirbc.undecoded<"dialect", "0x...">`
    fn placeholder(&mut self, entity: Entity, dialect: &[u8], bytes: Data) {
        if self.options.strict {
            let (dialect, profile) = (dialect.escape_ascii(), self.grammar.profile.name());
            self.fail(format_args!("a part of dialect '{dialect}' is in an encoding that {profile} does not know"));
        }
        self.text(PLACEHOLDER_DIALECT);
        self.between(".undecoded<", ", ", |p| p.quoted(dialect));
        self.has_placeholder = true;
        let bytes = &self.ctx[bytes];
        if !self.is_brief && self.options.elides_data(bytes.len() as u64) {
            self.text(ELIDED_STRING);
        } else {
            let shown = bytes.slice(0..self.shown_length(bytes.len()));
            self.between("\"0x", "\"", |p| p.data(entity, |p| literal::print_hex(&mut p.out, &shown)));
        }
        self.text(">");
    }
}
