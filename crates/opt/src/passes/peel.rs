//! Peels the first iteration off a loop that repeats invariant work. What that iteration checked,
//! loaded, tested or initialized then dominates the loop, where other passes remove it.
//!
//! Unlike hoisting, this moves nothing: every path runs the same quads in the same order.

use quadra_alias::Exit;
use quadra_ir::{BlockId, Body, Effects, EntityRef, Loop, LoopId, Op, Operand, QuadId};

use super::growth::{Budget, size};
use crate::Context;
use crate::analysis::{Definitions, Frequencies, QuadEffects, has_cycle};
use crate::edit::Duplicate;

const LARGEST_LOOP: usize = 400;
/// The most quads that are copied for each one saved in an iteration.
const COPIED_FOR_EACH_SAVED: usize = 30;
const FEWEST_TRIPS: f32 = 2.0;
/// A loop that is seldom reached is not worth its copy.
const FEWEST_RUNS: f32 = 0.5;

pub(crate) fn run(body: &mut Body, cx: &Context) -> bool {
    if !has_cycle(body) {
        return false;
    }
    let (frequencies, definitions) = (Frequencies::new(body), Definitions::new(body));
    let (loops, effects) = (body.loops().clone(), QuadEffects::new(body, cx));
    let mut is_invariant = vec![None; body.reg_bound()];
    let saving = |(id, it): (LoopId, &Loop)| match frequencies.trips(it.header) >= FEWEST_TRIPS {
        true if size(body, &it.blocks) <= LARGEST_LOOP
            && frequencies.of(it.header) >= FEWEST_RUNS =>
        {
            saving(body, cx, id, (&definitions, &effects), &mut is_invariant)
        }
        _ => 0,
    };
    let savings: Vec<_> = loops.iter().map(saving).collect();
    // Copies of inner loops belong to the loops around them.
    let mut members: Vec<Vec<BlockId>> = loops.iter().map(|it| it.1.blocks.clone()).collect();
    let (mut budget, mut changed) = (Budget::of(body), false);
    for (id, &Loop { header, .. }) in loops.iter() {
        let blocks = std::mem::take(&mut members[id.index()]);
        let size = size(body, &blocks);
        if size > LARGEST_LOOP.min(savings[id.index()] * COPIED_FOR_EACH_SAVED)
            || size == 0
            || !budget.spend(size)
        {
            continue;
        }
        // The original blocks are the first iteration, so the edges into the loop stay as they are.
        let duplicate = Duplicate::new(body, &blocks);
        blocks.iter().for_each(|&block| body.redirect(block, header, duplicate.of(header)));
        for outer in loops.around(header).skip(1) {
            members[outer.index()].extend(blocks.iter().map(|&block| duplicate.of(block)));
        }
        changed = true;
    }
    if changed {
        Duplicate::settle(body);
    }
    changed
}

/// About how many quads that every iteration runs would go.
fn saving(
    body: &Body,
    cx: &Context,
    id: LoopId,
    (definitions, effects): (&Definitions, &QuadEffects),
    invariant_in: &mut [Option<LoopId>],
) -> usize {
    let (loops, this) = (body.loops(), &body.loops()[id]);
    let always_runs =
        |block: &&BlockId| this.latches.iter().all(|&it| body.dominators().dominates(**block, it));
    let spine = this.blocks.iter().filter(always_runs).flat_map(|&block| &body[block].quads);
    let accesses = cx.aliasing().accesses(body);
    let is_thorough = cx.is_in_small_application(body.method());
    let clobbers = |quad: QuadId| {
        body[quad].op.own_effects().intersects(Effects::CALLS | Effects::SYNCHRONIZES)
            && (!is_thorough || accesses.summary(quad, Exit::Normal).is_opaque())
    };
    let keeps_loads = !spine.clone().any(|&quad| clobbers(quad));
    let mut saved = 0;
    for &quad in spine {
        let (op, mut is_invariant) = (&body[quad].op, true);
        op.for_each_use(|reg| {
            is_invariant &= invariant_in[reg.index()] == Some(id)
                || definitions.place(reg).is_none_or(|place| !loops.contains(id, place.1));
        });
        let is_carried = |value: Operand| {
            definitions
                .place(value)
                .is_some_and(|it| it.1 == this.header && matches!(body[it.0].op, Op::Phi { .. }))
        };
        let own = op.own_effects();
        is_invariant &= own.is_empty()
            || own == Effects::THROWS
            || own == Effects::JUMPS
            || own == Effects::READS && (keeps_loads || cx.facts_of_load(body, quad).is_stable);
        let initializes =
            effects[quad].contains(Effects::INITIALIZES) && !own.contains(Effects::CALLS);
        saved += usize::from(
            is_invariant
                || initializes
                || matches!(*op, Op::NullCheck { value } if is_carried(value)),
        );
        if let Some(result) = body[quad].result.filter(|_| is_invariant) {
            invariant_in[result.index()] = Some(id);
        }
    }
    saved
}
