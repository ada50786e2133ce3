//! The search for one proof.

use quadra_ir::{BinaryOp, BlockId, Const, Kind, Op, Operand, Reg};
use smallvec::SmallVec;

use super::limits::{ANY, Limits, NATURAL, limits};
use super::{Ranges, Relation, Sum, Term};
use crate::analysis::Point;

/// The steps that one search may take.
const FUEL: u32 = 40;

/// `subject <= target + slack`, or with `is_upper` false, `subject >= target - slack`.
#[derive(Clone, Copy, Debug)]
struct Goal {
    is_upper: bool,
    subject: Term,
    target: Term,
    slack: i64,
}

impl Goal {
    /// What is left to prove once the subject is known to be within `bound`, on the goal's side.
    fn via(self, bound: Sum) -> Self {
        let slack = self.slack - if self.is_upper { bound.1 } else { -bound.1 };
        Self { subject: bound.0, slack, ..self }
    }

    /// The same claim, about the target.
    fn flipped(self) -> Self {
        Self {
            is_upper: !self.is_upper,
            subject: self.target,
            target: self.subject,
            slack: self.slack,
        }
    }

    fn implies(self, other: Self) -> bool {
        (self.is_upper, self.subject, self.target) == (other.is_upper, other.subject, other.target)
            && self.slack <= other.slack
    }
}

pub(super) struct Proof<'r> {
    ranges: &'r Ranges<'r>,
    fuel: u32,
    /// The goals for phi quads that are being proved by induction.
    assumed: SmallVec<Goal, 4>,
    /// The subjects whose facts are being followed, which would only lead back to them.
    path: SmallVec<(Term, bool, Point), 8>,
}

impl<'r> Proof<'r> {
    pub(super) fn new(ranges: &'r Ranges<'r>) -> Self {
        Self { ranges, fuel: FUEL, assumed: SmallVec::new(), path: SmallVec::new() }
    }

    pub(super) fn at_most(mut self, lhs: Sum, rhs: Sum, point: Point) -> bool {
        let goal = Goal { is_upper: true, subject: lhs.0, target: rhs.0, slack: rhs.1 - lhs.1 };
        self.prove(goal, point) || {
            self.fuel = FUEL / 2;
            lhs.0.is_some() && rhs.0.is_some() && self.prove(goal.flipped(), point)
        }
    }

    fn prove(&mut self, goal: Goal, point: Point) -> bool {
        if goal.subject == goal.target {
            return goal.slack >= 0;
        }
        let Some(subject) = goal.subject else { return self.prove(goal.flipped(), point) };
        let (own, target) = (self.limits(goal.subject), self.limits(goal.target));
        let widest = if goal.is_upper { own.1 - target.0 } else { target.1 - own.0 };
        if widest <= goal.slack || self.assumed.iter().any(|it| it.implies(goal)) {
            return true;
        }
        let narrowest = if goal.is_upper { own.0 - target.1 } else { target.0 - own.1 };
        if narrowest > goal.slack || self.fuel == 0 {
            return false;
        }
        self.fuel -= 1;
        self.by_facts(goal, point) || self.by_definition(goal, subject, point)
    }

    fn limits(&self, term: Term) -> Limits {
        let Ranges { body, definitions, .. } = self.ranges;
        match term {
            None => (0, 0),
            Some(reg) if body.kind(reg) == Kind::Ref => NATURAL,
            Some(reg) => limits(body, definitions, reg.into()),
        }
    }

    fn by_facts(&mut self, goal: Goal, point: Point) -> bool {
        let step = (goal.subject, goal.is_upper, point);
        let is_circular = self.path.contains(&step);
        self.path.push(step);
        let wanted = if goal.is_upper { Relation::AtMost } else { Relation::AtLeast };
        let is_proved = self.ranges.facts_of(goal.subject, point).any(|fact| {
            let rest = goal.via(fact.other);
            match fact.relation {
                // The one value that would break the goal, of those a weaker goal allows, is ruled out.
                Relation::Differs if (rest.subject, rest.slack) == (goal.target, -1) => {
                    self.prove(Goal { slack: goal.slack + 1, ..goal }, point)
                }
                relation if relation != wanted => false,
                _ if rest.subject == goal.target => rest.slack >= 0,
                _ => !is_circular && self.prove(rest, point),
            }
        });
        self.path.pop();
        is_proved
    }

    fn by_definition(&mut self, goal: Goal, subject: Reg, point: Point) -> bool {
        let Ranges { body, definitions, .. } = *self.ranges;
        match definitions.place(subject).map(|(quad, block)| (&body[quad].op, block)) {
            Some((Op::Phi { inputs }, block)) => self.by_induction(goal, inputs, block),
            Some((&Op::Binary { op, lhs, rhs }, _)) if body.kind(lhs) == Kind::Int => {
                self.by_arithmetic(goal, op, (lhs, rhs), point)
            }
            _ => false,
        }
    }

