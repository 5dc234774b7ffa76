//! A whole file: ops, alias definitions and the resource block.

use bytes::Bytes;
use indexmap::IndexMap;
use mlirbc_ir::{Block, Context, ExternalResources, IdMap, Module, NewOp, Op, ResourceEntry, ResourceValue, Str};

use super::ahead::SplitSearch;
use super::{Bindings, Parser};
use crate::{Cursor, Grammar, ParseError, Result, literal};

/// How to parse a file.
#[derive(Clone, Debug)]
pub struct ParseOptions {
    /// The file name in the locations of ops that have none of their own.
    pub source_name: Vec<u8>,
    /// Where in its first line the text starts, if it is a later part of a file.
    pub start: usize,
    /// How many lines of the file precede the text.
    pub lines_before: usize,
    /// Whether to wrap the ops in a `builtin.module`, unless they are exactly one.
    pub implicit_module: bool,
    /// Whether generic ops, attributes and types of dialects that no table has are accepted.
    pub allow_unknown_dialects: bool,
}

impl Default for ParseOptions {
    fn default() -> Self {
        Self {
            source_name: b"<stdin>".into(),
            start: 0,
            lines_before: 0,
            implicit_module: true,
            allow_unknown_dialects: true,
        }
    }
}

/// A parsed file.
#[derive(Clone, Debug)]
pub struct Parsed {
    /// The IR.
    pub module: Module,
    /// Where the name of each op stands in the text.
    pub op_offsets: IdMap<Op, usize>,
    /// How many of the ops a second thread parsed.
    pub adopted_ops: usize,
}

const MODULE: &str = "builtin.module";

type ExternalGroups = IndexMap<Str, Vec<ResourceEntry>, foldhash::fast::RandomState>;

/// Parses a file. Large constants in the result share `source` instead of copying it.
///
/// A profile with a syntax of its own also takes a file in that of release 22. If neither fits, the error is that of
/// the syntax which got further.
pub fn parse_module(source: &Bytes, grammar: &Grammar, options: &ParseOptions) -> Result<Parsed> {
    parse_in(source, grammar, options).or_else(|error| {
        let Some(profile) = grammar.profile.without_own_syntax() else { return Err(error) };
        parse_in(source, &Grammar { profile, ..grammar.clone() }, options)
            .map_err(|other| if other.offset() > error.offset() { other } else { error })
    })
}

fn parse_in(source: &Bytes, grammar: &Grammar, options: &ParseOptions) -> Result<Parsed> {
    let (text, range) = (&source[..], options.start..source.len());
    let (mut ctx, mut bindings) = (Context::new(), Bindings::default());
    ctx.admit_input(range.len());
    if !grammar.execution.uses_caches() {
        ctx.index_all_locations();
    }
    let mut p = Parser::new(text, &mut ctx, grammar, &mut bindings);
    p.cursor = Cursor::starting_at(text, range.start, (options.lines_before + 1) as u32);
    p.source = source;
    p.file = p.ctx.str(&options.source_name);
    p.default_dialect = p.ctx.str("builtin");
    p.allow_unknown_dialects = options.allow_unknown_dialects;
    p.split_search = SplitSearch::new(grammar.execution.shortcuts, range.len());

    p.reserve_for(&text[range.start..]);

    let top = p.body.add_block();
    let mut groups = ExternalGroups::default();
    p.scoped(None, |p| p.top_level(top, &mut groups))?;
    p.check_placeholders()?;
    p.resolve_late_locations()?;
    let root = p.root(top, options)?;
    let external_resources =
        groups.into_iter().map(|(provider, entries)| ExternalResources { provider, entries }).collect();
    let Parser { body, op_offsets, split_search, .. } = { p };
    Ok(Parsed {
        module: Module { ctx, body, root, external_resources },
        op_offsets,
        adopted_ops: split_search.adopted_ops,
    })
}

