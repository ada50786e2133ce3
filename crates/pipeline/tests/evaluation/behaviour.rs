//! Every program behaves as under `java`, whichever analysis the optimizer is given.

use quadra_alias::Analysis;
use quadra_opt::{Level, Optimizer, Plan};
use rayon::prelude::*;

use crate::{interpreter, programs, sources};

fn check(each: &quadra_testkit::Program, plan: Plan, analysis: Analysis) {
    let loaded = sources(each.classes()).load().unwrap();
    let optimizer = Optimizer::new(&loaded.program, plan)
        .with_alias_analysis(analysis)
        .verifying(true)
        // The library has its own tests at the full level, and no merged table.
        .with_step_limit(
            |method| if loaded.program.is_application_method(method) { usize::MAX } else { 0 },
        );
    let mut output = Vec::new();
    let outcome = interpreter(&loaded, each)
        .with_bodies(|method| optimizer.body(method))
        .with_stdout(&mut output)
        .run_main(loaded.main_class(Some(&each.name)).unwrap(), &each.args)
        .unwrap_or_else(|error| panic!("{} with {analysis}: {error}", each.name));
    let expected = each.expected();
    assert_eq!(String::from_utf8_lossy(&output), expected.stdout, "{} with {analysis}", each.name);
    assert_eq!(outcome.exit_code(), expected.exit_code, "{} with {analysis}", each.name);
}

#[test]
fn at_the_full_level() {
    programs().par_iter().for_each(|each| {
        Analysis::ALL
            .into_iter()
            .for_each(|analysis| check(each, Plan::level(Level::Full), analysis));
    });
}

/// Without inlining, the summaries decide what survives a call.
#[test]
fn with_the_three_passes_alone() {
    let plan = || Plan::of(["devirtualize", "loads", "hoist-loads", "loads"]).unwrap();
    programs().par_iter().for_each(|each| check(each, plan(), Analysis::SmFieldTypeRefs));
}
