//! Upward exposed uses.

use fixedbitset::FixedBitSet;
use quadra_ir::{Adjacency, Body, Edge, QuadId, Reg};

use super::{is_phi, phi_copies};
use crate::{Analysis, Direction, bits};

/// A quad's reading of a register, however often its operands name it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs)]
pub struct Use {
    pub quad: QuadId,
    pub reg: Reg,
}

/// The uses that some path from here reaches with no assignment to their register, by index in
/// [`Self::uses`]. What a [safety check](quadra_ir::Op::is_check) reads is no use.
#[derive(Clone, Debug)]
pub struct ExposedUses {
    /// A register's uses are neighbours, so a quad kills a range of bits.
    by_register: Adjacency<Reg, Use>,
    bits_of_quad: Adjacency<QuadId, usize>,
}

impl ExposedUses {
    /// Numbers the uses of `body`.
    pub fn new(body: &Body) -> Self {
        let mut all = Vec::with_capacity(body.quad_bound() * 2);
        for quad in body.quads().filter(|&quad| !body[quad].op.is_check()) {
            let first = all.len();
            body[quad].op.for_each_use(|reg| {
                if !all[first..].contains(&Use { quad, reg }) {
                    all.push(Use { quad, reg });
                }
            });
        }
        let by_register = Adjacency::new(body.reg_bound(), all.iter().map(|&it| (it.reg, it)));
        let bits = by_register.items().iter().enumerate().map(|(bit, it)| (it.quad, bit));
        Self { bits_of_quad: Adjacency::new(body.quad_bound(), bits), by_register }
    }

    /// What each bit of a fact stands for.
    pub fn uses(&self) -> &[Use] {
        self.by_register.items()
    }
}

impl Analysis for ExposedUses {
    type Fact = FixedBitSet;
    const DIRECTION: Direction = Direction::Backward;

    fn initial(&self, _: &Body) -> FixedBitSet {
        bits::empty(self.uses().len())
    }

    fn boundary(&self, body: &Body) -> FixedBitSet {
        self.initial(body)
    }

    fn join(&self, exposed: &mut FixedBitSet, other: &FixedBitSet) -> bool {
        bits::union(exposed, other)
    }

    fn quad(&self, exposed: &mut FixedBitSet, body: &Body, quad: QuadId) {
        if !is_phi(body, quad) {
            body[quad].result.inspect(|&reg| exposed.remove_range(self.by_register.range(reg)));
            self.bits_of_quad.of(quad).iter().for_each(|&bit| exposed.insert(bit));
        }
    }

    fn edge(&self, exposed: &mut FixedBitSet, body: &Body, edge: Edge) {
        let copies = phi_copies(body, edge);
        copies.clone().for_each(|(_, reg, _)| exposed.remove_range(self.by_register.range(reg)));
        for (phi, _, input) in copies {
            let bits = self.bits_of_quad.of(phi).iter().copied();
            exposed.extend(bits.filter(|&bit| Some(self.uses()[bit].reg) == input.reg()));
        }
    }
}
