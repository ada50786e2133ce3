//! Gives the result and the inputs of a phi quad one register wherever their lifetimes allow, on the
//! busiest edges first.

use std::mem::take;

use quadra_ir::{Adjacency, BlockId, Body, EntityRef, Op, Reg};

use crate::analysis::Frequencies;

/// Sorted, half-open ranges of points. A block has a point for its phi quads, then for each quad
/// one where it reads and one where it writes.
type Lifetime = Vec<(u32, u32)>;

/// For each register, the one to use in its place.
pub(super) fn coalesce(body: &Body) -> Vec<Reg> {
    let mut wishes = wishes(body);
    wishes.sort_by(|a, b| b.2.total_cmp(&a.2));
    let mut lifetimes = lifetimes(body, &wishes);
    let mut leaders: Vec<Reg> = body.regs().collect();
    // A parameter must keep its register, and a source variable's name helps the reader.
    let rank = |reg: Reg| (body.params().contains(&reg), body.reg_name(reg).is_some());
    for (a, b, _) in wishes {
        let (a, b) = (leader(&mut leaders, a), leader(&mut leaders, b));
        if a != b && !overlap(&lifetimes[a.index()], &lifetimes[b.index()]) {
            let (kept, gone) = if rank(b) > rank(a) { (b, a) } else { (a, b) };
            leaders[gone.index()] = kept;
            let moved = take(&mut lifetimes[gone.index()]);
            lifetimes[kept.index()].extend(moved);
            tidy(&mut lifetimes[kept.index()]);
        }
    }
    body.regs().map(|reg| leader(&mut leaders, reg)).collect()
}

/// The pairs of registers that a move would join, and how often it would run.
fn wishes(body: &Body) -> Vec<(Reg, Reg, f32)> {
    let frequencies = Frequencies::new(body);
    let mut wishes = Vec::new();
    for &block in body.layout() {
        for quad in body.phis(block).iter().map(|&id| &body[id]) {
            let (Some(result), Op::Phi { inputs }) = (quad.result, &quad.op) else { continue };
            wishes.extend(inputs.iter().filter_map(|&(from, input)| {
                Some((result, input.reg()?, frequencies.of_edge(from, block)))
            }));
        }
    }
    wishes
}

fn leader(leaders: &mut [Reg], mut reg: Reg) -> Reg {
    while leaders[reg.index()] != reg {
        leaders[reg.index()] = leaders[leaders[reg.index()].index()];
        reg = leaders[reg.index()];
    }
    reg
}

fn overlap(a: &Lifetime, b: &Lifetime) -> bool {
    let (short, long) = if a.len() < b.len() { (a, b) } else { (b, a) };
    short.iter().any(|&(start, end)| {
        long.get(long.partition_point(|it| it.1 <= start)).is_some_and(|it| it.0 < end)
    })
}

fn tidy(lifetime: &mut Lifetime) {
    lifetime.sort();
    lifetime.dedup_by(|next, kept| {
        let touches = next.0 <= kept.1;
        kept.1 = if touches { kept.1.max(next.1) } else { kept.1 };
        touches
    });
}

fn lifetimes(body: &Body, wishes: &[(Reg, Reg, f32)]) -> Vec<Lifetime> {
    let mut is_wanted = vec![false; body.reg_bound()];
    wishes.iter().flat_map(|it| [it.0, it.1]).for_each(|reg| is_wanted[reg.index()] = true);
    let mut starts = vec![0; body.block_bound()];
    let mut next_start = 0;
    for &block in body.layout() {
        starts[block.index()] = next_start;
        next_start += 1 + 2 * body[block].quads.len() as u32;
    }
    // A handler reads its values before the last quad has written.
    let end_towards = |from: BlockId, to: BlockId| {
        let throws = body.last_quad(from).is_some_and(|last| !body[last].handlers.is_empty());
        let is_thrown = throws && body[from].next != Some(to);
        starts[from.index()] + 1 + 2 * body[from].quads.len() as u32 - u32::from(is_thrown)
    };

    let mut births = vec![(body.entry(), 0); body.reg_bound()];
    let mut reads = Vec::new();
    for &block in body.layout() {
        let start = starts[block.index()];
        for (&id, written) in body[block].quads.iter().zip((start + 2..).step_by(2)) {
            let mut birth = written;
            if let Op::Phi { inputs } = &body[id].op {
                birth = start;
                reads.extend(inputs.iter().filter_map(|&(from, input)| {
                    Some((input.reg()?, (from, end_towards(from, block))))
                }));
            } else {
                body[id].op.for_each_use(|reg| {
                    if is_wanted[reg.index()] {
                        reads.push((reg, (block, written)));
                    }
                });
            }
            if let Some(result) = body[id].result {
                births[result.index()] = (block, birth);
            }
        }
    }

    let reads = Adjacency::new(body.reg_bound(), reads.iter().copied());
    let mut ends = vec![0; body.block_bound()];
    let (mut pending, mut touched) = (Vec::new(), Vec::new());
    let lifetime = |reg: Reg| {
        if !is_wanted[reg.index()] {
            return Lifetime::new();
        }
        let (home, birth) = births[reg.index()];
        pending.extend(reads.of(reg).iter().chain(&[(home, birth + 1)]));
        while let Some((block, end)) = pending.pop() {
            let known: &mut u32 = &mut ends[BlockId::index(block)];
            if *known == 0 {
                touched.push(block);
                let sources = body.cfg().predecessors(block).iter().filter(|_| block != home);
                pending.extend(sources.map(|&from| (from, end_towards(from, block))));
            }
            *known = end.max(*known);
        }
        let start = |block: BlockId| if block == home { birth } else { starts[block.index()] };
        let ranges = touched.drain(..).map(|block| (start(block), take(&mut ends[block.index()])));
        let mut lifetime = ranges.collect();
        tidy(&mut lifetime);
        lifetime
    };
    body.regs().map(lifetime).collect()
}
