//! Checks that on every path a local slot holds a value of the kind that is read from it.

use quadra_ir::Kind;
use smallvec::{SmallVec, smallvec};

use super::flow::{Flow, Node};
use super::instruction::{Bytecode, Instruction, Position, words};
use crate::error::{Parsed, malformed};
use crate::limits::Budget;

const KINDS: usize = 5;
const NO_CELL: u32 = u32::MAX;

/// Dense numbers for the pairs of slot and kind that a method uses. The parameters' come first.
#[derive(Default)]
pub(super) struct Cells {
    by_slot: Vec<[u32; KINDS]>,
    pub(super) all: Vec<(u16, Kind)>,
    pub(super) parameters: usize,
    /// The instructions that read or write a cell, ascending.
    pub(super) uses: Vec<Use>,
    /// For each block and for the end of the code, how many uses come before.
    first_uses: Vec<u32>,
}

/// An instruction that names a local slot.
#[derive(Clone, Copy)]
pub(super) struct Use {
    pub(super) position: Position,
    pub(super) cell: u32,
    pub(super) reads: bool,
    pub(super) writes: bool,
}

impl Cells {
    /// Becomes the cells of `code`.
    pub(super) fn find(
        &mut self,
        code: &Bytecode,
        flow: &Flow,
        parameters: &[Kind],
        max_locals: u16,
    ) -> Parsed<()> {
        self.by_slot.clear();
        self.all.clear();
        self.uses.clear();
        self.first_uses.clear();
        self.parameters = parameters.len();
        let mut slot = 0;
        for &kind in parameters {
            self.add(slot, kind, max_locals)?;
            slot += u16::from(words(kind));
        }
        for block in &flow.blocks {
            self.first_uses.push(self.uses.len() as u32);
            for position in block.positions.clone() {
                let instruction = code.instructions[position as usize];
                let Some((slot, kind)) = instruction.local() else { continue };
                let cell = self
                    .add(slot, kind, max_locals)
                    .map_err(|error| error.at_offset(code.offsets[position as usize]))?;
                self.uses.push(Use {
                    position,
                    cell,
                    reads: !matches!(instruction, Instruction::Store(..)),
                    writes: !matches!(instruction, Instruction::Load(..)),
                });
            }
        }
        self.first_uses.push(self.uses.len() as u32);
        Ok(())
    }

    pub(super) fn uses_in(&self, block: Node) -> &[Use] {
        let [start, end] = [block, block + 1].map(|it| self.first_uses[it as usize] as usize);
        &self.uses[start..end]
    }

    #[inline(always)]
    fn add(&mut self, slot: u16, kind: Kind, max_locals: u16) -> Parsed<u32> {
        let end = usize::from(slot) + usize::from(words(kind));
        if end > self.by_slot.len() {
            if end > usize::from(max_locals) {
                return Err(malformed!(
                    "local slot {slot} is beyond the {max_locals} that the method declares"
                ));
            }
            self.by_slot.resize(end, [NO_CELL; KINDS]);
        }
        let cell = &mut self.by_slot[usize::from(slot)][kind as usize];
        if *cell == NO_CELL {
            *cell = self.all.len() as u32;
            self.all.push((slot, kind));
        }
        Ok(*cell)
    }

    /// The cells that share a slot with this one, itself included.
    fn overlapping(&self, slot: u16, kind: Kind) -> impl Iterator<Item = usize> {
        let slot = usize::from(slot);
        let wide_below = self.by_slot[..slot]
            .last()
            .into_iter()
            .flat_map(|below| [below[Kind::Long as usize], below[Kind::Double as usize]]);
        let own =
            self.by_slot[slot..slot + usize::from(words(kind))].as_flattened().iter().copied();
        wide_below.chain(own).filter(|&cell| cell != NO_CELL).map(|cell| cell as usize)
    }
}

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
        words: smallvec![u64::MAX; flow.node_count() * width],
        is_stale: smallvec![false; flow.node_count()],
    };
    let mut assigned: SmallVec<[u64; 2]> = smallvec![0; width];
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
    words: SmallVec<[u64; 32]>,
    is_stale: SmallVec<[bool; 32]>,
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
