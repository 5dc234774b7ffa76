//! The limit on the text of one attribute or type. Parts that it holds many times are spelled out each time.

use hashbrown::{HashMap, HashSet};
use mlirbc_ir::Entity;
use mlirbc_ir::limits::MAX_EXPANDED_TEXT;

use super::Printer;

/// Once a text is this long, its parts are counted, to refuse a vast one without spelling it first.
const LONG: u64 = 256 << 10;
/// Shorter data counts like any other text.
const SHORTEST_EXEMPTED: u64 = 1024;

pub(super) struct Length {
    pub(super) limit: usize,
    outermost: Option<Outermost>,
    /// The large constants that the outermost entity has held so far.
    exempted: HashSet<Entity>,
}

/// The entity being printed that is no part of another.
struct Outermost {
    entity: Entity,
    /// Where its text must end.
    end_limit: u64,
    /// Where its parts are counted, unless they have been.
    checkpoint: Option<u64>,
}

impl Default for Length {
    fn default() -> Self {
        Self { limit: MAX_EXPANDED_TEXT, outermost: None, exempted: HashSet::new() }
    }
}

impl Length {
    /// Leaves one copy of a large constant out of the count: that is the input's size, not an expansion of it.
    pub(super) fn exempt(&mut self, constant: Entity, length: u64) {
        if let Some(outermost) = &mut self.outermost
            && length >= SHORTEST_EXEMPTED
            && self.exempted.insert(constant)
        {
            outermost.end_limit += length;
        }
    }
}

impl Printer<'_> {
    /// Prints an entity, unless the one that it is a part of grows past the limit.
    #[inline]
    pub(super) fn within_limit(&mut self, entity: Entity, print: impl FnOnce(&mut Self)) {
        let (written, limit) = (self.written(), self.length.limit as u64);
        let is_outermost = self.length.outermost.is_none();
        let outermost = self.length.outermost.get_or_insert(Outermost {
            entity,
            end_limit: written + limit,
            checkpoint: Some(written + LONG),
        });
        let (whole, is_due) = (outermost.entity, outermost.checkpoint.take_if(|at| written > *at).is_some());
        if written > outermost.end_limit || (is_due && self.part_count(whole) > limit) {
            return self.fail(format_args!("an attribute or type spells out to more than the limit of {limit} bytes"));
        }
        self.nested(print);
        if is_outermost {
            self.length.outermost = None;
            self.length.exempted.clear();
        }
    }

    /// How many entities the text of one spells out, repeats included.
    #[cold]
    fn part_count(&self, whole: Entity) -> u64 {
        let mut counts = HashMap::<Entity, u64>::new();
        let mut pending = vec![whole];
        while let Some(&entity) = pending.last() {
            let (waiting, mut count) = (pending.len(), 1u64);
            if !counts.contains_key(&entity) {
                self.ctx.for_each_child(entity, |part| match counts.get(&part) {
                    Some(&inner) => count = count.saturating_add(inner),
                    None if self.aliases.has_alias(part) => {}
                    None => pending.push(part),
                });
            }
            if pending.len() == waiting {
                counts.entry(entity).or_insert(count);
                pending.pop();
            }
        }
        counts[&whole]
    }
}
