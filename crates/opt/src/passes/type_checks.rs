//! Removes the casts and array-store checks that [must pass](Types), and decides type tests. A test
//! that only null can fail becomes a null test.

use quadra_ir::{Body, Cond, Op, Operand};

use crate::Context;
use crate::analysis::{Definitions, Points, Types, is_never_null};
use crate::edit::Edits;

pub(crate) fn run(body: &mut Body, cx: &Context) -> bool {
    let is_asked = |op: &Op| {
        matches!(
            op,
            Op::Cast { .. } | Op::StoreCheck { .. } | Op::InstanceOf { .. } | Op::HasClass { .. }
        )
    };
    if !body.quads().any(|quad| is_asked(&body[quad].op)) {
        return false;
    }
    let (definitions, points) = (Definitions::new(body), Points::new(body));
    let types = Types::new(body, cx, &definitions, &points);
    let (mut edits, mut null_tests) = (Edits::default(), Vec::new());
    let mut only_null_fails = Vec::new();
    for (block, quad, point) in points.quads(body) {
        match body[quad].op {
            Op::Cast { value, .. }
                if let Some(class) = cx.linked_class(body, quad)
                    && types.is_instance(value, class, point) == Some(true) =>
            {
                edits.replace(body, quad, value);
            }
            Op::StoreCheck { array, value } if types.can_hold(array, value, point) => {
                edits.remove(body, quad);
            }
            Op::InstanceOf { value, .. } | Op::HasClass { value, .. } => {
                let is_object = |reg| is_never_null(body, cx, reg, definitions.quad(reg));
                match types.passes(quad, value, point) {
                    Some(true) if value.reg().is_some_and(is_object) => {
                        edits.replace(body, quad, 1.into())
                    }
                    Some(true) => only_null_fails.push((quad, value)),
                    Some(false) => edits.replace(body, quad, 0.into()),
                    None => {}
                }
            }
            Op::Branch { cond, target, .. } => {
                if let Some((test, ..)) = definitions.type_test(body, block)
                    && let Some(&(_, lhs)) = only_null_fails.iter().rfind(|it| it.0 == test)
                {
                    debug_assert!(matches!(cond, Cond::Eq | Cond::Ne));
                    null_tests.push((quad, Op::Branch { cond, lhs, rhs: Operand::NULL, target }));
                }
            }
            _ => {}
        }
    }
    let changed = !null_tests.is_empty();
    null_tests.into_iter().for_each(|(quad, op)| body.set_op(quad, op));
    edits.apply(body) | changed
}
