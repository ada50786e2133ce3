//! Removes unreachable blocks, and the quads whose results are faint: unused, or used only by other
//! such quads. A quad that can throw, initialize a class or synchronize stays.

use quadra_dataflow::{Faint, solve};
use quadra_ir::{Body, EntityRef, Form, QuadId};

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

fn by_dataflow(body: &Body, cx: &Context) -> Edits {
    let (solution, mut edits) = (solve(body, Faint::new(cx.program(), body)), Edits::default());
    solution.for_each_quad(|quad, faint| {
        if solution.analysis().is_useless(body, quad, faint) {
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
    for quad in body.quads().filter(|&quad| !body[quad].op.own_effects().is_removable()) {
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
