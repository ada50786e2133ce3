//! Removes each `init_class` quad whose class a dominating quad has already initialized.

use quadra_ir::{Body, Op};

use crate::Context;
use crate::analysis::QuadEffects;
use crate::edit::Edits;

pub(crate) fn run(body: &mut Body, cx: &Context) -> bool {
    let mut inits =
        body.quads().filter(|&quad| matches!(body[quad].op, Op::InitClass { .. })).peekable();
    if inits.peek().is_none() {
        return false;
    }
    let (effects, mut edits) = (QuadEffects::new(body, cx), Edits::default());
    inits.filter(|&quad| effects[quad].is_empty()).for_each(|quad| edits.remove(body, quad));
    edits.apply(body)
}
