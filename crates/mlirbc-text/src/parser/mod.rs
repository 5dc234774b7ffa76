//! A recursive-descent parser that builds the IR in one pass.

mod ahead;
mod aliases;
mod attribute;
mod bindings;
mod dialect_symbol;
mod entry;
mod file;
mod location;
mod named_types;
mod op;
mod op_state;
mod region;
mod repeats;
mod spellings;
mod types;
mod values;
mod verbatim;

use std::ops::{Deref, DerefMut};

use bytes::Bytes;
use hashbrown::HashMap;
use mlirbc_ir::{Attr, Body, Context, IdMap, Op, Str, Type, stack};
use mlirbc_tables::Switches;
use smallvec::SmallVec;

pub(crate) use self::bindings::{Bindings, BoundEntity, BoundOp};
pub use self::entry::EntryParser;
pub use self::file::{ParseOptions, Parsed, parse_module};
pub use self::location::Location;
pub use self::op_state::OpState;
pub use self::region::Argument;
pub use self::types::Shape;
pub use self::values::{Operand, Operands};
use crate::{Cursor, Grammar, Result};

/// A short list of types.
pub type Types = SmallVec<Type, 8>;

/// The state of parsing one text. It derefs to its [`Cursor`], which has the methods for tokens.
pub struct Parser<'a> {
    /// The place in the text.
    pub cursor: Cursor<'a>,
    /// Where attributes and types go.
    pub ctx: &'a mut Context,
    /// The ops made so far.
    pub body: Body,
    /// The dialects.
    pub grammar: &'a Grammar,
    /// The owner of the text, which large constants share. It is empty if there is none.
    source: &'a Bytes,
    pub(crate) bindings: &'a mut Bindings,
    file: Str,
    allow_unknown_dialects: bool,
    depth: usize,
    /// The dialect of an op whose name has no prefix.
    default_dialect: Str,
    /// Where the name of the first result of the latest op stands.
    pub(crate) result_name: Option<usize>,
    /// Whether the text was written by a person, in an op's own syntax. Other text is canonical.
    in_custom_op: bool,
    aliases: aliases::Aliases<'a>,
    distinct: HashMap<u64, Attr>,
    named_types: named_types::NamedTypes,
    spellings: spellings::Spellings<'a>,
    repeats: repeats::Repeats,
    values: values::ValueScopes<'a>,
    blocks: region::BlockScopes<'a>,
    late_locations: Vec<location::LateLocation>,
    #[allow(clippy::vec_box, reason = "a state is large, and moves in and out for every op")]
    spare_states: Vec<Box<OpState>>,
    op_offsets: IdMap<Op, usize>,
    split_search: ahead::SplitSearch,
}

impl<'a> Deref for Parser<'a> {
    type Target = Cursor<'a>;

    #[inline]
    fn deref(&self) -> &Cursor<'a> {
        &self.cursor
    }
}

impl<'a> DerefMut for Parser<'a> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Cursor<'a> {
        &mut self.cursor
    }
}

impl<'a> Parser<'a> {
    fn new(text: &'a [u8], ctx: &'a mut Context, grammar: &'a Grammar, bindings: &'a mut Bindings) -> Self {
        static NO_OWNER: Bytes = Bytes::new();
        Self {
            cursor: Cursor::new(text),
            ctx,
            body: Body::default(),
            grammar,
            source: &NO_OWNER,
            bindings,
            file: Str::EMPTY,
            allow_unknown_dialects: true,
            depth: 0,
            default_dialect: Str::EMPTY,
            result_name: None,
            in_custom_op: false,
            aliases: Default::default(),
            distinct: HashMap::new(),
            named_types: Default::default(),
            spellings: Default::default(),
            repeats: Default::default(),
            values: values::ValueScopes::new(text.len()),
            blocks: Default::default(),
            late_locations: Vec::new(),
            spare_states: Vec::new(),
            op_offsets: IdMap::default(),
            split_search: Default::default(),
        }
    }

    /// How the profile's producer behaves.
    pub fn switches(&self) -> &'a Switches {
        self.grammar.profile.switches()
    }

    /// Parses all of another text, such as a value from a table, into the same context.
    pub fn parse_other<T>(&mut self, text: &[u8], parse: impl FnOnce(&mut Parser<'_>) -> Result<T>) -> Result<T> {
        let mut other = Parser::new(text, self.ctx, self.grammar, self.bindings);
        other.depth = self.depth;
        let parsed = other.nested(|other| other.whole(parse));
        parsed.map_err(|error| self.cursor.error(format!("in '{}': {error}", text.escape_ascii())))
    }

    fn whole<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let parsed = parse(self)?;
        if self.at_end() { Ok(parsed) } else { Err(self.expected("nothing more")) }
    }

    /// Runs one level of a recursion whose depth the input chooses.
    #[inline]
    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.depth += 1;
        let parsed = stack::descend(self.depth, || parse(self));
        self.depth -= 1;
        parsed.unwrap_or_else(|too_deep| Err(self.error(too_deep.to_string())))
    }

    /// `item (, item)*`
    #[inline]
    pub fn comma_list(&mut self, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        loop {
            item(self)?;
            if !self.eat(",") {
                return Ok(());
            }
        }
    }

    /// `open (item (, item)*)? close`
    #[inline]
    pub fn delimited(&mut self, open: &str, close: &str, item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        self.expect(open)?;
        if self.eat(close) {
            return Ok(());
        }
        self.comma_list(item)?;
        if self.eat(close) { Ok(()) } else { Err(self.expected(format_args!("',' or '{close}'"))) }
    }

    /// `open (item (, item)*)? close`, collected
    #[inline]
    pub fn list_of<T>(
        &mut self,
        open: &str,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<SmallVec<T, 8>> {
        let mut items = SmallVec::new();
        self.delimited(open, close, |p| item(p).map(|parsed| items.push(parsed)))?;
        Ok(items)
    }

    /// `open inner close`
    #[inline]
    pub fn between<T>(&mut self, open: &str, close: &str, inner: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect(open)?;
        let parsed = inner(self)?;
        self.expect(close)?;
        Ok(parsed)
    }
}
