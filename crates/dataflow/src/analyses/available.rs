//! Available expressions.

use fixedbitset::FixedBitSet;
use quadra_ir::{Adjacency, Body, EntityRef, Op, QuadId, Reg};
use rustc_hash::FxHashMap;

use crate::{Analysis, Direction, bits};

/// The expressions that every path has computed since it last assigned one of their operands, by
/// index in [`Self::expressions`].
///
/// An expression is an operation whose result depends on its operands alone: arithmetic, a
/// conversion, a type test or an array's length. Two are the same if they are written the same.
#[derive(Clone, Debug)]
pub struct AvailableExpressions {
    expressions: Vec<QuadId>,
    bit_of_quad: Vec<Option<u32>>,
    readers: Adjacency<Reg, u32>,
    /// The readers as a set, for each register that has more of them than a fact has words.
    masks: FxHashMap<Reg, FixedBitSet>,
}

impl AvailableExpressions {
    /// Numbers the expressions of `body`.
    pub fn new(body: &Body) -> Self {
        let (mut expressions, mut reads) = (Vec::new(), Vec::new());
        let mut bit_of_quad = vec![None; body.quad_bound()];
        let mut numbers = FxHashMap::default();
        for quad in body.quads().filter(|&quad| is_expression(&body[quad].op)) {
            let number = || {
                let bit = expressions.len() as u32;
                expressions.push(quad);
                body[quad].op.for_each_use(|reg| reads.push((reg, bit)));
                bit
            };
            bit_of_quad[quad.index()] = Some(*numbers.entry(&body[quad].op).or_insert_with(number));
        }
        let readers = Adjacency::new(body.reg_bound(), reads.into_iter());
        let is_common = |reg: &Reg| readers.of(*reg).len() > 64.max(expressions.len() / 64);
        let mask = |reg| (reg, readers.of(reg).iter().map(|&bit| bit as usize).collect());
        let masks = body.regs().filter(is_common).map(mask).collect();
        Self { expressions, bit_of_quad, readers, masks }
    }

    /// For each bit of a fact, the first quad that computes its expression.
    pub fn expressions(&self) -> &[QuadId] {
        &self.expressions
    }

    /// The bit of the expression that `quad` computes, if it computes one.
    pub fn bit(&self, quad: QuadId) -> Option<usize> {
        self.bit_of_quad[quad.index()].map(|bit| bit as usize)
    }
}

impl Analysis for AvailableExpressions {
    type Fact = FixedBitSet;
    const DIRECTION: Direction = Direction::Forward;

    fn initial(&self, _: &Body) -> FixedBitSet {
        bits::full(self.expressions.len())
    }

    fn boundary(&self, _: &Body) -> FixedBitSet {
        bits::empty(self.expressions.len())
    }

    fn join(&self, available: &mut FixedBitSet, other: &FixedBitSet) -> bool {
        bits::intersect(available, other)
    }

    fn quad(&self, available: &mut FixedBitSet, body: &Body, quad: QuadId) {
        self.bit(quad).inspect(|&bit| available.insert(bit));
        let Some(result) = body[quad].result else { return };
        match self.masks.get(&result) {
            Some(mask) => available.difference_with(mask),
            None => self.readers.of(result).iter().for_each(|&bit| available.remove(bit as usize)),
        }
    }
}

fn is_expression(op: &Op) -> bool {
    matches!(
        op,
        Op::Unary { .. }
            | Op::Binary { .. }
            | Op::ArrayLength { .. }
            | Op::InstanceOf { .. }
            | Op::HasClass { .. }
    )
}
