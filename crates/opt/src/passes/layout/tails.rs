//! Copies of short runs of blocks, in the place of jumps to them.

use quadra_ir::{BlockId, Body, Op};
use smallvec::SmallVec;

use crate::analysis::Frequencies;
use crate::passes::growth::Budget;

/// The most quads that are copied to save a jump that runs this often, or more.
const MOST_COPIED: [(f32, usize); 3] = [(1.0, 24), (0.1, 8), (0.004, 2)];
const LONGEST_TAIL: usize = 4;

/// Makes `order` the layout, with the copies in it.
pub(super) fn lay_out(body: &mut Body, order: &[BlockId], frequencies: &Frequencies) {
    let (mut layout, mut budget) = (Vec::with_capacity(order.len()), Budget::of(body));
    let mut falls = Vec::new();
    for (index, &block) in order.iter().enumerate() {
        layout.push(block);
        let following = order.get(index + 1).copied();
        let Some(target) = needed_jump(body, block, block, following, frequencies) else {
            continue;
        };
        let runs = frequencies.of_edge(block, target);
        let most = MOST_COPIED.iter().find(|row| runs >= row.0).map_or(0, |row| row.1);
        let (tail, size) = tail(body, target, following, most);
        if !budget.spend(size) {
            continue;
        }
        let mut last = block;
        for original in tail {
            let copy = body.add_detached_block();
            for position in 0..body[original].quads.len() {
                body.push(copy, body[body[original].quads[position]].clone());
            }
            body[copy].next = body[original].next;
            falls.push((last, copy));
            layout.push(copy);
            last = copy;
            needed_jump(body, copy, original, following, frequencies);
        }
    }
    // Only now, so that every copy was made from an original.
    falls.into_iter().for_each(|(block, copy)| body[block].next = Some(copy));
    *body.layout_mut() = layout;
}

/// The block that `block` would need a goto for. A branch is turned so that this is its rarer way.
fn needed_jump(
    body: &mut Body,
    block: BlockId,
    original: BlockId,
    following: Option<BlockId>,
    frequencies: &Frequencies,
) -> Option<BlockId> {
    let next = body[block].next.filter(|&next| Some(next) != following)?;
    let Some(last) = body.last_quad(block) else { return Some(next) };
    let Op::Branch { cond, lhs, rhs, target } = body[last].op else { return Some(next) };
    if Some(target) == following {
        return None;
    }
    if frequencies.of_edge(original, next) > frequencies.of_edge(original, target) {
        body.set_op(
            last,
            Op::Branch { cond: cond.negated(body.kind(lhs)), lhs, rhs, target: next },
        );
        body[block].next = Some(target);
    }
    body[block].next
}

/// The blocks from `start` up to one that jumps anyway or falls into `following`, and their size.
fn tail(
    body: &Body,
    start: BlockId,
    following: Option<BlockId>,
    most: usize,
) -> (SmallVec<BlockId, LONGEST_TAIL>, usize) {
    let (mut tail, mut size) = (SmallVec::new(), 0);
    for block in std::iter::successors(Some(start), |&block| body[block].next).take(LONGEST_TAIL) {
        let last = body.last_quad(block).map(|last| &body[last].op);
        size += body[block].quads.len()
            + if let Some(Op::Switch { cases, .. }) = last { cases.len() } else { 0 };
        tail.push(block);
        if size > most {
            break;
        }
        if last.is_some_and(Op::is_terminator) || body[block].next == following {
            return (tail, size);
        }
    }
    (SmallVec::new(), 0)
}
