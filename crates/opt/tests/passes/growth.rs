//! Bodies that invite copying stay within a multiple of their size.

use quadra_opt::{Level, Optimizer, Plan};

use crate::{methods, program};

fn size_after(quads: &str, other_methods: &str) -> usize {
    let program = program(&format!(
        "static method Main.run([II)V (all, n) {{\n{quads}return\n}}\n{other_methods}"
    ));
    let optimizer = Optimizer::new(&program, Plan::level(Level::Full)).verifying(true);
    optimizer.body(methods(&program, "Main")[0]).unwrap().quad_count()
}

#[test]
fn deeply_nested_loops() {
    let heads =
        (0..60).map(|i| format!("loop{i}:\ncheck_null all\ncheck_bounds all, {i}\nn = n * 3\n"));
    let tests = (0..60).rev().map(|i| format!("n = n + 1\nif n > {i} goto loop{i}\n"));
    assert!(size_after(&String::from_iter(heads.chain(tests)), "") < 2500);
}

#[test]
fn calls_that_double_at_each_level() {
    let call = |i| format!("invoke static Main.level{i}([I)V (all)\n");
    let level = |i| {
        format!("static method Main.level{i}([I)V (all) {{\n{0}{0}return\n}}\n", call((i + 1) % 30))
    };
    assert!(size_after(&call(0), &String::from_iter((0..30).map(level))) < 2500);
}
