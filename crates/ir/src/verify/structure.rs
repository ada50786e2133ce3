//! The rules about blocks, edges, phi quads and `catch`.

use std::mem::replace;

use cranelift_entity::EntityRef;

use super::{Checked, Culprit};
use crate::{BlockId, Body, Form, Op, QuadId, Reg};

/// Checks what even the printer relies on: that every id is in range and placed once.
pub(super) fn check_ids(body: &Body) -> Result<(), String> {
    let place =
        |seen: &mut [bool], index: usize| seen.get_mut(index).is_some_and(|it| !replace(it, true));
    let mut blocks = vec![false; body.block_bound()];
    if body.layout().is_empty() || !body.layout().iter().all(|it| place(&mut blocks, it.index())) {
        return Err("the layout is empty, or has an unknown or repeated block".into());
    }
    let is_reg = |reg: Reg| reg.index() < body.reg_bound();
    if !body.params().iter().copied().all(is_reg) {
        return Err("a parameter is not a register of this body".into());
    }
    let mut quads = vec![false; body.quad_bound()];
    for id in body.quads() {
        if !place(&mut quads, id.index()) {
            return Err(format!("quad {} is unknown, or placed twice", id.index()));
        }
        let quad = &body[id];
        let mut is_known =
            quad.result.is_none_or(is_reg) && quad.origin.frame.index() < body.frames().len();
        quad.op.for_each_use(|reg| is_known &= is_reg(reg));
        if !is_known {
            return Err(format!("quad {} has a register or frame of another body", id.index()));
        }
    }
    Ok(())
}

pub(super) fn check(body: &Body) -> Checked {
    let mut is_target = vec![false; body.block_bound()];
    body.layout()[1..].iter().for_each(|block| is_target[block.index()] = true);
    let mut catches = Vec::new();
    for (position, &block) in body.layout().iter().enumerate() {
        let quads = &body[block].quads;
        for (index, &id) in quads.iter().enumerate() {
            check_quad(body, block, index, id)?;
            if matches!(body[id].op, Op::Catch) {
                catches.push((block, index));
            }
        }
        let culprit = quads.last().map_or(Culprit::Block(block), |&last| Culprit::Quad(last));
        let falls = quads.last().is_none_or(|&last| body[last].op.falls_through());
        let next = body[block].next;
        culprit.require(next.is_some() || !falls, "control falls out of the body here")?;
        culprit
            .require(next.is_none() || falls, "the block has a `next` that control cannot reach")?;
        let mut stays_inside = true;
        body.for_each_edge(block, |edge| {
            stays_inside &= is_target.get(edge.to.index()) == Some(&true)
        });
        culprit.require(stays_inside, "an edge leads to the entry or out of the layout")?;
        let is_adjacent = next.is_none_or(|next| body.layout().get(position + 1) == Some(&next));
        let may_fall = is_adjacent || body.form() == Form::Ssa;
        culprit.require(may_fall, "control falls into a block that is not next in the layout")?;
    }
    if body.form() == Form::Ssa {
        check_phi_inputs(body)?;
    }
    check_catches(body, &catches)
}

fn check_quad(body: &Body, block: BlockId, index: usize, id: QuadId) -> Checked {
    let (quad, quads, culprit) = (&body[id], &body[block].quads, Culprit::Quad(id));
    let is_last = index + 1 == quads.len();
    culprit.require(is_last || !quad.ends_block(), "it must be the last of its block")?;
    culprit.require(
        quad.handlers.is_empty() || quad.op.may_throw(),
        "it has handlers but cannot throw",
    )?;
    match &quad.op {
        Op::Phi { .. } => {
            culprit.require(body.form() == Form::Ssa, "only SSA form has phi quads")?;
            let is_leading = index == 0 || matches!(body[quads[index - 1]].op, Op::Phi { .. });
            culprit.require(is_leading && block != body.entry(), "it is not at the start of a join")
        }
        Op::Switch { cases, .. } => {
            culprit.require(cases.is_sorted_by(|a, b| a.0 < b.0), "its keys do not ascend")
        }
        _ => Ok(()),
    }
}

fn check_phi_inputs(body: &Body) -> Checked {
    for &block in body.layout().iter().filter(|&&block| !body.phis(block).is_empty()) {
        let mut predecessors = body.cfg().predecessors(block).to_vec();
        predecessors.sort_unstable();
        for &id in body.phis(block) {
            let Op::Phi { inputs } = &body[id].op else { continue };
            let mut sources: Vec<_> = inputs.iter().map(|input| input.0).collect();
            sources.sort_unstable();
            Culprit::Quad(id)
                .require(sources == predecessors, "it needs one input for each predecessor")?;
        }
    }
    Ok(())
}

/// Walks back from each `catch`, at a position in a block, to the exception edges that feed it.
fn check_catches(body: &Body, catches: &[(BlockId, usize)]) -> Checked {
    let mut is_walked = vec![false; if catches.is_empty() { 0 } else { body.block_bound() }];
    for &(start, position) in catches.iter().filter(|it| body.cfg().is_reachable(it.0)) {
        let culprit = Culprit::Quad(body[start].quads[position]);
        let mut pending = vec![(start, position)];
        while let Some((block, end)) = pending.pop() {
            let is_quiet = body[block].quads[..end].iter().all(|&id| !body[id].op.may_throw());
            let is_fed = is_quiet && block != body.entry();
            culprit.require(is_fed, "a path reaches it with no exception just caught")?;
            for &source in body.cfg().predecessors(block) {
                let throws = body.last_quad(source).is_some_and(|it| !body[it].handlers.is_empty());
                let is_normal = !throws || body[source].next == Some(block);
                if is_normal
                    && body.cfg().is_reachable(source)
                    && !replace(&mut is_walked[source.index()], true)
                {
                    pending.push((source, body[source].quads.len()));
                }
            }
        }
    }
    Ok(())
}
