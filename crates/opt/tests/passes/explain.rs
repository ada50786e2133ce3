//! The reasons that `lift --explain` gives.

use quadra_ir::text::Printer;
use quadra_opt::{Optimizer, Plan};

use crate::{methods, program};

#[test]
fn each_kind_of_check() {
    let program = program(concat!(
        include_str!("classes.quads"),
        "static method Main.checks(LBox;[LBox;I)V (box, all, i) {
            check_null box
            check_null box
            next = box->Box.next:LBox;
            check_null next
            check_null all
            check_bounds all, i
            j = i + 1
            check_bounds all, j
            check_size i
            check_zero i
            check_store all, next
            last = check_cast Last, next
            other = check_cast Missing, next
            return
        }"
    ));
    let body = program.body(methods(&program, "Main")[0]).unwrap();
    let reasons = Optimizer::new(&program, Plan::default()).explain(body);
    let line = |(quad, reason)| format!("{}: {reason}\n", Printer::new(&program, body).quad(quad));
    insta::assert_snapshot!(String::from_iter(reasons.into_iter().map(line)));
}
