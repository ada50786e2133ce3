//! What all commands share: streams, exit codes, messages and help.

use std::io::Read;
use std::process::Stdio;

use quadra_testkit::{compile, compile_class, workspace};

use crate::{Ran, command, folder_with, quadra};

#[test]
fn each_common_mistake_gets_one_line_and_exit_code_2() {
    let classes = compile_class("Lib", "class Lib { void run() {} }");
    let cases: [(&[&str], &str); 6] = [
        (&["lift", "gone.jar"], "gone.jar: no such file"),
        (&["lift", ".", "--jdk", "."], "not a JDK"),
        (&["lift", ".", "--method", "Lib.rnu"], "did you mean Lib.run()V"),
        (&["lift", ".", "-o", "gone/out.txt"], "cannot write gone/out.txt"),
        (&["run", "Gone"], "there is no class Gone"),
        (&["run", "Lib"], "main"),
    ];
    for (args, message) in cases {
        let ran = quadra(&classes, args);
        assert!(ran.stderr.contains(message), "{args:?}: {ran:?}");
        assert_eq!((ran.code, ran.stderr.lines().count(), &*ran.stdout), (2, 1, ""), "{args:?}");
    }
}

#[test]
fn only_run_needs_a_jdk() {
    let classes =
        compile_class("Main", "class Main { public static void main(String[] a) { a.clone(); } }");
    let without_jdk = |args: &[&str]| -> Ran {
        command(&classes, args).env_remove("JAVA_HOME").env("PATH", "").output().unwrap().into()
    };
    for args in [&["lift", "."][..], &["analyze", "null-checks", "."]] {
        assert_eq!(without_jdk(args), quadra(&classes, args));
    }
    let ran = without_jdk(&["run", "Main"]);
    assert!(ran.code == 2 && ran.stderr.contains("JAVA_HOME"), "{ran:?}");
}

#[test]
fn a_damaged_class_is_named_and_the_rest_is_written() {
    let classes = compile(&[("Good.java", "class Good {} class Bad {}")]);
    let bad = std::fs::read(classes.join("Bad.class")).unwrap();
    let folder = folder_with("Bad.class", &bad[..bad.len() - 9]);
    std::fs::copy(classes.join("Good.class"), folder.path().join("Good.class")).unwrap();
    let ran = quadra(folder.path(), &["lift", ".", "--stats", "stats.json"]);
    assert!(
        ran.stdout.contains("method Good.<init>()V") && ran.stderr.contains("Bad.class"),
        "{ran:?}"
    );
    assert_eq!(ran.code, 2);
    let stats = std::fs::read_to_string(folder.path().join("stats.json")).unwrap();
    assert!(stats.contains(r#""methods": 1"#) && stats.contains(r#""failed": 1"#), "{stats}");
}

#[test]
fn missing_classes_are_one_warning() {
    let folder = folder_with("a.quads", "class A extends x.Gone {}\nclass B implements x.Lost {}");
    let ran = quadra(folder.path(), &["lift", "a.quads", "--format", "none"]);
    assert_eq!((ran.code, ran.stderr.lines().count()), (0, 1));
    assert!(ran.stderr.contains("x.Gone, x.Lost"), "{ran:?}");
}

#[test]
fn a_failure_leaves_the_output_file_as_it_was() {
    let folder = folder_with("out.svg", "old");
    let args = [
        "lift",
        "jrt:/java.base",
        "--method",
        "java.lang.String.*",
        "--format",
        "svg",
        "-o",
        "out.svg",
    ];
    let ran = quadra(folder.path(), &args);
    assert!(ran.code == 2 && ran.stderr.contains("past the limit"), "{ran:?}");
    assert_eq!(std::fs::read_to_string(folder.path().join("out.svg")).unwrap(), "old");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let mut lift = command(workspace(), &["lift", "jrt:/java.base"]);
    let mut child = lift.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let ran = Ran::from(child.wait_with_output().unwrap());
    assert_eq!((ran.code, &*ran.stderr), (0, ""));
}

#[test]
fn what_follows_the_main_class_is_the_programs_own() {
    let source = r#"class Echo { public static void main(String[] a) { System.out.print(String.join(" ", a)); } }"#;
    let ran = quadra(
        &compile_class("Echo", source),
        &["run", "-cp", ".", "Echo", "-cp", "--opt", "--", "x"],
    );
    assert_eq!((ran.code, &*ran.stdout), (0, "-cp --opt -- x"));
}

#[test]
fn every_command_has_an_example_and_is_completed() {
    let help = quadra(workspace(), &["--help"]).stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = Vec::from_iter(listed.map_while(|line| line.split_whitespace().next()));
    let script = quadra(workspace(), &["completions", "bash"]).stdout;
    assert!(names.contains(&"lift"));
    for name in names.into_iter().filter(|&name| name != "help") {
        assert!(quadra(workspace(), &[name, "--help"]).stdout.contains("Example"), "{name}");
        assert!(script.contains(name), "{name}");
    }
}
