//! Groups the accesses to a slot between which a value can flow.

use petgraph::unionfind::UnionFind;
use quadra_ir::{Adjacency, BlockId};
use smallvec::SmallVec;

use super::flow::{Flow, Node};
use super::instruction::Position;

/// Following all of a method's cells may take this many steps for each of its nodes. Real methods
/// need a few; one with thousands of long-lived variables would need thousands.
const STEPS_PER_NODE: usize = 32;

/// One read or write of a cell.
#[derive(Clone, Copy)]
pub(super) struct Access {
    pub(super) cell: u32,
    /// `None` for the arrival of a parameter.
    pub(super) position: Option<Position>,
    pub(super) block: Node,
    pub(super) is_read: bool,
    /// The row of the variable table that covers it.
    pub(super) row: Option<u32>,
}

/// Follows values backwards from their reads to the writes that they may come from.
pub(super) struct Webs<'a> {
    flow: &'a Flow,
    predecessors: Adjacency<BlockId, Node>,
    /// For each node, the latest cell found live at its start, and one access that reads the value
    /// there.
    live: Vec<Option<(u32, u32)>>,
    steps_left: usize,
}

impl<'a> Webs<'a> {
    pub(super) fn new(flow: &'a Flow) -> Self {
        let mut reversed = Vec::with_capacity(flow.order.len() * 2);
        for &node in &flow.order {
            let handlers = flow
                .block(node)
                .and_then(|block| block.handlers)
                .map(|list| flow.node_of_list(list));
            reversed.extend(
                flow.successors(node)
                    .iter()
                    .copied()
                    .chain(handlers)
                    .map(|target| (BlockId::from_u32(target), node)),
            );
        }

        Webs {
            flow,
            predecessors: Adjacency::new(flow.node_count(), reversed.iter().copied()),
            live: vec![None; flow.node_count()],
            steps_left: STEPS_PER_NODE * flow.node_count(),
        }
    }

    /// Groups one cell's accesses, which are sorted by position. `None` once the steps have run
    /// out.
    pub(super) fn connect(&mut self, accesses: &[Access]) -> Option<UnionFind<u32>> {
        let mut groups = UnionFind::new(accesses.len());
        let cell = accesses[0].cell;
        let is_parameter = accesses[0].position.is_none();
        let before = |block: Node| {
            accesses.partition_point(|it| it.position.is_none() || it.block < block) as u32
        };
        let mut pending: SmallVec<(Node, u32), 16> = SmallVec::new();
        for (access, read) in accesses.iter().zip(0u32..).filter(|(access, _)| access.is_read) {
            match read.checked_sub(1).map(|previous| accesses[previous as usize]) {
                Some(Access { block, position: Some(_), .. }) if block == access.block => {
                    _ = groups.union(read - 1, read)
                }
                _ => pending.push((access.block, read)),
            }
        }

        while let Some((node, read)) = pending.pop() {
            if let Some((_, other)) =
                self.live[node as usize].replace((cell, read)).filter(|live| live.0 == cell)
            {
                groups.union(other, read);
                continue;
            }
            if node == 0 && is_parameter {
                groups.union(0, read);
            }
            for &source in self.predecessors.of(BlockId::from_u32(node)) {
                self.steps_left = self.steps_left.checked_sub(1)?;
                let there = before(source)..before(source + 1);
                match (self.flow.block(node), self.flow.block(source)) {
                    // A handler may see any value that the cell has before an instruction of the
                    // protected block.
                    (None, Some(protected)) => {
                        let last = Some(protected.positions.end - 1);
                        there
                            .filter(|&other| accesses[other as usize].position != last)
                            .for_each(|other| _ = groups.union(other, read));
                        pending.push((source, read));
                    }
                    _ if there.is_empty() => pending.push((source, read)),
                    _ => _ = groups.union(there.end - 1, read),
                }
            }
        }
        Some(groups)
    }
}
