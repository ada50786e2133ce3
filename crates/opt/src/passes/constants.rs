//! Sparse conditional constant propagation, after Wegman and Zadeck.
//!
//! It takes every value for a constant, and every edge for dead, until it learns otherwise. So it
//! finds the constants that go round a loop, which `simplify` cannot.

use quadra_ir::{Adjacency, BlockId, Body, Const, EntityRef, Op, Operand, QuadId, Reg};
use rustc_hash::FxHashSet;

use crate::Context;
use crate::edit::{Edits, decided_successor};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Value {
    Unreached,
    Constant(Const),
    Varies,
}

pub(crate) fn run(body: &mut Body, _: &Context) -> bool {
    let solver = Solver::solve(body);
    let mut edits = Edits::default();
    for &block in body.layout().iter().filter(|block| solver.is_reached[block.index()]) {
        for &quad in &body[block].quads {
            if let Some(constant) = body[quad].result.and_then(|it| solver.constant(it.into())) {
                edits.replace(body, quad, constant.into());
            }
        }
        if let Some(only) = decided_successor(body, block, |it| solver.constant(it)) {
            edits.decide(body, block, only);
        }
    }
    edits.apply(body)
}

struct Solver<'b> {
    body: &'b Body,
    values: Vec<Value>,
    is_reached: Vec<bool>,
    edges: FxHashSet<(BlockId, BlockId)>,
    new_edges: Vec<(BlockId, BlockId)>,
    lowered: Vec<Reg>,
}

impl<'b> Solver<'b> {
    fn solve(body: &'b Body) -> Self {
        let mut uses = Vec::new();
        for &block in body.layout() {
            for &quad in &body[block].quads {
                body[quad].op.for_each_use(|reg| uses.push((reg, (block, quad))));
            }
        }
        let uses = Adjacency::<Reg, _>::new(body.reg_bound(), uses.iter().copied());
        let mut this = Self {
            body,
            values: vec![Value::Unreached; body.reg_bound()],
            is_reached: vec![false; body.block_bound()],
            edges: FxHashSet::default(),
            new_edges: Vec::new(),
            lowered: Vec::new(),
        };
        body.params().iter().for_each(|param| this.values[param.index()] = Value::Varies);
        this.reach(body.entry());
        loop {
            if let Some(reg) = this.lowered.pop() {
                uses.of(reg).iter().for_each(|&(block, quad)| this.visit(block, quad));
            } else if let Some((_, to)) = this.new_edges.pop() {
                this.reach(to);
            } else {
                return this;
            }
        }
    }

    fn reach(&mut self, block: BlockId) {
        let body = self.body;
        if std::mem::replace(&mut self.is_reached[block.index()], true) {
            return body.phis(block).iter().for_each(|&quad| self.visit(block, quad));
        }
        body[block].quads.iter().for_each(|&quad| self.visit(block, quad));
        self.leave(block);
    }

    fn leave(&mut self, from: BlockId) {
        let only = decided_successor(self.body, from, |it| self.constant(it));
        for &to in self.body.cfg().successors(from) {
            if only.is_none_or(|only| only == to) && self.edges.insert((from, to)) {
                self.new_edges.push((from, to));
            }
        }
    }

    fn visit(&mut self, block: BlockId, id: QuadId) {
        let quad = &self.body[id];
        if !self.is_reached[block.index()] {
            return;
        }
        let Some(result) = quad.result else {
            return if quad.op.is_terminator() {
                self.leave(block)
            };
        };
        let old = self.values[result.index()];
        let folded = |constant: Option<Const>| constant.map_or(Value::Varies, Value::Constant);
        let value = match quad.op {
            _ if old == Value::Varies => return,
            Op::Move { value } => self.value(value),
            Op::Unary { op, value } => folded(self.constant(value).and_then(|it| op.fold(it))),
            Op::Binary { op, lhs, rhs } => {
                folded(self.constant(lhs).zip(self.constant(rhs)).and_then(|(a, b)| op.fold(a, b)))
            }
            Op::Phi { ref inputs } => {
                let taken = inputs.iter().filter(|input| self.edges.contains(&(input.0, block)));
                taken.map(|input| self.value(input.1)).fold(Value::Unreached, meet)
            }
            _ => Value::Varies,
        };
        self.values[result.index()] = meet(old, value);
        if self.values[result.index()] != old {
            self.lowered.push(result);
        }
    }

    fn value(&self, operand: Operand) -> Value {
        match operand {
            Operand::Const(constant) => Value::Constant(constant),
            Operand::Reg(reg) => self.values[reg.index()],
        }
    }

    fn constant(&self, operand: Operand) -> Option<Const> {
        match self.value(operand) {
            Value::Constant(constant) => Some(constant),
            Value::Unreached | Value::Varies => None,
        }
    }
}

fn meet(a: Value, b: Value) -> Value {
    match (a, b) {
        (Value::Unreached, other) | (other, Value::Unreached) => other,
        _ if a == b => a,
        _ => Value::Varies,
    }
}
