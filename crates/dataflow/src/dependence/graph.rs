//! Graphs of blocks that differ a little from a body's own, and their dominance frontiers.

use quadra_ir::{Adjacency, BlockId, Dominators, EntityRef};

#[derive(Clone, Debug)]
pub(super) struct Graph {
    pub(super) bound: usize,
    pub(super) successors: Adjacency,
    pub(super) predecessors: Adjacency,
}

impl Graph {
    pub(super) fn new(bound: usize, edges: &[(BlockId, BlockId)]) -> Self {
        let successors = Adjacency::new(bound, edges.iter().copied());
        let predecessors = Adjacency::new(bound, edges.iter().map(|&(from, to)| (to, from)));
        Self { bound, successors, predecessors }
    }

    pub(super) fn dominators(&self, root: BlockId) -> Dominators {
        let (successors, predecessors) = (&self.successors, &self.predecessors);
        Dominators::new(self.bound, root, |it| successors.of(it), |it| predecessors.of(it))
    }

    /// An edge from each node to those where its dominance ends. The root must reach every node
    /// that has an edge.
    pub(super) fn frontiers(&self, dominators: &Dominators) -> Vec<(BlockId, BlockId)> {
        let mut pairs = Vec::new();
        let mut latest = vec![None; self.bound];
        for join in (0..self.bound).map(BlockId::new) {
            for &source in self.predecessors.of(join) {
                let above = std::iter::successors(Some(source), |&it| dominators.parent(it));
                let is_new = |&node: &BlockId| {
                    Some(node) != dominators.parent(join)
                        && latest[node.index()].replace(join) != Some(join)
                };
                pairs.extend(above.take_while(is_new).map(|node| (node, join)));
            }
        }
        pairs
    }
}
