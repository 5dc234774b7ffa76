//! Which op, block and value of the old module became which of the new one.

use foldhash::{HashMap, HashSet};
use mlirbc_ir::{Block, IdMap, Op, Region, Value, Values};

use super::align::{Row, align};
use super::pair::{Pair, zip};
use super::view::{View, Views};

/// An op or a block and its counterpart, if it has one.
#[derive(Clone, Copy)]
pub enum Match {
    Ops(Pair<Option<Op>>),
    /// The same op, at another place in its block.
    Moved(Pair<Op>),
    /// Blocks, and the op whose region they are in.
    Blocks(Pair<Option<Block>>, Pair<Op>),
}

/// The correspondence of two modules.
pub struct Matching {
    /// In program order. What is inside an op or a block with no counterpart is left out.
    pub matches: Vec<Match>,
    /// The counterparts of each side's values.
    pub values: Pair<IdMap<Value, Option<Value>>>,
    /// The counterparts of each side's blocks.
    pub blocks: Pair<IdMap<Block, Option<Block>>>,
}

/// What two ops must share to be taken for the same, from the most to the least.
const MATCH_KEYS: [fn(&View<'_>, Op) -> u64; 5] = [
    |view, op| view.prints.ops[op].in_context,
    |view, op| view.prints.ops[op].whole,
    |view, op| view.prints.ops[op].head,
    |view, op| view.prints.hash((view.prints.ops[op].name, view.op(op).string("sym_name"))),
    |view, op| view.prints.ops[op].name,
];

impl Matching {
    pub fn of(views: Views<'_>) -> Self {
        let mut matching = Self {
            matches: Vec::with_capacity(views.new.body().op_count()),
            values: views.map(|view| IdMap::with_len(view.body().value_count())),
            blocks: Pair::default(),
        };
        let mut pending = vec![Match::Ops(views.map(|view| Some(view.document.module.root)))];
        while let Some(next) = pending.pop() {
            matching.matches.push(next);
            if let Some((values, _)) = next.values(views) {
                matching.link_values(values);
            }
            let first_child = pending.len();
            if let Some(ops) = next.ops() {
                for regions in zip(views.with(ops, |view, op| view.body().regions(op))) {
                    pending.extend(match_blocks(views, regions.copied()).map(|blocks| Match::Blocks(blocks, ops)));
                }
            } else if let Some(blocks) = next.blocks() {
                matching.blocks.old[blocks.old] = Some(blocks.new);
                matching.blocks.new[blocks.new] = Some(blocks.old);
                pending.extend(match_ops(views, views.with(blocks, |view, block| view.body().ops(block))));
            }
            pending[first_child..].reverse();
        }
        matching
    }

    fn link_values(&mut self, values: Pair<Values>) {
        for Pair { old, new } in zip(values.map(Values::iter)) {
            self.values.old[old] = Some(new);
            self.values.new[new] = Some(old);
        }
    }
}

impl Match {
    /// The two ops, if this is a pair of ops.
    pub fn ops(self) -> Option<Pair<Op>> {
        match self {
            Self::Ops(ops) => ops.both(),
            Self::Moved(ops) => Some(ops),
            Self::Blocks(..) => None,
        }
    }

    /// The results or the arguments of a pair, and the ops that they belong to.
    pub fn values(self, views: Views<'_>) -> Option<(Pair<Values>, Pair<Op>)> {
        match self {
            Self::Blocks(blocks, owners) => {
                Some((views.with(blocks.both()?, |view, block| view.body().arguments(block)), owners))
            }
            _ => self.ops().map(|ops| (views.with(ops, |view, op| view.body().results(op)), ops)),
        }
    }

    /// The two blocks, if this is a pair of blocks.
    pub fn blocks(self) -> Option<Pair<Block>> {
        match self {
            Self::Blocks(blocks, _) => blocks.both(),
            _ => None,
        }
    }
}

/// Lines up two lists by the keys of their items.
fn align_items<'a, T: Copy>(
    views: Views<'a>,
    items: Pair<&'a [T]>,
    keys: &[fn(&View<'_>, T) -> u64],
) -> impl Iterator<Item = Pair<Option<T>>> + use<'a, T> {
    let key = |level: usize, row: Row| match row {
        Pair { old: Some(position), .. } => keys[level](views.old, items.old[position]),
        Pair { new, .. } => new.map_or(0, |position| keys[level](views.new, items.new[position])),
    };
    let rows = align(items.map(<[T]>::len), keys.len(), &key);
    rows.into_iter().map(move |row| items.with(row, |items, position| position.map(|position| items[position])))
}

fn match_blocks<'a>(views: Views<'a>, regions: Pair<Region>) -> impl Iterator<Item = Pair<Option<Block>>> + 'a {
    let blocks = views.with(regions, |view, region| view.body().blocks(region));
    align_items(views, blocks, &[|view, block| view.prints.blocks[block], |_, _| 0])
}

fn match_ops<'a>(views: Views<'a>, ops: Pair<&'a [Op]>) -> Vec<Match> {
    let mut matches: Vec<_> = align_items(views, ops, &MATCH_KEYS).map(Match::Ops).collect();
    if matches.iter().any(|entry| entry.ops().is_none()) {
        join_moves(views, &mut matches);
        join_replacements(views, &mut matches);
    }
    matches
}

fn removed(entry: &Match) -> Option<Op> {
    match *entry {
        Match::Ops(Pair { old, new: None }) => old,
        _ => None,
    }
}

fn added(entry: &Match) -> Option<Op> {
    match *entry {
        Match::Ops(Pair { old: None, new }) => new,
        _ => None,
    }
}

/// An op that was removed here and added there has moved.
fn join_moves(views: Views<'_>, matches: &mut Vec<Match>) {
    let identity = |view: &View<'_>, op| match view.op(op).string("sym_name") {
        Some(symbol) => view.prints.hash((view.prints.ops[op].name, symbol)),
        None => view.prints.ops[op].whole,
    };
    let mut gone: HashMap<u64, Vec<Op>> = HashMap::default();
    for op in matches.iter().rev().filter_map(removed) {
        gone.entry(identity(views.old, op)).or_default().push(op);
    }
    let mut moved = HashSet::default();
    for entry in matches.iter_mut() {
        if let Some(new) = added(entry)
            && let Some(old) = gone.get_mut(&identity(views.new, new)).and_then(Vec::pop)
        {
            moved.insert(old);
            *entry = Match::Moved(Pair { old, new });
        }
    }
    matches.retain(|entry| removed(entry).is_none_or(|op| !moved.contains(&op)));
}

/// An op that was removed, with one of the same shape added in its place, was replaced.
fn join_replacements(views: Views<'_>, matches: &mut Vec<Match>) {
    let shape = |view: &View<'_>, op| (view.op(op).results().len(), view.op(op).regions().len());
    matches.dedup_by(|second, first| {
        let ops = Pair { old: removed(first), new: added(second) };
        let is_replacement = ops.both().is_some_and(|ops| !views.with(ops, shape).differs());
        if is_replacement {
            *first = Match::Ops(ops);
        }
        is_replacement
    });
}
