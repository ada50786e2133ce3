//! Replaces phi quads by moves on the edges.

use quadra_ir::{BlockId, Body, EntityRef, Form, Op, Operand, Origin, Quad, Reg};
use rustc_hash::FxHashMap;

use super::coalesce::coalesce;

/// Moves that happen all at once.
type Copies = Vec<(Reg, Operand, Origin)>;

/// Leaves the body canonical, but for its layout: follow with [`Body::place_jumps`].
pub(crate) fn remove_phis(body: &mut Body) {
    let joins: Vec<_> =
        body.layout().iter().copied().filter(|&it| !body.phis(it).is_empty()).collect();
    if !joins.is_empty() {
        share_registers(body);
        let mut copies = vec![Copies::new(); body.block_bound()];
        let mut edges = Vec::new();
        for &join in &joins {
            for phi in body.phis(join).iter().map(|&id| &body[id]) {
                let (Some(result), Op::Phi { inputs }) = (phi.result, &phi.op) else { continue };
                for &(from, input) in inputs.iter().filter(|input| input.1 != result.into()) {
                    copies[from.index()].push((result, input, phi.origin));
                }
            }
            for &from in body.cfg().predecessors(join) {
                let copies = std::mem::take(&mut copies[from.index()]);
                edges.extend((!copies.is_empty()).then_some((from, join, copies)));
            }
        }
        body.retain_quads(|_, quad| !matches!(quad.op, Op::Phi { .. }));
        place_copies(body, edges);
    }
    body.set_form(Form::Canonical);
}

fn share_registers(body: &mut Body) {
    let leaders = coalesce(body);
    for id in body.quads().collect::<Vec<_>>() {
        body.set_result(id, body[id].result.map(|reg| leaders[reg.index()]));
        body.edit_operands(id, |operand| {
            if let Operand::Reg(reg) = operand {
                *reg = leaders[reg.index()];
            }
        });
    }
}

/// Edges with the same copies share one block: a handler may have thousands.
fn place_copies(body: &mut Body, edges: Vec<(BlockId, BlockId, Copies)>) {
    let mut shared = FxHashMap::default();
    for (from, to, copies) in edges {
        if body.last_quad(from).is_none_or(|last| !body[last].ends_block()) {
            append_moves(body, from, copies);
            continue;
        }
        let holder = *shared.entry((to, copies)).or_insert_with_key(|(_, copies)| {
            let holder = body.add_block();
            body[holder].next = Some(to);
            append_moves(body, holder, copies.clone());
            holder
        });
        body.redirect(from, to, holder);
    }
}

/// Orders the copies so that none overwrites what another has yet to read.
fn append_moves(body: &mut Body, block: BlockId, mut copies: Copies) {
    while let Some(&(first, _, origin)) = copies.first() {
        let is_free = |copy: &(Reg, _, _)| copies.iter().all(|other| other.1 != copy.0.into());
        let (result, value, origin) = match copies.iter().position(is_free) {
            Some(index) => copies.remove(index),
            None => {
                let saved = body.add_reg(body.kind(first), None);
                copies
                    .iter_mut()
                    .filter(|it| it.1 == first.into())
                    .for_each(|it| it.1 = saved.into());
                (saved, first.into(), origin)
            }
        };
        body.push(block, Quad::new(Some(result), Op::Move { value }, origin));
    }
}
