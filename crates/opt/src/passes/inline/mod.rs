//! Inlines calls, the busiest first, within a size budget.
//!
//! A virtual call is inlined outright where its target is certain, and otherwise behind a test of the
//! receiver's exact class, with the call as the fallback. Inlined quads keep their origins, so stack
//! traces and access checks are as before, and a static call leaves an `init_class` quad behind.
//! Synchronized, caller-sensitive and native methods are never inlined.

mod guess;
mod policy;
mod splice;
mod targets;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use quadra_ir::{BlockId, Body, CallKind, ClassId, EntityRef, Op, Operand, QuadId};
use rustc_hash::FxHashMap;

use self::policy::Policy;
use self::splice::Site;
use self::targets::{Dispatch, Receivers, Target};
use super::boxes::boxed_value;
use crate::Context;
use crate::analysis::{Frequencies, fallback};

/// Leaves boxing alone, for the pass `boxes`.
pub(crate) fn run(body: &mut Body, cx: &Context) -> bool {
    inline(body, cx, false)
}

/// Inlines only the calls that box a primitive, and their constructors.
pub(crate) fn run_on_boxes(body: &mut Body, cx: &Context) -> bool {
    inline(body, cx, true)
}

fn inline(body: &mut Body, cx: &Context, boxes: bool) -> bool {
    let old_frames = body.frames().len();
    let is_wanted = |body: &Body, quad: QuadId| {
        let is_in_new_box = || boxes && body[quad].origin.frame.index() >= old_frames;
        matches!(body[quad].op, Op::Call { .. })
            && (boxed_value(body, cx, quad).is_some() == boxes || is_in_new_box())
    };
    if !cx.sees_callees || !body.quads().any(|quad| is_wanted(body, quad)) {
        return false;
    }
    let (frequencies, policy) = (Frequencies::new(body), Policy::new(body, cx));
    let mut blocks = body.layout().to_vec();
    let fallbacks: Vec<_> = blocks.iter().filter_map(|&block| fallback(body, block)).collect();
    blocks.retain(|&block| !frequencies.ends_in_throw(block) && !fallbacks.contains(&block));
    let blocks: Vec<_> =
        blocks.into_iter().map(|it| (it, policy.entry_runs() * frequencies.of(it))).collect();
    let receivers = Receivers::new(
        body,
        cx,
        blocks.iter().filter(|it| !boxes && policy.is_warm(it.1)).copied(),
    );
    let mut inliner =
        Inliner { cx, policy, receivers, pending: BinaryHeap::new(), these: FxHashMap::default() };
    blocks.into_iter().for_each(|(block, runs)| inliner.add(block, runs, None));

    let mut changed = false;
    while let Some((runs, Reverse(block))) = inliner.pending.pop() {
        let mut positions = 0..body[block].quads.len();
        changed |= positions.any(|position| {
            let site = (block, position, f32::from_bits(runs));
            is_wanted(body, body[block].quads[position])
                && inliner.inline_call(body, site).is_some()
        });
    }
    if changed {
        body.remove_unreachable_blocks();
    }
    changed
}

struct Inliner<'a> {
    cx: &'a Context<'a>,
    policy: Policy<'a>,
    receivers: Receivers,
    /// The blocks whose calls are still to be looked at, by the bits of how often they run, which
    /// are ordered as the numbers are.
    pending: BinaryHeap<(u32, Reverse<BlockId>)>,
    /// For a block of an inlined method, its receiver and that receiver's class, if it is known.
    these: FxHashMap<BlockId, (Operand, ClassId)>,
}

impl Inliner<'_> {
    fn add(&mut self, block: BlockId, runs: f32, this: Option<(Operand, ClassId)>) {
        if self.policy.is_warm(runs) {
            self.pending.push((runs.to_bits(), Reverse(block)));
            self.these.extend(this.map(|this| (block, this)));
        }
    }

    fn inline_call(
        &mut self,
        body: &mut Body,
        (block, position, runs): (BlockId, usize, f32),
    ) -> Option<()> {
        let (call, this) = (body[block].quads[position], self.these.get(&block).copied());
        let Op::Call { kind, ref args, .. } = body[call].op else { return None };
        let receiver = args.first().copied().filter(|_| kind != CallKind::Static);
        let known = this.filter(|this| Some(this.0) == receiver).map(|this| this.1);
        let Dispatch { targets, is_certain } =
            self.receivers.dispatch(body, self.cx, call, known)?;
        let runs_each = runs / targets.len() as f32;
        let admitted = |target: Target| {
            Some((
                target.class,
                self.policy.admit(body, call, target.method, runs_each, is_certain)?,
            ))
        };
        let callees: Vec<_> = targets.into_iter().filter_map(admitted).collect();
        if callees.is_empty() {
            return None;
        }
        let mut site = Site::open(body, block, position, is_certain);
        for (class, callee) in callees {
            for (original, copy) in
                site.add(body, self.cx, &callee.body, class.filter(|_| !is_certain))
            {
                if !callee.frequencies.ends_in_throw(original) {
                    self.add(
                        copy,
                        runs_each * callee.frequencies.of(original),
                        receiver.zip(class),
                    );
                }
            }
        }
        self.add(site.close(body), runs, this);
        Some(())
    }
}
