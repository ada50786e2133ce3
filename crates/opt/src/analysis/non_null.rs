//! Which references cannot be null, by dataflow over the values that are asked about.

use fixedbitset::FixedBitSet;
use quadra_dataflow::{Analysis, Direction, Solution, bits, solve};
use quadra_ir::{Body, Cond, Const, Edge, EntityRef, Kind, Loadable, Op, Operand, QuadId, Reg};
use smallvec::SmallVec;

use super::Definitions;
use crate::Context;

/// The references of a body in SSA form that are not null: `this`, fresh objects, constants, caught
/// exceptions, results of methods that never return null, fields that never hold it, and whatever has
/// passed a check, a null test or a type test on every path.
#[derive(Debug)]
pub struct NonNull {
    definitions: Definitions,
    states: Vec<State>,
    tracked: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    Ignored,
    Always,
    /// It depends on the point, and has this bit.
    Tracked(u32),
}

impl NonNull {
    /// Solves for `values`. Of other values the answers will know nothing.
    pub fn solve<'b>(
        body: &'b Body,
        cx: &Context,
        values: impl IntoIterator<Item = Operand>,
    ) -> Solution<'b, Self> {
        let definitions = Definitions::new(body);
        let mut this =
            Self { definitions, states: vec![State::Ignored; body.reg_bound()], tracked: 0 };
        let mut pending: Vec<_> = values.into_iter().collect();
        while let Some(value) = pending.pop() {
            let Operand::Reg(reg) = this.definitions.source(body, value) else { continue };
            if this.states[reg.index()] != State::Ignored {
                continue;
            }
            this.states[reg.index()] = State::Always;
            if !is_never_null(body, cx, reg, this.definitions.quad(reg)) {
                this.states[reg.index()] = State::Tracked(this.tracked as u32);
                this.tracked += 1;
                if let Some(phi @ Op::Phi { .. }) = this.definitions.op(body, reg) {
                    phi.for_each_operand(|input| pending.push(input));
                }
            }
        }
        solve(body, this)
    }

    /// Whether `value` is known not to be null where `fact` holds.
    pub fn holds(&self, fact: &FixedBitSet, body: &Body, value: Operand) -> bool {
        match self.definitions.source(body, value) {
            Operand::Const(value) => matches!(value, Const::String(_)),
            Operand::Reg(reg) => match self.states[reg.index()] {
                State::Ignored => false,
                State::Always => true,
                State::Tracked(bit) => fact.contains(bit as usize),
            },
        }
    }

    /// Whether the body returns references, and never null.
    pub(crate) fn is_every_result(body: &Body, cx: &Context) -> bool {
        let returned = |quad: QuadId| match body[quad].op {
            Op::Return { value } => value.filter(|&value| body.kind(value) == Kind::Ref),
            _ => None,
        };
        let mut results =
            body.layout().iter().filter_map(|&it| returned(body.last_quad(it)?)).peekable();
        if results.peek().is_none() {
            return false;
        }
        let (solution, mut is_every) = (Self::solve(body, cx, results), true);
        solution.for_each_quad(|quad, fact| {
            is_every &= returned(quad).is_none_or(|it| solution.analysis().holds(fact, body, it));
        });
        is_every
    }

    fn set(&self, fact: &mut FixedBitSet, body: &Body, value: Operand, holds: bool) {
        if let Operand::Reg(reg) = self.definitions.source(body, value)
            && let State::Tracked(bit) = self.states[reg.index()]
        {
            fact.set(bit as usize, holds);
        }
    }

    /// The value that the branch at the end of `edge.from` shows not to be null on this edge.
    fn proved_by(&self, body: &Body, edge: Edge) -> Option<Operand> {
        let Op::Branch { cond, lhs, rhs, target } = body[body.last_quad(edge.from)?].op else {
            return None;
        };
        if body.kind(lhs) == Kind::Ref {
            let differs = (cond == Cond::Ne) == (edge.to == target);
            let other = if rhs == Operand::NULL { lhs } else { rhs };
            let is_null_test = lhs == Operand::NULL || rhs == Operand::NULL;
            return (is_null_test && differs && body[edge.from].next != Some(target))
                .then_some(other);
        }
        let (test, passed, _) = self.definitions.type_test(body, edge.from)?;
        match body[test].op {
            Op::InstanceOf { value, .. } | Op::HasClass { value, .. } if edge.to == passed => {
                Some(value)
            }
            _ => None,
        }
    }
}

/// Whether a register is not null from its definition on.
pub(crate) fn is_never_null(
    body: &Body,
    cx: &Context,
    reg: Reg,
    definition: Option<QuadId>,
) -> bool {
    let Some(quad) = definition else {
        let method = cx.program().try_method(body.method());
        return body.params().first() == Some(&reg)
            && method.is_some_and(|it| !it.flags.is_static());
    };
    match &body[quad].op {
        Op::New { .. } | Op::NewArray { .. } | Op::NewMultiArray { .. } | Op::Catch => true,
        Op::LoadConstant { constant } => !matches!(constant, Loadable::Dynamic(_)),
        Op::GetField { .. } | Op::GetStatic { .. } => cx.facts_of_load(body, quad).is_never_null,
        Op::Call { .. } => cx.never_returns_null(body, quad),
        _ => false,
    }
}

impl Analysis for NonNull {
    type Fact = FixedBitSet;
    const DIRECTION: Direction = Direction::Forward;

    fn initial(&self, _: &Body) -> FixedBitSet {
        bits::full(self.tracked)
    }

    fn boundary(&self, _: &Body) -> FixedBitSet {
        bits::empty(self.tracked)
    }

    fn join(&self, fact: &mut FixedBitSet, other: &FixedBitSet) -> bool {
        bits::intersect(fact, other)
    }

    // A definition need not clear its bit: the path that first reaches it has not set it.
    #[inline]
    fn quad(&self, fact: &mut FixedBitSet, body: &Body, quad: QuadId) {
        if let Op::NullCheck { value } = body[quad].op {
            self.set(fact, body, value, true);
        }
    }

    fn edge(&self, fact: &mut FixedBitSet, body: &Body, edge: Edge) {
        if let Some(value) = self.proved_by(body, edge) {
            self.set(fact, body, value, true);
        }
        let merged = body.phis(edge.to).iter().filter_map(|&phi| {
            let (Some(result), Op::Phi { inputs }) = (body[phi].result, &body[phi].op) else {
                return None;
            };
            let State::Tracked(bit) = self.states[result.index()] else { return None };
            let input = inputs.iter().find(|input| input.0 == edge.from)?.1;
            Some((bit, self.holds(fact, body, input)))
        });
        for (bit, holds) in merged.collect::<SmallVec<_, 8>>() {
            fact.set(bit as usize, holds);
        }
    }
}
