//! Reaching definitions.

use fixedbitset::FixedBitSet;
use quadra_ir::{Adjacency, Body, EntityRef, QuadId, Reg};

use crate::{Analysis, Direction, bits};

/// One place where a register gets a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Definition {
    /// The register.
    pub reg: Reg,
    /// The quad that assigns it; `None` for a parameter's value on entry.
    pub quad: Option<QuadId>,
}

/// The definitions from which some path leads here with no other assignment to their register, by
/// index in [`Self::definitions`].
#[derive(Clone, Debug)]
pub struct ReachingDefinitions {
    /// A register's definitions are neighbours, so a quad kills a range of bits.
    by_register: Adjacency<Reg, Definition>,
    bit_of_quad: Vec<u32>,
}

impl ReachingDefinitions {
    /// Numbers the definitions of `body`.
    pub fn new(body: &Body) -> Self {
        let parameters = body.params().iter().map(|&reg| Definition { reg, quad: None });
        let assigned = |id: QuadId| Some(Definition { reg: body[id].result?, quad: Some(id) });
        let all: Vec<Definition> = parameters.chain(body.quads().filter_map(assigned)).collect();
        let by_register = Adjacency::new(body.reg_bound(), all.iter().map(|&it| (it.reg, it)));
        let mut bit_of_quad = vec![0; body.quad_bound()];
        for (definition, bit) in by_register.items().iter().zip(0..) {
            definition.quad.inspect(|quad| bit_of_quad[quad.index()] = bit);
        }
        Self { by_register, bit_of_quad }
    }

    /// What each bit of a fact stands for.
    pub fn definitions(&self) -> &[Definition] {
        self.by_register.items()
    }

    /// The definitions of one register in a fact.
    pub fn of_register(&self, fact: &FixedBitSet, reg: Reg) -> impl Iterator<Item = Definition> {
        let bits = self.by_register.range(reg).filter(|&bit| fact.contains(bit));
        bits.map(|bit| self.definitions()[bit])
    }
}

impl Analysis for ReachingDefinitions {
    type Fact = FixedBitSet;
    const DIRECTION: Direction = Direction::Forward;

    fn initial(&self, _: &Body) -> FixedBitSet {
        bits::empty(self.definitions().len())
    }

    fn boundary(&self, body: &Body) -> FixedBitSet {
        let mut reaching = self.initial(body);
        reaching.extend(body.params().iter().map(|&reg| self.by_register.range(reg).start));
        reaching
    }

    fn join(&self, reaching: &mut FixedBitSet, other: &FixedBitSet) -> bool {
        bits::union(reaching, other)
    }

    fn quad(&self, reaching: &mut FixedBitSet, body: &Body, quad: QuadId) {
        if let Some(result) = body[quad].result {
            reaching.remove_range(self.by_register.range(result));
            reaching.insert(self.bit_of_quad[quad.index()] as usize);
        }
    }
}
