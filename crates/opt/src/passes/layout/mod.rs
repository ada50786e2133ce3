//! Leaves SSA form, and orders the blocks so that few jumps run.
//!
//! Falling through is free, so the busiest edges get to fall through, which also turns loops round
//! to test at the bottom. A jump to a short run of quads is then replaced by a copy of them.

mod order;
mod tails;

use quadra_ir::{Body, Form};

use super::blocks::bypass_empty_blocks;
use crate::analysis::Frequencies;
use crate::{Context, ssa};

pub(crate) fn run(body: &mut Body, _: &Context) -> bool {
    match body.form() {
        Form::Ssa => ssa::remove_phis(body),
        Form::Canonical => {
            body.drop_jumps();
            body.remove_unreachable_blocks();
        }
    }
    if body.layout().len() > 1 {
        bypass_empty_blocks(body);
        let frequencies = Frequencies::new(body);
        let order = order::best(body, &frequencies);
        tails::lay_out(body, &order, &frequencies);
        body.remove_unreachable_blocks();
        body.place_jumps();
    }
    true
}
