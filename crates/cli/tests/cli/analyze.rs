//! `quadra analyze`.

use quadra_testkit::{compile_class, workspace};
use serde_json::Value;

use crate::{folder_with, quadra};

const KINDS: [&str; 7] =
    ["null-checks", "liveness", "reaching-defs", "constants", "faint", "available", "exposed-uses"];

const TEST: &str = "
    class Test {
        int field;
        void example() { int x, y, z; z = 2; y = 10; x = y * z; }
        void repeats(int x) { field = x; field = x; }
        int recovers(int x) { try { x = hashCode(); } catch (Error e) { return x; } return 0; }
        void checks(Test other) { Test copy = other; other.field++; copy.field = 1; }
        void constantNull() { ((Test) null).field = 1; ((Test) null).field = 2; }
        Runnable lambda() { return () -> {}; }
    }";

fn analyze_test(args: &[&str]) -> String {
    let ran = quadra(&compile_class("Test", TEST), &[&["analyze"], args, &["Test.class"]].concat());
    assert_eq!((ran.code, &*ran.stderr), (0, ""));
    ran.stdout
}

fn exposed_uses(method: &str) -> Vec<String> {
    let text = analyze_test(&["exposed-uses", "--method", method]);
    Vec::from_iter(text.lines()).chunks(3).map(|fact| fact.join(" / ")).collect()
}

#[test]
fn exposed_uses_are_three_lines_each() {
    assert_eq!(
        exposed_uses("example"),
        ["z = 2 / x = y * z / z", "y = 10 / x = y * z / z", "y = 10 / x = y * z / y"]
    );
    let store = "this->Test.field:I = x";
    assert_eq!(
        exposed_uses("repeats"),
        ["this", "x"].map(|it| format!("{store} / {store} / {it}"))
    );
    let by_handler =
        |fact: &String| fact.starts_with("x = invoke") && fact.ends_with("return x / x");
    assert!(exposed_uses("recovers").iter().any(by_handler));
}

#[test]
fn null_checks_has_a_line_for_each_method_of_the_class_file() {
    let report = analyze_test(&["null-checks"]);
    let lines =
        report.lines().map(|line| (line.split(' ').next().unwrap(), line.matches(' ').count()));
    let expected = [
        ("<init>", 0),
        ("example", 0),
        ("repeats", 1),
        ("recovers", 0),
        ("checks", 1),
        ("constantNull", 0),
        ("lambda", 0),
        ("lambda$lambda$0", 0),
    ];
    assert_eq!(Vec::from_iter(lines), expected);
    let qualified = analyze_test(&["null-checks", "--qualified", "--method", "repeats"]);
    assert_eq!(qualified, "Test.repeats(I)V 2\n");
}

#[test]
fn facts_have_source_names() {
    let program = "PROGRAM p; VAR a, b, c : INT BEGIN a := 2; b := a + c; c := b * b; PRINT(b) END";
    let folder = folder_with("p.imp", program);
    for (kind, before, after) in [
        ("liveness", "b", "b"),
        ("reaching-defs", "a@3, b@4, c@2", "a@3, b@4, c@5"),
        ("constants", "a=2, b=2, c=0", "a=2, b=2, c=4"),
        ("faint", "a, c", "a, c"),
        ("available", "a + c", "b * b"),
    ] {
        let text = quadra(folder.path(), &["analyze", kind, "p.imp"]).stdout;
        let lines = text.lines().map(str::trim).skip_while(|&line| line != "5: c = b * b");
        let expected = [format!("before: {{{before}}}"), format!("after:  {{{after}}}")];
        assert_eq!(Vec::from_iter(lines.skip(1).take(2)), expected, "{kind}");
    }
}

/// The method has facts of several words, so the runs that the text is made of cross words.
#[test]
fn every_format_carries_the_same_facts() {
    for kind in KINDS {
        let analyze = |format| {
            let method = "java.util.regex.Pattern.group0";
            let args = ["analyze", kind, "jrt:/java.base", "--method", method, "--format", format];
            quadra(workspace(), &[&args[..], &["--stats", "-"]].concat()).stdout
        };
        let json = analyze("json");
        let mut values = serde_json::Deserializer::from_str(&json).into_iter::<Value>();
        let [json, stats] = [(); 2].map(|()| values.next().unwrap().unwrap());
        let list = |value: &Value| value.as_array().unwrap().clone();
        let quads =
            list(&json["methods"][0]["blocks"]).into_iter().flat_map(|it| list(&it["quads"]));
        let sets =
            Vec::from_iter(quads.flat_map(|quad| [list(&quad["before"]), list(&quad["after"])]));
        let joined =
            |set: &Vec<Value>| Vec::from_iter(set.iter().map(|it| it.as_str().unwrap())).join(", ");
        let expected = Vec::from_iter(sets.iter().map(joined));
        assert!(expected.iter().any(|set| !set.is_empty()), "{kind}");
        if kind != "faint" {
            assert_eq!(stats["facts"], sets.iter().map(Vec::len).sum::<usize>(), "{kind}");
        }
        assert_eq!(serde_json::from_str::<Value>(&analyze("none")).unwrap(), stats);

        let has_own_text = matches!(kind, "null-checks" | "exposed-uses");
        for format in ["dot", "text"].into_iter().take(if has_own_text { 1 } else { 2 }) {
            let output = analyze(format).replace("after:  {", "before: {").replace("&amp;", "&");
            let sets =
                output.split("before: {").skip(1).map(|rest| rest.split_once('}').unwrap().0);
            assert_eq!(Vec::from_iter(sets), expected, "{kind} as {format}");
        }
    }
}

#[test]
fn a_method_past_the_memory_limit_is_refused() {
    let statements = "IF x < 9 THEN x := x + 1; x := x + 2 END;".repeat(70_000);
    let folder = folder_with("p.imp", format!("PROGRAM p; VAR x : INT BEGIN {statements} END"));
    let ran = quadra(folder.path(), &["analyze", "reaching-defs", "p.imp"]);
    assert_eq!((ran.code, &*ran.stdout), (2, ""));
    assert!(ran.stderr.contains("p.main()V: the analysis needs"), "{}", ran.stderr);
}
