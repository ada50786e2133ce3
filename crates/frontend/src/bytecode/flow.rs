//! The control flow graph of bytecode.
//!
//! Its nodes are the blocks and, after them, the lists of handlers. A protected block has one edge
//! to its list, and the list has one to each handler, so that the edges number blocks plus handlers
//! and not their product.

use std::ops::Range;

use smallvec::SmallVec;

use super::handlers::{Catch, HandlerLists, isolate_handlers};
use super::instruction::{Bytecode, Position};
use crate::error::{Parsed, malformed};
use crate::limits::Budget;

/// A block, numbered in the order of the code, or a list of handlers.
pub(crate) type Node = u32;

/// A run of instructions that is entered only at its start, and has one list of handlers.
pub(crate) struct Block {
    pub(crate) positions: Range<Position>,
    /// An index into [`Flow::handler_lists`].
    pub(crate) handlers: Option<u32>,
    /// Whether exceptions lead here. Then nothing else does.
    pub(crate) is_handler: bool,
    /// Whether a block that is no earlier in [`Flow::order`] jumps or falls to it.
    pub(crate) is_loop_head: bool,
}

#[derive(Default)]
pub(crate) struct Flow {
    pub(crate) blocks: Vec<Block>,
    pub(crate) handler_lists: Vec<Vec<Catch>>,
    /// The reachable nodes, in reverse postorder.
    pub(crate) order: Vec<Node>,
    /// For each position that starts a block, that block.
    block_starting_at: Vec<Node>,
    /// The successors of all nodes, one node after another.
    edges: Vec<Node>,
    first_edges: Vec<u32>,
    /// The positions at which a block ends.
    ends: Vec<Position>,
}

impl Flow {
    /// Becomes the graph of `code`.
    pub(crate) fn analyze(&mut self, code: &mut Bytecode, budget: &mut Budget) -> Parsed<()> {
        let original_end = code.end();
        isolate_handlers(code);
        let HandlerLists { lists, changes } = HandlerLists::new(code, budget)?;
        self.handler_lists = lists;
        self.find_blocks(code, &changes, original_end);
        self.find_edges(code);
        self.find_order();
        let last = original_end as usize - 1;
        let is_last = |&node: &Node| {
            self.block(node).is_some_and(|block| block.positions.end == original_end)
        };
        if code.instructions[last].falls_through() && self.order.iter().any(is_last) {
            return Err(
                malformed!("execution runs off the end of the code").at_offset(code.offsets[last])
            );
        }
        Ok(())
    }

    fn find_blocks(
        &mut self,
        code: &Bytecode,
        changes: &[(Position, Option<u32>)],
        original_end: Position,
    ) {
        let ends = &mut self.ends;
        ends.clear();
        for &exit in &code.exits {
            ends.push(exit + 1);
            code.for_each_target(code.instructions[exit as usize], |target| ends.push(target));
        }
        ends.extend(changes.iter().map(|change| change.0));
        ends.push(original_end);
        ends.sort_unstable();
        self.blocks.clear();
        // Only the starts of blocks are read, so what an earlier method left does no harm.
        self.block_starting_at.resize(self.block_starting_at.len().max(code.instructions.len()), 0);
        let (mut start, mut handlers, mut changes) = (0, None, changes.iter().peekable());
        for &end in &*ends {
            if end == start {
                continue;
            }
            handlers =
                changes.next_if(|change| change.0 == start).map_or(handlers, |change| change.1);
            self.block_starting_at[start as usize] = self.blocks.len() as Node;
            self.blocks.push(Block {
                positions: start..end,
                handlers,
                is_handler: false,
                is_loop_head: false,
            });
            start = end;
        }
    }

    /// The next block comes last among the successors, which puts it right after its predecessor in
    /// the order.
    fn find_edges(&mut self, code: &Bytecode) {
        let mut edges = std::mem::take(&mut self.edges);
        edges.clear();
        self.first_edges.clear();
        for block in &self.blocks {
            self.first_edges.push(edges.len() as u32);
            edges.extend(block.handlers.map(|list| self.node_of_list(list)));
            let last = code.instructions[block.positions.end as usize - 1];
            code.for_each_target(last, |target| edges.push(self.block_at(target)));
            if last.falls_through() && block.positions.end < code.end() {
                edges.push(self.block_at(block.positions.end));
            }
        }
        for list in &self.handler_lists {
            self.first_edges.push(edges.len() as u32);
            for catch in list.iter().rev() {
                let handler = self.block_starting_at[catch.handler as usize];
                self.blocks[handler as usize].is_handler = true;
                edges.push(handler);
            }
        }
        self.first_edges.push(edges.len() as u32);
        self.edges = edges;
    }

    fn find_order(&mut self) {
        #[derive(Clone, Copy, PartialEq)]
        enum Visit {
            NotYet,
            Open,
            Done,
        }
        let mut visits: SmallVec<Visit, 64> =
            std::iter::repeat_n(Visit::NotYet, self.node_count()).collect();
        let mut path: SmallVec<(Node, u32), 32> = SmallVec::from([(0, 0)]);
        visits[0] = Visit::Open;
        self.order.clear();
        while let Some((node, edge)) = path.last_mut() {
            if *edge == self.first_edges[*node as usize + 1] {
                visits[*node as usize] = Visit::Done;
                self.order.push(*node);
                path.pop();
                continue;
            }
            let successor = self.edges[*edge as usize] as usize;
            *edge += 1;
            if let Some(block) = self.blocks.get_mut(successor) {
                block.is_loop_head |= visits[successor] == Visit::Open;
            }
            if visits[successor] == Visit::NotYet {
                visits[successor] = Visit::Open;
                path.push((successor as Node, self.first_edges[successor]));
            }
        }
        self.order.reverse();
    }

    pub(super) fn node_count(&self) -> usize {
        self.blocks.len() + self.handler_lists.len()
    }

    /// `None` for a list of handlers.
    #[inline]
    pub(crate) fn block(&self, node: Node) -> Option<&Block> {
        self.blocks.get(node as usize)
    }

    /// The block that starts at `position`.
    #[inline]
    pub(crate) fn block_at(&self, position: Position) -> Node {
        self.block_starting_at[position as usize]
    }

    #[inline]
    pub(super) fn node_of_list(&self, list: u32) -> Node {
        self.blocks.len() as Node + list
    }

    /// Where control goes after the end of a block, or the handlers in a list. A node may come more
    /// than once.
    #[inline]
    pub(crate) fn successors(&self, node: Node) -> &[Node] {
        let edges = &self.edges[self.first_edges[node as usize] as usize
            ..self.first_edges[node as usize + 1] as usize];
        &edges[usize::from(self.block(node).is_some_and(|block| block.handlers.is_some()))..]
    }
}
