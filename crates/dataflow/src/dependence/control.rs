//! Post-dominators and control dependence.

use quadra_ir::{BlockId, Body, Dominators, EdgeKind, EntityRef};

use super::graph::Graph;

/// The post-dominator tree of the reachable blocks.
///
/// A path ends at a return, and at a throw unless a handler for everything catches it. In a loop
/// with no way out, it ends on coming back to the loop's first block. An exception that any other
/// quad lets out of the method is no path.
#[derive(Clone, Debug)]
pub struct PostDominators {
    reversed: Graph,
    tree: Dominators,
    /// A node past the body's blocks, where all paths end.
    exit: BlockId,
}

impl PostDominators {
    /// The tree of `body`.
    pub fn new(body: &Body) -> Self {
        let (cfg, exit) = (body.cfg(), BlockId::new(body.block_bound()));
        let endless = endless_loops(body);
        let mut edges = Vec::new();
        for &block in cfg.reverse_postorder() {
            let ends = |next: BlockId| endless[block.index()] == Some(next);
            let successors = cfg.successors(block).iter();
            edges.extend(successors.map(|&next| (if ends(next) { exit } else { next }, block)));
            edges.extend(leaves(body, block).then_some((exit, block)));
        }
        let reversed = Graph::new(exit.index() + 1, &edges);
        Self { tree: reversed.dominators(exit), reversed, exit }
    }

    /// The nearest other block that every path from `block` passes, if there is one.
    pub fn parent(&self, block: BlockId) -> Option<BlockId> {
        self.tree.parent(block).filter(|&parent| parent != self.exit)
    }

    /// Whether every path from the reachable `block` passes `later`. A block post-dominates itself.
    pub fn post_dominates(&self, later: BlockId, block: BlockId) -> bool {
        self.tree.dominates(later, block)
    }
}

/// Which blocks decide whether others run. A block depends on another if one way out of that other
/// is sure to lead to it and another way may not. The last quad of the other makes the choice, by
/// jumping or by throwing.
#[derive(Clone, Debug)]
pub struct ControlDependence {
    post_dominators: PostDominators,
    graph: Graph,
}

impl ControlDependence {
    /// The dependences among the reachable blocks of `body`.
    pub fn new(body: &Body) -> Self {
        let post_dominators = PostDominators::new(body);
        let frontiers = post_dominators.reversed.frontiers(&post_dominators.tree);
        Self { graph: Graph::new(body.block_bound(), &frontiers), post_dominators }
    }

    /// The blocks that `block` depends on directly. A loop's test depends on itself.
    pub fn controllers(&self, block: BlockId) -> &[BlockId] {
        self.graph.successors.of(block)
    }

    /// The blocks that depend directly on `block`.
    pub fn dependents(&self, block: BlockId) -> &[BlockId] {
        self.graph.predecessors.of(block)
    }

    /// The tree that the dependences come from.
    pub fn post_dominators(&self) -> &PostDominators {
        &self.post_dominators
    }
}

fn leaves(body: &Body, block: BlockId) -> bool {
    let mut is_sure_to_stay = false;
    body.for_each_edge(block, |edge| {
        is_sure_to_stay |= !matches!(edge.kind, EdgeKind::Exception(Some(_)));
    });
    !is_sure_to_stay
}

/// For each block in a loop with no way out, the loop's first block. Such a loop is a strongly
/// connected component that nothing leaves; Kosaraju's second search finds the components.
fn endless_loops(body: &Body) -> Vec<Option<BlockId>> {
    let cfg = body.cfg();
    let mut leaders = vec![None; body.block_bound()];
    let mut stack = Vec::new();
    for &leader in cfg.reverse_postorder() {
        stack.push(leader);
        while let Some(block) = stack.pop() {
            if cfg.is_reachable(block) && leaders[block.index()].is_none() {
                leaders[block.index()] = Some(leader);
                stack.extend(cfg.predecessors(block));
            }
        }
    }
    let mut has_way_out = vec![false; body.block_bound()];
    for &block in cfg.reverse_postorder() {
        let leader = leaders[block.index()];
        if leaves(body, block)
            || cfg.successors(block).iter().any(|it| leaders[it.index()] != leader)
        {
            leader.inspect(|leader| has_way_out[leader.index()] = true);
        }
    }
    leaders.into_iter().map(|leader| leader.filter(|it| !has_way_out[it.index()])).collect()
}