    fn by_induction(&mut self, goal: Goal, inputs: &[(BlockId, Operand)], block: BlockId) -> bool {
        let Ranges { body, definitions, points, .. } = *self.ranges;
        // The target must be the same on every visit to the phi quad that the induction spans, or
        // be merged beside it.
        let home = goal.target.and_then(|target| definitions.place(target));
        let twin = home.filter(|home| home.1 == block).and_then(|home| match &body[home.0].op {
            Op::Phi { inputs } => Some(inputs),
            _ => None,
        });
        let is_repeated = |it: &Goal| (it.subject, it.is_upper) == (goal.subject, goal.is_upper);
        if twin.is_none() && home.is_some_and(|home| !points.strictly_dominates(home.1, block))
            || self.assumed.iter().any(|it| is_repeated(it) && it.target == goal.target)
        {
            return false;
        }
        self.assumed.push(goal);
        let is_proved = inputs.iter().all(|&(from, input)| {
            let mut rest = goal.via(self.ranges.sum(input));
            match twin.and_then(|twin| twin.iter().find(|it| it.0 == from)).map(|it| it.1) {
                Some(Operand::Const(constant)) if constant.kind() != Kind::Int => return false,
                Some(target) => rest = rest.flipped().via(self.ranges.sum(target)).flipped(),
                None => {}
            }
            self.prove(rest, points.on_edge(body, from, block))
        });
        self.assumed.pop();
        is_proved
    }

    fn by_arithmetic(
        &mut self,
        goal: Goal,
        op: BinaryOp,
        operands: (Operand, Operand),
        point: Point,
    ) -> bool {
        let (lhs, rhs) = (self.ranges.sum(operands.0), self.ranges.sum(operands.1));
        let constant = match operands.1 {
            Operand::Const(Const::Int(constant)) => Some(i64::from(constant)),
            _ => None,
        };
        // Where the result lies between zero and `most`.
        let between = |this: &mut Self, most| {
            this.prove(goal.via(if goal.is_upper { most } else { (None, 0) }), point)
        };
        match (op, constant) {
            (BinaryOp::Add, Some(step)) => self.by_step(goal, lhs, step, point),
            (BinaryOp::Sub, Some(step)) => self.by_step(goal, lhs, -step, point),
            (BinaryOp::Sub, None) if goal.is_upper => {
                between(self, lhs) && self.is_natural(rhs, point) && self.is_natural(lhs, point)
            }
            (BinaryOp::Sub, None) => {
                let fits =
                    Goal { is_upper: true, subject: rhs.0, target: lhs.0, slack: lhs.1 - rhs.1 };
                between(self, lhs) && self.is_natural(rhs, point) && self.prove(fits, point)
            }
            (BinaryOp::And, _) => {
                [rhs, lhs].into_iter().any(|it| between(self, it) && self.is_natural(it, point))
            }
            (BinaryOp::Rem, _) if goal.is_upper => {
                between(self, (rhs.0, rhs.1 - 1)) && self.is_natural(rhs, point)
            }
            (BinaryOp::Ushr, Some(1)) if let Some(halves) = self.addends(operands.0) => {
                // The mean of two naturals lies between them, even if their sum wraps.
                halves
                    .into_iter()
                    .all(|it| self.prove(goal.via(it), point) && self.is_natural(it, point))
            }
            (BinaryOp::Rem | BinaryOp::Shr | BinaryOp::Ushr, _) | (BinaryOp::Div, Some(1..)) => {
                between(self, lhs) && self.is_natural(lhs, point)
            }
            _ => false,
        }
    }

    /// Wrapping only lowers a sum that rises, and only raises one that falls.
    fn by_step(&mut self, goal: Goal, start: Sum, step: i64, point: Point) -> bool {
        let rises = step > 0;
        let room = if rises { ANY.1 - step } else { step - ANY.0 };
        let stays_inside =
            Goal { is_upper: rises, subject: None, target: None, slack: room }.via(start);
        self.prove(goal.via((start.0, start.1 + step)), point)
            && (rises == goal.is_upper || self.prove(stays_inside, point))
    }

    fn is_natural(&mut self, value: Sum, point: Point) -> bool {
        self.prove(Goal { is_upper: false, subject: value.0, target: None, slack: value.1 }, point)
    }

    fn addends(&self, value: Operand) -> Option<[Sum; 2]> {
        match *self.ranges.definitions.op(self.ranges.body, value)? {
            Op::Binary { op: BinaryOp::Add, lhs, rhs } => {
                Some([lhs, rhs].map(|it| self.ranges.sum(it)))
            }
            _ => None,
        }
    }
}
