//! Tidies the control flow graph: drops the handlers of quads that cannot throw, bypasses empty
//! blocks, and joins each block to a successor that only it leads to. No path gains a quad.

use quadra_ir::{BlockId, Body, EntityRef, Handlers, Op, QuadId};
use smallvec::SmallVec;

use crate::Context;
use crate::edit::Edits;

pub(crate) fn run(body: &mut Body, cx: &Context) -> bool {
    if body.layout().len() == 1 {
        return false;
    }
    let lost_edges = drop_idle_handlers(body, cx);
    if lost_edges {
        body.remove_unreachable_blocks();
    }
    lost_edges | join_blocks(body) | bypass_empty_blocks(body)
}

fn drop_idle_handlers(body: &mut Body, cx: &Context) -> bool {
    let last_quads = body.layout().iter().filter_map(|&block| body.last_quad(block));
    let is_idle = |&quad: &QuadId| {
        !body[quad].handlers.is_empty() && !cx.effects(body, quad).needs_handlers()
    };
    let idle: Vec<QuadId> = last_quads.filter(is_idle).collect();
    idle.iter().for_each(|&quad| body[quad].handlers = Handlers::NONE);
    !idle.is_empty()
}

fn join_blocks(body: &mut Body) -> bool {
    let mut is_joined = vec![false; body.block_bound()];
    for &block in body.layout() {
        if let Some(next) = body[block].next
            && body.last_quad(block).is_none_or(|last| !body[last].ends_block())
        {
            is_joined[next.index()] |= body.cfg().predecessors(next).len() == 1;
        }
    }
    if !is_joined.contains(&true) {
        return false;
    }
    body.layout_mut().retain(|block| !is_joined[block.index()]);
    let (mut edits, mut joined_to) = (Edits::default(), vec![None; body.block_bound()]);
    for index in 0..body.layout().len() {
        let block = body.layout()[index];
        while let Some(next) = body[block].next.filter(|next| is_joined[next.index()]) {
            for &phi in body.phis(next) {
                body[phi].op.for_each_operand(|only| edits.replace(body, phi, only));
            }
            let taken = std::mem::take(&mut body[next]);
            body[block].quads.extend(taken.quads);
            body[block].next = taken.next;
            joined_to[next.index()] = Some(block);
        }
    }
    // In one sweep, since a handler may have thousands of predecessors.
    for index in 0..body.layout().len() {
        body.edit_phis(body.layout()[index], |inputs| {
            inputs.iter_mut().for_each(|it| it.0 = joined_to[it.0.index()].unwrap_or(it.0));
        });
    }
    edits.apply(body);
    true
}

/// Works in either form.
pub(super) fn bypass_empty_blocks(body: &mut Body) -> bool {
    const MOST_ROUNDS: usize = 3;
    let mut changed = false;
    for _ in 0..MOST_ROUNDS {
        changed |= redirect_past_empty_blocks(body);
        if !drop_idle_branches(body) {
            break;
        }
        changed = true;
    }
    changed
}

/// Drops the branches that lead to one block either way.
fn drop_idle_branches(body: &mut Body) -> bool {
    let mut changed = false;
    for index in 0..body.layout().len() {
        let block = body.layout()[index];
        if let Some(last) = body.last_quad(block)
            && matches!(body[last].op, Op::Branch { target, .. } if body[block].next == Some(target))
        {
            body[block].quads.pop();
            changed = true;
        }
    }
    changed
}

fn redirect_past_empty_blocks(body: &mut Body) -> bool {
    // A cycle of empty blocks is an endless loop, and must stay one.
    const LONGEST_RUN: usize = 16;
    let is_empty = |body: &Body, block: BlockId| body[block].quads.is_empty();
    if !body.layout()[1..].iter().any(|&block| is_empty(body, block)) {
        return false;
    }
    let mut changed = false;
    for index in 0..body.layout().len() {
        let block = body.layout()[index];
        if index > 0 && is_empty(body, block) {
            continue;
        }
        for first in successors(body, block) {
            let run = std::iter::successors(Some(first), |&it| body[it].next).take(LONGEST_RUN);
            let Some(last) = run.take_while(|&it| is_empty(body, it)).last() else { continue };
            let Some(target) = body[last].next.filter(|&it| !is_empty(body, it)) else { continue };
            if adopt_inputs(body, target, last, block) {
                body.redirect(block, first, target);
                changed = true;
            }
        }
    }
    if changed {
        body.remove_unreachable_blocks();
    }
    changed
}

/// Gives `new` the inputs that `old` has in the phi quads of `block`, unless it has others there.
fn adopt_inputs(body: &mut Body, block: BlockId, old: BlockId, new: BlockId) -> bool {
    let from =
        |inputs: &[(BlockId, _)], source| inputs.iter().find(|it| it.0 == source).map(|it| it.1);
    let agrees = |&phi: &QuadId| match &body[phi].op {
        Op::Phi { inputs } => {
            from(inputs, new).is_none_or(|value| Some(value) == from(inputs, old))
        }
        _ => true,
    };
    let is_possible = body.phis(block).iter().all(agrees);
    if is_possible {
        body.edit_phis(block, |inputs| {
            let value = from(inputs, old).filter(|_| from(inputs, new).is_none());
            inputs.extend(value.map(|value| (new, value)));
        });
    }
    is_possible
}

fn successors(body: &Body, block: BlockId) -> SmallVec<BlockId, 4> {
    let mut successors = SmallVec::new();
    body.for_each_edge(block, |edge| successors.push(edge.to));
    successors.sort_unstable();
    successors.dedup();
    successors
}
