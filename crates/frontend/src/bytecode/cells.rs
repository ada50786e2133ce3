//! The local slots that a method uses, and the instructions that use them.

use quadra_ir::Kind;

use super::flow::{Flow, Node};
use super::instruction::{Bytecode, Instruction, Position, words};
use crate::error::{Parsed, malformed};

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
    pub(super) fn overlapping(&self, slot: u16, kind: Kind) -> impl Iterator<Item = usize> {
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
