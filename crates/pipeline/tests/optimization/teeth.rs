//! The generated programs expose passes that are slightly wrong, and bisection names them.

use std::convert::Infallible;

use quadra_interp::Options;
use quadra_ir::{BinaryOp, Cond, Form, Op, Operand};
use quadra_opt::{Pass, Plan};
use quadra_pipeline::bisect;
use quadra_testkit::generator::Part;

use crate::Launch;
use crate::generated::BATCH;

/// Gives a wrong operation in the place of some right ones.
type Fault = fn(&Op) -> Option<Op>;

const FAULTS: [(&str, Fault); 3] = [
    ("divides-by-shifting", |op| match *op {
        Op::Binary { op: BinaryOp::Div, lhs, rhs } if rhs == 8.into() => {
            Some(Op::Binary { op: BinaryOp::Shr, lhs, rhs: 3.into() })
        }
        _ => None,
    }),
    ("ignores-equality", |op| match *op {
        Op::Branch { cond: Cond::Le, lhs, rhs, target } => {
            Some(Op::Branch { cond: Cond::Lt, lhs, rhs, target })
        }
        _ => None,
    }),
    ("trusts-stores", |op| match *op {
        Op::StoreCheck { array, .. } => Some(Op::StoreCheck { array, value: Operand::NULL }),
        _ => None,
    }),
];

fn plan_with((name, fault): (&'static str, Fault)) -> Plan {
    let wrong = Pass::new(name, Some(Form::Ssa), move |body, _| {
        let ops = body.quads().filter_map(|quad| Some((quad, fault(&body[quad].op)?)));
        Vec::from_iter(ops).into_iter().map(|(quad, op)| body.set_op(quad, op)).count() > 0
    });
    Plan::of(["simplify"]).unwrap().then(wrong).then("dead-code".parse().unwrap())
}

fn launch(part: &Part) -> Launch<'_> {
    let options = Options { max_quads: Some(10_000_000), ..Options::default() };
    Launch { main: &part.main, options, spares_library: true, ..Launch::default() }
}

fn first_part_to_fail(plan: &Plan) -> Option<Part> {
    BATCH.0.parts().find(|part| {
        let ran = launch(part).run(&part.classes, plan.clone());
        !part.differences(&ran.stdout, &BATCH.1.stdout).is_empty()
    })
}

#[test]
fn a_wrong_pass_is_noticed() {
    assert!(first_part_to_fail(&plan_with(("harmless", |_| None))).is_none());
    for fault in FAULTS {
        assert!(first_part_to_fail(&plan_with(fault)).is_some(), "{}", fault.0);
    }
}

#[test]
fn bisection_names_the_pass_and_shows_its_change() {
    let plan = plan_with(FAULTS[0]);
    let part = first_part_to_fail(&plan).unwrap();
    let culprit = bisect(|trial| {
        let ran = Launch { trial: Some(trial), ..launch(&part) }.run(&part.classes, plan.clone());
        Ok::<_, Infallible>(ran.stdout)
    });
    let culprit = culprit.unwrap().unwrap();
    assert_eq!(culprit.pass, FAULTS[0].0);
    assert!(culprit.before.contains(&culprit.method) && culprit.before.contains(" / 8\n"));
    assert!(culprit.after.contains(" >> 3\n") && !culprit.after.contains(" / 8\n"));
}
