//! Finding attributes and types, however deep inside others they are.

use hashbrown::HashSet;

use crate::{Context, Entity, EntityMap};

/// Finds the entities that pass a test. Each is tested once, however many others hold it.
pub struct Search<F> {
    test: F,
    verdicts: EntityMap<Option<Verdict>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Matches,
    HoldsAMatch,
    Neither,
}

impl<F: FnMut(&Context, Entity) -> bool> Search<F> {
    /// A search in one context. It does not look inside an entity that passes `test`.
    pub fn new(test: F) -> Self {
        Self { test, verdicts: EntityMap::default() }
    }

    /// The first match in `roots` or inside them.
    pub fn first(&mut self, ctx: &Context, roots: impl IntoIterator<Item = Entity>) -> Option<Entity> {
        self.all(ctx, roots).next()
    }

    /// Each match in `roots` or inside them, once.
    pub fn all(&mut self, ctx: &Context, roots: impl IntoIterator<Item = Entity>) -> impl Iterator<Item = Entity> {
        let mut pending: Vec<_> = roots.into_iter().filter(|&root| self.judge(ctx, root) != Verdict::Neither).collect();
        pending.reverse();
        let mut seen = HashSet::new();
        std::iter::from_fn(move || {
            loop {
                let entity = pending.pop()?;
                match self.verdicts[entity] {
                    Some(Verdict::Matches) if seen.insert(entity) => return Some(entity),
                    Some(Verdict::HoldsAMatch) if seen.insert(entity) => {
                        let first_child = pending.len();
                        ctx.for_each_child(entity, |child| pending.push(child));
                        pending[first_child..].reverse();
                    }
                    _ => {}
                }
            }
        })
    }

    fn judge(&mut self, ctx: &Context, root: Entity) -> Verdict {
        if let Some(verdict) = self.verdicts[root] {
            return verdict;
        }
        let mut pending = vec![(root, false)];
        while let Some((entity, has_children_judged)) = pending.pop() {
            if has_children_judged {
                let mut holds_a_match = false;
                ctx.for_each_child(entity, |child| holds_a_match |= self.verdicts[child] != Some(Verdict::Neither));
                self.verdicts[entity] = Some(if holds_a_match { Verdict::HoldsAMatch } else { Verdict::Neither });
            } else if self.verdicts[entity].is_some() {
                continue;
            } else if (self.test)(ctx, entity) {
                self.verdicts[entity] = Some(Verdict::Matches);
            } else {
                pending.push((entity, true));
                ctx.for_each_child(entity, |child| pending.push((child, false)));
            }
        }
        self.verdicts[root].unwrap_or(Verdict::Neither)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Attr, Type};

    #[test]
    fn a_shared_match_is_found_from_each_root_and_tested_once() {
        let mut ctx = Context::new();
        let tensor = ctx.tensor(&[2], Type::F32);
        let held = ctx.type_attr(tensor);
        let (twice, once) = (ctx.array(&[held, held]), ctx.array(&[Attr::UNIT, held]));
        let mut tests = 0;
        let mut search = Search::new(|_: &Context, entity| {
            tests += usize::from(entity == Type::F32.into());
            entity == Type::F32.into()
        });
        assert_eq!(search.all(&ctx, [twice.into()]).collect::<Vec<_>>(), [Type::F32.into()]);
        assert_eq!(search.first(&ctx, [once.into()]), Some(Type::F32.into()));
        assert_eq!(search.first(&ctx, [Attr::UNIT.into()]), None);
        assert_eq!(tests, 1);
    }
}
