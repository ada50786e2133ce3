//! Chains of blocks that fall into one another, joined greedily after Pettis and Hansen.

use quadra_ir::{BlockId, Body, EntityRef, Op};

use crate::analysis::Frequencies;

pub(super) fn best(body: &Body, frequencies: &Frequencies) -> Vec<BlockId> {
    let blocks = body.cfg().reverse_postorder();
    let mut edges = Vec::with_capacity(blocks.len() * 2);
    for &from in blocks {
        let Some(next) = body[from].next else { continue };
        let runs = |to| frequencies.of_edge(from, to);
        match body.last_quad(from).map(|last| &body[last].op) {
            // If neither edge falls through, only the rarer one needs a goto.
            Some(&Op::Branch { target, .. }) => {
                let (likely, rare) =
                    if runs(target) > runs(next) { (target, next) } else { (next, target) };
                edges.extend([(runs(rare), from, likely), (runs(rare), from, rare)]);
            }
            _ => edges.push((runs(next), from, next)),
        }
    }
    edges.sort_by(|a, b| b.0.total_cmp(&a.0));

    let mut follower = vec![None; body.block_bound()];
    let mut is_first = vec![true; body.block_bound()];
    // For a block at either end of its chain, the block at the other.
    let mut other_end: Vec<_> = (0..body.block_bound()).map(BlockId::new).collect();
    for (_, from, to) in edges {
        if follower[from.index()].is_none() && is_first[to.index()] && other_end[from.index()] != to
        {
            follower[from.index()] = Some(to);
            is_first[to.index()] = false;
            let (first, last) = (other_end[from.index()], other_end[to.index()]);
            other_end[first.index()] = last;
            other_end[last.index()] = first;
        }
    }

    let chain =
        |first: BlockId| std::iter::successors(Some(first), |block| follower[block.index()]);
    let mut firsts: Vec<_> =
        blocks.iter().copied().filter(|block| is_first[block.index()]).collect();
    firsts[1..].sort_by_cached_key(|&first| {
        (frequencies.ends_in_throw(first), chain(first).map(|block| body.cfg().rank(block)).min())
    });
    firsts.into_iter().flat_map(chain).collect()
}
