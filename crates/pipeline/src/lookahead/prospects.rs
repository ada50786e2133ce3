//! What one body is likely to call, from any point in it.

use std::collections::VecDeque;
use std::sync::Arc;

use quadra_ir::{BlockId, Body, EntityRef, Link, Op, QuadId};
use quadra_opt::analysis::Frequencies;

/// How far to look from a point, of which a long method may have thousands.
const MOST_LINKS: usize = 200;
const MOST_BLOCKS: usize = 300;

/// The quads of a body that may run a method, with their chances.
pub(super) struct Prospects {
    body: Arc<Body>,
    /// For each block, the chance that a call of the body runs it.
    chances: Vec<f32>,
}

impl Prospects {
    pub(super) fn new(body: Arc<Body>) -> Self {
        let mut chances = vec![1.0; body.block_bound()];
        if body.layout().len() > 1 {
            let (frequencies, loops) = (Frequencies::new(&body), body.loops());
            for &block in body.layout() {
                let trips: f32 =
                    loops.around(block).map(|it| frequencies.trips(loops[it].header)).product();
                // A branch in a loop gets many tries, but tends to go the same way in each.
                chances[block.index()] = (frequencies.of(block) / trips.sqrt()).min(1.0);
            }
        }
        Self { body, chances }
    }

    /// What the body may call once it is entered.
    pub(super) fn on_entry(&self) -> Vec<(Link, f32)> {
        let blocks = self.body.cfg().reverse_postorder().iter();
        blocks.flat_map(|&it| self.links(&self.body[it].quads, self.chances[it.index()])).collect()
    }

    /// What the body may still call when it is at `quad`.
    pub(super) fn after(&self, quad: QuadId) -> Vec<(Link, f32)> {
        let body = &*self.body;
        let place =
            |&block: &BlockId| Some((block, body[block].quads.iter().position(|&it| it == quad)?));
        let Some((start, position)) = body.layout().iter().find_map(place) else {
            return Vec::new();
        };
        // The quad itself may have yet to make its call, after an initializer.
        let mut links: Vec<_> =
            self.links(&body[start].quads[position..], 1.0).take(MOST_LINKS).collect();
        let (mut is_seen, mut pending) = (vec![false; body.block_bound()], VecDeque::from([start]));
        is_seen[start.index()] = true;
        for _ in 0..MOST_BLOCKS {
            let Some(block) = pending.pop_front() else { break };
            for &next in body.cfg().successors(block) {
                if !std::mem::replace(&mut is_seen[next.index()], true) {
                    pending.push_back(next);
                    let more = self.links(&body[next].quads, self.chance_after(start, next));
                    links.extend(more.take(MOST_LINKS - links.len()));
                }
            }
        }
        links
    }

    /// The chance of `block`, given that control has passed all that dominates `start`.
    fn chance_after(&self, start: BlockId, block: BlockId) -> f32 {
        let dominators = self.body.dominators();
        let mut passed = std::iter::successors(Some(start), |&it| dominators.parent(it));
        let fork = passed.find(|&it| dominators.dominates(it, block)).unwrap_or(start);
        (self.chances[block.index()] / self.chances[fork.index()].max(f32::MIN_POSITIVE)).min(1.0)
    }

    fn links(&self, quads: &[QuadId], chance: f32) -> impl Iterator<Item = (Link, f32)> {
        let runs_code = |op: &&Op| op.triggers_initialization() || matches!(op, Op::Call { .. });
        let ops = quads.iter().map(|&quad| &self.body[quad].op).filter(runs_code);
        ops.filter_map(move |op| Some((op.link()?, chance)))
    }
}
