//! Groups the accesses to a slot between which a value can flow.

use petgraph::unionfind::UnionFind;
use smallvec::SmallVec;

use super::flow::{Flow, Node};
use super::instruction::Position;
use crate::error::Parsed;
use crate::limits::Budget;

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
    /// Edges as target and source, sorted.
    reversed: Vec<(Node, Node)>,
    /// For each node, the latest cell found live at its start, and one access that reads the value there.
    live: Vec<Option<(u32, u32)>>,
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
                flow.successors(node).iter().copied().chain(handlers).map(|target| (target, node)),
            );
        }
        reversed.sort_unstable();
        Webs { flow, reversed, live: vec![None; flow.node_count()] }
    }

    /// Groups one cell's accesses, which are sorted by position.
    pub(super) fn connect(
        &mut self,
        accesses: &[Access],
        budget: &mut Budget,
    ) -> Parsed<UnionFind<u32>> {
        let mut groups = UnionFind::new(accesses.len());
        let cell = accesses[0].cell;
        let is_parameter = accesses[0].position.is_none();
        let in_block = |block: Node| {
            let start = accesses
                .partition_point(|access| access.position.is_none() || access.block < block);
            start as u32
                ..accesses
                    .partition_point(|access| access.position.is_none() || access.block <= block)
                    as u32
        };
        let mut pending: SmallVec<[(Node, u32); 16]> = SmallVec::new();
        for (access, read) in accesses.iter().zip(0u32..).filter(|(access, _)| access.is_read) {
            match read.checked_sub(1).map(|previous| accesses[previous as usize]) {
                Some(Access { block, position: Some(_), .. }) if block == access.block => {
                    _ = groups.union(read - 1, read)
                }
                _ => pending.push((access.block, read)),
            }
        }
        let mut steps = 0;
        while let Some((node, read)) = pending.pop() {
            steps += 1;
            if let Some((_, other)) =
                self.live[node as usize].replace((cell, read)).filter(|live| live.0 == cell)
            {
                groups.union(other, read);
                continue;
            }
            if node == 0 && is_parameter {
                groups.union(0, read);
            }
            let first_edge = self.reversed.partition_point(|edge| edge.0 < node);
            for &(_, source) in self.reversed[first_edge..].iter().take_while(|edge| edge.0 == node)
            {
                let there = in_block(source);
                match (self.flow.block(node), self.flow.block(source)) {
                    // A handler may see any value that the cell has before an instruction of the protected block.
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
        budget.charge(steps / 8)?;
        Ok(groups)
    }
}
