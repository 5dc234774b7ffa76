//! A printer whose text is the same as mlir-opt's.

mod aliases;
mod attribute;
mod dialect_symbol;
mod dictionaries;
mod elision;
mod entity;
mod entry;
mod file;
mod length;
mod names;
mod op;
mod op_style;
mod region;
mod repeats;
mod result_words;
mod types;

use std::ops::{Deref, DerefMut};
use std::rc::Rc;
use std::{fmt, io};

use hashbrown::{HashMap, HashSet};
use mlirbc_ir::{Attr, Body, Context, IdMap, Op, OpName, Resource, Str, Type, stack};

pub(crate) use self::dialect_symbol::PLACEHOLDER_DIALECT;
pub use self::dialect_symbol::dialect_of;
pub use self::dictionaries::Entries;
pub use self::entry::{Entry, EntryPrinter};
pub use self::file::{ModulePrinter, print_module};
pub use self::names::Namer;
pub(crate) use self::op_style::OpStyle;
pub use self::region::RegionStyle;
use crate::cursor::is_bare_word;
use crate::entity_kind::EntityKind;
use crate::{Grammar, OrderedSet, Output, Printed};

/// How to print.
#[derive(Clone, Debug)]
pub struct PrintOptions {
    /// Print every op in generic form.
    pub generic: bool,
    /// Print locations.
    pub locations: bool,
    /// Print no aliases and no resources.
    pub local_scope: bool,
    /// Fail instead of printing a placeholder, or generic form for an op that has a custom syntax.
    pub strict: bool,
    /// Leave out the data of constants and resources that have more elements than this.
    pub elide: Option<u64>,
    /// Apply `elide` only where mlir-opt does: not to resources, nor inside what no table describes.
    pub elide_only_attributes: bool,
    /// Print the data of constants that have more elements than this in hex.
    pub hex_above: Option<u64>,
    /// The op to print, if not the module's root.
    pub root: Option<Op>,
}

impl Default for PrintOptions {
    fn default() -> Self {
        Self {
            generic: false,
            locations: false,
            local_scope: false,
            strict: false,
            elide: None,
            elide_only_attributes: false,
            hex_above: Some(100),
            root: None,
        }
    }
}

/// Why printing failed.
#[derive(Debug)]
pub enum PrintError {
    /// The sink failed.
    Io(io::Error),
    /// The IR has no text, for this reason.
    Unprintable(String),
}

impl fmt::Display for PrintError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Io(error) => error.fmt(f),
            Self::Unprintable(reason) => f.write_str(reason),
        }
    }
}

impl std::error::Error for PrintError {}

/// The state of printing one module. It derefs to its [`Output`], which has the methods for text.
pub struct Printer<'a> {
    /// Where the text goes.
    pub out: Output<'a>,
    /// The attributes and types.
    pub ctx: &'a Context,
    /// The ops.
    pub body: &'a Body,
    /// The dialects.
    pub grammar: &'a Grammar,
    options: PrintOptions,
    /// Whether the text is for a message, and need not parse.
    is_brief: bool,
    /// The first reason why the IR has no text. Once there is one, nothing more is printed.
    failure: Option<String>,
    depth: usize,
    indent: usize,
    /// The dialect whose ops go without their prefix here.
    default_dialect: Option<Str>,
    styles: IdMap<OpName, Option<Option<Rc<OpStyle>>>>,
    entity_styles: HashMap<(EntityKind, Str), Option<Rc<dialect_symbol::EntityStyle>>>,
    /// Gives text without aliases, to compare with the defaults in tables.
    plain: Option<Box<EntryPrinter<'a>>>,
    facts: HashMap<(&'static str, Type), bool>,
    /// Ops with regions whose custom syntax gave up. Trying again would double the work at each level of them.
    generic_fallbacks: HashSet<Op>,
    names: Namer,
    aliases: aliases::Aliases,
    texts: entity::Texts,
    repeats: repeats::Repeats,
    length: length::Length,
    resources: OrderedSet<Resource>,
    /// The resources that verbatim text may name.
    verbatim_resources: OrderedSet<Resource>,
    /// Whether the text has a placeholder, whose bytes may refer to any resource.
    has_placeholder: bool,
    distinct: OrderedSet<Attr>,
    /// The strings that stand for some distinct attributes.
    string_ids: HashMap<Attr, String>,
}

