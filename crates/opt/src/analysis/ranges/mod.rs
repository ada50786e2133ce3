//! Inequalities between ints and array lengths, proved on demand, after Bodík, Gupta and Sarkar.
//!
//! Branches and checks give facts. A proof follows facts and definitions from one side of the goal
//! to the other, and phi quads by induction. All sums here are mathematical: a step across an
//! operation that could wrap first proves that it does not.

mod limits;
mod proof;

use quadra_ir::{Adjacency, Body, Cond, Const, Kind, Op, Operand, Reg};

pub(crate) use self::limits::{Limits, limits, limits_of_element};
use self::proof::Proof;
use super::{Definitions, Point, Points, Scope};
use crate::Context;

/// What is known of the ints of a body in SSA form.
pub struct Ranges<'a> {
    body: &'a Body,
    definitions: &'a Definitions,
    points: &'a Points,
    /// By the register of their subject.
    facts: Adjacency<Reg, Fact>,
}

/// A register stands for its value or, if it holds an array, for that array's length.
type Term = Option<Reg>;

/// A term plus a constant.
type Sum = (Term, i64);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Relation {
    AtMost,
    AtLeast,
    Differs,
}

#[derive(Clone, Copy, Debug)]
struct Fact {
    scope: Scope,
    relation: Relation,
    other: Sum,
}

impl<'a> Ranges<'a> {
    /// Gathers the facts.
    pub fn new(
        body: &'a Body,
        cx: &Context,
        definitions: &'a Definitions,
        points: &'a Points,
    ) -> Self {
        let mut this = Self { body, definitions, points, facts: Adjacency::new(0, [].into_iter()) };
        let mut facts = Vec::new();
        let mut learn = |scope, lhs: Sum, cond, rhs: Sum| {
            for (subject, cond, other) in [(lhs, cond, rhs), (rhs, Cond::swapped(cond), lhs)] {
                let Some(reg) = subject.0 else { continue };
                let fact = |relation, shift: i64| {
                    (reg, Fact { scope, relation, other: (other.0, other.1 - subject.1 + shift) })
                };
                match cond {
                    Cond::Lt => facts.push(fact(Relation::AtMost, -1)),
                    Cond::Le => facts.push(fact(Relation::AtMost, 0)),
                    Cond::Gt => facts.push(fact(Relation::AtLeast, 1)),
                    Cond::Ge => facts.push(fact(Relation::AtLeast, 0)),
                    Cond::Eq => {
                        facts.extend([fact(Relation::AtMost, 0), fact(Relation::AtLeast, 0)])
                    }
                    _ => facts.push(fact(Relation::Differs, 0)),
                }
            }
        };
        for (block, quad, point) in points.quads(body) {
            let after = || points.after(body, block, quad, point);
            match body[quad].op {
                Op::BoundsCheck { array: array @ Operand::Reg(_), index } => {
                    learn(after(), this.sum(index), Cond::Ge, (None, 0));
                    learn(after(), this.sum(index), Cond::Lt, this.sum(array));
                }
                Op::GetField { .. } | Op::GetStatic { .. }
                    if let Some(array) =
                        body[quad].result.filter(|&it| body.kind(it) == Kind::Ref)
                        && let Some(length) = cx.facts_of_load(body, quad).length =>
                {
                    learn(after(), (Some(array), 0), Cond::Eq, (None, length.into()));
                }
                Op::SizeCheck { value } => learn(after(), this.sum(value), Cond::Ge, (None, 0)),
                Op::ZeroCheck { value } if body.kind(value) == Kind::Int => {
                    learn(after(), this.sum(value), Cond::Ne, (None, 0));
                }
                Op::Branch { cond, lhs, rhs, target } if body.kind(lhs) == Kind::Int => {
                    let (lhs, rhs) = (this.sum(lhs), this.sum(rhs));
                    learn(points.beyond(body, block, target), lhs, cond, rhs);
                    if let Some(next) = body[block].next {
                        learn(points.beyond(body, block, next), lhs, cond.negated(Kind::Int), rhs);
                    }
                }
                _ => {}
            }
        }
        this.facts = Adjacency::new(body.reg_bound(), facts.iter().copied());
        this
    }

    /// Whether `lhs cond rhs` is known to hold at `point`. An array stands for its length.
    pub fn proves(&self, lhs: Operand, cond: Cond, rhs: Operand, point: Point) -> bool {
        if [lhs, rhs]
            .iter()
            .any(|it| matches!(it, Operand::Const(value) if value.kind() != Kind::Int))
        {
            return false;
        }
        let (lhs, rhs) = (self.sum(lhs), self.sum(rhs));
        let at_most =
            |a, (b, k): Sum, shift: i64| Proof::new(self).at_most(a, (b, k + shift), point);
        match cond {
            Cond::Lt => at_most(lhs, rhs, -1),
            Cond::Le => at_most(lhs, rhs, 0),
            Cond::Gt => at_most(rhs, lhs, -1),
            Cond::Ge => at_most(rhs, lhs, 0),
            Cond::Eq => at_most(lhs, rhs, 0) && at_most(rhs, lhs, 0),
            _ => self.differs(lhs, rhs, point) || at_most(lhs, rhs, -1) || at_most(rhs, lhs, -1),
        }
    }

    /// The outcome of a test of two ints at `point`, if it is known.
    pub fn decide(&self, lhs: Operand, cond: Cond, rhs: Operand, point: Point) -> Option<bool> {
        let proves = |cond| self.proves(lhs, cond, rhs, point);
        if proves(cond) { Some(true) } else { proves(cond.negated(Kind::Int)).then_some(false) }
    }

    /// Whether any fact at `point` speaks of `value`.
    pub fn has_facts(&self, value: Operand, point: Point) -> bool {
        self.facts_of(self.sum(value).0, point).next().is_some()
    }

    fn differs(&self, lhs: Sum, rhs: Sum, point: Point) -> bool {
        let other = (rhs.0, rhs.1 - lhs.1);
        self.facts_of(lhs.0, point)
            .any(|fact| fact.relation == Relation::Differs && fact.other == other)
    }

    /// The nearest first. Only so many are looked at, so that a long chain of tests stays linear.
    fn facts_of(&self, term: Term, point: Point) -> impl Iterator<Item = &Fact> {
        const MOST_FACTS: usize = 48;
        let facts = term.map_or(&[][..], |reg| self.facts.of(reg));
        facts.iter().rev().take(MOST_FACTS).filter(move |fact| fact.scope.contains(point))
    }

    fn sum(&self, mut value: Operand) -> Sum {
        loop {
            value = match (value, self.definitions.op(self.body, value)) {
                (Operand::Const(Const::Int(constant)), _) => return (None, constant.into()),
                (
                    _,
                    Some(
                        &(Op::ArrayLength { array: from @ Operand::Reg(_) }
                        | Op::NewArray { length: from, .. }
                        | Op::Move {
                            value: from @ (Operand::Reg(_) | Operand::Const(Const::Int(_))),
                        }
                        | Op::Cast { value: from @ Operand::Reg(_), .. }),
                    ),
                ) => from,
                (_, Some(Op::NewMultiArray { lengths, .. })) => lengths[0],
                // No array is a constant, so the code that takes one for an array is never reached.
                _ => return (value.reg(), 0),
            };
        }
    }
}
