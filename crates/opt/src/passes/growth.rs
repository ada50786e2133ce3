//! How much a pass may add to a body.

use quadra_ir::{BlockId, Body};

/// No pass but `version` takes a body past this many quads.
const LARGEST_BODY: usize = 9000;
/// Nor does one run of a pass add more than this many.
const MOST_ADDED: usize = 1000;

/// The quads that one run of a pass may still add.
pub(super) struct Budget(usize);

impl Budget {
    pub(super) fn of(body: &Body) -> Self {
        Self(LARGEST_BODY.saturating_sub(body.quad_count()).min(MOST_ADDED))
    }

    /// For a pass that weighs each copy by its gain, and copies no quad twice.
    pub(super) fn for_one_copy(body: &Body) -> Self {
        Self((2 * LARGEST_BODY).saturating_sub(body.quad_count()))
    }

    /// Takes `quads` from the budget, if that many are left.
    pub(super) fn spend(&mut self, quads: usize) -> bool {
        self.0.checked_sub(quads).map(|rest| self.0 = rest).is_some()
    }
}

pub(super) fn size(body: &Body, blocks: &[BlockId]) -> usize {
    blocks.iter().map(|&block| body[block].quads.len()).sum()
}
