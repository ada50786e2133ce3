//! How often each block is likely to run, from the shape of the code alone.
//!
//! Branches get probabilities by a few rules of thumb, and each loop a trip count from the chance
//! of reaching its back edges, after Wu and Larus. Only choices rest on this, never correctness.

use std::ops::Range;

use quadra_ir::{BlockId, Body, Cond, EntityRef, Kind, Op};

/// The chance of an exception edge, or of a path that can only end in a throw.
const THROWS: f32 = 0.001;
/// The chance that the inliner guessed a receiver's class wrongly.
const WRONG_GUESS: f32 = 0.02;
const LEAVES_LOOP: f32 = 0.1;
const REFERENCES_EQUAL: f32 = 0.3;
const MOST_TRIPS: f32 = 10.0;
const WIDE_SWITCH: usize = 16;
const TRIPS_FOR_EACH_CASE: f32 = 4.0;
const MOST_RUNS: f32 = 1e12;

/// Estimates for one entry to a body, in either form.
#[derive(Clone, Debug)]
pub struct Frequencies {
    blocks: Vec<Estimate>,
    chances: Vec<(BlockId, f32)>,
}

#[derive(Clone, Debug, Default)]
struct Estimate {
    runs: f32,
    /// For a loop's header, its runs for each entry to the loop.
    trips: f32,
    ends_in_throw: bool,
    chances: Range<u32>,
}

impl Frequencies {
    /// Makes the estimates.
    pub fn new(body: &Body) -> Self {
        let blocks = vec![Estimate { trips: 1.0, ..Estimate::default() }; body.block_bound()];
        let mut this = Self { blocks, chances: Vec::with_capacity(body.layout().len() * 2) };
        let order = body.cfg().reverse_postorder();
        for &block in order.iter().rev() {
            this.weigh_edges(body, block);
        }
        if has_cycle(body) {
            for (id, inner) in body.loops().iter() {
                let again = this.spread(body, &inner.blocks);
                let trips = 1.0 / (1.0 - again).max(1.0 / MOST_TRIPS);
                // A loop round a wide switch is an interpreter or a scanner, and visits many cases.
                let own = inner.blocks.iter().filter(|&&it| body.loops().innermost(it) == Some(id));
                let cases = own.map(|&it| body.cfg().successors(it).len()).max().unwrap_or(0);
                let is_wide = cases >= WIDE_SWITCH;
                this.blocks[inner.header.index()].trips =
                    if is_wide { trips.max(cases as f32 * TRIPS_FOR_EACH_CASE) } else { trips };
            }
        }
        this.spread(body, order);
        this
    }

    /// How often `block` runs.
    #[inline]
    pub fn of(&self, block: BlockId) -> f32 {
        self.blocks[block.index()].runs
    }

    /// How often control passes from one block to another.
    pub fn of_edge(&self, from: BlockId, to: BlockId) -> f32 {
        self.chances_from(from).iter().find(|it| it.0 == to).map_or(0.0, |it| it.1 * self.of(from))
    }

    /// How often a loop's header runs for each entry to the loop.
    pub fn trips(&self, header: BlockId) -> f32 {
        self.blocks[header.index()].trips
    }

    /// Whether every path from `block` ends in a throw.
    pub fn ends_in_throw(&self, block: BlockId) -> bool {
        self.blocks[block.index()].ends_in_throw
    }

    fn chances_from(&self, block: BlockId) -> &[(BlockId, f32)] {
        let Range { start, end } = self.blocks[block.index()].chances;
        &self.chances[start as usize..end as usize]
    }

