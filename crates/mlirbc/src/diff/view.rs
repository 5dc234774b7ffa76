//! One side of a comparison, and how its parts are put into words.

use std::cell::OnceCell;

use mlirbc_ir::{Attr, AttrKind, Block, Body, Context, Definition, Entity, IdMap, Op, OpRef, Value};
use mlirbc_text::EntryPrinter;

use super::entity_hashes::Seed;
use super::excerpts::{LONGEST_VALUE, clip, contrast};
use super::finding::{Cause, Finding, Site};
use super::fingerprint::Fingerprints;
use super::pair::{Pair, Side};
use crate::diagnostic::BYTE_ORDER_MARK;
use crate::{Document, Escaped};

pub type Views<'a> = Pair<&'a View<'a>>;

pub struct View<'a> {
    pub document: &'a Document,
    pub side: Side,
    pub prints: Fingerprints,
    /// Where each line of the text starts.
    line_starts: OnceCell<Vec<usize>>,
    positions: OnceCell<Positions>,
}

/// The index of each op in its block, and of each block in its region.
#[derive(Default)]
struct Positions {
    ops: IdMap<Op, usize>,
    blocks: IdMap<Block, usize>,
}

impl Positions {
    fn of(body: &Body, root: Op) -> Self {
        let mut positions = Self::default();
        for &region in body.walk(root).flat_map(|op| body.regions(op)) {
            for (index, &block) in body.blocks(region).iter().enumerate() {
                positions.blocks[block] = index;
                body.ops(block).iter().enumerate().for_each(|(index, &op)| positions.ops[op] = index);
            }
        }
        positions
    }
}

impl<'a> View<'a> {
    pub fn new(document: &'a Document, side: Side, seed: &Seed) -> Self {
        let prints = Fingerprints::of(&document.module, seed);
        Self { document, side, prints, line_starts: OnceCell::new(), positions: OnceCell::new() }
    }

