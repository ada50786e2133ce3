//! Each built-in pass, on quads. In each file of `cases`, the pass must change every method of
//! `Applies`, as its snapshot shows, and leave those of `MustNot` alone.

mod explain;
mod fields;
mod growth;

use quadra_frontend::{Inputs, Jdk};
use quadra_ir::text::{self, Printer};
use quadra_ir::{Body, LoaderId, MethodId, Program};
use quadra_opt::{Optimizer, PASSES, Plan};

/// These classes, on the installed JDK.
fn program(classes: &str) -> Program {
    let mut program = Inputs::new().jdk(Jdk::find().unwrap()).open().unwrap().program();
    text::load(&mut program, classes).unwrap_or_else(|error| panic!("{error}"));
    program
}

fn methods<'p>(program: &'p Program, class: &str) -> &'p [MethodId] {
    program.methods(program.find_class(LoaderId::APP, class).unwrap())
}

/// It starts from SSA form, so that the conversions are the same with any passes.
fn optimized(program: &Program, passes: &[&str], method: MethodId) -> Body {
    let optimizer = Optimizer::new(program, Plan::of(passes).unwrap()).verifying(true);
    let mut body = quadra_opt::ssa::copy_of(program.body(method).unwrap());
    optimizer.optimize(&mut body).unwrap();
    body
}

#[test]
fn each_pass_applies_where_it_should_and_nowhere_else() {
    let mut faults = Vec::new();
    for pass in PASSES.iter().map(|pass| pass.name()) {
        let path = format!("{}/tests/passes/cases/{pass}.quads", env!("CARGO_MANIFEST_DIR"));
        let program =
            program(&(std::fs::read_to_string(path).unwrap() + include_str!("classes.quads")));
        // A box's value is read only once its method is inlined.
        let first: &[&str] =
            if pass == "boxes" { &["inline", "simplify", "null-checks"] } else { &[] };
        let mut changed = String::new();
        for (class, must_change) in [("Applies", true), ("MustNot", false)] {
            for &method in methods(&program, class) {
                let [before, after] = [first, &[first, &[pass]].concat()].map(|passes| {
                    Printer::new(&program, &optimized(&program, passes, method)).body(false)
                });
                if (before != after) != must_change {
                    faults.push(format!("{pass}:\n{after}"));
                }
                changed.extend(must_change.then_some(after));
            }
        }
        insta::assert_snapshot!(pass, changed);
    }
    assert!(faults.is_empty(), "{}", faults.concat());
}