    fn weigh_edges(&mut self, body: &Body, block: BlockId) {
        let (start, successors) = (self.chances.len(), body.cfg().successors(block));
        let last = body.last_quad(block).map(|last| &body[last].op);
        let jump = match (last, body[block].next) {
            (Some(&Op::Branch { target, .. }), Some(next)) if target != next => {
                Some((target, self.chance_of_jump(body, block, target, next)))
            }
            _ => None,
        };
        let weight = |to: BlockId| match (last, body[block].next) {
            _ if let Some((target, taken)) = jump => {
                if to == target {
                    taken
                } else {
                    1.0 - taken
                }
            }
            (Some(Op::Switch { .. }), _) if self.ends_in_throw(to) => THROWS,
            (Some(Op::Switch { .. }), _) => 1.0 / successors.len() as f32,
            (Some(Op::Goto { .. }), _) => 1.0,
            (_, next) if next == Some(to) => 1.0,
            _ => THROWS,
        };
        let chances: smallvec::SmallVec<_, 4> =
            successors.iter().map(|&to| (to, weight(to))).collect();
        self.chances.extend(chances);
        let ends_in_throw = match last {
            Some(Op::Throw { .. }) => true,
            Some(Op::Return { .. }) => false,
            Some(op) if op.is_terminator() => successors.iter().all(|&to| self.ends_in_throw(to)),
            _ => body[block].next.is_some_and(|next| self.ends_in_throw(next)),
        };
        let estimate = &mut self.blocks[block.index()];
        estimate.ends_in_throw = ends_in_throw;
        estimate.chances = start as u32..self.chances.len() as u32;
    }

    fn chance_of_jump(&self, body: &Body, block: BlockId, target: BlockId, next: BlockId) -> f32 {
        let rule = |is_unlikely: &dyn Fn(BlockId) -> bool, chance: f32| {
            let jumps_seldom = is_unlikely(target);
            (jumps_seldom != is_unlikely(next)).then_some(if jumps_seldom {
                chance
            } else {
                1.0 - chance
            })
        };
        let by_guess = || fallback(body, block).and_then(|it| rule(&|to| to == it, WRONG_GUESS));
        let by_loop = || {
            let inner = body.loops().innermost(block)?;
            rule(&|to| !body.loops().contains(inner, to), LEAVES_LOOP)
        };
        let by_test = || match body[body.last_quad(block)?].op {
            Op::Branch { cond, lhs, .. } if body.kind(lhs) == Kind::Ref => {
                Some(if cond == Cond::Eq { REFERENCES_EQUAL } else { 1.0 - REFERENCES_EQUAL })
            }
            _ => None,
        };
        rule(&|to| self.ends_in_throw(to), THROWS)
            .or_else(by_guess)
            .or_else(by_loop)
            .or_else(by_test)
            .unwrap_or(0.5)
    }

    /// Enters the first of `blocks` once, and gives the chance of coming back to it.
    fn spread(&mut self, body: &Body, blocks: &[BlockId]) -> f32 {
        blocks.iter().for_each(|block| self.blocks[block.index()].runs = 0.0);
        self.blocks[blocks[0].index()].runs = 1.0;
        let (cfg, mut again) = (body.cfg(), 0.0);
        for &block in blocks {
            let estimate = &mut self.blocks[block.index()];
            estimate.runs = (estimate.runs * estimate.trips).min(MOST_RUNS);
            let runs = estimate.runs;
            for index in estimate.chances.clone() {
                let (to, chance) = self.chances[index as usize];
                if cfg.rank(to) > cfg.rank(block) {
                    self.blocks[to.index()].runs += runs * chance;
                } else if to == blocks[0] {
                    again += runs * chance;
                }
            }
        }
        again
    }
}

/// Whether the body may have a loop. It is quicker than asking for the loops.
pub(crate) fn has_cycle(body: &Body) -> bool {
    let cfg = body.cfg();
    let retreats =
        |&from: &BlockId| cfg.successors(from).iter().any(|&to| cfg.rank(to) <= cfg.rank(from));
    cfg.reverse_postorder().iter().any(retreats)
}

/// If `block` ends in the test of a guessed class, the block with the call for a wrong guess.
pub(crate) fn fallback(body: &Body, block: BlockId) -> Option<BlockId> {
    let &[.., test, last] = &body[block].quads[..] else { return None };
    let Op::Branch { cond, lhs, target, .. } = body[last].op else { return None };
    if !matches!(body[test].op, Op::HasClass { .. }) || body[test].result != lhs.reg() {
        return None;
    }
    let failed = if cond == Cond::Eq { target } else { body[block].next? };
    let run = std::iter::successors(Some(failed), |&block| body[block].next).take(4);
    let mut ops = run.flat_map(|block| &body[block].quads).map(|&quad| &body[quad].op);
    let first = ops.find(|op| {
        !matches!(op, Op::Phi { .. } | Op::Move { .. } | Op::Cast { .. } | Op::NullCheck { .. })
    })?;
    matches!(first, Op::Call { .. }).then_some(failed)
}
