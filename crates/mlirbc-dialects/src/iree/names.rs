//! The names of results that depend on the op. The tables have those that do not.

use mlirbc_ir::{Attr, AttrKind};
use mlirbc_tables::{OpView, Term};
use mlirbc_text::{EntryPrinter, Grammar, Namer};

use super::symbols::flat_symbol;
use crate::common::constants::{Word, constant_integer};

/// `with name PREFIX PROPERTY (CHOICES | SUFFIX)?`: the prefix, then the property's value or the choice that it numbers
pub(super) fn property(op: OpView<'_>, namer: &mut Namer) {
    let Some([Term::Word(prefix), Term::Word(property), rest @ ..]) = op.def.data.get("name") else { return };
    let append = |value: Attr| {
        let word = Word::default().text(prefix);
        Some(match (op.ctx[value], rest) {
            (_, [Term::List(choices)]) => match choices.get(usize::try_from(op.ctx.as_integer(value)?).ok()?)? {
                Term::Word(choice) => word.text(choice),
                _ => return None,
            },
            (AttrKind::SymbolRef { .. }, _) => word.text(flat_symbol(op.ctx, value)?),
            (AttrKind::String(text), [Term::Word(suffix)]) => word.text(&op.ctx[text]).text(suffix),
            (AttrKind::String(text), _) => word.text(&op.ctx[text]),
            (AttrKind::Type(ty), _) => word.text(EntryPrinter::new(op.ctx, &Grammar::default()).describe(ty)),
            _ => word.integer(op.ctx.as_integer(value)?),
        })
    };
    if let Some(word) = op.get(property).and_then(append) {
        word.name_result(op, namer);
    }
}

/// `%device_2` after a constant index, or else `%device_n`
pub(super) fn device_index(op: OpView<'_>, namer: &mut Namer) {
    let word = Word::default().text("device_");
    match op.operands().first().and_then(|&index| constant_integer(*op, index)) {
        Some(index) => word.integer(index).name_result(op, namer),
        None => word.text("n").name_result(op, namer),
    }
}

/// `%device`, `%allocator` and `%queue_affinity`, by their types
pub(super) fn device_parts(op: OpView<'_>, namer: &mut Namer) {
    for (result, &ty) in op.results().iter().zip(op.result_types()) {
        let is = |name| op.ctx.type_parameters(ty, name).is_some();
        let word = [("hal.device", "device"), ("hal.allocator", "allocator")].into_iter().find(|(name, _)| is(name));
        namer.name(result, word.map_or("queue_affinity", |(_, word)| word));
    }
}

/// How much of a format string goes into a name.
const LONGEST_FORMAT: usize = 32;

/// `%blk_N_weight` for `"blk.{}.weight"`
pub(super) fn format_string(op: OpView<'_>, namer: &mut Namer) {
    let (mut rest, mut word) = (op.string("format").unwrap_or_default(), Vec::new());
    while let [first, tail @ ..] = rest
        && word.len() < LONGEST_FORMAT
    {
        rest = tail;
        match first {
            b'{' if tail.starts_with(b"{") => rest = &tail[1..],
            b'{' => {
                word.push(b'N');
                rest = &tail[tail.iter().take_while(|byte| byte.is_ascii_digit()).count()..];
            }
            b'-' | b'.' | b'/' | b'_' => word.push(b'_'),
            _ => word.extend(Some(first).filter(|first| first.is_ascii_alphanumeric())),
        }
    }
    Word::default().text(if word.is_empty() { b"formatted" } else { &word[..] }).name_result(op, namer);
}
