//! Load elimination and devirtualization. In each file of cases, a pass must change the methods of
//! `Applies` and leave those of `MustNot` alone.

use quadra_ir::text::{self, Printer};
use quadra_ir::{LoaderId, Program};
use quadra_opt::{Optimizer, Plan};

/// The text of the changed methods.
fn check(pass: &str, cases: &str) -> String {
    let mut program = Program::default();
    text::load(&mut program, &[include_str!("classes.quads"), cases].concat()).unwrap();
    let text = |passes: &[&str], method| {
        let optimizer = Optimizer::new(&program, Plan::of(passes).unwrap()).verifying(true);
        let mut body = quadra_opt::ssa::copy_of(program.body(method).unwrap());
        optimizer.optimize(&mut body).unwrap();
        Printer::new(&program, &body).body(false)
    };
    let methods = |class| program.methods(program.find_class(LoaderId::APP, class).unwrap());
    for &method in methods("MustNot") {
        assert_eq!(text(&[pass], method), text(&[], method));
    }
    let changed = methods("Applies").iter().map(|&method| {
        let after = text(&[pass], method);
        assert_ne!(after, text(&[], method));
        after
    });
    changed.collect()
}

#[test]
fn loads() {
    insta::assert_snapshot!(check("loads", include_str!("loads.quads")));
}

#[test]
fn hoist_loads() {
    insta::assert_snapshot!(check("hoist-loads", include_str!("hoist.quads")));
}

#[test]
fn devirtualize() {
    insta::assert_snapshot!(check("devirtualize", include_str!("devirtualize.quads")));
}
