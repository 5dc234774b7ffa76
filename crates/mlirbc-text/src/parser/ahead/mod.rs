//! Parsing a long list of functions, or of other ops that share no values, on two threads.
//!
//! A second parser starts in the middle of the block, with a clone of the context. When the first parser gets there, it
//! adopts the other's ops, provided that it would have made the same. If in any doubt, and after any error, it drops
//! them and goes on alone. So neither the IR nor a message depends on the number of threads.
//!
//! A function's own block is not split. Most of its lines are [repeats](super::repeats), which take no longer to parse
//! than to adopt.

mod plan;

use std::ops::Range;

use hashbrown::HashMap;
use mlirbc_ir::parallel::Shortcuts;
use mlirbc_ir::{Attr, Block, Body, Context, Id, IdMap, Importer, Mark, Op};

use self::plan::Outline;
use super::aliases::SecondHalfAliases;
use super::location::LateLocation;
use super::named_types::NamedTypes;
use super::values::ValueScopes;
use super::{Bindings, Parser};
use crate::Result;

/// Deeper blocks are not looked at, since each level reads its text again.
const DEEPEST: usize = 4;
/// How far ahead a block is looked at. It doubles with the text behind, which keeps the cost of clones linear.
const SHORTEST_VIEW: usize = 8 << 20;
/// A longer op holds weights or a whole model, and ends the search.
const LONGEST_OP: usize = 1 << 20;
/// Fewer bytes are not worth a thread.
const SHORTEST_HALF: usize = 128 << 10;
/// Cloning an attribute or an alias takes about as long as parsing this many bytes.
const CLONE_COST: usize = 4;

/// The state of the search for blocks that two threads can parse. By default there is no search.
#[derive(Default)]
pub(super) struct SplitSearch {
    /// How many more bytes may be looked at. Unbalanced braces would make looking quadratic.
    bytes_to_look_at: usize,
    /// How many ops were adopted so far.
    pub adopted_ops: usize,
}

impl SplitSearch {
    pub fn new(shortcuts: Shortcuts, text_length: usize) -> Self {
        let bytes_to_look_at = if shortcuts == Shortcuts::Off { 0 } else { DEEPEST * text_length };
        Self { bytes_to_look_at, adopted_ops: 0 }
    }
}

/// What the second parser made.
struct SecondHalf<'a> {
    /// Where its last token ends.
    end: usize,
    ctx: Context,
    body: Body,
    block: Block,
    op_offsets: IdMap<Op, usize>,
    aliases: SecondHalfAliases<'a>,
    late_locations: Vec<LateLocation>,
    named_types: NamedTypes,
    distinct: HashMap<u64, Attr>,
}

impl<'a> Parser<'a> {
    /// Parses as much of a block as can be split between two threads, which may be nothing.
    #[inline]
    pub(super) fn parse_in_parallel(&mut self, block: Block) -> Result<()> {
        while self.split_search.bytes_to_look_at > 0
            && self.values.is_empty()
            && let Some(half) = self.second_half()
        {
            if !self.parse_halves(block, half)? {
                break;
            }
        }
        Ok(())
    }

    fn second_half(&mut self) -> Option<Range<usize>> {
        let (here, rest, indent) = (self.offset(), self.rest(), self.line_so_far());
        let must_save_time = self.grammar.execution.shortcuts == Shortcuts::Auto;
        let cloned = self.ctx.attrs().len() + self.aliases.len();
        let shortest = if must_save_time { SHORTEST_HALF.max(cloned * CLONE_COST) } else { 1 };
        if rest.len() / 2 < shortest || self.blocks.depth > DEEPEST || !indent.iter().rev().all(u8::is_ascii_whitespace)
        {
            return None;
        }
        let view = &rest[..rest.len().min(SHORTEST_VIEW.max(here))];
        let longest = if must_save_time { LONGEST_OP.min(view.len() / 4) } else { LONGEST_OP };
        let outline = Outline::of(view, indent.len(), longest);
        self.split_search.bytes_to_look_at = self.split_search.bytes_to_look_at.saturating_sub(outline.length);
        let half = outline.second_half().filter(|half| half.len() >= shortest)?;
        if must_save_time && !self.grammar.execution.threads.has_spare() {
            self.split_search.bytes_to_look_at = 0;
            return None;
        }
        Some(here + half.start..here + half.end)
    }

