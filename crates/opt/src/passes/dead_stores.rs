//! Removes, within a block, a store to a field that is overwritten before anything could read it or
//! throw, and a store of zero to a field of a new object that still holds zero.

use quadra_ir::{BlockId, Body, Const, Effects, FieldId, Linked, Op, Operand, QuadId};

use crate::Context;
use crate::edit::Edits;

/// Keeps the pass linear in a long block.
const MOST_TRACKED: usize = 32;

pub(crate) fn run(body: &mut Body, cx: &Context) -> bool {
    let mut edits = Edits::default();
    for &block in body.layout() {
        let ops = body[block].quads.iter().map(|&quad| &body[quad].op);
        if ops.filter(|op| matches!(op, Op::PutField { .. } | Op::New { .. })).count() > 1 {
            remove_zeros(body, cx, block, &mut edits);
            remove_overwritten(body, cx, block, &mut edits);
        }
    }
    edits.apply(body)
}

/// The field of an access that has no other effect.
fn plain_field(body: &Body, cx: &Context, quad: QuadId) -> Option<FieldId> {
    match cx.linkage(body, quad).filter(|it| it.effects.is_empty())?.linked {
        Linked::Field(field) => Some(field),
        _ => None,
    }
}

fn remove_zeros(body: &Body, cx: &Context, block: BlockId, edits: &mut Edits) {
    // The new objects that have no other name yet, each with the fields written so far.
    let mut fresh: Vec<(Operand, Vec<FieldId>)> = Vec::new();
    for &quad in &body[block].quads {
        match body[quad].op {
            Op::New { .. } if fresh.len() < MOST_TRACKED => {
                fresh.extend(body[quad].result.map(|object| (object.into(), Vec::new())));
            }
            _ if fresh.is_empty() => {}
            Op::GetField { .. } => {}
            Op::PutField { object, value, .. } if let Some(field) = plain_field(body, cx, quad) => {
                if let Some((_, written)) = fresh.iter_mut().find(|it| it.0 == object) {
                    match value == Const::zero(body.kind(value)).into() && !written.contains(&field)
                    {
                        true => edits.remove(body, quad),
                        false => written.push(field),
                    }
                }
                fresh.retain(|it| it.0 != value);
            }
            ref op => op.for_each_operand(|operand| fresh.retain(|it| it.0 != operand)),
        }
    }
}

fn remove_overwritten(body: &Body, cx: &Context, block: BlockId, edits: &mut Edits) {
    let mut overwritten: Vec<(Operand, FieldId)> = Vec::new();
    for &quad in body[block].quads.iter().rev() {
        match body[quad].op {
            _ if edits.is_removed(quad) => {}
            Op::PutField { object, .. } if let Some(field) = plain_field(body, cx, quad) => {
                if overwritten.contains(&(object, field)) {
                    edits.remove(body, quad);
                } else if overwritten.len() < MOST_TRACKED {
                    overwritten.push((object, field));
                }
            }
            _ if overwritten.is_empty() => {}
            Op::GetField { .. } if let Some(field) = plain_field(body, cx, quad) => {
                overwritten.retain(|it| it.1 != field)
            }
            _ if (Effects::READS | Effects::WRITES).contains(cx.effects(body, quad)) => {}
            _ => overwritten.clear(),
        }
    }
}
