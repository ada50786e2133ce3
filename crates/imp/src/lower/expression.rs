//! Lowering of expressions. Conditions become jumps, and `AND` and `OR` skip their right operand
//! when the left one decides.

use quadra_ir::{BinaryOp, Cond, EntityRef, Kind, Op, Operand, Reg, UnaryOp};

use super::emitter::{Emitter, Jumps};
use crate::syntax::{Expression, Infix, Step};

/// An operand on the stack of the evaluation.
enum Item {
    Value(Operand),
    /// An operation whose result has no register yet.
    Operation(Op),
    Test(Test),
    /// The left operand of `AND` or `OR`: the jumps taken where it decided.
    Decided(Jumps),
}

/// A condition whose last comparison is not emitted yet, so that it can still be turned round.
struct Test {
    cond: Cond,
    lhs: Operand,
    rhs: Operand,
    /// The jumps that are taken where it is already known to be false, and true.
    jumps: [Jumps; 2],
}

impl Test {
    fn new(cond: Cond, lhs: Operand, rhs: Operand) -> Self {
        Self { cond, lhs, rhs, jumps: Default::default() }
    }

    fn negated(self) -> Self {
        let [when_false, when_true] = self.jumps;
        Self { cond: self.cond.negated(Kind::Int), jumps: [when_true, when_false], ..self }
    }
}

impl Emitter {
    pub(super) fn assign(&mut self, variable: Reg, expression: &Expression) {
        let item = self.evaluate(expression);
        self.store(item, variable);
    }

    pub(super) fn value(&mut self, expression: &Expression) -> Operand {
        let item = self.evaluate(expression);
        self.operand(item, 0)
    }

    /// Falls through if `condition` holds, and gives the jumps taken if it does not.
    pub(super) fn jump_unless(&mut self, condition: &Expression) -> Jumps {
        let item = self.evaluate(condition);
        self.jump_if(item, false)
    }

    fn evaluate(&mut self, expression: &Expression) -> Item {
        let mut stack = Vec::new();
        let pop = |stack: &mut Vec<Item>| stack.pop().expect("the parser matched the operands");
        for &step in &expression.steps {
            let item = match step {
                Step::Literal(value) => Item::Value(value.into()),
                Step::Variable(id) => Item::Value(Reg::new(id).into()),
                Step::Negate => {
                    let value = self.operand(pop(&mut stack), stack.len());
                    Item::Operation(Op::Unary { op: UnaryOp::Neg, value })
                }
                Step::Not => Item::Test(test(pop(&mut stack)).negated()),
                Step::Between(Infix::Logic { decisive }) => {
                    Item::Decided(self.jump_if(pop(&mut stack), decisive))
                }
                Step::Between(_) => Item::Value(self.operand(pop(&mut stack), stack.len())),
                Step::Infix(op) => {
                    let (right, left) = (pop(&mut stack), pop(&mut stack));
                    self.combine(op, left, right, stack.len())
                }
            };
            stack.push(item);
        }
        pop(&mut stack)
    }

    fn combine(&mut self, op: Infix, left: Item, right: Item, depth: usize) -> Item {
        match (op, left) {
            (Infix::Logic { decisive }, Item::Decided(mut jumps)) => {
                let mut test = test(right);
                let own = &mut test.jumps[usize::from(decisive)];
                jumps.append(own);
                *own = jumps;
                Item::Test(test)
            }
            (Infix::Compare(cond), Item::Value(lhs)) => {
                Item::Test(Test::new(cond, lhs, self.operand(right, depth + 1)))
            }
            (Infix::Arithmetic(op), Item::Value(lhs)) => {
                let rhs = self.operand(right, depth + 1);
                if matches!(op, BinaryOp::Div | BinaryOp::Rem) {
                    self.push(None, Op::ZeroCheck { value: rhs });
                }
                Item::Operation(Op::Binary { op, lhs, rhs })
            }
            _ => unreachable!("the step between the operands prepared the left one"),
        }
    }

    fn operand(&mut self, item: Item, depth: usize) -> Operand {
        if let Item::Value(operand) = item {
            return operand;
        }
        let temporary = self.temporary(depth);
        self.store(item, temporary);
        temporary.into()
    }

    fn store(&mut self, item: Item, result: Reg) {
        match item {
            Item::Value(value) => _ = self.push(Some(result), Op::Move { value }),
            Item::Operation(op) => _ = self.push(Some(result), op),
            condition => {
                let failed = self.jump_if(condition, false);
                self.store(Item::Value(1.into()), result);
                let done = self.goto();
                self.land(failed);
                self.store(Item::Value(0.into()), result);
                self.land(done);
            }
        }
    }

    /// Gives the jumps taken where `condition` has this value, and falls through elsewhere.
    fn jump_if(&mut self, condition: Item, value: bool) -> Jumps {
        let test = if value { test(condition) } else { test(condition).negated() };
        let [falling, mut taken] = test.jumps;
        taken.push(self.branch(test.cond, test.lhs, test.rhs));
        self.land(falling);
        taken
    }
}

fn test(condition: Item) -> Test {
    match condition {
        Item::Test(test) => test,
        Item::Value(value) => Test::new(Cond::Ne, value, 0.into()),
        Item::Operation(_) | Item::Decided(_) => unreachable!("the parser checked the types"),
    }
}