    pub fn ctx(&self) -> &'a Context {
        &self.document.module.ctx
    }

    pub fn body(&self) -> &'a Body {
        &self.document.module.body
    }

    pub fn op(&self, op: Op) -> OpRef<'a> {
        self.document.module.op(op)
    }

    /// An attribute or a type in short.
    pub fn describe(&self, entity: impl Into<Entity>) -> String {
        clip(EntryPrinter::new(self.ctx(), self.document.grammar()).describe(entity.into()).as_bytes(), 0)
    }

    /// An attribute or a type in full, unless it is too long to print.
    pub fn spell(&self, entity: Entity) -> Option<Vec<u8>> {
        EntryPrinter::new(self.ctx(), self.document.grammar()).print(entity).ok().map(|entry| entry.text.to_vec())
    }

    /// `func.func @main`, or `arith.addi in @main`.
    pub fn label(&self, op: Op) -> String {
        let (name, symbol) = (Escaped(self.op(op).name()), self.document.symbol_path(op));
        match self.op(op).string("sym_name") {
            Some(_) => format!("{name} {symbol}"),
            None if symbol.is_empty() => name.to_string(),
            None => format!("{name} in {symbol}"),
        }
    }

    pub fn site(&self, op: Op) -> Site {
        let symbol = self.document.symbol_path(op);
        Site {
            name: Escaped(self.op(op).name()).to_string(),
            symbol: (!symbol.is_empty()).then_some(symbol),
            location: self.position(op),
            line: self.line_and_column(op).map(|(line, _)| line),
        }
    }

    /// The place of an op in the text. A search from the start for each finding would take quadratic time.
    fn line_and_column(&self, op: Op) -> Option<(usize, usize)> {
        let source = self.document.source.as_ref()?;
        let starts = self.line_starts.get_or_init(|| {
            let later_starts = memchr::memchr_iter(b'\n', &source.part.lines).map(|newline| newline + 1);
            [0].into_iter().chain(later_starts).collect()
        });
        let offset = source.offset(op)?;
        let index = starts.partition_point(|&start| start <= offset) - 1;
        let before = &source.part.lines[starts[index]..offset];
        let column = before.strip_prefix(BYTE_ORDER_MARK).unwrap_or(before).len() + 1;
        Some((source.part.lines_before + index + 1, column))
    }

    fn positions(&self) -> &Positions {
        self.positions.get_or_init(|| Positions::of(self.body(), self.document.module.root))
    }

    /// The label that the printer gives a block.
    pub fn block_name(&self, block: Block) -> String {
        format!("^bb{}", self.positions().blocks[block])
    }

    pub fn position_in_block(&self, op: Op) -> String {
        let count = self.body().parent_block(op).map_or(0, |block| self.body().ops(block).len());
        format!("op {} of {count} in its block", self.positions().ops[op] + 1)
    }

    /// Where an op is in the text, if there is one, and else its location.
    fn position(&self, op: Op) -> Option<String> {
        if let Some((source, (line, column))) = self.document.source.as_ref().zip(self.line_and_column(op)) {
            return Some(match self.side {
                Side::Old => format!("line {line} of the old text"),
                Side::New => format!("{}:{line}:{column}", Escaped(&source.name)),
            });
        }
        let location = self.op(op).location();
        (location != Attr::UNKNOWN_LOCATION).then(|| self.describe_location(location))
    }

    /// `file:line:column` where the location is that simple.
    pub fn describe_location(&self, location: Attr) -> String {
        match self.ctx()[location] {
            AttrKind::FileLocation { file, line, column } => format!("{}:{line}:{column}", Escaped(&self.ctx()[file])),
            _ => self.describe(location),
        }
    }

    /// A value by where it comes from, since bytecode has no names for values.
    pub fn describe_value(&self, value: Value) -> String {
        let body = self.body();
        let (what, among, owner) = match body.definition(value) {
            Definition::Result(op) => ("result", body.results(op), Some(op)),
            Definition::Argument { block, .. } => (
                "argument",
                body.arguments(block),
                body.parent_region(block).and_then(|region| body.region_owner(region)),
            ),
            Definition::Pending => return "an undefined value".to_owned(),
        };
        let mut text = format!("{what} {}", among.position(value).unwrap_or_default());
        if let Some(owner) = owner {
            text += &format!(" of {}", Escaped(self.op(owner).name()));
            text.extend(self.position(owner).map(|position| format!(" at {position}")));
        }
        text
    }

    /// An op on one line: its name, attributes and result types.
    pub fn describe_op(&self, op: Op) -> String {
        let body = self.body();
        let mut text = Escaped(self.op(op).name()).to_string();
        text.extend(body.properties(op).map(|properties| format!(" <{}>", self.describe(properties))));
        if body.attributes(op) != Attr::EMPTY_DICTIONARY {
            text += &format!(" {}", self.describe(body.attributes(op)));
        }
        if !body.results(op).is_empty() {
            text += &format!(" -> {}", self.describe_types(body.results(op).iter()));
        }
        clip(text.as_bytes(), 0)
    }

    /// The types of some values.
    pub fn describe_types(&self, values: impl Iterator<Item = Value>) -> String {
        let types: Vec<_> =
            values.take(LONGEST_VALUE).map(|value| self.describe(self.body().value_type(value))).collect();
        match types.as_slice() {
            [only] => only.clone(),
            _ => clip(format!("({})", types.join(", ")).as_bytes(), 0),
        }
    }
}

/// A finding of the form "`part` of `op` `verb`".
pub fn about(views: Views<'_>, ops: Pair<Op>, part: &str, verb: &str) -> Finding {
    let of = if part.is_empty() { "" } else { " of " };
    Finding::new(Cause::Ir, format!("{part}{of}{} {verb}", views.new.label(ops.new))).at(views.new.site(ops.new))
}

/// Two attributes or types in short, or around where they part if that hides the difference.
pub fn contrast_entities(views: Views<'_>, entities: Pair<Entity>) -> Pair<String> {
    let short = views.with(entities, |view, entity| view.describe(entity));
    if short.differs() {
        return short;
    }
    views.with(entities, View::spell).both().map_or(short, |texts| contrast(texts.as_ref().map(Vec::as_slice)))
}
