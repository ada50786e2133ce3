//! Takes the calls for wrongly guessed classes out of loops.
//!
//! Such a call leaves the largest loop around it that is worth copying, finishes its iteration in a
//! copy, and enters the loop anew. So the loop itself has no unknown call there, and its guards can
//! be peeled like any other exit. Every path runs the same quads as before.

use quadra_ir::{BlockId, Body, EntityRef, Loop, Op};

use super::growth::{Budget, size};
use crate::Context;
use crate::analysis::{fallback, has_cycle};
use crate::edit::Duplicate;

const LARGEST_LOOP: usize = 400;

pub(crate) fn run(body: &mut Body, _: &Context) -> bool {
    if !body.layout().iter().any(|&block| fallback(body, block).is_some()) || !has_cycle(body) {
        return false;
    }
    let (loops, mut budget) = (body.loops(), Budget::of(body));
    let mut is_chosen = vec![false; loops.iter().count()];
    let mut chosen = Vec::new();
    for (id, it) in loops.iter().rev() {
        let size = size(body, &it.blocks);
        if size > LARGEST_LOOP || loops.around(it.header).any(|outer| is_chosen[outer.index()]) {
            continue;
        }
        let guards = it.blocks.iter().filter_map(|&block| Some((block, fallback(body, block)?)));
        let guards: Vec<_> =
            guards.filter(|guard| loops.contains(id, guard.1) && guard.1 != it.header).collect();
        if !guards.is_empty() && budget.spend(size) {
            is_chosen[id.index()] = true;
            chosen.push((it.clone(), guards));
        }
    }
    chosen.iter().for_each(|(it, guards)| separate(body, it, guards));
    if !chosen.is_empty() {
        Duplicate::settle(body);
    }
    !chosen.is_empty()
}

/// The copy becomes the loop. Of the original, only the header's phi quads and the ways from the
/// fallbacks back to them stay reachable.
fn separate(
    body: &mut Body,
    &Loop { header, ref blocks, .. }: &Loop,
    guards: &[(BlockId, BlockId)],
) {
    let duplicate = Duplicate::new(body, blocks);
    for &(guard, failed) in guards {
        body.redirect(duplicate.of(guard), duplicate.of(failed), failed);
    }
    let (inner, phis) = (duplicate.of(header), body.phis(header).len());
    body[header].quads.truncate(phis);
    body[header].next = Some(inner);
    for position in 0..phis {
        let quad = body[inner].quads[position];
        let quad = &mut body[quad];
        if let (Some(result), Op::Phi { inputs }) = (quad.result, &mut quad.op) {
            inputs.retain(|input| input.0 != header);
            inputs.push((header, result.into()));
        }
    }
}
