//! Dominator trees, by the Semi-NCA algorithm of Georgiadis and Tarjan.

use cranelift_entity::EntityRef;

use crate::{Adjacency, BlockId};

const NONE: u32 = u32::MAX;

/// The dominator tree of the blocks that a root reaches.
#[derive(Clone, Debug)]
pub struct Dominators {
    parents: Vec<Option<BlockId>>,
    children: Adjacency,
    preorder: Vec<BlockId>,
    /// Each block's subtree, as a range of `preorder`; empty if the block is not reached.
    subtrees: Vec<(u32, u32)>,
}

impl Dominators {
    /// The tree of any graph over the blocks below `bound`. The reversed graph gives
    /// post-dominators.
    pub fn new<'g>(
        bound: usize,
        root: BlockId,
        successors: impl Fn(BlockId) -> &'g [BlockId],
        predecessors: impl Fn(BlockId) -> &'g [BlockId],
    ) -> Self {
        let search = Search::new(bound, root, successors);
        let dominators = search.immediate_dominators(predecessors);
        let blocks = &search.blocks;

        let mut sizes = vec![1; blocks.len()];
        for node in (1..blocks.len()).rev() {
            sizes[dominators[node] as usize] += sizes[node];
        }
        let mut parents = vec![None; bound];
        let mut subtrees = vec![(0, 0); bound];
        let mut preorder = vec![root; blocks.len()];
        let mut next_free = vec![1; blocks.len()];
        subtrees[root.index()] = (0, sizes[0]);
        for node in 1..blocks.len() {
            let parent = dominators[node] as usize;
            let start = next_free[parent];
            next_free[parent] += sizes[node];
            next_free[node] = start + 1;
            parents[blocks[node].index()] = Some(blocks[parent]);
            subtrees[blocks[node].index()] = (start, start + sizes[node]);
            preorder[start as usize] = blocks[node];
        }
        let links = (1..blocks.len()).map(|node| (blocks[dominators[node] as usize], blocks[node]));
        Self { parents, children: Adjacency::new(bound, links), preorder, subtrees }
    }

    /// The nearest other block on every path to `block`; `None` for the root and unreached blocks.
    #[inline]
    pub fn parent(&self, block: BlockId) -> Option<BlockId> {
        self.parents[block.index()]
    }

    /// The blocks whose [parent](Self::parent) is `block`.
    #[inline]
    pub fn children(&self, block: BlockId) -> &[BlockId] {
        self.children.of(block)
    }

    /// The reached blocks, each followed by all those that it dominates.
    pub fn preorder(&self) -> &[BlockId] {
        &self.preorder
    }

    /// Whether `block` is reached, and only by way of `dominator`. A block dominates itself.
    #[inline]
    pub fn dominates(&self, dominator: BlockId, block: BlockId) -> bool {
        let (start, end) = self.subtrees[dominator.index()];
        let (position, after) = self.subtrees[block.index()];
        start <= position && position < after && after <= end
    }
}

/// A depth-first spanning tree, whose nodes are numbered in preorder.
struct Search {
    blocks: Vec<BlockId>,
    numbers: Vec<u32>,
    parents: Vec<u32>,
}

impl Search {
    fn new<'g>(bound: usize, root: BlockId, successors: impl Fn(BlockId) -> &'g [BlockId]) -> Self {
        let mut search = Self { blocks: vec![root], numbers: vec![NONE; bound], parents: vec![0] };
        search.numbers[root.index()] = 0;
        let mut stack = vec![(0, successors(root).iter())];
        while let Some((parent, rest)) = stack.last_mut() {
            let Some(&block) = rest.find(|block| search.numbers[block.index()] == NONE) else {
                stack.pop();
                continue;
            };
            let number = search.blocks.len() as u32;
            search.numbers[block.index()] = number;
            search.blocks.push(block);
            search.parents.push(*parent);
            stack.push((number, successors(block).iter()));
        }
        search
    }

    fn immediate_dominators<'g>(
        &self,
        predecessors: impl Fn(BlockId) -> &'g [BlockId],
    ) -> Vec<u32> {
        let count = self.blocks.len();
        let mut semi: Vec<u32> = (0..count as u32).collect();
        // The least semidominator on the compressed path from a node up to its `ancestors` entry.
        let mut least = semi.clone();
        let mut ancestors = self.parents.clone();
        let mut path = Vec::new();
        for node in (1..count).rev() {
            for source in predecessors(self.blocks[node]) {
                let source = self.numbers[source.index()];
                if source == NONE {
                    continue;
                }
                let mut top = source as usize;
                while top > node && ancestors[top] as usize > node {
                    path.push(top);
                    top = ancestors[top] as usize;
                }
                while let Some(below) = path.pop() {
                    least[below] = least[below].min(least[top]);
                    ancestors[below] = ancestors[top];
                    top = below;
                }
                semi[node] = semi[node].min(least[source as usize]);
            }
            least[node] = semi[node];
        }
        let mut dominators = self.parents.clone();
        for node in 1..count {
            while dominators[node] > semi[node] {
                dominators[node] = dominators[dominators[node] as usize];
            }
        }
        dominators
    }
}
