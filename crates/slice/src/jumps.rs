//! `break` and `continue`. Nothing depends on a goto in a graph, but a slice of the source would
//! mean something else without these (Agrawal, "On slicing programs with jump statements").

use quadra_ir::{BlockId, Body, Op, QuadId};

use crate::{Slice, Slicer};

/// A goto that the source seems to spell out, with the block after it in the layout.
struct Jump {
    quad: QuadId,
    block: BlockId,
    target: BlockId,
    following: BlockId,
}

/// The gotos that stand for a statement of the source, as far as lines tell: each starts its line,
/// and neither closes a loop nor steps over a handler.
pub fn written_jumps(body: &Body) -> impl Iterator<Item = QuadId> {
    jumps(body).into_iter().map(|jump| jump.quad)
}

fn jumps(body: &Body) -> Vec<Jump> {
    let (mut found, mut line) = (Vec::new(), None);
    let cfg = body.cfg();
    for pair in body.layout().windows(2) {
        let (block, following) = (pair[0], pair[1]);
        for &quad in &body[block].quads {
            let starts_line = std::mem::replace(&mut line, body[quad].origin.line()) != line;
            let Op::Goto { target } = body[quad].op else { continue };
            let closes_loop = cfg.rank(target) <= cfg.rank(block)
                && cfg.predecessors(target).last() == Some(&block);
            let is_handler = cfg.predecessors(following).iter().any(|&source| {
                let mut handlers =
                    body.last_quad(source).into_iter().flat_map(|it| &*body[it].handlers);
                handlers.any(|handler| handler.target == following)
            });
            if starts_line && !closes_loop && !is_handler {
                found.push(Jump { quad, block, target, following });
            }
        }
    }
    found
}

impl Slicer<'_> {
    /// The [`written_jumps`] that a backward slice needs as source: a branch of the slice decides
    /// on the jump, and without it control would go on to another part of the slice.
    pub fn needed_jumps(&self, slice: &Slice) -> Vec<QuadId> {
        let (body, control) = (self.body, &self.control);
        let next_in_slice = |block| {
            let parent = |&it: &BlockId| control.post_dominators().parent(it);
            std::iter::successors(Some(block), parent).find(|&it| slice.covers(it))
        };
        let is_needed = |jump: &Jump| {
            let mut deciders =
                control.controllers(jump.block).iter().filter_map(|&it| body.last_quad(it));
            deciders.any(|it| slice.follows(it))
                && next_in_slice(jump.target) != next_in_slice(jump.following)
        };
        jumps(body).into_iter().filter(is_needed).map(|jump| jump.quad).collect()
    }
}
