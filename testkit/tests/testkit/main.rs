//! The test data is itself sound.

use quadra_testkit::Group;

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
