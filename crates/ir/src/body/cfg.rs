//! The edges between blocks.

use cranelift_entity::EntityRef;

use crate::{Adjacency, BlockId, Body, ClassRef, Op};

/// One way out of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs)]
pub struct Edge {
    pub from: BlockId,
    pub to: BlockId,
    pub kind: EdgeKind,
}

/// Why control takes an edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EdgeKind {
    /// It falls through. After a branch, the test failed.
    Next,
    /// It follows a goto, or a branch whose test held.
    Jump,
    /// A switch matched this key.
    Case(i32),
    /// A switch matched no key.
    Default,
    /// The last quad threw this class (`None` for any), and assigned nothing.
    Exception(Option<ClassRef>),
}

impl EdgeKind {
    /// Whether the block's last quad threw.
    #[inline]
    pub fn is_exception(self) -> bool {
        matches!(self, Self::Exception(_))
    }
}

impl Body {
    /// Visits the edges out of `from`: falling through, then jumps, then handlers. Two of them may
    /// lead to one block.
    #[inline]
    pub fn for_each_edge(&self, from: BlockId, mut visit: impl FnMut(Edge)) {
        let mut visit = |to, kind| visit(Edge { from, to, kind });
        if let Some(next) = self[from].next {
            visit(next, EdgeKind::Next);
        }
        let Some(last) = self.last_quad(from) else { return };
        match &self[last].op {
            Op::Goto { target } | Op::Branch { target, .. } => visit(*target, EdgeKind::Jump),
            Op::Switch { cases, default, .. } => {
                cases.iter().for_each(|&(key, target)| visit(target, EdgeKind::Case(key)));
                visit(*default, EdgeKind::Default);
            }
            _ => {}
        }
        for handler in self[last].handlers.iter() {
            visit(handler.target, EdgeKind::Exception(handler.class));
        }
    }
}

/// The distinct successors and predecessors of each block in the layout.
#[derive(Clone, Debug)]
pub struct Cfg {
    successors: Adjacency,
    predecessors: Adjacency,
    reverse_postorder: Vec<BlockId>,
    ranks: Vec<u32>,
}

const UNREACHED: u32 = u32::MAX;

impl Cfg {
    pub(super) fn new(body: &Body) -> Self {
        let bound = body.block_bound();
        let mut edges = Vec::with_capacity(bound * 2);
        let mut latest_source = vec![None; bound];
        for &block in body.layout() {
            body.for_each_edge(block, |Edge { from, to, .. }| {
                if latest_source[to.index()].replace(from) != Some(from) {
                    edges.push((from, to));
                }
            });
        }
        let successors = Adjacency::new(bound, edges.iter().copied());
        let predecessors = Adjacency::new(bound, edges.iter().map(|&(from, to)| (to, from)));

        let mut ranks = vec![UNREACHED; bound];
        let mut order = Vec::with_capacity(body.layout().len());
        // Taking successors last to first leaves a fall-through right after its block.
        let mut stack = vec![(body.entry(), successors.of(body.entry()).iter())];
        ranks[body.entry().index()] = 0;
        while let Some((block, rest)) = stack.last_mut() {
            if let Some(&next) = rest.rfind(|next| ranks[next.index()] == UNREACHED) {
                ranks[next.index()] = 0;
                stack.push((next, successors.of(next).iter()));
            } else {
                order.push(*block);
                stack.pop();
            }
        }
        order.reverse();
        order.iter().zip(0..).for_each(|(block, rank)| ranks[block.index()] = rank);
        Self { successors, predecessors, reverse_postorder: order, ranks }
    }

    /// The blocks that `block` has an edge to.
    #[inline]
    pub fn successors(&self, block: BlockId) -> &[BlockId] {
        self.successors.of(block)
    }

    /// The blocks with an edge to `block`, reachable or not, in layout order.
    #[inline]
    pub fn predecessors(&self, block: BlockId) -> &[BlockId] {
        self.predecessors.of(block)
    }

    /// The reachable blocks, each before its successors except along a cycle.
    #[inline]
    pub fn reverse_postorder(&self) -> &[BlockId] {
        &self.reverse_postorder
    }

    /// The position of a reachable block in [`Self::reverse_postorder`].
    #[inline]
    pub fn rank(&self, block: BlockId) -> Option<usize> {
        let rank = self.ranks[block.index()];
        (rank != UNREACHED).then_some(rank as usize)
    }

    /// Whether some path leads from the entry to `block`.
    #[inline]
    pub fn is_reachable(&self, block: BlockId) -> bool {
        self.rank(block).is_some()
    }
}
