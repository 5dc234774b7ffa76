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
        let total = self.sizes(groups, segments, count).and_then(|sizes| {
            sizes.zip(groups).try_fold(0, |total, (size, group)| match (&group.arity, size) {
                (Arity::One, 0) | (Arity::One | Arity::Optional, 2..) => None,
                _ => Some(total + size),
            })
        });
        total == Some(count)
    }

    #[inline]
    fn segment_sizes(self, name: &str) -> Option<&'a [[u8; 4]]> {
        let ctx = self.op.ctx;
        let AttrKind::DenseArray { element: Type::I32, data } = ctx[self.op.get(name)?] else { return None };
        if let Blob::Raw(bytes) = &ctx[data] { Some(bytes.as_chunks().0) } else { None }
    }

    /// Where a group lies among `count` values.
    #[inline]
    fn group(self, groups: &[ValueDef], segments: &str, count: usize, index: usize) -> Option<Range<usize>> {
        let mut sizes = self.sizes(groups, segments, count)?;
        let start = sizes.by_ref().take(index).sum();
        Some(start..start + sizes.next()?)
    }

    /// How many of `count` values each group has. Without segment sizes, variable groups are equal.
    #[inline]
    fn sizes(self, groups: &[ValueDef], segments: &str, count: usize) -> Option<impl Iterator<Item = usize>> {
        let is_variable = |group: &ValueDef| !matches!(group.arity, Arity::One);
        let variable = groups.iter().filter(|group| is_variable(group)).count();
        let (stated, each) = match variable {
            0 => (None, 1),
            2.. if self.def.has_segments(segments) => {
                (Some(self.segment_sizes(segments).filter(|sizes| sizes.len() == groups.len())?), 0)
            }
            _ => (None, count.checked_sub(groups.len() - variable)? / variable),
        };
        Some(groups.iter().enumerate().map(move |(index, group)| match stated {
            Some(sizes) => u32::from_le_bytes(sizes[index]) as usize,
            None if is_variable(group) => each,
            None => 1,
        }))
    }
}

fn position(groups: &[ValueDef], name: &str) -> Option<usize> {
    groups.iter().position(|group| group.name == name)
}
