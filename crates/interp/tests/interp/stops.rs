//! Where the interpreter stops a run, it says why and where.

use quadra_interp::{Cause, Error};

use crate::support::Application;

fn error(statements: &str) -> Error {
    Application::with_main(statements).run_main().result.unwrap_err()
}

#[test]
fn a_deadlock_names_who_waits_for_what() {
    let error = error(
        r#"Object first = new Object(); List<String> second = new ArrayList<>();
        java.lang.ref.Cleaner.create();
        synchronized (first) {
            new Thread(() -> { synchronized (second) { synchronized (first) {} } }, "other").start();
            Thread.sleep(10);
            synchronized (second) {}
        }"#,
    );
    let Cause::Deadlock(report) = error.cause else { panic!("{error}") };
    let waits: Vec<_> = report.lines().filter(|it| !it.starts_with('\t')).collect();
    let expected = [
        r#""main" waits to lock a java.util.ArrayList that "other" holds"#,
        r#""other" waits to lock a java.lang.Object that "main" holds"#,
    ];
    assert_eq!(waits, expected);
    assert!(report.contains("\tat Main.main(Main.java:6)"), "{report}");
}

#[test]
fn a_deadlock_is_reported_while_a_daemon_ticks() {
    let error = error(
        "new Timer(true).schedule(new TimerTask() { public void run() {} }, 0, 1);
        Object first = new Object(), second = new Object();
        synchronized (first) {
            new Thread(() -> { synchronized (second) { synchronized (first) {} } }).start();
            Thread.sleep(10);
            synchronized (second) {}
        }",
    );
    assert!(matches!(error.cause, Cause::Deadlock(_)), "{error}");
}

#[test]
fn a_deadlock_of_explicit_locks_names_their_owners() {
    let error = error(
        r#"new Timer(true).schedule(new TimerTask() { public void run() {} }, 0, 1);
        var first = new java.util.concurrent.locks.ReentrantLock();
        first.lock();
        Thread other = new Thread(first::lock, "other");
        other.start();
        other.join();"#,
    );
    let wait = r#""other" waits to lock a java.util.concurrent.locks.ReentrantLock$NonfairSync that "main" holds"#;
    assert!(error.to_string().contains(wait), "{error}");
}

#[test]
fn a_runaway_program_stops_near_the_limit() {
    let endless = [
        "while (true) {}",
        "new Thread(() -> { while (true) new Object(); }).start();",
        "Error error = new Error(); while (true) try { throw error; } catch (Error e) {}",
    ];
    for (statements, limit) in endless.into_iter().zip([100, 1_000_000, 50_000]) {
        let mut application = Application::with_main(statements);
        application.options.max_quads = Some(limit);
        let error = application.run_main().result.unwrap_err();
        assert_eq!(error.cause, Cause::QuadLimit(limit));
        assert!((limit..limit + limit / 20).contains(&error.counts.quads), "{:?}", error.counts);
    }
}

#[test]
fn a_missing_native_method_is_named_with_the_stack() {
    let application = Application::with_members(
        "static native int missing();\npublic static void main(String[] args) { missing(); }",
    );
    let text = application.run_main().result.unwrap_err().to_string();
    let expected = "the native method Main.missing()I is not supported\n\tat Main.missing(Native Method)\n\tat Main.main(Main.java:2)";
    assert_eq!(text, expected);
}

#[test]
fn subprocesses_and_sockets_are_refused() {
    for statements in
        [r#"new ProcessBuilder("true").start();"#, "java.nio.channels.SocketChannel.open();"]
    {
        assert!(matches!(error(statements).cause, Cause::MissingNative(_)), "{statements}");
    }
}

#[test]
fn a_wild_unsafe_access_stops_the_run() {
    let wild = [
        "unsafe.putLong(0x1000, 1)",
        "unsafe.getByte(block + 16)",
        "unsafe.freeMemory(block); unsafe.getByte(block)",
        "unsafe.freeMemory(block + 1)",
        "unsafe.putInt(new int[2], 24L, 1)",
        "unsafe.putInt(new int[2], 8L, 1000)",
        "unsafe.putInt(new Object(), 0L, 1)",
        "unsafe.putInt(Main.class, 8L, 1)",
        "unsafe.putInt(new Object[2], 16L, 1)",
        "unsafe.getObject(new int[2], 16L)",
        "unsafe.putObject(new String[2], 16L, unsafe)",
        r#"unsafe.putObject("text", unsafe.objectFieldOffset(String.class.getDeclaredField("value")), args)"#,
        "unsafe.setMemory(new byte[8], 16, -1L >>> 1, (byte) 1)",
    ];
    let cases: String = wild
        .iter()
        .enumerate()
        .map(|(index, it)| format!("case {index}: {it}; break;\n"))
        .collect();
    let application = Application::with_main(&format!(
        r#"var field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        var unsafe = (sun.misc.Unsafe) field.get(null);
        long block = unsafe.allocateMemory(16);
        switch (Integer.parseInt(args[0])) {{ {cases} }}"#
    ));
    for (index, statement) in wild.iter().enumerate() {
        let result = application.run("Main", &[index.to_string()], "").result;
        assert!(
            matches!(result, Err(Error { cause: Cause::WildAccess(_), .. })),
            "{statement}: {result:?}"
        );
    }
}

/// `Main` is compiled while `Sub` extends `Base`, and run when it no longer does.
#[test]
fn ill_typed_bytecode_stops_the_run() {
    let compile = |superclass: &str| {
        let sub = format!("class Sub extends {superclass} {{}}");
        let main = "class Base { Object field; } public class Main { public static void main(String[] args) {
            Base base = args.length > 0 ? new Base() : new Sub(); base.field = args; } }";
        quadra_testkit::compile(&[
            ("Sub.java", &sub),
            ("Main.java", if superclass == "Base" { main } else { "" }),
        ])
    };
    let class_path = std::env::join_paths([compile("Object"), compile("Base")]).unwrap();
    let error = Application::at(class_path.as_ref()).run_main().result.unwrap_err();
    let Cause::IllTyped(reason) = &error.cause else { panic!("{error}") };
    assert!(reason.starts_with("Main.main(") && reason.ends_with("may get a Sub"), "{reason}");
}

#[test]
fn a_class_without_main_is_refused() {
    let error = Application::with_members("").run_main().result.unwrap_err();
    assert_eq!(error.cause, Cause::NoMain("Main".into()));
}
