//! Programs print what `java` prints, and exit as it does.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use quadra_testkit::{Group, Jdk, Outcome, compile, compile_class, java};

use crate::support::Application;

fn check_group(group: Group) {
    for program in group.programs() {
        let mut application = Application::at(&program.classes());
        application.options.properties.clone_from(&program.properties);
        if let Some(size) = &program.max_heap {
            application.options.max_heap =
                size.strip_suffix('m').unwrap().parse::<u64>().unwrap() << 20;
        }
        let shown = application.run(&program.name, &program.args, &program.stdin).shown();
        assert_eq!(shown, program.expected(), "{}", program.name);
    }
}

fn check_source(name: &str, source: &str) {
    let classes = compile_class(name, source);
    assert_eq!(Application::at(&classes).run(name, &[], "").shown(), java(&classes, name, &[]));
}

#[test]
fn the_language() {
    check_group(Group::Programs);
}

#[test]
fn the_benchmarks() {
    check_group(Group::Suite);
}

#[test]
fn the_machine_and_its_library() {
    check_group(Group::Conformance);
}

#[test]
fn corners_of_the_library() {
    check_source("Corners", include_str!("java/Corners.java"));
}

#[test]
fn corners_of_files_and_compression() {
    check_source("FileCorners", include_str!("java/FileCorners.java"));
}

/// Set `JAVA_HOME` to a later JDK to have these run.
#[test]
fn what_later_releases_added() {
    let application = Application::with_members("");
    let release = application.program.class(application.class("java/lang/Object")).version.0 - 44;
    if release >= 21 {
        check_source("Release21", include_str!("java/Release21.java"));
    }
    if release >= 25 {
        check_source("Release25", include_str!("java/Release25.java"));
    }
}

#[test]
fn strict_math_to_the_last_bit() {
    check_source("StrictBits", include_str!("java/StrictBits.java"));
}

#[test]
fn a_package_has_its_manifests_version() {
    let source = "package a; public class Main { public static void main(String[] args) {
        System.out.println(Main.class.getPackage().getImplementationVersion()); } }";
    let (classes, folder) = (compile(&[("a/Main.java", source)]), tempfile::tempdir().unwrap());
    let (manifest, jar) = (folder.path().join("manifest"), folder.path().join("app.jar"));
    std::fs::write(&manifest, "Implementation-Version: 4.2\n").unwrap();
    let mut pack: Command = Jdk::installed().tool("jar");
    Outcome::of_success(pack.arg("cfm").args([&jar, &manifest]).arg("-C").arg(&classes).arg("."))
        .unwrap();
    assert_eq!(Application::at(&jar).run("a/Main", &[], "").shown().stdout, "4.2\n");
}

#[test]
fn a_missing_element_class_is_named_as_the_code_names_it() {
    let source = "class Gone {} public class Main { public static void main(String[] args) {
        for (int i = 0; i < 4; i++) try {
            Object made = i == 0 ? new Gone[1] : i == 1 ? new Gone[1][] : i == 2 ? new Gone[1][1] : Gone[].class;
        } catch (NoClassDefFoundError e) { System.out.println(e + \" from \" + e.getCause()); } } }";
    let folder = tempfile::tempdir().unwrap();
    std::fs::copy(
        compile_class("Main", source).join("Main.class"),
        folder.path().join("Main.class"),
    )
    .unwrap();
    assert_eq!(Application::at(folder.path()).run_main().shown(), java(&folder, "Main", &[]));
}

/// The module system starts late, but must see the class path that the run began with.
#[test]
fn a_late_start_up_ignores_what_the_program_has_changed() {
    let run = Application::with_main(
        r#"System.setProperty("java.class.path", "elsewhere");
        System.out.println(Main.class.getResource("Main.class") != null);
        System.out.println(System.getProperty("java.class.path"));"#,
    );
    assert_eq!(run.run_main().shown().stdout, "true\nelsewhere\n");
}

#[test]
fn other_threads_wait_for_an_initializer_that_has_used_its_own_class() {
    let application = Application::with_members(
        "static int read() { return Slow.value; }
        static Thread reader = new Thread(() -> System.out.println(read()));
        static class Slow {
            static int value = 1;
            static {
                read();
                reader.start();
                try { Thread.sleep(100); } catch (InterruptedException e) {}
                value = 2;
            }
        }
        public static void main(String[] args) { read(); }",
    );
    assert_eq!(application.run_main().shown().stdout, "2\n");
}

#[test]
fn a_loop_that_keeps_taking_a_lock_starves_no_thread() {
    let mut application = Application::with_main(
        "for (int length = 0; length < 40; length++) {
            var lock = new java.util.concurrent.locks.ReentrantLock();
            int[] state = {length, 0};
            Thread greedy = new Thread(() -> {
                for (boolean done = false; !done; lock.unlock()) {
                    lock.lock();
                    for (int i = 0; i < state[0]; i++) Math.abs(i);
                    done = state[1] != 0;
                }
            });
            greedy.start();
            Thread.yield();
            lock.lock();
            state[1] = 1;
            lock.unlock();
            greedy.join();
        }",
    );
    application.options.max_quads = Some(1_000_000_000);
    assert_eq!(application.run_main().shown().exit_code, 0);
}

#[test]
fn garbage_far_beyond_the_heaps_limit_is_collected() {
    let mut application = Application::with_main(
        "Random random = new Random(7);
        int[][] kept = new int[500][];
        for (int i = 1; i <= 200_000; i++) {
            int[] fresh = new int[1 + (1 << random.nextInt(12))];
            int[] old = kept[i % kept.length];
            if (fresh[fresh.length - 1] != 0 || old != null && old[0] != old[old.length - 1]) throw new Error();
            fresh[0] = fresh[fresh.length - 1] = i;
            kept[random.nextInt(kept.length)] = fresh;
        }
        System.out.println(Runtime.getRuntime().totalMemory() <= 4 << 20);",
    );
    application.options.max_heap = 4 << 20;
    assert_eq!(application.run_main().shown().stdout, "true\n");
}

#[test]
fn a_file_that_a_jvm_has_locked_cannot_be_locked() {
    let source = r#"public class Main { public static void main(String[] args) throws Exception {
        try (var file = new java.io.RandomAccessFile(args[0], "rw")) {
            System.out.println(file.getChannel().tryLock() != null);
            System.in.read();
        } } }"#;
    let (classes, file) = (compile_class("Main", source), tempfile::NamedTempFile::new().unwrap());
    let args = [file.path().display().to_string()];
    let try_lock = || Application::at(&classes).run("Main", &args, "").shown().stdout;

    let mut jvm = Jdk::installed().tool("java");
    jvm.arg("-cp").arg(&classes).arg("Main").args(&args);
    let mut jvm = jvm.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let answer = BufReader::new(jvm.stdout.take().unwrap()).lines().next();
    let meanwhile = try_lock();
    // Waiting closes its input, at which it ends.
    jvm.wait().unwrap();
    assert_eq!(answer.unwrap().unwrap(), "true");
    assert_eq!([meanwhile, try_lock()], ["false\n", "true\n"]);
}
