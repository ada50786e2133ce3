//! Faint registers.

use fixedbitset::FixedBitSet;
use quadra_ir::{Body, Edge, EntityRef, Op, Program, QuadId};
use smallvec::SmallVec;

use super::phi_copies;
use crate::{Analysis, Direction, bits};

/// The registers that are dead, or that on every path feed only faint registers through quads with
/// no other effect, by register index.
#[derive(Clone, Debug)]
pub struct Faint {
    removable: FixedBitSet,
}

impl Faint {
    /// The analysis for `body`. The program tells which quads can throw, initialize a class or
    /// synchronize.
    pub fn new(program: &Program, body: &Body) -> Self {
        let mut removable = bits::empty(body.quad_bound());
        for id in body.quads().filter(|&id| body[id].result.is_some()) {
            removable.set(id.index(), program.effects(body, id).is_removable());
        }
        Self { removable }
    }

    /// Whether `quad` does nothing of use, given the registers that are faint after it.
    pub fn is_useless(&self, body: &Body, quad: QuadId, faint_after: &FixedBitSet) -> bool {
        self.removable.contains(quad.index())
            && body[quad].result.is_some_and(|result| faint_after.contains(result.index()))
    }
}

impl Analysis for Faint {
    type Fact = FixedBitSet;
    const DIRECTION: Direction = Direction::Backward;

    fn initial(&self, body: &Body) -> FixedBitSet {
        bits::full(body.reg_bound())
    }

    fn boundary(&self, body: &Body) -> FixedBitSet {
        self.initial(body)
    }

    fn join(&self, faint: &mut FixedBitSet, other: &FixedBitSet) -> bool {
        bits::intersect(faint, other)
    }

    fn quad(&self, faint: &mut FixedBitSet, body: &Body, id: QuadId) {
        let quad = &body[id];
        if !matches!(quad.op, Op::Phi { .. }) && !self.is_useless(body, id, faint) {
            quad.result.inspect(|result| faint.insert(result.index()));
            quad.op.for_each_use(|reg| faint.remove(reg.index()));
        }
    }

    fn edge(&self, faint: &mut FixedBitSet, body: &Body, edge: Edge) {
        let needed = phi_copies(body, edge).filter(|(_, result, _)| !faint.put(result.index()));
        let inputs: SmallVec<_, 8> = needed.filter_map(|(.., input)| input.reg()).collect();
        inputs.iter().for_each(|reg| faint.remove(reg.index()));
    }
}
