//! Live registers.

use fixedbitset::FixedBitSet;
use quadra_ir::{Body, Edge, EntityRef, Op, QuadId};

use super::phi_copies;
use crate::{Analysis, Direction, bits};

/// The registers that some path reads before it assigns them, by register index.
///
/// In SSA form phi quads act on the edges into their block, so their results are live on entry.
#[derive(Clone, Copy, Debug)]
pub struct Liveness;

impl Analysis for Liveness {
    type Fact = FixedBitSet;
    const DIRECTION: Direction = Direction::Backward;

    fn initial(&self, body: &Body) -> FixedBitSet {
        bits::empty(body.reg_bound())
    }

    fn boundary(&self, body: &Body) -> FixedBitSet {
        self.initial(body)
    }

    fn join(&self, live: &mut FixedBitSet, other: &FixedBitSet) -> bool {
        bits::union(live, other)
    }

    fn quad(&self, live: &mut FixedBitSet, body: &Body, quad: QuadId) {
        let quad = &body[quad];
        if !matches!(quad.op, Op::Phi { .. }) {
            quad.result.inspect(|result| live.remove(result.index()));
            quad.op.for_each_use(|reg| live.insert(reg.index()));
        }
    }

    fn edge(&self, live: &mut FixedBitSet, body: &Body, edge: Edge) {
        let copies = phi_copies(body, edge);
        copies.clone().for_each(|(_, result, _)| live.remove(result.index()));
        copies.filter_map(|(.., input)| input.reg()).for_each(|reg| live.insert(reg.index()));
    }
}
