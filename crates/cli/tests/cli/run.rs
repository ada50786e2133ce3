//! `quadra run`.

use std::fs::{File, read_to_string};
use std::path::{Path, PathBuf};

use quadra_testkit::{Jdk, Outcome, compile_class, java};
use serde_json::{Value, json};

use crate::{Ran, command, folder_with, quadra};

/// Its first argument says what it does.
const SOURCE: &str = r#"public class Main {
    int total; static Object kept;
    void add(int n) { total += n; }
    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "sum" -> { Main main = new Main(); for (int i = 0; i < 1000; i++) main.add(i); }
            case "throw" -> ((Main) null).add(1);
            case "exit" -> { System.err.print("unfinished"); System.exit(3); }
            case "spin" -> { for (int i = 0; ; i++) kept = args[i & 0]; }
            case "copy" -> System.in.transferTo(System.out);
            case "property" -> System.out.print(System.getProperty(args[1]));
            case "assert" -> { assert false; }
            case "allocate" -> kept = new byte[20 << 20];
            case "random" -> System.out.print(java.util.UUID.randomUUID() + " " + System.nanoTime());
            case "spawn" -> new ProcessBuilder("true").start();
            case "open" -> System.out.print(String.class.getDeclaredField("value").trySetAccessible());
            case "listen" -> {
                Thread listener = new Thread(() -> new java.util.Scanner(System.in).hasNext());
                listener.setDaemon(true);
                listener.start();
                Thread.sleep(50);
            }
        }
    }
}"#;

fn classes() -> PathBuf {
    compile_class("Main", SOURCE)
}

/// `quadra run` with these words, in `folder`.
fn run_in(folder: &Path, words: &str) -> Ran {
    let classes = classes();
    let args = ["run", "-cp", classes.to_str().unwrap()].into_iter().chain(words.split(' '));
    quadra(folder, &Vec::from_iter(args))
}

fn run(words: &str) -> Ran {
    run_in(&classes(), words)
}

fn read_json(path: PathBuf) -> Value {
    serde_json::from_str(&read_to_string(path).unwrap()).unwrap()
}

#[test]
fn the_last_line_has_the_totals_of_the_stats() {
    let folder = tempfile::tempdir().unwrap();
    let ran = run_in(folder.path(), "--opt none --stats stats.json Main sum");
    let stats = read_json(folder.path().join("stats.json"));
    let (null_checks, quads) = (&stats["null_checks"], &stats["quads"]);
    let line = format!(
        "Result of interpretation: Returned: null (null checks: {null_checks} quad count: {quads})\n"
    );
    assert_eq!((ran.code, ran.stdout, ran.stderr), (0, String::new(), line));
    // Three for each `add`, and six in `main`, the constructor and the initializer.
    assert_eq!(stats["application_null_checks"], 3006);
    assert!(stats["application_quads"].as_u64() < quads.as_u64());
}

#[test]
fn an_uncaught_exception_prints_as_under_java() {
    let (ran, expected) = (run("Main throw"), java(classes(), "Main", &["throw"]));
    let last_line = ran.stderr.strip_prefix(&expected.stderr).unwrap();
    let thrown = expected.stderr.lines().next().unwrap().split_once("\"main\" ").unwrap().1;
    let start = format!("Result of interpretation: Thrown exception: {thrown} (null checks: ");
    assert!(last_line.starts_with(&start), "{ran:?}");
    assert_eq!((ran.code, last_line.lines().count()), (1, 1));
}

#[test]
fn the_exit_code_is_the_programs_and_the_result_has_its_own_line() {
    let ran = run("Main exit");
    assert_eq!(ran.code, 3);
    assert!(ran.stderr.starts_with("unfinished\nResult of interpretation: Returned"), "{ran:?}");
}

#[test]
fn a_stopped_run_exits_with_125_and_shows_the_stack() {
    let cases = [
        ("--max-quads 5000 Main spin", "did not end within 5000 quads", 9),
        ("Main spawn", "java.lang.ProcessImpl.forkAndExec", 15),
    ];
    for (words, message, line) in cases {
        let ran = run(words);
        assert!(ran.stderr.lines().next().unwrap().contains(message), "{ran:?}");
        assert!(ran.stderr.ends_with(&format!("\tat Main.main(Main.java:{line})\n")), "{ran:?}");
        assert_eq!(ran.code, 125);
    }
}

#[test]
fn the_heap_has_a_limit() {
    assert_eq!(run("--max-heap 32m Main allocate").code, 0);
    for limit in ["--max-heap 16m", "-Xmx16m"] {
        let ran = run(&format!("{limit} Main allocate"));
        assert!(ran.code == 1 && ran.stderr.contains("OutOfMemoryError: Java heap"), "{ran:?}");
    }
    let ran = run("--max-heap 5g Main allocate");
    assert_eq!((ran.code, &*ran.stderr), (2, "error: the heap can have at most 4 GiB\n"));
}

