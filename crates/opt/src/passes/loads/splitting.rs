//! Keeps the paths that have a load's value apart from those that lack it, by copying the blocks in
//! which they run together, after Bodík, Gupta and Soffa.

use quadra_ir::{BlockId, Body};

use super::search::{Outcome, Region};
use crate::edit::Duplicate;
use crate::passes::growth::size;

/// The most quads that are copied to save one load.
const MOST_COPIED: usize = 40;

pub(super) struct Split {
    /// The blocks that some paths enter with the value and some without, the load's among them.
    mixed: Vec<BlockId>,
    /// The edges into those on which the value is certain.
    entries: Vec<(BlockId, BlockId)>,
}

impl Split {
    /// `None` if too much would be copied, or a loop would gain an entry.
    pub(super) fn of(body: &Body, region: &Region) -> Option<Self> {
        let may_have = region.reaching(|it| matches!(it, Outcome::Found(_)), &[]);
        let may_lack = region.reaching(|it| matches!(it, Outcome::Lost), &[]);
        let mut split = Self { mixed: Vec::new(), entries: Vec::new() };
        for (index, node) in region.nodes.iter().enumerate() {
            if !(may_have[index] && may_lack[index]) {
                continue;
            }
            for &before in region.before(index) {
                let from = region.nodes[before].block;
                if body.cfg().rank(from) >= body.cfg().rank(node.block) {
                    return None;
                }
                split.entries.extend((!may_lack[before]).then_some((from, node.block)));
            }
            split.mixed.push(node.block);
        }
        (!split.entries.is_empty() && split.size(body) <= MOST_COPIED).then_some(split)
    }

    /// The quads that it adds.
    pub(super) fn size(&self, body: &Body) -> usize {
        size(body, &self.mixed)
    }

    /// The blocks that it copies or changes.
    pub(super) fn blocks(&self) -> impl Iterator<Item = BlockId> {
        self.mixed.iter().copied().chain(self.entries.iter().map(|entry| entry.0))
    }

    /// Follow with [`Duplicate::settle`].
    pub(super) fn apply(&self, body: &mut Body) {
        let duplicate = Duplicate::new(body, &self.mixed);
        self.entries.iter().for_each(|&(from, to)| body.redirect(from, to, duplicate.of(to)));
    }
}
