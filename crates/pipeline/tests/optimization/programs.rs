//! The programs of `testdata/java`.

use quadra_interp::{Counts, Options};
use quadra_opt::{Level, Plan};
use quadra_testkit::{Group, Program, program};
use rayon::prelude::*;

use crate::Launch;

fn launch(program: &Program) -> Launch<'_> {
    let mut options = Options { properties: program.properties.clone(), ..Options::default() };
    options.max_quads = Some(2_000_000_000);
    if let Some(size) = &program.max_heap {
        options.max_heap = size.trim_end_matches('m').parse::<u64>().unwrap() << 20;
    }
    let Program { name, args, stdin, .. } = program;
    Launch { main: name, args, stdin, options, ..Launch::default() }
}

fn check(program: &Program, level: Level) -> Counts {
    let ran = launch(program).run(&program.classes(), Plan::level(level));
    let (expected, name) = (program.expected(), &program.name);
    assert_eq!(ran.exit_code, Ok(expected.exit_code), "{name} at {level}");
    assert_eq!(ran.stdout, expected.stdout, "{name} at {level}");
    ran.counts
}

#[test]
fn each_level_is_right_and_executes_no_more_than_the_one_before() {
    let programs = [Group::Programs, Group::Suite, Group::Unseen].map(Group::programs).concat();
    programs.par_iter().for_each(|program| {
        let quads = Level::ALL.map(|level| check(program, level).quads);
        assert!(quads.is_sorted_by(|a, b| a >= b), "{}: {quads:?}", program.name);
    });
}

/// The interpreter's own tests have these at level `none`.
#[test]
fn the_machine_and_its_library_are_right_when_optimized() {
    Group::Conformance.programs().par_iter().for_each(|program| {
        check(program, Level::NullChecks);
        check(program, Level::Full);
    });
}

#[test]
fn null_check_removal_alone_leaves_few_of_the_applications_checks() {
    for (name, most_percent) in [("SkipList", 45), ("QuickSort", 38)] {
        let [before, after] = [Level::None, Level::NullChecks]
            .map(|level| check(&program(name), level).application_null_checks);
        assert!(after * 100 <= before * most_percent, "{name}: {after} of {before}");
    }
}

#[test]
fn working_ahead_changes_no_count() {
    let program = program("Streams");
    let ahead = Launch { looks_ahead: true, ..launch(&program) };
    let counts = ahead.run(&program.classes(), Plan::level(Level::Full)).counts;
    assert_eq!(counts, check(&program, Level::Full));
}
