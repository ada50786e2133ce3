//! Constant propagation, against the textbook's iteration over single quads.

use std::collections::BTreeMap;

use quadra_dataflow::{Constants, solve};
use quadra_ir::{BinaryOp, Body, Const, EntityRef, Op, Operand, QuadId};

use crate::paths;
use crate::random::for_each_body;

/// For each register its constant, or `None` if it is not one.
type Values = Vec<Option<i32>>;

fn assign(body: &Body, quad: QuadId, values: &mut Values) {
    let get = |operand| match operand {
        Operand::Reg(reg) => values[reg.index()],
        Operand::Const(Const::Int(value)) => Some(value),
        Operand::Const(_) => unreachable!(),
    };
    let value = match body[quad].op {
        Op::Move { value } | Op::Cast { value, .. } => get(value),
        Op::Binary { op, lhs, rhs } => get(lhs).zip(get(rhs)).and_then(|(a, b)| match op {
            BinaryOp::Add => Some(a.wrapping_add(b)),
            _ => (b != 0).then(|| a.wrapping_div(b)),
        }),
        _ => None,
    };
    body[quad].result.inspect(|result| values[result.index()] = value);
}

#[test]
fn constants_are_the_greatest_fixed_point() {
    for_each_body(2000, |_, body| {
        let mut known = BTreeMap::from([(paths::entry(body), vec![None; body.reg_bound()])]);
        let mut pending = vec![paths::entry(body)];
        while let Some(point) = pending.pop() {
            for step in paths::steps(body, point) {
                let mut values: Values = known[&point].clone();
                step.completes.inspect(|&quad| assign(body, quad, &mut values));
                for (new, old) in values.iter_mut().zip(known.get(&step.to).into_iter().flatten()) {
                    *new = new.filter(|_| new == old);
                }
                if known.insert(step.to, values.clone()) != Some(values) {
                    pending.push(step.to);
                }
            }
        }
        let solution = solve(body, Constants);
        let mut cursor = solution.cursor();
        for ((block, position), values) in known {
            let found = Vec::from_iter(body.regs().map(|reg| cursor.at(block, position).get(reg)));
            assert_eq!(found, Vec::from_iter(values.iter().map(|it| it.map(Const::Int))));
        }
    });
}
