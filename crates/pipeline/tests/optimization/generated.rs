//! Generated programs. `cargo xtask differential` runs thousands.

use std::sync::LazyLock;

use quadra_opt::{Level, PASSES, Plan};
use quadra_testkit::Outcome;
use quadra_testkit::generator::{Batch, Part};

use crate::Launch;

/// The programs, and what they do under `java`.
pub(crate) static BATCH: LazyLock<(Batch, Outcome)> = LazyLock::new(|| {
    let batch = Batch::compile(0..40).unwrap();
    let expected = quadra_testkit::java(batch.classes(), Batch::MAIN, &[]);
    (batch, expected)
});

fn check(part: &Part, plan: Plan, exit_code: i32) {
    let passes = Vec::from_iter(plan.passes().map(|pass| pass.name())).join(",");
    let ran = Launch { main: &part.main, ..Launch::default() }.run(&part.classes, plan);
    assert_eq!(ran.exit_code, Ok(exit_code), "seeds {:?} with {passes}", part.seeds);
    assert_eq!(part.differences(&ran.stdout, &BATCH.1.stdout), [0; 0], "with {passes}");
}

#[test]
fn as_one_large_application() {
    for level in Level::ALL {
        check(&BATCH.0.whole(), Plan::level(level), BATCH.1.exit_code);
    }
}

#[test]
fn as_small_applications() {
    BATCH.0.parts().for_each(|part| check(&part, Plan::level(Level::Full), 0));
}

#[test]
fn with_passes_in_any_order() {
    let mut random = fastrand::Rng::with_seed(8);
    for part in BATCH.0.parts().flat_map(|part| [part.clone(), part]) {
        let mut passes = [PASSES, &PASSES[random.usize(..PASSES.len())..]].concat();
        random.shuffle(&mut passes);
        check(&part, passes.into_iter().collect(), 0);
    }
}
