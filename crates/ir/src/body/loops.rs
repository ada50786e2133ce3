//! Natural loops and their nesting.

use std::ops::Index;

use cranelift_entity::{EntityRef, PrimaryMap};

use crate::{BlockId, Body, LoopId};

/// A header, with every block that reaches one of its back edges without passing it.
#[derive(Clone, Debug)]
pub struct Loop {
    /// The block that dominates the whole loop.
    pub header: BlockId,
    /// The blocks with an edge back to the header.
    pub latches: Vec<BlockId>,
    /// All its blocks, those of inner loops too, in reverse postorder.
    pub blocks: Vec<BlockId>,
    /// The smallest loop around this one.
    pub parent: Option<LoopId>,
}

/// The natural loops of a body; index it by [`LoopId`]. A cycle with two entries is not one.
#[derive(Clone, Debug)]
pub struct Loops {
    loops: PrimaryMap<LoopId, Loop>,
    innermost: Vec<Option<LoopId>>,
    is_reducible: bool,
}

impl Loops {
    pub(super) fn new(body: &Body) -> Self {
        let cfg = body.cfg();
        let innermost = vec![None; body.block_bound()];
        let mut found = Self { loops: PrimaryMap::new(), innermost, is_reducible: true };
        for &header in cfg.reverse_postorder().iter().rev() {
            let retreats = |&source: &BlockId| cfg.rank(source) >= cfg.rank(header);
            let mut latches: Vec<_> =
                cfg.predecessors(header).iter().copied().filter(retreats).collect();
            let retreating = latches.len();
            latches.retain(|&source| body.dominators().dominates(header, source));
            found.is_reducible &= latches.len() == retreating;
            if !latches.is_empty() {
                found.collect(body, Loop { header, latches, blocks: Vec::new(), parent: None });
            }
        }
        for &block in cfg.reverse_postorder() {
            let mut around = found.innermost(block);
            while let Some(id) = around {
                found.loops[id].blocks.push(block);
                around = found.loops[id].parent;
            }
        }
        found
    }

    /// Walks back from the latches, stepping over the inner loops found before.
    fn collect(&mut self, body: &Body, new: Loop) {
        let mut pending = new.latches.clone();
        let header = new.header;
        let id = self.loops.push(new);
        self.innermost[header.index()] = Some(id);
        while let Some(block) = pending.pop() {
            let entered = match self.around(block).last() {
                Some(outermost) if outermost == id => continue,
                Some(outermost) => {
                    self.loops[outermost].parent = Some(id);
                    self.loops[outermost].header
                }
                None => {
                    self.innermost[block.index()] = Some(id);
                    block
                }
            };
            let sources = body.cfg().predecessors(entered).iter();
            pending.extend(sources.filter(|&&source| body.cfg().is_reachable(source)));
        }
    }

    /// Every loop, each before those around it.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (LoopId, &Loop)> {
        self.loops.iter()
    }

    /// The smallest loop that holds `block`.
    pub fn innermost(&self, block: BlockId) -> Option<LoopId> {
        self.innermost[block.index()]
    }

    /// The loops that hold `block`, from the inside out.
    pub fn around(&self, block: BlockId) -> impl Iterator<Item = LoopId> + '_ {
        std::iter::successors(self.innermost(block), |&id| self.loops[id].parent)
    }

    /// How many loops hold `block`.
    pub fn depth(&self, block: BlockId) -> usize {
        self.around(block).count()
    }

    /// Whether the loop, or one inside it, holds `block`.
    pub fn contains(&self, id: LoopId, block: BlockId) -> bool {
        self.around(block).any(|around| around == id)
    }

    /// Whether every cycle of the body passes the header of a natural loop that holds it.
    pub fn is_reducible(&self) -> bool {
        self.is_reducible
    }
}

impl Index<LoopId> for Loops {
    type Output = Loop;

    fn index(&self, id: LoopId) -> &Loop {
        &self.loops[id]
    }
}
