//! The blocks that an exception is still being carried through.

use quadra_ir::{BlockId, Body, EntityRef, Op};

/// For each block, whether it starts between an exception edge and the `catch` quad that takes the
/// exception. No quad that needs linking or may throw can be put on an edge into such a block.
pub(crate) fn awaits_catch(body: &Body) -> Vec<bool> {
    let catches = |&block: &BlockId| body[block].quads.iter().any(|&it| body[it].op == Op::Catch);
    let mut pending: Vec<_> = body.layout().iter().copied().filter(catches).collect();
    let mut found = vec![false; body.block_bound()];
    while let Some(block) = pending.pop() {
        if !std::mem::replace(&mut found[block.index()], true) {
            let is_plain = |&from: &BlockId| {
                body.last_quad(from).is_none_or(|last| body[last].handlers.is_empty())
            };
            pending.extend(body.cfg().predecessors(block).iter().copied().filter(is_plain));
        }
    }
    found
}
