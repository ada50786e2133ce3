//! Removes unreachable blocks, and the quads whose results are faint: unused, or used only by other
//! such quads. A quad that can throw, initialize a class or synchronize stays, and so does an array
//! so long that it may be meant to exhaust the heap.

use quadra_dataflow::{Faint, solve};
use quadra_ir::{Body, Const, EntityRef, Form, Op, Operand, QuadId};

use crate::Context;
use crate::analysis::Definitions;
use crate::edit::Edits;

pub(crate) fn run(body: &mut Body, cx: &Context) -> bool {
    let had_unreachable = body.form() == Form::Canonical && body.remove_unreachable_blocks();
    let edits = match body.form() {
        Form::Ssa => by_marking(body, cx),
        Form::Canonical => by_dataflow(body, cx),
    };
    edits.apply(body) | had_unreachable
}

fn is_huge(op: &Op) -> bool {
    const HUGE: i32 = 1 << 20;
    matches!(op, Op::NewArray { length: Operand::Const(Const::Int(HUGE..)), .. })
}

fn by_dataflow(body: &Body, cx: &Context) -> Edits {
    let (solution, mut edits) = (solve(body, Faint::new(cx.program(), body)), Edits::default());
    solution.for_each_quad(|quad, faint| {
        if solution.analysis().is_useless(body, quad, faint) && !is_huge(&body[quad].op) {
            edits.remove(body, quad);
        }
    });
    edits
}

/// With one definition for each register, all that is not faint can be marked from its uses.
fn by_marking(body: &Body, cx: &Context) -> Edits {
    let definitions = Definitions::new(body);
    let mut is_needed = vec![false; body.quad_bound()];
    let mut pending = Vec::new();
    let mut mark = |is_needed: &mut [bool], root: QuadId| {
        is_needed[root.index()] = true;
        pending.push(root);
        while let Some(quad) = pending.pop() {
            body[quad].op.for_each_use(|reg| {
                let definition = definitions.quad(reg);
                pending.extend(
                    definition.filter(|it| !std::mem::replace(&mut is_needed[it.index()], true)),
                );
            });
        }
    };
    // Only the quads that are unused after the first round need to be linked.
    let stays = |op: &Op| !op.own_effects().is_removable() || is_huge(op);
    for quad in body.quads().filter(|&quad| stays(&body[quad].op)) {
        mark(&mut is_needed, quad);
    }
    for quad in body.quads().rev() {
        if !is_needed[quad.index()] && !cx.effects(body, quad).is_removable() {
            mark(&mut is_needed, quad);
        }
    }
    let mut edits = Edits::default();
    body.quads().filter(|quad| !is_needed[quad.index()]).for_each(|quad| edits.remove(body, quad));
    edits
}
