//! One attribute or type on its own: for a text entry in bytecode, or for a message.

use std::sync::LazyLock;

use mlirbc_ir::{Attr, Body, Context, Entity, Resource};

use super::{PrintError, PrintOptions, Printer};
use crate::Grammar;

/// The most characters of an entity that a message shows.
const MOST_CHARACTERS: usize = 200;

/// Prints single attributes and types, with no aliases.
pub struct EntryPrinter<'a> {
    printer: Printer<'a>,
    resources: Vec<Resource>,
    verbatim_resources: Vec<Resource>,
    distinct: Vec<Attr>,
}

/// The text of an attribute or a type.
#[derive(Clone, Copy, Debug)]
pub struct Entry<'a> {
    /// The text.
    pub text: &'a [u8],
    /// The resources that it names, in order.
    pub resources: &'a [Resource],
    /// The resources that verbatim text in it may name.
    pub verbatim_resources: &'a [Resource],
    /// The distinct attributes in it, by the ids that it gives them.
    pub distinct: &'a [Attr],
}

impl<'a> EntryPrinter<'a> {
    /// A printer of the entities in `ctx`.
    pub fn new(ctx: &'a Context, grammar: &'a Grammar) -> Self {
        static NO_OPS: LazyLock<Body> = LazyLock::new(Body::default);
        let mut printer = Printer::new(ctx, &NO_OPS, grammar, PrintOptions::default());
        printer.texts.caches_only_types = true;
        Self { printer, resources: Vec::new(), verbatim_resources: Vec::new(), distinct: Vec::new() }
    }

    /// From now on, prints a string in place of a distinct attribute.
    pub fn spell_as_string(&mut self, distinct: Attr, string: String) {
        self.printer.string_ids.insert(distinct, string);
    }

    /// The whole text of an entity.
    pub fn print(&mut self, entity: impl Into<Entity>) -> Result<Entry<'_>, PrintError> {
        let p = &mut self.printer;
        p.out.clear();
        match entity.into() {
            Entity::Attr(attr) => p.attribute(attr),
            Entity::Type(ty) => p.ty(ty),
        }
        self.resources.clear();
        self.resources.extend(p.resources.drain(..));
        self.verbatim_resources.clear();
        self.verbatim_resources.extend(p.verbatim_resources.drain(..));
        self.distinct.clear();
        self.distinct.extend(p.distinct.drain(..));
        match p.failure.take() {
            Some(reason) => Err(PrintError::Unprintable(reason)),
            None => Ok(Entry {
                text: &p.out,
                resources: &self.resources,
                verbatim_resources: &self.verbatim_resources,
                distinct: &self.distinct,
            }),
        }
    }

    /// The text of an entity for a message: large constants are elided, and a long text is cut.
    pub fn describe(&mut self, entity: impl Into<Entity>) -> String {
        const MOST_ELEMENTS: u64 = 64;
        // A printer of its own, so that no elided text is remembered as the real one.
        let mut brief = Self::new(self.printer.ctx, self.printer.grammar);
        brief.printer.is_brief = true;
        brief.printer.options.elide = Some(MOST_ELEMENTS);
        brief.printer.length.limit = MOST_CHARACTERS;
        let whole = brief.print(entity).is_ok();
        let text = String::from_utf8_lossy(&brief.printer.out);
        let mut shown: String = text.chars().take(MOST_CHARACTERS).collect();
        if !whole || shown.len() < text.len() {
            shown.push_str("...");
        }
        shown
    }
}

impl Printer<'_> {
    /// How many of the bytes or elements of some data to print. A message is cut anyway, so it needs only the first.
    #[inline]
    pub(super) fn shown_length(&self, length: usize) -> usize {
        if self.is_brief { length.min(MOST_CHARACTERS * char::MAX_LEN_UTF8) } else { length }
    }
}
