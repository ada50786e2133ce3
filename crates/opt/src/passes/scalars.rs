//! Scalar replacement: an object that is only read and written, and so never escapes, becomes one
//! variable for each field. So does a short array whose subscripts are constants.
//!
//! Any other use is an escape: a call, a comparison, a monitor, a phi quad or a check that remains.
//! Objects with a finalizer stay, and the class is still initialized where the object was made.

use quadra_ir::{
    BlockId, Body, Const, Effects, EntityRef, FieldId, Linked, Op, Operand, Place, Quad, QuadId,
    Reg, Type,
};
use rustc_hash::FxHashMap;

use crate::edit::{narrowed, set_quiet_op};
use crate::{Context, ssa};

const LONGEST_ARRAY: i32 = 16;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Slot {
    Field(FieldId),
    Element(i32),
}

pub(crate) fn run(body: &mut Body, cx: &Context) -> bool {
    let mut allocations = allocations(body);
    if allocations.is_empty() {
        return false;
    }
    let accesses = accesses(body, cx, &mut allocations);
    let mut variables = FxHashMap::default();
    for (quad, object, slot, ty) in accesses {
        let Some((block, allocation)) = allocations[object.index()] else { continue };
        let variable = *variables.entry((object, slot)).or_insert_with(|| {
            let variable = body.add_reg(ty.kind(), None);
            let zero = Op::Move { value: Const::zero(ty.kind()).into() };
            let position =
                body[block].quads.iter().position(|&it| it == allocation).expect("its block");
            body.insert(block, position, Quad::new(Some(variable), zero, body[allocation].origin));
            variable
        });
        match body[quad].op.heap_access().and_then(|access| access.stored) {
            Some(value) => {
                set_quiet_op(body, quad, narrowed(ty, value));
                body.set_result(quad, Some(variable));
            }
            None => set_quiet_op(body, quad, Op::Move { value: variable.into() }),
        }
    }
    let mut changed = false;
    for (_, quad) in allocations.into_iter().flatten() {
        changed = true;
        match cx.effects_once_initialized(body, quad).1 {
            Some(class) => {
                body.set_op(quad, Op::InitClass { class: cx.program().ref_to_class(class) });
                body.set_result(quad, None);
            }
            None => set_quiet_op(body, quad, Op::Move { value: Operand::NULL }),
        }
    }
    if changed {
        body.remove_unreachable_blocks();
        ssa::repair(body);
    }
    changed
}

/// By register; empty if there are none.
fn allocations(body: &Body) -> Vec<Option<(BlockId, QuadId)>> {
    let mut allocations = Vec::new();
    for &block in body.layout() {
        for &quad in &body[block].quads {
            if let Op::New { .. }
            | Op::NewArray { length: Operand::Const(Const::Int(0..=LONGEST_ARRAY)), .. } =
                body[quad].op
                && let Some(result) = body[quad].result
            {
                allocations.resize(body.reg_bound(), None);
                allocations[result.index()] = Some((block, quad));
            }
        }
    }
    allocations
}

/// The loads and stores of the allocations. Those that escape are struck out.
fn accesses(
    body: &Body,
    cx: &Context,
    allocations: &mut [Option<(BlockId, QuadId)>],
) -> Vec<(QuadId, Reg, Slot, Type)> {
    let mut touching = Vec::new();
    for quad in body.quads() {
        let mut escape = |reg: Reg| allocations[reg.index()] = None;
        let Some(access) = body[quad].op.heap_access() else {
            body[quad].op.for_each_use(escape);
            continue;
        };
        access.stored.and_then(Operand::reg).into_iter().for_each(&mut escape);
        if let Place::Field { object: Operand::Reg(holder), .. }
        | Place::Element { array: Operand::Reg(holder), .. } = access.place
        {
            touching.push((quad, holder));
        }
    }
    for allocation in allocations.iter_mut() {
        allocation.take_if(|it| cx.effects_once_initialized(body, it.1).0 != Effects::ALLOCATES);
    }
    let access = |(quad, holder): (QuadId, Reg)| {
        let allocation = &mut allocations[holder.index()];
        let found = slot(body, cx, quad, (*allocation)?.1);
        allocation.take_if(|_| found.is_none());
        found.map(|(slot, ty)| (quad, holder, slot, ty))
    };
    touching.into_iter().filter_map(access).collect()
}

fn slot(body: &Body, cx: &Context, access: QuadId, allocation: QuadId) -> Option<(Slot, Type)> {
    let program = cx.program();
    match (body[access].op.heap_access()?.place, &body[allocation].op) {
        (Place::Field { .. }, Op::New { .. }) => match cx.linked(body, access)? {
            Linked::Field(field) if !cx.effects(body, access).contains(Effects::SYNCHRONIZES) => {
                Some((Slot::Field(field), program.field(field).ty))
            }
            _ => None,
        },
        (
            Place::Element { element, index: Operand::Const(Const::Int(index)), .. },
            &Op::NewArray { class, length: Operand::Const(Const::Int(length)) },
        ) => {
            let ty = program.component_type(program.class_ref_name(class))?;
            (ty.element() == element && (0..length).contains(&index))
                .then_some((Slot::Element(index), ty))
        }
        _ => None,
    }
}
