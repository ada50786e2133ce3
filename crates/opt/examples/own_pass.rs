//! A new pass, with its snapshot test: `cargo test -p quadra-opt --example own_pass`.
#![expect(clippy::print_stdout)]

use quadra_ir::{BinaryOp, Body, Const, Op, Operand, Program, text};
use quadra_opt::{Context, Optimizer, Pass, Plan};

/// Multiplies by a power of two with a shift.
fn shifts(body: &mut Body, _: &Context) -> bool {
    let mut changed = false;
    for id in Vec::from_iter(body.quads()) {
        if let Op::Binary { op: BinaryOp::Mul, lhs, rhs } = body[id].op
            && let Operand::Const(Const::Int(factor)) = rhs
            && factor.count_ones() == 1
        {
            let rhs = (factor.trailing_zeros() as i32).into();
            body[id].op = Op::Binary { op: BinaryOp::Shl, lhs, rhs };
            changed = true;
        }
    }
    changed
}

fn optimized() -> Result<String, Box<dyn std::error::Error>> {
    let mut program = Program::default();
    let source = "static method f(I)I (x) {\n x = x * 8\n x = x * 6\n return x\n}";
    let mut body = text::parse_body(&mut program, source)?;
    let plan = Plan::from_iter([Pass::new("shifts", None, shifts)]);
    Optimizer::new(&program, plan).verifying(true).optimize(&mut body)?;
    Ok(text::print_body(&program, &body))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    optimized().map(|quads| print!("{quads}"))
}

#[test]
fn only_a_power_of_two_becomes_a_shift() {
    insta::assert_snapshot!(optimized().unwrap(), @r"
    static method Main.f(I)I (x) {
    B0:
       0: x = x << 3
       1: x = x * 6
       2: return x
    }
    ");
}
