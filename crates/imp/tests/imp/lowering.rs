use quadra_imp::parse;
use quadra_ir::{Program, text};

use crate::COLLATZ;

#[test]
fn every_kind_of_statement_lowers() {
    let mut program = Program::default();
    let main = parse(COLLATZ).unwrap().load(&mut program, "collatz.imp");
    let body = program.body(main).unwrap();
    insta::assert_snapshot!(text::Printer::new(&program, body).body(true));
    assert!(
        body.quads().all(|id| body[id].op.link().is_none() || program.linked(body, id).is_some())
    );
}

#[test]
fn no_two_statements_share_a_site() {
    let text = "PROGRAM p; BEGIN SKIP; SKIP; REPEAT REPEAT IF TRUE THEN SKIP END \
                UNTIL TRUE UNTIL TRUE; WHILE FALSE DO END END";
    let lowered = parse(text).unwrap().lower(&Program::default());
    let points: Vec<_> = lowered.sites.iter().map(|it| (it.block, it.position)).collect();
    assert!(points.is_sorted_by(|a, b| a < b), "{points:?}");
}
