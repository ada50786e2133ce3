//! Random bodies with handlers, switches, endless and irreducible loops, and unreachable blocks.

use fastrand::Rng;
use quadra_ir::{
    BinaryOp, BlockId, Body, Cond, Handler, Kind, LoaderId, Op, Operand, Origin, Program, Quad,
    Reg, text,
};

/// Runs `check` on `count` bodies, and shows the one that it fails on.
pub(crate) fn for_each_body(count: u64, check: impl Fn(&Program, &Body)) {
    let mut program = Program::default();
    let method = text::parse_body(&mut program, "static method m()V () {\nreturn\n}").unwrap();
    for seed in 0..count {
        let body = Generator::body(&program, &method, seed);
        let run = std::panic::AssertUnwindSafe(|| check(&program, &body));
        if std::panic::catch_unwind(run).is_err() {
            panic!("seed {seed}:\n{}", text::print_body(&program, &body));
        }
    }
}

struct Generator<'p> {
    program: &'p Program,
    random: Rng,
    regs: Vec<Reg>,
    /// All blocks but the entry.
    targets: Vec<BlockId>,
}

impl Generator<'_> {
    fn body(program: &Program, like: &Body, seed: u64) -> Body {
        let mut random = Rng::with_seed(seed);
        let mut body = Body::new(like.method());
        // A few bodies need facts of several words.
        let (regs, quads) =
            if seed % 100 == 99 { (2 + seed as usize % 200 / 2, 60) } else { (4, 4) };
        let regs: Vec<_> = (0..regs).map(|_| body.add_reg(Kind::Int, None)).collect();
        let targets = (0..random.usize(1..10)).map(|_| body.add_block()).collect();
        for &reg in &regs {
            match random.bool() {
                true => body.params_mut().push(reg),
                false => _ = body.push(body.entry(), quad(Some(reg), Op::Move { value: 1.into() })),
            }
        }
        let mut generator = Generator { program, random, regs, targets };
        for block in body.layout().to_vec() {
            for _ in 0..generator.random.usize(..quads) {
                body.push(block, generator.plain());
            }
            let last = generator.last();
            let falls = last.as_ref().is_none_or(|it| it.op.falls_through());
            body[block].next = falls.then(|| generator.target());
            last.map(|last| body.push(block, last));
        }
        body
    }

    fn plain(&mut self) -> Quad {
        let (lhs, rhs, result) = (self.operand(), self.operand(), Some(self.reg()));
        match self.random.u8(..8) {
            0 | 1 => quad(result, Op::Move { value: lhs }),
            2 | 3 => quad(None, Op::NullCheck { value: lhs }),
            4 => quad(result, Op::Binary { op: BinaryOp::Div, lhs, rhs }),
            _ => quad(result, Op::Binary { op: BinaryOp::Add, lhs, rhs }),
        }
    }

    fn last(&mut self) -> Option<Quad> {
        let (value, rhs, target) = (self.operand(), self.operand(), self.target());
        let class = self.program.class_ref(LoaderId::APP, self.program.symbol("Error"));
        let mut last = match self.random.u8(..12) {
            0 => return None,
            1 => quad(None, Op::Goto { target }),
            2 | 3 => quad(None, Op::Return { value: Some(value) }),
            4 => quad(None, Op::Switch { value, cases: vec![(1, self.target())], default: target }),
            5 => quad(None, Op::Throw { exception: value }),
            6 => quad(None, Op::NullCheck { value }),
            7 | 8 => quad(Some(self.reg()), Op::Cast { class, value }),
            _ => quad(None, Op::Branch { cond: Cond::Lt, lhs: value, rhs, target }),
        };
        if last.op.may_throw() {
            let count = self.random.usize(..3);
            let handler =
                |_| Handler { class: self.random.bool().then_some(class), target: self.target() };
            last.handlers = (0..count).map(handler).collect();
        }
        Some(last)
    }

    fn operand(&mut self) -> Operand {
        if self.random.u8(..4) == 0 { self.random.i32(0..3).into() } else { self.reg().into() }
    }

    /// Favours the first registers, so that some are in many expressions.
    fn reg(&mut self) -> Reg {
        let bound = if self.random.bool() { 2 } else { self.regs.len() };
        self.regs[self.random.usize(..bound)]
    }

    fn target(&mut self) -> BlockId {
        self.targets[self.random.usize(..self.targets.len())]
    }
}

fn quad(result: Option<Reg>, op: Op) -> Quad {
    Quad::new(result, op, Origin::new(0, None))
}
