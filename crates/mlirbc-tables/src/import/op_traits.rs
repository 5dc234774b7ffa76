//! The traits of an `Op` record.

use std::collections::HashSet;

use super::record::Record;

/// An op's traits in order, with lists flattened and the bases of interfaces added.
pub(super) struct OpTraits<'a>(pub Vec<Record<'a>>);

impl<'a> OpTraits<'a> {
    pub fn of(op: Record<'a>) -> Self {
        let (mut traits, mut seen) = (Vec::new(), HashSet::new());
        let mut pending: Vec<_> = op.records("traits").rev().collect();
        while let Some(record) = pending.pop() {
            if seen.insert(record.name()) {
                pending.extend(record.records("traits").chain(record.records("baseInterfaces")).rev());
                traits.push(record);
            }
        }
        Self(traits)
    }

    pub fn classes(&self) -> impl Iterator<Item = &'a str> {
        self.0.iter().filter_map(|record| record.text("trait"))
    }

    /// Whether the op has the trait of this C++ class.
    pub fn has(&self, class: &str) -> bool {
        self.classes().any(|other| other == class)
    }
}
