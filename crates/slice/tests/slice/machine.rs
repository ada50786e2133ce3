//! Runs the random methods. Every value is a small number, and references number objects.

use std::collections::HashMap;

use fastrand::Rng;
use quadra_ir::{BinaryOp, Body, Const, EntityRef, Op, Operand, Place, QuadId, Reg};

const VALUES: i32 = 3;
/// The array that the method makes for itself.
const OWN_ARRAY: i32 = VALUES;

pub(crate) struct Machine {
    regs: Vec<i32>,
    /// By field, object and index.
    heap: HashMap<(Option<usize>, i32, i32), i32>,
    /// The watched register on each arrival at the watched quad.
    pub(crate) seen: Vec<i32>,
    pub(crate) ends: bool,
}

impl Machine {
    /// A quad that is not `faithful` gives any result, stores any value, and leaves by any edge.
    pub(crate) fn run(
        body: &Body,
        faithful: impl Fn(QuadId) -> bool,
        watched: (QuadId, Reg),
    ) -> Self {
        let regs = (0..body.reg_bound() as i32).map(|index| index * index % 5 % VALUES).collect();
        let mut machine = Self { regs, heap: HashMap::new(), seen: Vec::new(), ends: false };
        let (mut block, mut random) = (body.entry(), Rng::with_seed(7));
        for _ in 0..60 {
            let mut next = body[block].next;
            for &id in &body[block].quads {
                if id == watched.0 {
                    machine.seen.push(machine.regs[watched.1.index()]);
                }
                let (quad, noise) = (&body[id], (!faithful(id)).then(|| random.i32(0..VALUES)));
                let value = noise.unwrap_or_else(|| machine.evaluate(&quad.op));
                match &quad.op {
                    Op::Goto { target } => next = Some(*target),
                    Op::Branch { target, .. } if value == 0 => next = Some(*target),
                    Op::Switch { cases, default, .. } => {
                        next = Some(cases.get(value as usize).map_or(*default, |case| case.1));
                    }
                    Op::NewArray { .. } => machine.regs[quad.result.unwrap().index()] = OWN_ARRAY,
                    _ if value == 0 && !quad.handlers.is_empty() => {
                        next = Some(quad.handlers[0].target)
                    }
                    op => {
                        quad.result.inspect(|reg| machine.regs[reg.index()] = value);
                        let store = op.heap_access().filter(|access| access.stored.is_some());
                        store.map(|access| machine.heap.insert(machine.cell(access.place), value));
                    }
                }
            }
            machine.ends = next.is_none();
            let Some(next) = next else { break };
            block = next;
        }
        machine
    }

    /// The result, the value stored, or the choice of edge.
    fn evaluate(&self, op: &Op) -> i32 {
        match *op {
            Op::Move { value }
            | Op::Cast { value, .. }
            | Op::ZeroCheck { value }
            | Op::Switch { value, .. } => self.get(value),
            Op::Binary { op: BinaryOp::Add, lhs, rhs } => (self.get(lhs) + self.get(rhs)) % VALUES,
            Op::Binary { lhs, rhs, .. } => self.get(lhs) * self.get(rhs) % VALUES,
            Op::Branch { lhs, rhs, .. } => i32::from(self.get(lhs) >= self.get(rhs)),
            _ => op.heap_access().map_or(0, |access| {
                let loaded = || self.heap.get(&self.cell(access.place)).copied().unwrap_or(1);
                access.stored.map_or_else(loaded, |value| self.get(value))
            }),
        }
    }

    fn cell(&self, place: Place) -> (Option<usize>, i32, i32) {
        match place {
            Place::Field { object, field } => (Some(field.index()), self.get(object), 0),
            Place::Static { field } => (Some(field.index()), 0, 0),
            Place::Element { array, index, .. } => (None, self.get(array), self.get(index)),
        }
    }

    fn get(&self, operand: Operand) -> i32 {
        match operand {
            Operand::Reg(reg) => self.regs[reg.index()],
            Operand::Const(Const::Int(value)) => value,
            Operand::Const(_) => unreachable!(),
        }
    }
}