#[test]
fn properties_and_assertions_are_set_as_for_java() {
    assert_eq!(run("-Dgreeting=a=b Main property greeting").stdout, "a=b");
    assert_eq!(run("Main property sun.java.command").stdout, "Main property sun.java.command");
    assert_eq!((run("Main assert").code, run("-ea Main assert").code), (0, 1));
}

#[test]
fn standard_input_is_the_programs() {
    let folder = folder_with("input", "one\ntwo");
    let input = File::open(folder.path().join("input")).unwrap();
    let output = command(&classes(), &["run", "Main", "copy"]).stdin(input).output().unwrap();
    assert_eq!(Ran::from(output).stdout, "one\ntwo");
}

#[test]
fn a_thread_that_waits_for_input_holds_up_no_other() {
    let (input, _silent_writer) = std::io::pipe().unwrap();
    let output =
        command(&classes(), &["run", "--opt", "none", "Main", "listen"]).stdin(input).output();
    assert_eq!(Ran::from(output.unwrap()).code, 0);
}

#[test]
fn a_package_can_be_opened() {
    assert_eq!(run("--opt none Main open").stdout, "false");
    assert_eq!(
        run("--opt none --add-opens java.base/java.lang=ALL-UNNAMED Main open").stdout,
        "true"
    );
}

#[test]
fn a_jar_names_its_main_class() {
    let folder = tempfile::tempdir().unwrap();
    let mut pack = Jdk::installed().tool("jar");
    pack.current_dir(&folder).args(["cfe", "app.jar", "Main", "-C"]).arg(classes()).arg(".");
    Outcome::of_success(&mut pack).unwrap();
    let ran = quadra(folder.path(), &["run", "-jar", "app.jar", "property", "java.class.path"]);
    assert_eq!((ran.code, &*ran.stdout), (0, "app.jar"));
}

#[test]
fn joeqs_spelling_chooses_the_level() {
    let [none, basic, full] =
        ["none", "null-checks", "full"].map(|level| run(&format!("--opt {level} Main sum")));
    assert!(none != basic && basic != full);
    assert_eq!(run("--run-main Main --run-param sum"), basic);
    assert_eq!(run("--extra-credit --run-main Main --run-param sum"), full);
    assert_eq!(run("Main sum"), full);
}

#[test]
fn the_virtual_clock_makes_a_run_repeat_on_any_number_of_threads() {
    let first = run("--clock virtual --threads 1 Main random");
    assert_eq!((first.code, &first), (0, &run("--clock virtual --threads 2 Main random")));
    let uuid = || run("--opt none Main random").stdout[..36].to_owned();
    assert_ne!(uuid(), uuid(), "with the real clock, secure numbers must stay secure");
}

#[test]
fn the_profile_comes_as_text_or_json_with_folded_stacks() {
    let folder = tempfile::tempdir().unwrap();
    for file in ["counts.txt", "counts.json"] {
        run_in(folder.path(), &format!("--opt none --profile {file} Main sum"));
        let stacks = read_to_string(folder.path().join(format!("{file}.folded"))).unwrap();
        // Two null checks, a load, a sum, a store and a return.
        assert_eq!(stacks.lines().next(), Some("Main.main;Main.add 6000"));
    }
    let profile = read_json(folder.path().join("counts.json"));
    assert_eq!(profile["methods"][0], json!({"method": "Main.add(I)V", "quads": 6000}));
    assert_eq!(profile["lines"][0], json!({"line": "Main.java:3", "quads": 6000}));
    assert_eq!(profile["kinds"][0]["kind"], "null check");
    let text = read_to_string(folder.path().join("counts.txt")).unwrap();
    assert!(text.lines().any(|it| it.contains(" 6000 ") && it.ends_with("%  Main.add(I)V")));
}

#[test]
fn a_class_may_arrive_on_the_class_path_during_the_run() {
    let source = r#"public class Late {
        public static class Base { int id() { return 1; } }
        public static class Plugin extends Base { int id() { return 2; } }
        static int ask(Base base) { return base.id(); }
        public static void main(String[] args) throws Exception {
            try { Class.forName("Late$Plugin"); } catch (ClassNotFoundException e) { System.out.print(ask(new Base())); }
            new java.io.File("plugin.bin").renameTo(new java.io.File("Late$Plugin.class"));
            System.out.print(ask((Base) Class.forName("Late$Plugin").newInstance()));
        } }"#;
    let classes = compile_class("Late", source);
    let laid_out = || {
        let read = |name| std::fs::read(classes.join(name)).unwrap();
        let folder = folder_with("plugin.bin", read("Late$Plugin.class"));
        for name in ["Late.class", "Late$Base.class"] {
            std::fs::write(folder.path().join(name), read(name)).unwrap();
        }
        folder
    };
    let (mut java, folder) = (Jdk::installed().tool("java"), laid_out());
    let expected = java.args(["-cp", ".", "Late"]).current_dir(&folder).output().unwrap();
    assert_eq!(expected.stdout, b"12");
    for level in ["none", "full"] {
        let ran = quadra(laid_out().path(), &["run", "--opt", level, "-cp", ".", "Late"]);
        assert_eq!(ran.stdout, "12", "{level}: {}", ran.stderr);
    }
}
