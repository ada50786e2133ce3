//! Exact counts of every quad, from counts of entries, taken jumps and exceptions alone.
//!
//! What arrives at a quad leaves it again: by a jump, by an exception, or into the next quad.

use quadra_ir::{BlockId, QuadId};

use super::{Code, Lowered, Phase, Point};
use crate::exec::{Pc, control};

/// For each position, how often control came other than from the quad before, and how often it did
/// not go on to the quad after.
#[derive(Clone, Default)]
pub(super) struct Flow(Vec<(i64, i64)>);

impl Flow {
    fn at(&mut self, position: u32) -> &mut (i64, i64) {
        let position = position as usize;
        if self.0.len() <= position {
            self.0.resize(position + 1, (0, 0));
        }
        &mut self.0[position]
    }

    fn stop(&mut self, point: Point) {
        match point.phase {
            Phase::Before => self.at(point.position).0 -= 1,
            Phase::During | Phase::Calling => self.at(point.position).1 += 1,
        }
    }
}

impl Lowered {
    /// Notes that an exception has taken a frame away from `point`.
    pub(crate) fn count_throw(&self, point: Point) {
        self.flow.borrow_mut().stop(point);
    }
}

impl Code {
    /// Notes that an exception arrives at a handler, and gives the handler's first instruction.
    pub(crate) fn count_catch(&self, lowered: &Lowered, handler: BlockId) -> Pc {
        let position = lowered.block_start(handler);
        lowered.flow.borrow_mut().at(position).0 += 1;
        self.start().plus(lowered.first_instrs[position as usize] as usize)
    }

    /// Visits each quad with how often it ran, given the points of the frames that still run it.
    pub(crate) fn for_each_count(&self, active: &[Point], mut visit: impl FnMut(QuadId, u64)) {
        let Some(lowered) = self.lowered() else { return };
        let mut flow = lowered.flow.borrow().clone();
        flow.at(lowered.quads.len() as u32);
        flow.at(0).0 += self.entries.get() as i64;
        active.iter().for_each(|&point| flow.stop(point));
        for &(index, target) in &lowered.jumps {
            let taken = control::times_taken(self.instrs[index as usize].get()) as i64;
            flow.at(lowered.spans[index as usize].positions.end - 1).1 += taken;
            flow.at(target).0 += taken;
        }
        let mut falling = 0;
        for (&quad, (arrived, left)) in lowered.quads.iter().zip(flow.0) {
            let count = falling + arrived;
            visit(quad, count as u64);
            falling = if lowered.body[quad].op.falls_through() { count - left } else { 0 };
        }
    }
}
