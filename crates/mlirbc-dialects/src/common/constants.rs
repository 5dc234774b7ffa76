//! Constants that a printer looks through, and the names they give.

use std::fmt::NumBuffer;

use mlirbc_ir::number::{IntegerFormat, sign_extend};
use mlirbc_ir::{Attr, AttrKind, OpRef, Signedness, Value};
use mlirbc_tables::OpView;
use mlirbc_text::Namer;
use smallvec::SmallVec;

/// The ops whose result is the integer in their `value`.
const CONSTANT_OPS: [&str; 4] = ["arith.constant", "index.constant", "llvm.mlir.constant", "emitc.constant"];

/// The integer that a value is known to be, because a constant defines it.
pub(crate) fn constant_integer(op: OpRef<'_>, value: Value) -> Option<i64> {
    op.definer_of(value).filter(|definer| CONSTANT_OPS.iter().any(|name| definer.is(name)))?.integer("value")
}

/// A value's name, put together from pieces without an allocation.
#[derive(Default)]
pub(crate) struct Word(SmallVec<u8, 48>);

impl Word {
    #[inline]
    pub(crate) fn text(mut self, text: impl AsRef<[u8]>) -> Self {
        self.0.extend(text.as_ref().iter().copied());
        self
    }

    #[inline]
    pub(crate) fn integer(self, value: i64) -> Self {
        self.text(value.format_into(&mut NumBuffer::new()))
    }

    /// Appends an integer attribute, read as signed whatever its type.
    pub(crate) fn signed(self, op: OpView<'_>, value: Attr) -> Option<Self> {
        let width = op.ctx[op.ctx[value].ty()?].bit_width()?;
        match op.ctx[value] {
            AttrKind::Integer { bits, .. } => Some(self.integer(sign_extend(bits, width))),
            AttrKind::WideInteger { words, .. } => {
                let bytes: Vec<u8> = op.ctx[words].iter().flat_map(|word| word.to_le_bytes()).collect();
                let mut digits = Vec::new();
                IntegerFormat { width, signedness: Signedness::Signed }.write_wide(&bytes, &mut digits);
                Some(self.text(digits))
            }
            _ => None,
        }
    }

    /// Makes this the name of an op's first result.
    pub(crate) fn name_result(self, op: OpView<'_>, namer: &mut Namer) {
        if let Some(result) = op.results().get(0) {
            namer.name(result, self.0);
        }
    }
}

impl AsRef<[u8]> for Word {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

/// `%true` or `%false`, after the op's `value`
pub(crate) fn name_boolean(op: OpView<'_>, namer: &mut Namer) {
    Word::default().text(if op.integer("value") == Some(0) { "false" } else { "true" }).name_result(op, namer);
}

/// `%prefix4`, after the op's `value`
pub(crate) fn name_integer(op: OpView<'_>, namer: &mut Namer, prefix: &str) {
    if let Some(value) = op.integer("value") {
        Word::default().text(prefix).integer(value).name_result(op, namer);
    }
}
