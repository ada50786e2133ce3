//! The test data is itself sound.

use quadra_testkit::generator::Batch;
use quadra_testkit::{Group, java};

#[test]
fn programs_print_and_only_those_meant_to_fail_do() {
    let mut failing = Vec::new();
    for program in Group::ALL.into_iter().flat_map(Group::programs) {
        let outcome = program.expected();
        assert!(!outcome.stdout.is_empty(), "{} prints nothing: {}", program.name, outcome.stderr);
        assert!(outcome.stdout.is_ascii(), "{}'s output depends on the locale", program.name);
        if outcome.exit_code != 0 {
            failing.push(format!("{} {}", program.name, outcome.exit_code));
        }
    }
    assert_eq!(failing, ["ExitCode 3", "UncaughtNull 1", "ShutdownHooks 7", "UncaughtInMain 1"]);
}

#[test]
fn generated_programs_end_and_their_outputs_are_told_apart() {
    let batch = Batch::compile(0..40).unwrap();
    let output = java(batch.classes(), Batch::MAIN, &[]).stdout;
    let failed = output.lines().filter(|line| line.contains(".main(")).count();
    assert!((3..30).contains(&failed), "{failed} of 40 programs end with an exception");
    assert!(output.contains("== seed 39\n"));

    let altered = output.replace("== seed 8\n", "one more line\n== seed 8\n");
    assert_eq!(batch.whole().differences(&output, &altered), [7]);
}
