//! What hashes leave out of attributes and types: which distinct attributes are the same one, and locations.

use foldhash::{HashMap, HashSet};
use mlirbc_ir::{Attr, AttrKind, Entity};

use super::pair::{Pair, zip};
use super::view::Views;

/// Pairs each distinct attribute of one module with one of the other, in the order in which they are met.
pub struct DistinctPairing<'a> {
    views: Views<'a>,
    visited: HashSet<Pair<Entity>>,
    counterparts: Pair<HashMap<Attr, Attr>>,
}

impl<'a> DistinctPairing<'a> {
    pub fn new(views: Views<'a>) -> Self {
        Self { views, visited: HashSet::default(), counterparts: Pair::default() }
    }

    /// Pairs the distinct attributes of two entities with equal hashes, and says whether that agrees with earlier pairs.
    ///
    /// Each pair of locations in them goes to `enter`, which says whether to look inside.
    pub fn agrees(&mut self, entities: Pair<Entity>, mut enter: impl FnMut(Pair<Attr>) -> bool) -> bool {
        let views = self.views;
        let matters = |entities: &Pair<Entity>| {
            let hashes = views.new.prints.entities.get(entities.new);
            hashes.holds_distinct || hashes.holds_location
        };
        let mut agrees = true;
        let mut pending = Vec::from_iter(Some(entities).filter(matters));
        while let Some(entities) = pending.pop() {
            let attrs = entities.map(|entity| if let Entity::Attr(attr) = entity { Some(attr) } else { None }).both();
            let kind = attrs.map(|attrs| (attrs, views.new.ctx()[attrs.new]));
            if kind.is_some_and(|(attrs, kind)| kind.is_location() && !enter(attrs)) || !self.visited.insert(entities) {
                continue;
            }
            if let Some((Pair { old, new }, AttrKind::Distinct { .. })) = kind {
                agrees &= *self.counterparts.old.entry(old).or_insert(new) == new;
                agrees &= *self.counterparts.new.entry(new).or_insert(old) == old;
            }
            let children = views.with(entities, |view, entity| {
                let mut children = Vec::new();
                view.ctx().for_each_child(entity, |child| children.push(child));
                children
            });
            pending.extend(zip(children).filter(matters));
        }
        agrees
    }
}
