//! The computations and tests that have been made on the way to a point.

use std::collections::hash_map::Entry;

use quadra_ir::{BlockId, Body, Cond, Loadable, Op, Operand, QuadId};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::Context;
use crate::analysis::{Point, Points, Scope};

/// Points must be asked about in order. An entry whose scope has been left is never of use again, so
/// each key keeps only the latest.
pub(super) struct Numbering {
    values: FxHashMap<Op, (QuadId, Scope)>,
    /// Where each test is known to hold, and where to fail.
    tests: FxHashMap<(Cond, Operand, Operand), [Scope; 2]>,
}

impl Numbering {
    pub(super) fn new(body: &Body) -> Self {
        Self {
            values: FxHashMap::with_capacity_and_hasher(body.quad_count() / 3, FxBuildHasher),
            tests: FxHashMap::with_capacity_and_hasher(body.layout().len() / 2, FxBuildHasher),
        }
    }

    /// A completed quad that did the same as this one.
    #[inline]
    pub(super) fn earlier(
        &mut self,
        body: &Body,
        cx: &Context,
        points: &Points,
        (block, quad, point): (BlockId, QuadId, Point),
    ) -> Option<QuadId> {
        let op = &body[quad].op;
        let key = match *op {
            Op::Binary { op, lhs: lhs @ Operand::Reg(a), rhs: rhs @ Operand::Reg(b) }
                if op.is_commutative() && a > b && body.kind(a).is_integral() =>
            {
                Op::Binary { op, lhs: rhs, rhs: lhs }
            }
            Op::Unary { .. }
            | Op::Binary { .. }
            | Op::ArrayLength { .. }
            | Op::NullCheck { .. }
            | Op::BoundsCheck { .. }
            | Op::ZeroCheck { .. }
            | Op::SizeCheck { .. }
            | Op::StoreCheck { .. }
            | Op::Cast { .. }
            | Op::InstanceOf { .. }
            | Op::HasClass { .. }
            | Op::LoadConstant { constant: Loadable::Class(_) } => op.clone(),
            _ => return None,
        };
        match self.values.entry(key) {
            // An inlined quad may lack the access that the earlier one had.
            Entry::Occupied(known) if known.get().1.contains(point) => {
                (op.link().is_none() || cx.linked(body, quad).is_some()).then_some(known.get().0)
            }
            entry => {
                entry.insert_entry((quad, points.after(body, block, quad, point)));
                None
            }
        }
    }

    /// Where the branch that ends `block` goes, if the same test has been made.
    pub(super) fn outcome(
        &mut self,
        body: &Body,
        points: &Points,
        block: BlockId,
        point: Point,
    ) -> Option<BlockId> {
        let Op::Branch { cond, lhs, rhs, target } = body[body.last_quad(block)?].op else {
            return None;
        };
        let (next, opposite) = (body[block].next?, cond.negated(body.kind(lhs)));
        let (cond, successors) =
            if cond < opposite { (cond, [target, next]) } else { (opposite, [next, target]) };
        let entry = self.tests.entry((cond, lhs, rhs));
        if let Entry::Occupied(known) = &entry
            && let Some(side) = known.get().iter().position(|scope| scope.contains(point))
        {
            return Some(successors[side]);
        }
        entry.insert_entry(successors.map(|to| points.beyond(body, block, to)));
        None
    }
}
