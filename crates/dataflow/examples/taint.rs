//! A new analysis: which registers may hold a value computed from the first parameter?
#![expect(clippy::print_stdout)]

use quadra_dataflow::{Analysis, Direction, FixedBitSet, bits, solve};
use quadra_ir::{Body, EntityRef, Program, QuadId, text};

struct Tainted;

impl Analysis for Tainted {
    type Fact = FixedBitSet;
    const DIRECTION: Direction = Direction::Forward;

    fn initial(&self, body: &Body) -> FixedBitSet {
        bits::empty(body.reg_bound())
    }

    fn boundary(&self, body: &Body) -> FixedBitSet {
        let mut tainted = self.initial(body);
        tainted.extend(body.params().first().map(|reg| reg.index()));
        tainted
    }

    fn join(&self, tainted: &mut FixedBitSet, other: &FixedBitSet) -> bool {
        bits::union(tainted, other)
    }

    fn quad(&self, tainted: &mut FixedBitSet, body: &Body, quad: QuadId) {
        let mut reads_taint = false;
        body[quad].op.for_each_use(|reg| reads_taint |= tainted[reg.index()]);
        body[quad].result.inspect(|result| tainted.set(result.index(), reads_taint));
    }
}

fn main() -> Result<(), text::ParseError> {
    let mut program = Program::default();
    let source = "static method f(I)I (secret) {\n a = secret + 1\n secret = 0\n return a\n}";
    let body = text::parse_body(&mut program, source)?;
    let printer = text::Printer::new(&program, &body);
    solve(&body, Tainted).for_each_quad(|quad, tainted| {
        let names = body.regs().filter(|reg| tainted[reg.index()]).map(|reg| printer.reg(reg));
        println!("{:?} before {}", Vec::from_iter(names), printer.quad(quad));
    });
    Ok(())
}
