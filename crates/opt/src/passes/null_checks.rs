//! Removes each null check of a value that [cannot be null](NonNull) there.
//!
//! A canonical body changes in no other way, but for handlers that nothing reaches any more. In SSA
//! form the pass also decides the null tests of such values.

use quadra_ir::{Body, Cond, Form, Op, Operand};

use crate::analysis::NonNull;
use crate::edit::Edits;
use crate::{Context, ssa};

pub(crate) fn run(body: &mut Body, cx: &Context) -> bool {
    let decides_tests = body.form() == Form::Ssa;
    let asked = |op: &Op| match *op {
        Op::NullCheck { value } => Some(value),
        Op::Branch { lhs, rhs: Operand::NULL, .. } if decides_tests => Some(lhs),
        _ => None,
    };
    if body.quads().all(|quad| asked(&body[quad].op).is_none()) {
        return false;
    }
    // Checks keep their ids in SSA form, so a copy can answer for a canonical body.
    let copy = (!decides_tests).then(|| ssa::copy_of(body));
    let analysed = copy.as_ref().unwrap_or(body);
    let values = analysed.quads().filter_map(|quad| asked(&analysed[quad].op));
    let solution = NonNull::solve(analysed, cx, values);
    let (mut cursor, mut edits) = (solution.cursor(), Edits::default());
    for &block in analysed.layout() {
        for (position, &quad) in analysed[block].quads.iter().enumerate() {
            let Some(value) = asked(&analysed[quad].op) else { continue };
            if !solution.analysis().holds(cursor.at(block, position), analysed, value) {
                continue;
            }
            match (&analysed[quad].op, analysed[block].next) {
                (&Op::Branch { cond: Cond::Ne, target, .. }, _) => {
                    edits.decide(body, block, target)
                }
                (Op::Branch { .. }, Some(next)) => edits.decide(body, block, next),
                _ => edits.remove(body, quad),
            }
        }
    }
    edits.apply(body)
}
