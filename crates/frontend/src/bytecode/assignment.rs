//! Checks that on every path a local slot holds a value of the kind that is read from it.

use smallvec::SmallVec;

use super::cells::{Cells, Use};
use super::flow::{Flow, Node};
use super::instruction::Bytecode;
use crate::error::{Parsed, malformed};
use crate::limits::Budget;

/// Finds, for each node, the cells that hold a value on every path to it, and fails at a read of
/// any other.
pub(super) fn check_assignment(
    code: &Bytecode,
    flow: &Flow,
    cells: &Cells,
    budget: &mut Budget,
) -> Parsed<()> {
    if cells.all.len() == cells.parameters {
        return Ok(());
    }
    let width = cells.all.len().div_ceil(64);
    budget.charge(flow.node_count() * width / 4)?;
    let mut states = States {
        width,
        words: std::iter::repeat_n(u64::MAX, flow.node_count() * width).collect(),
        is_stale: std::iter::repeat_n(false, flow.node_count()).collect(),
    };
    let mut assigned: SmallVec<u64, 2> = std::iter::repeat_n(0, width).collect();
    let assigned = &mut assigned[..];
    (0..cells.parameters).for_each(|cell| assigned[cell / 64] |= 1 << (cell % 64));
    states.meet(0, assigned);
    flow.order.iter().for_each(|&node| states.is_stale[node as usize] = true);
    while states.is_stale.contains(&true) {
        budget.charge(flow.order.len() * (1 + width / 16))?;
        for &node in &flow.order {
            if std::mem::take(&mut states.is_stale[node as usize]) {
                assigned.copy_from_slice(states.of(node));
                run_block(code, flow, cells, node, assigned, &mut states)?;
                flow.successors(node)
                    .iter()
                    .for_each(|&successor| states.meet(successor, assigned));
            }
        }
    }
    Ok(())
}

fn run_block(
    code: &Bytecode,
    flow: &Flow,
    cells: &Cells,
    node: Node,
    assigned: &mut [u64],
    states: &mut States,
) -> Parsed<()> {
    let Some(block) = flow.block(node) else { return Ok(()) };
    let handlers = block.handlers.map(|list| flow.node_of_list(list));
    // A handler sees the state before each instruction, so never the effect of the last.
    handlers.inspect(|&handlers| states.meet(handlers, assigned));
    for &Use { position, cell, reads, .. } in cells.uses_in(node) {
        let cell = cell as usize;
        if assigned[cell / 64] >> (cell % 64) & 1 == 1 {
            continue;
        }
        let (slot, kind) = cells.all[cell];
        if reads {
            return Err(malformed!("local slot {slot} is read as {kind}, which it may not hold")
                .at_offset(code.offsets[position as usize]));
        }
        cells
            .overlapping(slot, kind)
            .for_each(|other| assigned[other / 64] &= !(1 << (other % 64)));
        assigned[cell / 64] |= 1 << (cell % 64);
        handlers
            .filter(|_| position + 1 < block.positions.end)
            .inspect(|&handlers| states.meet(handlers, assigned));
    }
    Ok(())
}

/// One set of cells for each node, side by side. Nearly every method needs one word for each, and
/// no allocation.
struct States {
    width: usize,
    words: SmallVec<u64, 32>,
    is_stale: SmallVec<bool, 32>,
}

impl States {
    fn of(&mut self, node: Node) -> &mut [u64] {
        &mut self.words[node as usize * self.width..][..self.width]
    }

    #[inline]
    fn meet(&mut self, node: Node, assigned: &[u64]) {
        let mut lost = 0;
        for (word, &other) in self.of(node).iter_mut().zip(assigned) {
            lost |= *word & !other;
            *word &= other;
        }
        self.is_stale[node as usize] |= lost != 0;
    }
}
