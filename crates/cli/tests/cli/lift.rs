//! `quadra lift`, and the method patterns that it shares with other commands.

use quadra_testkit::{compile, program, workspace};
use serde_json::Value;

use crate::{HOSTILE_NAMES, folder_with, quadra};

#[test]
fn text_is_the_same_on_any_thread_count_and_reads_back() {
    let lift = |threads| {
        quadra(workspace(), &["lift", "jrt:/java.logging", "--verify", "--threads", threads])
    };
    let one = lift("1");
    assert_eq!((one.code, &*one.stderr), (0, ""));
    assert!(one == lift("5"));
    let folder = folder_with("logging.quads", &one.stdout);
    assert!(quadra(folder.path(), &["lift", "logging.quads"]) == one);
}

#[test]
fn optimized_bodies_do_not_depend_on_the_order_of_the_work() {
    let lift = |threads| {
        let args =
            ["lift", "jrt:/java.logging", "--opt", "full", "--explain", "--threads", threads];
        quadra(workspace(), &args)
    };
    let one = lift("1");
    assert!(one.code == 0 && one.stdout.contains(" may be null\n"), "{}", one.stderr);
    assert!(one == lift("5"));
}

#[test]
fn printed_quads_run_as_the_classes_do() {
    for example in ["QuickSort", "SkipList", "Json", "Visitors"].map(program) {
        let args = Vec::from_iter(example.args.iter().map(String::as_str));
        let printed = quadra(&example.classes(), &["lift", ".", "--opt", "full"]).stdout;
        let folder = folder_with("all.quads", printed);
        let run = [&["run", "--opt", "none", "all.quads"], &args[..]].concat();
        let ran = quadra(folder.path(), &run);
        assert_eq!(ran.stdout, example.expected().stdout, "{}: {}", example.name, ran.stderr);
    }
}

#[test]
fn a_pattern_can_be_written_in_many_ways() {
    let source = "package a.b; class Outer {
        void run() {} void run(int n, String... rest) {}
        static class Inner { void take(java.util.List<String> list) {} } }";
    let classes = compile(&[("a/b/Outer.java", source)]);
    let matched = |pattern: &str| {
        let ran = quadra(&classes, &["lift", ".", "--format", "json", "--method", pattern]);
        let json: Value =
            serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{pattern}: {ran:?}"));
        let names =
            json["methods"].as_array().unwrap().iter().map(|it| it["method"].as_str().unwrap());
        Vec::from_iter(names).join(" ")
    };
    let (bare, long) = ("a.b.Outer.run()V", "a.b.Outer.run(I[Ljava/lang/String;)V");
    let take = "a.b.Outer$Inner.take(Ljava/util/List;)V";
    for pattern in ["run", "a.b.Outer.run", "a/b/Outer#run", "Outer.r*", "*.run(*)"] {
        assert_eq!(matched(pattern), format!("{bare} {long}"), "{pattern}");
    }
    for pattern in [long, "run(int, String...)", "Outer#run(int n, java.lang.String[] rest)"] {
        assert_eq!(matched(pattern), long, "{pattern}");
    }
    for pattern in [take, "Outer.Inner.take", "Inner#take(List<String>)"] {
        assert_eq!(matched(pattern), take, "{pattern}");
    }
    let pasted = [
        "Outer#run(final int n, @Nullable String... rest)",
        "<a.b.Outer: void run(int,java.lang.String[])>",
        "a/b/Outer.run:(I[Ljava/lang/String;)V",
        "a.b.Outer.run(I[Ljava/lang/String;)V@21 (Outer.java:2)",
    ];
    for pattern in pasted {
        assert_eq!(matched(pattern), long, "{pattern}");
    }
    assert_eq!(matched("at app//a.b.Outer$Inner.take(Outer.java:3)"), take);
    for pattern in
        ["Outer::new", "Outer#Outer()", r#"a/b/Outer."<init>":()V"#, "<a.b.Outer: void <init>()>"]
    {
        assert_eq!(matched(pattern), "a.b.Outer.<init>()V", "{pattern}");
    }
    assert_eq!(matched("run()"), bare);
    assert_eq!(matched("a.b.Outer"), format!("a.b.Outer.<init>()V {bare} {long}"));
}

#[test]
fn a_pattern_names_a_library_method_only_if_the_application_has_none() {
    let library = compile(&[("Library.java", "class Library { void run() {} void help() {} }")]);
    let folder = folder_with("app.quads", "static method App.run()V {\n return\n}");
    let lift = |pattern| {
        let args = ["lift", "app.quads", "-cp", library.to_str().unwrap(), "--method", pattern];
        quadra(folder.path(), &args).stdout
    };
    assert!(lift("run").contains("App.run()V") && !lift("run").contains("Library"));
    assert!(lift("help").contains("Library.help()V") && !lift("help").contains("App"));
}

#[test]
fn an_empty_quads_file_is_an_error_unless_another_input_has_classes() {
    let folder = folder_with("empty.quads", "// nothing\n");
    let alone = quadra(folder.path(), &["lift", "empty.quads"]);
    assert_eq!(
        (alone.code, &*alone.stderr),
        (2, "error: empty.quads:1:1: expected a class or a method\n")
    );
    assert_eq!(quadra(folder.path(), &["lift", "empty.quads", "jrt:/java.prefs"]).code, 0);
}

#[test]
fn names_stay_text_in_every_format() {
    let folder = folder_with("names.quads", HOSTILE_NAMES);
    let lift = |format| quadra(folder.path(), &["lift", "names.quads", "--format", format]).stdout;
    for format in ["text", "json", "dot", "svg"] {
        assert!(lift(format).contains("alert") && !lift(format).contains('\u{1b}'), "{format}");
    }
    assert!(lift("svg").contains("&lt;script&gt;") && !lift("svg").contains("<script"));
    assert!(lift("dot").contains(r#"alert(\"&amp;amp"#), "{}", lift("dot"));
    let json: Value = serde_json::from_str(&lift("json")).unwrap();
    assert_eq!(json["methods"][0]["blocks"][0]["quads"][0]["text"], r#"text = "</td>\"]; <b>""#);
}
