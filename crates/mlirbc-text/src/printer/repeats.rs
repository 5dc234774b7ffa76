//! Ops with one signature are spelled alike but for the names of their operands. The first is
//! printed by its syntax, and the others by filling their operands into its text.

use std::ops::Range;

use mlirbc_ir::{IdMap, Op, OpRef, Signature, Signatures, Value};

use super::Printer;

/// Longer texts are rarely repeated.
const LONGEST: usize = 1024;

#[derive(Default)]
pub(super) struct Repeats {
    signatures: Signatures,
    /// What the search for aliases found, so that printing need not look again.
    of_op: IdMap<Op, Option<Signature>>,
    collected: IdMap<Signature, bool>,
    templates: IdMap<Signature, Option<Template>>,
    text: Vec<u8>,
    pieces: Vec<Piece>,
    /// Pairs of positions that had the same operand, so that the text does not tell which of them it shows.
    twins: Vec<(usize, usize)>,
}

#[derive(Clone)]
struct Template {
    pieces: Range<usize>,
    /// It fits only the ops that have the same operand at each of these pairs too.
    twins: Range<usize>,
    /// Whether it was made where the op's dialect is the default one, and goes without its prefix.
    in_default_dialect: bool,
}

/// Some text, and the position of the operand that follows it.
struct Piece {
    text: Range<usize>,
    operand: Option<usize>,
}

impl Repeats {
    #[inline]
    fn signature(&mut self, op: OpRef<'_>) -> Signature {
        self.of_op[op.id].unwrap_or_else(|| self.signatures.of(op.body, op.id))
    }

    /// Whether this is the first op with its signature that the search for aliases meets.
    #[inline]
    pub(super) fn is_first_collected(&mut self, op: OpRef<'_>) -> bool {
        let signature = self.signatures.of(op.body, op.id);
        self.of_op[op.id] = Some(signature);
        !std::mem::replace(&mut self.collected[signature], true)
    }

    /// Cuts the text of an op at the names of its operands. It fails if the text names another value.
    fn cut(&mut self, op: OpRef<'_>, text: &[u8], start: u64, values: &[(Value, Range<u64>)]) -> Option<Range<usize>> {
        let position_of = |value: Value| op.operands().iter().position(|&operand| operand == value);
        if text.len().max(op.operands().len()) > LONGEST
            || !values.iter().all(|&(value, _)| position_of(value).is_some())
        {
            return None;
        }
        let (first, mut done) = (self.pieces.len(), 0);
        let cuts = values
            .iter()
            .map(|(value, name)| (position_of(*value), (name.start - start) as usize..(name.end - start) as usize));
        for (operand, name) in cuts.chain([(None, text.len()..text.len())]) {
            self.pieces.push(Piece { text: self.text.len()..self.text.len() + name.start - done, operand });
            self.text.extend_from_slice(&text[done..name.start]);
            done = name.end;
        }
        Some(first..self.pieces.len())
    }

    fn add_twins(&mut self, operands: &[Value]) -> Range<usize> {
        let twin = |at: usize| Some((operands[..at].iter().position(|&earlier| earlier == operands[at])?, at));
        let first = self.twins.len();
        self.twins.extend((0..operands.len()).filter_map(twin));
        first..self.twins.len()
    }
}

impl Printer<'_> {
    /// For an op whose text depends on more than its signature, such as on two operands being the same value.
    pub fn forbid_copies(&mut self) {
        self.texts.note_side_effect();
    }

    /// Runs `print` on an op, unless one with its signature was printed before.
    #[inline]
    pub(super) fn repeat_or(&mut self, op: OpRef<'_>, print: impl FnOnce(&mut Self)) {
        if !op.regions().is_empty() || !op.successors().is_empty() || !self.grammar.execution.uses_caches() {
            return print(self);
        }
        let signature = self.repeats.signature(op);
        let in_default_dialect = self.is_in_default_dialect(op);
        if let Some(template) = self.repeats.templates[signature]
            .as_ref()
            .filter(|template| template.in_default_dialect == in_default_dialect)
        {
            let operands = op.operands();
            if self.repeats.twins[template.twins.clone()].iter().any(|&(a, b)| operands[a] != operands[b]) {
                // An op whose operands all differ makes a template that fits any other.
                if (1..operands.len()).any(|at| operands[..at].contains(&operands[at])) {
                    return print(self);
                }
                return self.print_and_keep(op, signature, print);
            }
            for piece in &self.repeats.pieces[template.pieces.clone()] {
                self.out.text(&self.repeats.text[piece.text.clone()]);
                if let Some(position) = piece.operand {
                    self.names.print_value(&mut self.out, operands[position]);
                }
            }
            return;
        }
        self.print_and_keep(op, signature, print);
    }

    /// Runs `print` on an op, and keeps the text as the template of its signature.
    fn print_and_keep(&mut self, op: OpRef<'_>, signature: Signature, print: impl FnOnce(&mut Self)) {
        let (start, side_effects) = (self.written(), self.texts.side_effects);
        self.names.printed.clear();
        self.names.is_recording = true;
        print(self);
        self.names.is_recording = false;
        let text = self.out.since(start).filter(|_| self.texts.side_effects == side_effects && self.failure.is_none());
        if let Some(pieces) = text.and_then(|text| self.repeats.cut(op, text, start, &self.names.printed)) {
            let (twins, in_default_dialect) = (self.repeats.add_twins(op.operands()), self.is_in_default_dialect(op));
            self.repeats.templates[signature] = Some(Template { pieces, twins, in_default_dialect });
        }
    }
}
