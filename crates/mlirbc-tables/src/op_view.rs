//! An op seen through its definition.

use std::ops::{Deref, Range};

use mlirbc_ir::{AttrKind, Blob, OpRef, Type, Value, Values};

use crate::{Arity, OPERAND_SEGMENTS, OpDef, RESULT_SEGMENTS, ValueDef};

/// An op and its definition, which splits its operands and results into named groups.
///
/// A group that the op's values cannot fill, or that the definition lacks, reads as empty.
#[derive(Clone, Copy, Debug)]
pub struct OpView<'a> {
    /// The op.
    pub op: OpRef<'a>,
    /// Its definition.
    pub def: &'a OpDef,
}

impl<'a> Deref for OpView<'a> {
    type Target = OpRef<'a>;

    fn deref(&self) -> &Self::Target {
        &self.op
    }
}

impl<'a> OpView<'a> {
    /// The operands of the group at a position.
    #[inline]
    pub fn operand_group(self, index: usize) -> &'a [Value] {
        let operands = self.op.operands();
        let range = self.group(&self.def.operands, OPERAND_SEGMENTS, operands.len(), index);
        range.and_then(|range| operands.get(range)).unwrap_or_default()
    }

    /// The lists of the operand group at a position, if it is a list of lists that its sizes fit.
    pub fn operand_lists(self, index: usize) -> Option<Vec<&'a [Value]>> {
        let Arity::Nested(sizes) = &self.def.operands.get(index)?.arity else { return None };
        let mut rest = self.operand_group(index);
        let lists = self.integers(sizes)?.into_iter().map(|size| rest.split_off(..usize::try_from(size).ok()?));
        lists.collect::<Option<_>>().filter(|_| rest.is_empty())
    }

    /// The results of the group at a position.
    #[inline]
    pub fn result_group(self, index: usize) -> Values {
        let results = self.op.results();
        results.slice(self.group(&self.def.results, RESULT_SEGMENTS, results.len(), index).unwrap_or_default())
    }

    /// The operands of the group with a name.
    pub fn operands_named(self, name: &str) -> &'a [Value] {
        position(&self.def.operands, name).map(|index| self.operand_group(index)).unwrap_or_default()
    }

    /// The first operand of the group with a name.
    pub fn operand(self, name: &str) -> Option<Value> {
        self.operands_named(name).first().copied()
    }

    /// The type of the first operand of the group with a name.
    pub fn operand_type(self, name: &str) -> Option<Type> {
        self.operand(name).map(|value| self.op.body.value_type(value))
    }

    /// Whether the operands fill the operand groups exactly.
    pub fn operands_fit(self) -> bool {
        self.fits(&self.def.operands, OPERAND_SEGMENTS, self.op.operands().len())
    }

    /// Whether the results fill the result groups exactly.
    pub fn results_fit(self) -> bool {
        self.fits(&self.def.results, RESULT_SEGMENTS, self.op.results().len())
    }

    fn fits(self, groups: &[ValueDef], segments: &str, count: usize) -> bool {
        if groups.iter().all(|group| matches!(group.arity, Arity::One)) {
            return groups.len() == count;
        }
        let mut end = 0;
        let sizes_fit = groups.iter().enumerate().all(|(index, group)| {
            let Some(range) = self.group(groups, segments, count, index) else { return false };
            end = range.end;
            match group.arity {
                Arity::One => range.len() == 1,
                Arity::Optional => range.len() <= 1,
                Arity::Variadic | Arity::Nested(_) => true,
            }
        });
        sizes_fit && end == count
    }

    #[inline]
    fn segment_sizes(self, name: &str) -> Option<&'a [[u8; 4]]> {
        let ctx = self.op.ctx;
        let AttrKind::DenseArray { element: Type::I32, data } = ctx[self.op.get(name)?] else { return None };
        if let Blob::Raw(bytes) = &ctx[data] { Some(bytes.as_chunks().0) } else { None }
    }

    /// Where a group lies among `count` values. Without segment sizes, variable groups are equal.
    #[inline]
    fn group(self, groups: &[ValueDef], segments: &str, count: usize, index: usize) -> Option<Range<usize>> {
        let is_variable = |group: &&ValueDef| !matches!(group.arity, Arity::One);
        let variable = groups.iter().filter(is_variable).count();
        let group = groups.get(index)?;
        if variable == 0 {
            return Some(index..index + 1);
        }
        if variable > 1 && self.def.has_segments(segments) {
            let sizes = self.segment_sizes(segments).filter(|sizes| sizes.len() == groups.len())?;
            let size = |bytes: &[u8; 4]| u32::from_le_bytes(*bytes) as usize;
            let start = sizes[..index].iter().map(size).sum();
            return Some(start..start + size(&sizes[index]));
        }
        let each = count.checked_sub(groups.len() - variable)? / variable;
        let before = groups[..index].iter().filter(is_variable).count();
        let start = index - before + before * each;
        Some(start..start + if is_variable(&group) { each } else { 1 })
    }
}

fn position(groups: &[ValueDef], name: &str) -> Option<usize> {
    groups.iter().position(|group| group.name == name)
}
