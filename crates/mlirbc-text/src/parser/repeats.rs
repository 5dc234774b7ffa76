//! Most lines of a real file are an earlier line with other value names in it. Such a line is
//! looked up with its names masked, and its op is made as a copy of the earlier one.

use mlirbc_ir::{Id, Op, SliceInterner, Value};
use smallvec::SmallVec;

use super::location::Owner;
use super::{OpState, Operands, Parser};
use crate::grammar::OpSyntax;
use crate::{Cursor, Result};

/// Longer lines are rarely repeated.
const LONGEST: usize = 1024;
/// How many lines are kept, so that a file whose lines all differ does not fill the memory.
const MOST: usize = 1 << 14;

/// After this many new lines in a row, only every [`SAMPLE`]th is looked at, until one is a repeat.
const MOST_MISSES: usize = 256;
const SAMPLE: usize = 17;

#[derive(Default)]
pub(super) struct Repeats {
    /// How many ops were parsed since the last repeat.
    since_repeat: usize,
    /// The keys so far. Most parsers see no op, and need none.
    keys: Option<SliceInterner<u8>>,
    /// By the position of a key.
    originals: Vec<Option<Original>>,
    /// The position of the current line's key.
    current: usize,
    /// The current line without its value names, and all else that decides how it is parsed.
    key: Vec<u8>,
    /// The value names on the current line.
    names: Operands,
}

impl Repeats {
    #[inline]
    fn intern_key(&mut self) {
        if self.originals.len() == MOST {
            self.keys = None;
            self.originals.clear();
        }
        self.current = self.keys.get_or_insert_default().intern(&self.key);
        if self.current >= self.originals.len() {
            self.originals.resize_with(self.current + 1, || None);
        }
    }
}

/// The first op that had some line.
struct Original {
    op: Op,
    /// For each of its operands, which of the line's names it is.
    order: SmallVec<u16, 8>,
    /// Whether a hook parsed it, which may do something else where a name occurs twice.
    is_by_hook: bool,
}

/// The line of an op that may be repeated, up to its location.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    /// The cursor after it.
    end: Cursor<'a>,
}

/// The rest of the line, unless it is long or opens a region.
#[inline]
fn op_text(rest: &[u8]) -> Option<&[u8]> {
    let line = rest[..memchr::memchr(b'\n', &rest[..rest.len().min(LONGEST)])?].trim_ascii_end();
    match line.last()? {
        b'{' => None,
        b')' => Some(memchr::memrchr(b'(', line).and_then(|open| line[..open].strip_suffix(b" loc")).unwrap_or(line)),
        _ => Some(line),
    }
}

/// What follows a line, as far as a parser could tell by looking ahead for more of the op.
#[inline]
fn follower(cursor: &Cursor<'_>) -> Option<u8> {
    match cursor.peek() {
        sign @ (b'%' | b'}' | b'^' | b'"') => Some(sign),
        _ if cursor.at("loc") => Some(b'l'),
        _ => cursor.peek_word().contains(&b'.').then_some(b'.'),
    }
}

impl<'a> Parser<'a> {
    /// Looks at the line of the op that starts here. The cursor does not move.
    #[inline]
    pub(super) fn scan_line(&mut self) -> Option<Line<'a>> {
        self.repeats.since_repeat += 1;
        let is_skipped = self.repeats.since_repeat > MOST_MISSES && !self.repeats.since_repeat.is_multiple_of(SAMPLE);
        if is_skipped || !self.grammar.execution.uses_caches() {
            return None;
        }
        let text = op_text(self.rest())?;
        let Repeats { key, names, .. } = &mut self.repeats;
        key.clear();
        names.clear();
        let mut done = 0;
        while let Some(length) = memchr::memchr(b'%', text.get(done..)?) {
            key.extend_from_slice(&text[done..=done + length]);
            let mut cursor = self.cursor;
            cursor.advance(done + length);
            names.push(self.values.operand(&mut cursor).ok()?);
            done = cursor.token_end() - self.cursor.offset();
        }
        key.extend_from_slice(&text[done..]);
        let mut end = self.cursor;
        end.advance(text.len());
        key.push(follower(&end)?);
        key.extend_from_slice(&(self.default_dialect.index() as u32).to_le_bytes());
        self.repeats.intern_key();
        Some(Line { end })
    }

    /// The op on the line that was just scanned, if an earlier line was like it.
    #[inline]
    pub(super) fn repeated_op(&mut self, line: Line<'a>) -> Result<Option<Op>> {
        let Repeats { originals, current, names, .. } = &self.repeats;
        let Some(original) = &originals[*current] else { return Ok(None) };
        let occurs_twice = |position: usize| names[..position].iter().any(|name| name.is_same_as(names[position]));
        if original.is_by_hook && (1..names.len()).any(occurs_twice) {
            return Ok(None);
        }
        let model = original.op;
        let names: Operands = original.order.iter().map(|&at| names[usize::from(at)]).collect();
        let mut operands = SmallVec::<Value, 8>::new();
        for (position, &name) in names.iter().enumerate() {
            operands.push(self.value(name, self.body.value_type(self.body.operands(model)[position]))?);
        }
        let position = self.position();
        self.cursor = line.end;
        self.repeats.since_repeat = 0;
        let op = self.body.copy_op(model, &operands);
        self.note_op(op, position);
        let location = self.trailing_location()?.unwrap_or_else(|| self.location_at(position).into());
        self.locate(Owner::Op(op), location);
        Ok(Some(op))
    }

    /// Whether the text that was just parsed is the whole line.
    pub(super) fn is_at_end_of(&self, line: Line<'a>) -> bool {
        self.token_end() == line.end.token_end()
    }

    /// Keeps an op as the original of the line that was scanned last, if its names are exactly its operands.
    pub(super) fn cache_line(&mut self, op: Op, is_by_hook: bool) {
        let (names, operands) = (&self.repeats.names, self.body.operands(op));
        let only_name_of = |(position, &operand)| {
            let name = names.iter().position(|&name| self.values.defined_as(name) == Some(operand))?;
            (!operands[..position].contains(&operand)).then_some(name as u16)
        };
        // A line can imply many results. Parsing it again counts them against the limit on expansion.
        let is_small = self.body.results(op).len() <= self.repeats.key.len();
        let is_plain = is_small && self.body.regions(op).is_empty() && self.body.successors(op).is_empty();
        let order = (is_plain && names.len() == operands.len())
            .then(|| operands.iter().enumerate().map(only_name_of).collect());
        let Some(order) = order.flatten() else { return };
        self.repeats.originals[self.repeats.current] = Some(Original { op, order, is_by_hook });
    }
}

impl OpState {
    /// Whether Rust code took part in parsing the op's custom syntax.
    pub(super) fn has_hooks(&self) -> bool {
        self.bound.as_ref().is_some_and(|bound| match &bound.syntax {
            OpSyntax::Format(hooks) => hooks.has_directives(),
            _ => true,
        })
    }
}
