//! New blocks on edges, and copies of blocks.

use quadra_ir::{BlockId, Body, EntityRef, Op, Quad};
use smallvec::SmallVec;

/// Puts a new empty block where `block` falls through. Its other edges stay, whatever their target.
pub fn split_fall(body: &mut Body, block: BlockId) -> BlockId {
    let middle = body.add_block();
    let next = body[block].next.replace(middle).expect("the block falls through");
    body[middle].next = Some(next);
    let mut has_other_edge = false;
    body.for_each_edge(block, |edge| has_other_edge |= edge.to == next);
    body.edit_phis(next, |inputs| {
        let index = inputs.iter().position(|it| it.0 == block).expect("one for each predecessor");
        match has_other_edge {
            true => inputs.push((middle, inputs[index].1)),
            false => inputs[index].0 = middle,
        }
    });
    middle
}

/// Sends the edges from `sources` to `target` through one new block, which merges their values.
pub fn gather_edges(body: &mut Body, sources: &[BlockId], target: BlockId) -> BlockId {
    let middle = body.add_block();
    body[middle].next = Some(target);
    sources.iter().for_each(|&source| body.redirect(source, target, middle));
    for phi in body.phis(target).to_vec() {
        let Quad { result: Some(result), op: Op::Phi { inputs }, origin, .. } = body[phi].clone()
        else {
            continue;
        };
        let (moved, mut inputs): (Vec<_>, Vec<_>) =
            inputs.into_iter().partition(|input| sources.contains(&input.0));
        let mut value = moved[0].1;
        if moved.iter().any(|input| input.1 != value) {
            let merged = body.add_reg(body.kind(result), body.reg_name(result));
            body.push(middle, Quad::new(Some(merged), Op::Phi { inputs: moved }, origin));
            value = merged.into();
        }
        inputs.push((middle, value));
        body.set_op(phi, Op::Phi { inputs });
    }
    middle
}

/// Copies of some blocks, which assign the same registers as the originals.
///
/// Any edge into an original may then be sent to its copy, and the reverse. When all are in place,
/// call [`Self::settle`].
#[derive(Debug)]
pub struct Duplicate {
    /// Sorted by the original.
    copies: Vec<(BlockId, BlockId)>,
}

impl Duplicate {
    /// Copies `blocks`. Edges between them lead from copy to copy; none leads in from outside.
    pub fn new(body: &mut Body, blocks: &[BlockId]) -> Self {
        let mut copies: Vec<_> = blocks.iter().map(|&block| (block, body.add_block())).collect();
        copies.sort_unstable();
        let duplicate = Self { copies };
        let mut successors = SmallVec::<BlockId, 8>::new();
        for &block in blocks {
            let copy = duplicate.of(block);
            for position in 0..body[block].quads.len() {
                body.push(copy, body[body[block].quads[position]].clone());
            }
            body[copy].next = body[block].next;
            body.map_edges(copy, |target| {
                successors.extend([target, duplicate.of(target)]);
                duplicate.of(target)
            });
        }
        successors.sort_unstable_by_key(|block| block.index());
        successors.dedup();
        for successor in successors {
            body.edit_phis(successor, |inputs| {
                for index in 0..inputs.len() {
                    let (from, value) = inputs[index];
                    inputs.extend(duplicate.get(from).map(|copy| (copy, value)));
                }
            });
        }
        duplicate
    }

    /// The copy of a block, if it has one.
    pub fn get(&self, block: BlockId) -> Option<BlockId> {
        let index = self.copies.binary_search_by_key(&block, |pair| pair.0).ok()?;
        Some(self.copies[index].1)
    }

    /// The copy of a block, or else the block itself.
    pub fn of(&self, block: BlockId) -> BlockId {
        self.get(block).unwrap_or(block)
    }

    /// Restores SSA form after any number of copies.
    pub fn settle(body: &mut Body) {
        body.remove_unreachable_blocks();
        crate::ssa::repair(body);
    }
}
