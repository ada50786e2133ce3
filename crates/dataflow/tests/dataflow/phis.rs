//! In SSA form, a phi quad reads each input on that input's edge alone.

use quadra_dataflow::{Chains, Constants, ExposedUses, Faint, Liveness, solve};
use quadra_ir::{Body, Const, EntityRef, Program, QuadId, Reg, text};

const SWAP: &str = "
    static method swap(I)I (n) ssa {
    start:
        0: one = 1
        1: two = 2
    again:
        2: a = phi [start: one, again: b]
        3: b = phi [start: two, again: a]
        4: c = phi [start: one, again: 1]
        5: if n > 0 goto again
    done:
        6: return a
    }";

fn swap() -> (Program, Body, [Reg; 6]) {
    let mut program = Program::default();
    let body = text::parse_body(&mut program, SWAP).unwrap();
    let named = |name| body.regs().find(|&it| body.reg_name(it) == Some(program.symbol(name)));
    let regs = ["n", "one", "two", "a", "b", "c"].map(|name| named(name).unwrap());
    (program, body, regs)
}

#[test]
fn backward_analyses() {
    let (program, body, [n, one, two, a, b, c]) = swap();
    let branch = QuadId::new(5);
    let live = solve(&body, Liveness).cursor().after(branch).clone();
    assert_eq!(
        [n, one, two, a, b, c].map(|it| live[it.index()]),
        [true, false, false, true, true, false]
    );
    let faint = solve(&body, Faint::new(&program, &body)).cursor().after(branch).clone();
    assert_eq!([a, b, c].map(|it| faint[it.index()]), [false, false, true]);

    let solution = solve(&body, ExposedUses::new(&body));
    let exposed = solution.cursor().after(branch).clone();
    let uses = exposed.ones().map(|bit| solution.analysis().uses()[bit]);
    let mut uses = Vec::from_iter(uses.map(|it| (it.quad.index(), it.reg)));
    uses.sort();
    assert_eq!(uses, [(2, b), (3, a), (5, n), (6, a)]);
}

#[test]
fn constants_and_chains() {
    let (_, body, [_, one, _, a, b, c]) = swap();
    let values = solve(&body, Constants).cursor().before(QuadId::new(6)).clone();
    assert_eq!([a, b, c].map(|it| values.get(it)), [None, None, Some(Const::Int(1))]);

    let chains = Chains::new(&body);
    let sources =
        |reg| Vec::from_iter(chains.definitions(QuadId::new(2), reg).iter().map(|it| it.quad));
    assert_eq!(sources(one), [Some(QuadId::new(0))]);
    assert_eq!(sources(b), [Some(QuadId::new(3))]);
}
