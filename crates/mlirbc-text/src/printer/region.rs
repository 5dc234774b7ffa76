//! Regions, blocks and their arguments.

use mlirbc_ir::{Block, NamedAttr, Op, Region, Value};
use mlirbc_tables::Traits;

use super::Printer;
use super::aliases::Usage;

/// What a region shows beside its ops.
#[derive(Clone, Copy, Debug)]
pub struct RegionStyle {
    /// The label and the arguments of the entry block, if it has arguments.
    pub arguments: bool,
    /// The terminator of the entry block.
    pub terminator: bool,
}

impl RegionStyle {
    /// Everything.
    pub const FULL: Self = Self { arguments: true, terminator: true };
    /// All but the entry block's arguments, which the op shows in its own way.
    pub const BODY: Self = Self { arguments: false, terminator: true };
}

/// The edges between the blocks of a region, by the number of their target and then of their source.
type Edges = Vec<(Option<u32>, Option<u32>, Block)>;

impl Printer<'_> {
    /// `{ ... }`
    pub fn region(&mut self, region: Region, style: RegionStyle) {
        let labelled = style.arguments && !self.body.entry_arguments(region).is_empty();
        self.blocks(region, labelled, style.terminator);
    }

    /// A region in which an empty entry block is told apart from none.
    pub(super) fn generic_region(&mut self, region: Region) {
        let body = self.body;
        let needs_label = |entry| !body.arguments(entry).is_empty() || body.ops(entry).is_empty();
        self.blocks(region, body.entry_block(region).is_some_and(needs_label), true);
    }

    fn blocks(&mut self, region: Region, entry_label: bool, entry_terminator: bool) {
        let blocks = self.body.blocks(region);
        let edges = if self.aliases.is_collecting() { Edges::new() } else { self.edges(blocks) };
        self.text("{");
        self.nested(|p| {
            for (position, &block) in blocks.iter().enumerate() {
                if position > 0 || entry_label {
                    p.block_label(block, &edges);
                }
                let ops = match p.body.ops(block) {
                    [rest @ .., last] if position == 0 && !entry_terminator && p.is_terminator(*last) => rest,
                    all => all,
                };
                p.indented(|p| p.block_ops(ops));
            }
        });
        self.newline();
        self.text("}");
    }

    fn block_ops(&mut self, ops: &[Op]) {
        for &op in ops {
            if self.aliases.is_collecting() {
                self.out.clear();
            } else {
                self.flush_if_full();
                self.newline();
            }
            if self.failure.is_some() || self.has_failed() {
                return;
            }
            self.op(op);
        }
    }

    fn is_terminator(&mut self, op: Op) -> bool {
        self.style(self.body.name(op)).is_some_and(|style| style.def.traits.contains(Traits::TERMINATOR))
    }

    fn edges(&self, blocks: &[Block]) -> Edges {
        let mut edges = Edges::new();
        for &source in blocks {
            let targets = self.body.ops(source).last().map_or(&[][..], |&last| self.body.successors(last));
            edges.extend(targets.iter().map(|&target| (self.block_number(target), self.block_number(source), source)));
        }
        edges.sort_unstable();
        edges
    }

    /// `^bb1(%0: i32):  // pred: ^bb0`
    fn block_label(&mut self, block: Block, edges: &Edges) {
        self.newline();
        self.successor(block);
        let arguments = self.body.arguments(block);
        if !arguments.is_empty() {
            self.between("(", ")", |p| p.comma_separated(arguments.iter(), |p, argument| p.argument(argument, &[])));
        }
        self.text(":");
        let number = self.block_number(block);
        let sources =
            &edges[edges.partition_point(|edge| edge.0 < number)..edges.partition_point(|edge| edge.0 <= number)];
        match sources.len() {
            0 if number == Some(0) => {}
            0 => self.text("  // no predecessors"),
            1 => self.text("  // pred: "),
            count => self.between("  // ", " preds: ", |p| p.integer(count)),
        }
        self.comma_separated(sources, |p, &(.., source)| p.successor(source));
    }

    /// `%name: type {attributes} loc(...)`
    pub fn argument(&mut self, argument: Value, attributes: &[NamedAttr]) {
        self.value(argument);
        self.text(": ");
        self.ty(self.body.value_type(argument));
        // MLIR gives no alias for the sake of these attributes.
        if !self.aliases.is_collecting() {
            self.optional_dictionary(" ", attributes);
        }
        self.argument_location(argument);
    }

    /// ` loc(...)` after an argument, if locations are printed. It is never just an alias.
    pub fn argument_location(&mut self, argument: Value) {
        if !self.options.locations {
            return;
        }
        let location = self.body.value_location(argument);
        if self.aliases.is_collecting() {
            self.visit_for_alias(location.into(), Usage::InOp);
        } else {
            self.between(" loc(", ")", |p| p.within_limit(location.into(), |p| p.spell_location(location)));
        }
    }
}