impl Parser<'_> {
    /// Makes room for the ops of a large text, as guessed from the lines in its middle. That saves copying as vectors grow.
    pub(super) fn reserve_for(&mut self, text: &[u8]) {
        const SAMPLE: usize = 32 << 10;
        const MOST_OPS: usize = 1 << 20;
        let sample = text[text.len() / 2..].get(..SAMPLE).unwrap_or_default();
        let ops = (memchr::memchr_iter(b'\n', sample).count() * (text.len() / SAMPLE)).min(MOST_OPS);
        self.body.reserve(ops);
        self.op_offsets.reserve(ops);
        self.ctx.reserve_attrs(2 * ops);
    }

    /// `(op | alias-definition | resource-block)*`
    fn top_level(&mut self, top: Block, external: &mut ExternalGroups) -> Result<()> {
        loop {
            self.block_items(top)?;
            if !self.at("{-#") {
                return if self.at_end() { Ok(()) } else { Err(self.expected_op()) };
            }
            self.delimited("{-#", "#-}", |p| p.resource_section(external))?;
        }
    }

    fn root(&mut self, top: Block, options: &ParseOptions) -> Result<Op> {
        let &ParseOptions { implicit_module, start, lines_before, .. } = options;
        let module = self.ctx.op_name(MODULE);
        match *self.body.ops(top) {
            [only] if !implicit_module || self.body.name(only) == module => {
                self.body.pop_op(top);
                Ok(only)
            }
            ref ops if !implicit_module => {
                let offset = ops.get(1).map_or(self.offset(), |&second| self.op_offsets[second]);
                Err(ParseError::new(offset, format!("expected exactly one top-level op, found {}", ops.len())))
            }
            _ => {
                let region = self.body.add_region();
                self.body.push_block(region, top);
                // A later part of a split file is located where it starts.
                let (line, column) = if start + lines_before == 0 { (0, 0) } else { (lines_before + 1, start + 1) };
                let location = self.ctx.new_file_location(self.file, line as u32, column as u32);
                Ok(self.body.add_op(NewOp { regions: &[region], ..NewOp::new(module, location) }))
            }
        }
    }

    /// `(dialect_resources | external_resources) : { (name : { entry,* }),* }`
    fn resource_section(&mut self, external: &mut ExternalGroups) -> Result<()> {
        let of_dialects = self.eat("dialect_resources");
        if !of_dialects && !self.eat("external_resources") {
            return Err(self.expected("'dialect_resources' or 'external_resources'"));
        }
        self.expect(":")?;
        self.delimited("{", "}", |p| {
            let start = p.cursor;
            let owner = p.expect_word_or_string("the name of a group of resources")?;
            let is_builtin = *owner == *b"builtin";
            if of_dialects && !is_builtin && !p.allow_unknown_dialects {
                return Err(start.error(format!("dialect '{}' has no known resources", owner.escape_ascii())));
            }
            let owner = p.ctx.str(owner);
            p.expect(":")?;
            match (of_dialects, is_builtin) {
                (true, true) => p.delimited("{", "}", Self::builtin_resource),
                (true, false) => p.delimited("{", "}", |p| p.other_dialect_resource(owner)),
                (false, _) => {
                    let entries = p.list_of("{", "}", Self::resource_entry)?;
                    external.entry(owner).or_default().extend(entries);
                    Ok(())
                }
            }
        })
    }

    /// `key : blob`
    fn builtin_resource(&mut self) -> Result<()> {
        let resource = self.resource_key()?;
        self.expect(":")?;
        let blob = self.resource_blob()?;
        self.ctx.set_resource_value(resource, Some(blob));
        Ok(())
    }

    /// Only the dialect knows how it refers to its resources, so all are kept.
    fn other_dialect_resource(&mut self, dialect: Str) -> Result<()> {
        let ResourceEntry { key, value } = self.resource_entry()?;
        let resource = self.ctx.resource(dialect, key);
        self.ctx.set_resource_value(resource, value);
        self.ctx.pin_resource(resource);
        Ok(())
    }

    /// `key : (true | false | blob | string)`
    fn resource_entry(&mut self) -> Result<ResourceEntry> {
        let key = self.expect_word_or_string("a resource key")?;
        self.expect(":")?;
        let value = if self.at("true") || self.at("false") {
            ResourceValue::Bool(self.eat_word() == Some(b"true"))
        } else if self.at("\"0x") {
            self.resource_blob()?
        } else {
            ResourceValue::String(self.string()?)
        };
        Ok(ResourceEntry { key: self.ctx.str(key), value: Some(value) })
    }

    /// A hex string whose first four bytes are the alignment.
    fn resource_blob(&mut self) -> Result<ResourceValue> {
        let start = self.cursor;
        let blob = literal::parse_hex_string(&mut self.cursor, self.source, &self.grammar.execution)?;
        let head = blob.slice(0..blob.len().min(4));
        let alignment = head.bytes().first_chunk().map(|&bytes| u32::from_le_bytes(bytes));
        match alignment.ok_or_else(|| start.error("a blob starts with four bytes that give its alignment"))? {
            alignment if alignment.count_ones() > 1 => {
                Err(start.error(format!("the blob's alignment, {alignment}, is not a power of two")))
            }
            alignment => {
                self.ctx
                    .expand(1, alignment as usize)
                    .map_err(|limit| start.error(format!("with this alignment, {limit}")))?;
                Ok(ResourceValue::Blob { alignment: alignment.max(1), data: blob.slice(4..blob.len()) })
            }
        }
    }
}
