//! Removes the bounds, size and zero checks of ints that [are proved](Ranges) to pass, overflow
//! included, and decides the branches whose outcome is proved.

use quadra_ir::{Body, Cond, Kind, Op, Operand};

use crate::Context;
use crate::analysis::{Definitions, Points, Ranges};
use crate::edit::Edits;

pub(crate) fn run(body: &mut Body, cx: &Context) -> bool {
    let is_asked = |op: &Op| match *op {
        Op::BoundsCheck { .. } | Op::SizeCheck { .. } => true,
        Op::ZeroCheck { value } | Op::Branch { lhs: value, .. } => body.kind(value) == Kind::Int,
        _ => false,
    };
    if !body.quads().any(|quad| is_asked(&body[quad].op)) {
        return false;
    }
    let (definitions, points) = (Definitions::new(body), Points::new(body));
    let (ranges, mut edits) = (Ranges::new(body, cx, &definitions, &points), Edits::default());
    for (block, quad, point) in points.quads(body).filter(|it| is_asked(&body[it.1].op)) {
        let proves = |lhs, cond, rhs: Operand| ranges.proves(lhs, cond, rhs, point);
        let passes = match body[quad].op {
            Op::BoundsCheck { array, index } => {
                proves(index, Cond::Lt, array) && proves(index, Cond::Ge, 0.into())
            }
            Op::SizeCheck { value } => proves(value, Cond::Ge, 0.into()),
            Op::ZeroCheck { value } => proves(value, Cond::Ne, 0.into()),
            Op::Branch { cond, lhs, rhs, target } => {
                let outcome = ranges.decide(lhs, cond, rhs, point);
                if let Some(only) =
                    outcome.and_then(|jumps| if jumps { Some(target) } else { body[block].next })
                {
                    edits.decide(body, block, only);
                }
                false
            }
            _ => false,
        };
        if passes {
            edits.remove(body, quad);
        }
    }
    edits.apply(body)
}
