//! Which blocks of a region dominate which, by the semi-NCA algorithm. Nothing here recurses.

use std::ops::Range;

use mlirbc_ir::{Block, Body, IdMap, Region};

/// The dominator trees of the regions seen so far.
#[derive(Default)]
pub(crate) struct Dominators {
    /// The numbers, in pre-order of its tree, of the blocks that a block dominates. It is empty
    /// for a block that the entry block does not reach.
    dominated: IdMap<Block, Range<u32>>,
    /// One more than the block's number in the depth-first search.
    numbers: IdMap<Block, u32>,
}

fn successors(body: &Body, block: Block) -> &[Block] {
    body.ops(block).last().map_or(&[], |&last| body.successors(last))
}

impl Dominators {
    pub(crate) fn is_reachable(&self, block: Block) -> bool {
        !self.dominated[block].is_empty()
    }

    /// Every block dominates one that cannot be reached.
    #[inline]
    pub(crate) fn dominates(&self, a: Block, b: Block) -> bool {
        !self.is_reachable(b) || self.dominated[a].contains(&self.dominated[b].start)
    }

    pub(crate) fn add_region(&mut self, body: &Body, region: Region) {
        let (blocks, parents, mut edges) = self.search(body, region);
        edges.sort_unstable();
        let dominators = immediate_dominators(&parents, &edges);
        let mut sizes = vec![1; blocks.len()];
        for node in (1..blocks.len()).rev() {
            sizes[dominators[node]] += sizes[node];
        }
        // A dominator precedes its children in the search, so its range is known before theirs are cut from it.
        let mut next_free = vec![0; blocks.len()];
        for (node, &block) in blocks.iter().enumerate() {
            let start = next_free[dominators[node]];
            next_free[dominators[node]] += sizes[node];
            next_free[node] = start + 1;
            self.dominated[block] = start..start + sizes[node];
        }
    }

    /// The reachable blocks in depth-first order, the parent of each, and the edges as (target, source).
    fn search(&mut self, body: &Body, region: Region) -> (Vec<Block>, Vec<usize>, Vec<(usize, usize)>) {
        let (mut blocks, mut parents, mut edges) = (Vec::new(), Vec::new(), Vec::new());
        let mut pending: Vec<(Block, usize)> = body.entry_block(region).map(|entry| (entry, 0)).into_iter().collect();
        while let Some((block, source)) = pending.pop() {
            if self.numbers[block] == 0 {
                let targets =
                    successors(body, block).iter().filter(|&&target| body.parent_region(target) == Some(region));
                pending.extend(targets.map(|&target| (target, blocks.len())));
                blocks.push(block);
                parents.push(source);
                self.numbers[block] = blocks.len() as u32;
            }
            edges.push((self.numbers[block] as usize - 1, source));
        }
        (blocks, parents, edges)
    }
}

/// `edges` are sorted by their targets. The entry, node 0, is given itself.
fn immediate_dominators(parents: &[usize], mut edges: &[(usize, usize)]) -> Vec<usize> {
    let mut semi: Vec<usize> = (0..parents.len()).collect();
    // For each node that is done, an ancestor and the least semidominator on the way to it.
    let (mut ancestors, mut least) = (parents.to_vec(), semi.clone());
    let mut path = Vec::new();
    for node in (1..parents.len()).rev() {
        while let [rest @ .., (target, source)] = edges
            && *target == node
        {
            edges = rest;
            let mut top = *source;
            while top > node && ancestors[top] > node {
                path.push(top);
                top = ancestors[top];
            }
            while let Some(below) = path.pop() {
                least[below] = least[below].min(least[top]);
                ancestors[below] = ancestors[top];
                top = below;
            }
            semi[node] = semi[node].min(least[*source]);
        }
        least[node] = semi[node];
    }
    let mut dominators = parents.to_vec();
    for node in 1..parents.len() {
        while dominators[node] > semi[node] {
            dominators[node] = dominators[dominators[node]];
        }
    }
    dominators
}

#[cfg(test)]
mod tests {
    use mlirbc_ir::{Attr, Context, Id, NewOp};
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    /// Whether the entry reaches a node without passing another.
    fn reaches(graph: &[Vec<usize>], avoided: Option<usize>, goal: usize) -> bool {
        let (mut seen, mut pending) = (vec![false; graph.len()], vec![0]);
        while let Some(node) = pending.pop() {
            if Some(node) != avoided && !std::mem::replace(&mut seen[node], true) {
                pending.extend(&graph[node]);
            }
        }
        seen[goal]
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), ..Config::default() })]

        #[test]
        fn a_dominator_is_on_every_path(graph in prop::collection::vec(prop::collection::vec(1..10usize, 0..4), 10)) {
            let (mut body, name) = (Body::default(), Context::new().op_name("t.branch"));
            let region = body.add_region();
            let blocks: Vec<Block> = graph.iter().map(|_| body.add_block()).collect();
            for (&block, targets) in blocks.iter().zip(&graph) {
                let successors: Vec<Block> = targets.iter().map(|&target| blocks[target]).collect();
                let op = body.add_op(NewOp { successors: &successors, ..NewOp::new(name, Attr::UNKNOWN_LOCATION) });
                body.push_op(block, op);
                body.push_block(region, block);
            }
            let mut dominators = Dominators::default();
            dominators.add_region(&body, region);
            for &a in &blocks {
                for &b in &blocks {
                    prop_assert_eq!(dominators.dominates(a, b), !reaches(&graph, Some(a.index()), b.index()));
                }
            }
        }
    }
}
