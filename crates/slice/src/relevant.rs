//! Weiser's directly relevant variables.

use quadra_dataflow::{Analysis, Direction, FixedBitSet, bits};
use quadra_ir::{Body, Edge, EntityRef, QuadId};

use crate::Criterion;

/// The registers whose values flow into a criterion's variables by data alone, by register index.
/// It is liveness where only the criterion, and the quads that feed it, read anything.
#[derive(Clone, Debug)]
pub struct DirectlyRelevant {
    feeding: FixedBitSet,
    registers: FixedBitSet,
    /// Where control arrives at the criterion: before these quads, and at the ends of these blocks.
    quads: FixedBitSet,
    blocks: FixedBitSet,
}

impl DirectlyRelevant {
    pub(crate) fn new(body: &Body, criterion: &Criterion, feeding: FixedBitSet) -> Self {
        let arrivals = || criterion.arrivals.iter();
        let at_ends = arrivals().filter(|point| point.quad(body).is_none());
        Self {
            feeding,
            registers: criterion.registers().map(|reg| reg.index()).collect(),
            quads: arrivals().filter_map(|point| Some(point.quad(body)?.index())).collect(),
            blocks: at_ends.map(|point| point.block.index()).collect(),
        }
    }
}

impl Analysis for DirectlyRelevant {
    type Fact = FixedBitSet;
    const DIRECTION: Direction = Direction::Backward;

    fn initial(&self, body: &Body) -> FixedBitSet {
        bits::empty(body.reg_bound())
    }

    fn boundary(&self, body: &Body) -> FixedBitSet {
        self.initial(body)
    }

    fn join(&self, relevant: &mut FixedBitSet, other: &FixedBitSet) -> bool {
        bits::union(relevant, other)
    }

    fn quad(&self, relevant: &mut FixedBitSet, body: &Body, quad: QuadId) {
        body[quad].result.inspect(|result| relevant.remove(result.index()));
        if self.feeding.contains(quad.index()) {
            body[quad].op.for_each_use(|reg| relevant.insert(reg.index()));
        }
        if self.quads.contains(quad.index()) {
            relevant.union_with(&self.registers);
        }
    }

    fn edge(&self, relevant: &mut FixedBitSet, _: &Body, edge: Edge) {
        if self.blocks.contains(edge.from.index()) && !edge.kind.is_exception() {
            relevant.union_with(&self.registers);
        }
    }
}
