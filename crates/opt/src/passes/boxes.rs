//! Reads a box's value from the `valueOf` call that made it, and drops the calls whose boxes are then
//! unused. A box that is compared, stored or passed on stays, so its identity is as it was.

use quadra_ir::{Body, CallKind, EntityRef, Linked, Op, Operand, QuadId};

use crate::analysis::Definitions;
use crate::edit::{Edits, narrowed, set_quiet_op};
use crate::{Context, library};

pub(crate) fn run(body: &mut Body, cx: &Context) -> bool {
    let calls: Vec<_> =
        body.quads().filter(|&quad| boxed_value(body, cx, quad).is_some()).collect();
    if calls.is_empty() {
        return false;
    }
    let (program, definitions) = (cx.program(), Definitions::new(body));
    let mut is_used = vec![false; body.reg_bound()];
    let mut unboxings = Vec::new();
    for quad in body.quads() {
        if let Op::GetField { object, .. } = body[quad].op
            && let Some(call) = definitions.quad(object)
            && let Some(value) = boxed_value(body, cx, call)
            && let Some(Linked::Field(field)) = cx.linked(body, quad)
            && program.text(program.field(field).name) == "value"
            // Behind a cast that must fail, the field may be another class's.
            && cx.linked_method(body, call).map(|it| program.method_class(it))
                == Some(program.field_class(field))
        {
            unboxings.push((quad, narrowed(program.field(field).ty, value)));
        } else {
            body[quad].op.for_each_use(|reg| is_used[reg.index()] = true);
        }
    }
    let changed = !unboxings.is_empty();
    let mut edits = Edits::default();
    for call in calls {
        if body[call].result.is_none_or(|result| !is_used[result.index()]) {
            edits.remove(body, call);
        }
    }
    for (quad, op) in unboxings {
        set_quiet_op(body, quad, op);
    }
    body.remove_unreachable_blocks();
    edits.apply(body) | changed
}

/// The primitive that a call boxes.
pub(super) fn boxed_value(body: &Body, cx: &Context, quad: QuadId) -> Option<Operand> {
    let Op::Call { kind: CallKind::Static, method, ref args } = body[quad].op else { return None };
    library::boxed_by(cx.program(), method).and_then(|_| cx.linked(body, quad)).map(|_| args[0])
}