impl<'a> Deref for Printer<'a> {
    type Target = Output<'a>;

    #[inline]
    fn deref(&self) -> &Output<'a> {
        &self.out
    }
}

impl<'a> DerefMut for Printer<'a> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Output<'a> {
        &mut self.out
    }
}

impl<'a> Printer<'a> {
    fn new(ctx: &'a Context, body: &'a Body, grammar: &'a Grammar, options: PrintOptions) -> Self {
        Self {
            out: Output::default(),
            ctx,
            body,
            grammar,
            options,
            failure: None,
            is_brief: false,
            depth: 0,
            indent: 0,
            default_dialect: ctx.find_str("builtin"),
            styles: IdMap::default(),
            entity_styles: HashMap::new(),
            plain: None,
            facts: HashMap::new(),
            generic_fallbacks: HashSet::new(),
            names: Namer::default(),
            aliases: Default::default(),
            texts: Default::default(),
            repeats: Default::default(),
            length: Default::default(),
            resources: Default::default(),
            verbatim_resources: Default::default(),
            has_placeholder: false,
            distinct: Default::default(),
            string_ids: HashMap::new(),
        }
    }

    /// How the text is to be printed.
    pub fn options(&self) -> &PrintOptions {
        &self.options
    }

    #[cold]
    fn fail(&mut self, reason: impl fmt::Display) {
        self.failure.get_or_insert_with(|| reason.to_string());
    }

    /// Runs one level of a recursion whose depth the input chooses.
    #[inline]
    pub fn nested(&mut self, print: impl FnOnce(&mut Self)) {
        if self.failure.is_some() {
            return;
        }
        self.depth += 1;
        if let Err(too_deep) = stack::descend(self.depth, || print(self)) {
            self.fail(too_deep);
        }
        self.depth -= 1;
    }

    /// Answers a hook's question about a type once, however many other types share it as a part.
    pub fn remembered_fact(&mut self, question: &'static str, ty: Type, find: impl FnOnce(&mut Self) -> bool) -> bool {
        if let Some(&answer) = self.facts.get(&(question, ty)) {
            return answer;
        }
        let mut answer = false;
        self.nested(|p| answer = find(p));
        self.facts.insert((question, ty), answer);
        answer
    }

    /// Starts a new line at the indentation of the current op.
    #[inline]
    pub fn newline(&mut self) {
        let end = self.out.len() + 1 + self.indent;
        self.out.push(b'\n');
        self.out.resize(end, b' ');
        self.texts.note_side_effect();
    }

    /// Runs `print` with new lines indented one level more.
    #[inline]
    pub fn indented<T>(&mut self, print: impl FnOnce(&mut Self) -> T) -> T {
        self.indent += 2;
        let printed = print(self);
        self.indent -= 2;
        printed
    }

    /// `open inner close`
    #[inline]
    pub fn between<T>(&mut self, open: &str, close: &str, inner: impl FnOnce(&mut Self) -> T) -> T {
        self.text(open);
        let printed = inner(self);
        self.text(close);
        printed
    }

    /// `item, item`
    #[inline]
    pub fn comma_separated<T>(&mut self, items: impl IntoIterator<Item = T>, mut print: impl FnMut(&mut Self, T)) {
        self.try_comma_separated(items, |p, item| {
            print(p, item);
            Some(())
        });
    }

    /// `item, item`, up to the first that cannot be printed
    #[inline]
    pub fn try_comma_separated<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut print: impl FnMut(&mut Self, T) -> Printed,
    ) -> Printed {
        for (position, item) in items.into_iter().enumerate() {
            if self.failure.is_some() {
                break;
            }
            if position > 0 {
                self.text(", ");
            }
            print(self, item)?;
        }
        Some(())
    }

    /// `1, 2`
    pub fn integers(&mut self, integers: &[i64]) {
        self.comma_separated(integers, |p, &integer| p.integer(integer));
    }

    /// A keyword, or a quoted string if the text cannot be one.
    pub fn word_or_string(&mut self, text: &[u8]) {
        if is_bare_word(text) { self.text(text) } else { self.quoted(text) }
    }

    /// `@name`
    pub fn symbol_name(&mut self, name: &[u8]) {
        self.text("@");
        self.word_or_string(name);
    }
}