    /// Parses up to `half` while another thread parses that, and tells whether its work could be used.
    #[inline(never)] // Its large frame would be part of every level of regions.
    fn parse_halves(&mut self, block: Block, half: Range<usize>) -> Result<bool> {
        let (mark, distinct_before) = (self.ctx.mark(), self.distinct.clone());
        let second_parser = self.second_parser(half.clone());
        let bytes_to_look_at = std::mem::take(&mut self.split_search.bytes_to_look_at);
        let execution = &self.grammar.execution;
        let (first_half, parsed) = execution.join(true, || self.items_before(half.start, block), second_parser);
        first_half?;
        self.split_search.bytes_to_look_at = bytes_to_look_at;
        let Some(mut parsed) = parsed.filter(|_| self.offset() == half.start) else { return Ok(false) };
        parsed.distinct.retain(|id, _| !distinct_before.contains_key(id));
        Ok(self.adopt(parsed, mark, block).is_some())
    }

    fn second_parser(&self, range: Range<usize>) -> impl FnOnce() -> Option<SecondHalf<'a>> + Send + use<'a> {
        let Self { mut cursor, grammar, source, file, allow_unknown_dialects, depth, default_dialect, .. } = *self;
        let (mut ctx, aliases, distinct) = (self.ctx.clone(), self.aliases.for_second_half(), self.distinct.clone());
        let (named_types, scopes) = (self.named_types.clone(), self.blocks.depth);
        move || {
            let mut bindings = Bindings::default();
            cursor.advance_over_lines(range.start - cursor.offset());
            let mut p = Parser {
                cursor,
                source,
                file,
                allow_unknown_dialects,
                depth,
                default_dialect,
                aliases,
                distinct,
                named_types,
                values: ValueScopes::new(range.len()),
                ..Parser::new(b"", &mut ctx, grammar, &mut bindings)
            };
            p.blocks.depth = scopes;
            p.reserve_for(&source[range.clone()]);
            let block = p.body.add_block();
            p.items_before(range.end, block).ok().filter(|()| p.values.is_empty() && !p.blocks.any_is_mentioned())?;
            let end = p.token_end();
            let Parser { body, op_offsets, aliases, late_locations, named_types, distinct, .. } = { p };
            // The names point into `source`, but have the parser's shorter lifetime. Slice them from `source` again.
            let in_text = |name: &[u8]| &source[name.as_ptr().addr() - source.as_ptr().addr()..][..name.len()];
            let aliases = aliases.into_second_half(in_text);
            Some(SecondHalf { end, ctx, body, block, op_offsets, aliases, late_locations, named_types, distinct })
        }
    }

    /// Gives `None`, and has then added nothing to the IR, if this parser would not have made the same.
    fn adopt(&mut self, half: SecondHalf<'a>, mark: Mark, block: Block) -> Option<()> {
        let length = half.end.checked_sub(self.offset()).filter(|&length| length > 0)?;
        let mut importer = Importer::since(&half.ctx, mark);
        let fits = self.values.is_empty()
            && self.aliases.agree_with(&half.aliases)
            && self.named_types.agree_with(&half.named_types, &mut importer, self.ctx)
            && !half.distinct.keys().any(|id| self.distinct.contains_key(id))
            && importer.charge_expansion(self.ctx).is_ok();
        if !fits {
            return None;
        }

        half.ctx.resources().for_each(|resource| _ = importer.resource(self.ctx, resource));
        let (ops, op_count) = (half.body.ops(half.block).to_vec(), half.body.op_count());
        let shift = self.body.append(half.body, &mut importer, self.ctx).ok()?;
        ops.into_iter().for_each(|op| self.body.push_op(block, shift.op(op)));
        (0..op_count).map(Op::from_index).for_each(|op| self.op_offsets[shift.op(op)] = half.op_offsets[op]);
        for late in half.late_locations {
            let slot = |slot| self.aliases.slot(half.aliases.spellings[slot as usize]);
            self.late_locations.push(late.moved(shift, slot));
        }
        for (spelling, entity) in half.aliases.definitions {
            let entity = importer.entity(self.ctx, entity);
            let slot = self.aliases.slot(spelling);
            self.define_alias(slot, entity);
        }
        self.named_types.adopt(&half.named_types, &mut importer, self.ctx);
        self.distinct.extend(half.distinct.iter().map(|(&id, &attr)| (id, importer.attr(self.ctx, attr))));
        self.advance_over_lines(length);
        self.split_search.adopted_ops += op_count;
        Some(())
    }
}
