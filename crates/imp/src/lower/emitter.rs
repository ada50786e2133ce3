//! Appending quads to a body, with jumps whose targets come later.

use quadra_ir::{BlockId, Body, Cond, Kind, Op, Operand, Origin, Quad, QuadId, Reg};

/// Jumps that still need their target.
pub(super) type Jumps = Vec<QuadId>;

pub(super) struct Emitter {
    pub(super) body: Body,
    pub(super) origin: Origin,
    block: BlockId,
    /// Whether the next quad needs a new block.
    is_ended: bool,
    temporaries: Vec<Reg>,
}

impl Emitter {
    pub(super) fn new(body: Body) -> Self {
        let (block, origin) = (body.entry(), Origin::new(0, None));
        Self { body, origin, block, is_ended: false, temporaries: Vec::new() }
    }

    /// The block and position of the next quad.
    pub(super) fn point(&mut self) -> (BlockId, usize) {
        if std::mem::take(&mut self.is_ended) {
            let last = self.body.last_quad(self.block);
            let falls = last.is_none_or(|last| self.body[last].op.falls_through());
            let next = self.body.add_block();
            self.body[self.block].next = falls.then_some(next);
            self.block = next;
        }
        (self.block, self.body[self.block].quads.len())
    }

    pub(super) fn end_block(&mut self) {
        self.is_ended = true;
    }

    pub(super) fn push(&mut self, result: Option<Reg>, op: Op) -> QuadId {
        let (block, _) = self.point();
        self.is_ended = op.is_terminator();
        self.body.push(block, Quad::new(result, op, self.origin))
    }

    /// Puts the next quad first in a block that only the code before it leads to so far.
    pub(super) fn start_loop(&mut self) {
        let (block, position) = self.point();
        self.is_ended = position > 0 || block == self.body.entry();
    }

    pub(super) fn goto(&mut self) -> Jumps {
        vec![self.push(None, Op::Goto { target: self.block })]
    }

    pub(super) fn branch(&mut self, cond: Cond, lhs: Operand, rhs: Operand) -> QuadId {
        self.push(None, Op::Branch { cond, lhs, rhs, target: self.block })
    }

    pub(super) fn aim(&mut self, jumps: Jumps, block: BlockId) {
        for jump in jumps {
            self.body[jump].op.for_each_target_mut(|target| *target = block);
        }
    }

    /// Aims `jumps` at the next quad.
    pub(super) fn land(&mut self, jumps: Jumps) {
        if !jumps.is_empty() {
            self.is_ended |= !self.body[self.block].quads.is_empty();
            let (block, _) = self.point();
            self.aim(jumps, block);
        }
    }

    /// The register for an intermediate value with `depth` others waiting. Sharing them keeps the
    /// facts of an analysis as small as the program's variables.
    pub(super) fn temporary(&mut self, depth: usize) -> Reg {
        while self.temporaries.len() <= depth {
            self.temporaries.push(self.body.add_reg(Kind::Int, None));
        }
        self.temporaries[depth]
    }
}
