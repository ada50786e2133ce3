//! Loop-invariant code motion, for computations that cannot fail wherever they run. Each moves to
//! just before its loop, if it is likely to run less often there. Checks and loads never move: `peel`
//! deals with them.

use quadra_ir::{BinaryOp, BlockId, Body, Const, EntityRef, Op, Operand, QuadId};

use crate::Context;
use crate::analysis::{Definitions, Frequencies, has_cycle};
use crate::edit::gather_edges;

/// How many times as often a quad must run inside the loop.
const LEAST_GAIN: f32 = 2.0;

pub(crate) fn run(body: &mut Body, _: &Context) -> bool {
    if !has_cycle(body) {
        return false;
    }
    let (definitions, loops) = (Definitions::new(body), body.loops());
    let frequencies = std::cell::LazyCell::new(|| Frequencies::new(body));
    let mut is_hoisted = vec![false; body.quad_bound()];
    let mut moves: Vec<(BlockId, Vec<BlockId>, Vec<QuadId>)> = Vec::new();
    for (id, it) in loops.iter().rev() {
        let mut hoisted = Vec::new();
        let entries = || frequencies.of(it.header) / frequencies.trips(it.header);
        for &block in &it.blocks {
            for &quad in &body[block].quads {
                let mut is_invariant = !is_hoisted[quad.index()] && cannot_fail(body, quad);
                body[quad].op.for_each_use(|reg| {
                    let is_outside = |(quad, home): (QuadId, _)| {
                        is_hoisted[quad.index()] || !loops.contains(id, home)
                    };
                    is_invariant = is_invariant && definitions.place(reg).is_none_or(is_outside);
                });
                if is_invariant && frequencies.of(block) >= LEAST_GAIN * entries() {
                    is_hoisted[quad.index()] = true;
                    hoisted.push(quad);
                }
            }
        }
        if !hoisted.is_empty() {
            let mut sources = body.cfg().predecessors(it.header).to_vec();
            sources.retain(|source| !it.latches.contains(source));
            moves.push((it.header, sources, hoisted));
        }
    }
    drop(frequencies);
    let changed = body.retain_quads(|quad, _| !is_hoisted[quad.index()]);
    for (header, sources, hoisted) in moves {
        let before = gather_edges(body, &sources, header);
        body[before].quads.extend(hoisted);
    }
    changed
}

fn cannot_fail(body: &Body, quad: QuadId) -> bool {
    match body[quad].op {
        Op::Binary { op: BinaryOp::Div | BinaryOp::Rem, rhs, .. }
            if body.kind(rhs).is_integral() =>
        {
            matches!(rhs, Operand::Const(divisor) if divisor != Const::zero(divisor.kind()))
        }
        Op::Unary { .. } | Op::Binary { .. } => true,
        _ => false,
    }
}
