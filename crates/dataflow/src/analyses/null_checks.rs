//! The classic analysis of redundant null checks.

use fixedbitset::FixedBitSet;
use quadra_ir::{Body, EntityRef, Op, Operand, QuadId, Reg};

use crate::{Analysis, Direction, bits, solve};

/// The registers that have passed a null check on every path and have not been assigned since, by
/// register index. It does not reason about copies.
#[derive(Clone, Copy, Debug)]
pub struct CheckedRegisters;

impl Analysis for CheckedRegisters {
    type Fact = FixedBitSet;
    const DIRECTION: Direction = Direction::Forward;

    fn initial(&self, body: &Body) -> FixedBitSet {
        bits::full(body.reg_bound())
    }

    fn boundary(&self, body: &Body) -> FixedBitSet {
        bits::empty(body.reg_bound())
    }

    fn join(&self, checked: &mut FixedBitSet, other: &FixedBitSet) -> bool {
        bits::intersect(checked, other)
    }

    fn quad(&self, checked: &mut FixedBitSet, body: &Body, quad: QuadId) {
        checked_register(body, quad).inspect(|reg| checked.insert(reg.index()));
        body[quad].result.inspect(|result| checked.remove(result.index()));
    }
}

/// The reachable null checks whose register is among the [`CheckedRegisters`], sorted.
pub fn redundant_null_checks(body: &Body) -> Vec<QuadId> {
    let mut redundant = Vec::new();
    solve(body, CheckedRegisters).for_each_quad(|quad, checked| {
        if checked_register(body, quad).is_some_and(|reg| checked.contains(reg.index())) {
            redundant.push(quad);
        }
    });
    redundant.sort_unstable();
    redundant
}

fn checked_register(body: &Body, quad: QuadId) -> Option<Reg> {
    match body[quad].op {
        Op::NullCheck { value: Operand::Reg(reg) } => Some(reg),
        _ => None,
    }
}
