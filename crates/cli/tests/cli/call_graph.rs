//! `callgraph`, `callers`, `callees`, `path`, `unreachable`, `impact` and `watch`.
//!
//! Most run without a JDK, which keeps the graphs small enough to spell out.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use quadra_testkit::compile_class;
use serde_json::{Value, json};

use crate::{HOSTILE_NAMES, Ran, command, folder_with, quadra};

const SHOP: &str = include_str!("../../../../testdata/call-graphs/Shop.java");
const PAY: &str = "Shop.pay(LShop$Payment;)I";

fn shop() -> PathBuf {
    compile_class("Shop", SHOP)
}

/// A card's fee calls `audit`, and every line has moved.
fn audited_shop() -> PathBuf {
    compile_class("Shop", &format!("\n\n{}", SHOP.replace("return 2;", "return audit();")))
}

fn without_jdk(folder: &Path, args: &[&str]) -> Command {
    let mut command = command(folder, args);
    command.env_remove("JAVA_HOME").env("PATH", "");
    command
}

fn ask(folder: &Path, args: &[&str]) -> Ran {
    without_jdk(folder, args).output().unwrap().into()
}

fn graph(folder: &Path, args: &[&str]) -> String {
    let ran = ask(folder, &[&["callgraph", "."], args].concat());
    assert_eq!(ran.code, 0, "{ran:?}");
    ran.stdout
}

fn parse(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn every_format_shows_the_call() {
    for (format, expected) in [
        ("text", "polymorphic sites                  1            1"),
        ("methods", "Shop$Card.fee()I\nShop$Cash.<init>()V\n"),
        ("edges", "Shop.pay(LShop$Payment;)I\t3\tShop$Card.fee()I\n"),
        ("json", r#""callees":["Shop$Card.fee()I","Shop$Cash.fee()I"]"#),
        ("dot", "Shop$Card.fee()I"),
        ("svg", "Shop$Card.fee()I"),
        ("java-callgraph", "M:Shop:pay(Shop$Payment) (I)Shop$Card:fee()\n"),
    ] {
        let output = graph(&shop(), &["--format", format]);
        assert!(output.contains(expected) && !output.contains("Cheque"), "{format}: {output}");
    }
    assert_eq!(graph(&shop(), &["--format", "none"]), "");
    assert!(graph(&shop(), &["--format", "methods", "--algorithm", "cha"]).contains("Cheque.fee"));

    let jcg = parse(&graph(&shop(), &["--format", "jcg", "--method", "Shop.pay"]));
    let fee = |class| json!({"name": "fee", "declaringClass": class, "returnType": "I", "parameterTypes": []});
    let targets = [fee("LShop$Card;"), fee("LShop$Cash;")];
    let site =
        json!({"declaredTarget": fee("LShop$Payment;"), "line": 19, "pc": 3, "targets": targets});
    assert_eq!(jcg["reachableMethods"][0]["callSites"], json!([site]));
}

#[test]
fn a_graph_can_be_narrowed_to_a_neighbourhood() {
    let around =
        |depth| graph(&shop(), &["--format", "methods", "--around", "Card.fee", "--depth", depth]);
    assert_eq!(around("1"), format!("Shop$Card.fee()I\n{PAY}\n"));
    assert!(around("2").contains("Shop.main") && !around("2").contains("Cash"));
}

#[test]
fn questions_and_their_exit_codes() {
    let answer = |args: &[&str]| {
        let ran = ask(&shop(), &[args, &["."]].concat());
        (ran.code, ran.stdout)
    };
    let site = format!("{PAY}@3 (Shop.java:19)");
    assert_eq!(answer(&["callers", "Card.fee"]), (0, format!("Shop$Card.fee()I\n  <- {site}\n")));
    assert!(
        answer(&["callees", "Shop.pay"]).1.ends_with("  @3 (Shop.java:19) -> Shop$Cash.fee()I\n")
    );
    let main = "Shop.main([Ljava/lang/String;)V@17 (Shop.java:32)";
    let chain = answer(&["path", "Card.<init>"]);
    assert_eq!(chain, (0, format!("{}\n  -> Shop$Card.<init>()V\n", main.replace("17", "14"))));
    for question in ["callers", "callees", "path"] {
        let (code, text) = answer(&[question, "Shop.audit"]);
        assert!(code == 1 && text.starts_with("Shop.audit()I is unreachable"), "{text}");
        assert_eq!(answer(&[question, "Shop.nothing"]), (2, String::new()));
    }
    let dead = parse(&answer(&["unreachable", "--format", "json"]).1);
    assert_eq!(dead["classes"], json!(["Shop$Cheque"]));
    assert!(dead["methods"].as_array().unwrap().contains(&json!("Shop.audit()I")));
}

#[test]
fn steps_give_the_graph_of_a_fresh_build() {
    let (new, scratch) = (audited_shop(), tempfile::tempdir().unwrap());
    let stats = scratch.path().join("stats.json");
    let steps = ["--delete-call", "Shop.pay@3", "--update", new.to_str().unwrap()];
    let options = ["--format", "json", "--stats", stats.to_str().unwrap()];
    assert_eq!(graph(&shop(), &[steps, options].concat()), graph(&new, &options[..2]));
    let stats = parse(&std::fs::read_to_string(stats).unwrap());
    assert_eq!(stats["update_ms"].as_array().unwrap().len(), 2);

    assert!(!graph(&shop(), &[steps[0], steps[1], "--format", "methods"]).contains("fee"));
    let ran = ask(&shop(), &["callgraph", ".", "--delete-call", "Shop.pay@4"]);
    assert!(ran.code == 2 && ran.stderr.contains("its calls are at 3"), "{ran:?}");
}

#[test]
fn impact_names_the_tests_that_reach_a_change() {
    let impact = |new: PathBuf| {
        let args =
            ["impact", ".", new.to_str().unwrap(), "--entry", "Shop#test*", "--format", "json"];
        parse(&ask(&shop(), &args).stdout)
    };
    let report = impact(audited_shop());
    assert_eq!(report["changed"], json!(["Shop$Card.fee()I"]));
    assert_eq!(report["methods_gained"], json!(["Shop.audit()I"]));
    let [affected] = &report["affected_roots"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!(affected["root"], "Shop.testCard()V");
    assert_eq!(affected["path"]["calls"][1]["line"], 21);

    let moved = impact(compile_class("Shop", &format!("\n{SHOP}")));
    assert_eq!((&moved["methods_reanalysed"], &moved["affected_roots"]), (&json!(0), &json!([])));
}

/// Ends the process when the test does, however it does.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
fn watch_outlasts_a_half_written_and_a_missing_class() {
    let folder = tempfile::tempdir().unwrap();
    for file in shop().read_dir().unwrap().map(Result::unwrap) {
        std::fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
    }
    let mut watch =
        without_jdk(folder.path(), &["watch", ".", "--format", "json", "--patience", "999"]);
    let mut watch = Running(watch.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
    let mut events =
        BufReader::new(watch.0.stdout.take().unwrap()).lines().map(|it| parse(&it.unwrap()));
    let mut warnings = BufReader::new(watch.0.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(events.next().unwrap()["event"], "build");

    let (card, name) = (folder.path().join("Shop$Card.class"), "Shop$Card.class");
    let bytes = std::fs::read(audited_shop().join(name)).unwrap();
    std::fs::write(&card, &bytes[..bytes.len() / 2]).unwrap();
    assert!(warnings.any(|it| it.contains("keeping the last good graph") && it.contains(name)));
    std::fs::remove_file(&card).unwrap();
    assert!(warnings.any(|it| it.contains("Shop$Card is gone")));
    std::fs::write(&card, bytes).unwrap();
    let update = events.next().unwrap();
    assert_eq!(
        (&update["methods_gained"], &update["methods_lost"]),
        (&json!(["Shop.audit()I"]), &json!([]))
    );
}

#[test]
fn names_stay_text() {
    let folder = folder_with("a.quads", HOSTILE_NAMES);
    for format in ["methods", "json", "jcg", "dot", "svg"] {
        let output = ask(folder.path(), &["callgraph", "a.quads", "--format", format]).stdout;
        assert!(output.contains("alert") && !output.contains('\u{1b}'), "{format}: {output}");
        match format {
            "json" | "jcg" => _ = parse(&output),
            "svg" => assert!(!output.contains("<script>"), "{output}"),
            _ => {}
        }
    }
}

#[test]
fn with_the_jdk_the_thread_count_changes_nothing() {
    let edges =
        |threads| quadra(&shop(), &["callgraph", ".", "--format", "edges", "--threads", threads]);
    let (one, four) = (edges("1"), edges("4"));
    assert!(one == four && one.stdout.lines().is_sorted());
    assert!(one.stdout.contains("\tjava.lang.ProcessBuilder.start()"));
}

/// A class in a folder of its own, compiled with a `library` that is then left out.
fn compiled_without(library: &[(&str, &str)], source: &str) -> PathBuf {
    quadra_testkit::compile_against(&[("App.java", source)], &[quadra_testkit::compile(library)])
}

/// The application, compiled against a few frameworks' annotations.
fn annotated(source: &str) -> PathBuf {
    let annotation = |name: &str| {
        let (package, name) = name.rsplit_once('.').unwrap();
        let source = format!(
            "package {package}; import java.lang.annotation.*;
            @Retention(RetentionPolicy.RUNTIME) public @interface {name} {{}}"
        );
        (format!("{name}.java"), source)
    };
    let library =
        ["jakarta.ws.rs.Path", "jakarta.inject.Inject", "org.springframework.lang.Nullable"];
    compiled_without(&library.map(annotation).each_ref().map(|it| (&*it.0, &*it.1)), source)
}

#[test]
fn what_a_framework_finds_by_annotations_is_reachable_from_main() {
    let classes = annotated(
        "public class App { public static void main(String[] args) { new Job().go(); } }
        interface Store { void save(); void load(); }
        class Disk implements Store { public void save() {} public void load() {} }
        class Job { @jakarta.inject.Inject static Store store; void go() { store.load(); } }
        class Orders {
            @jakarta.inject.Inject Store store;
            @jakarta.ws.rs.Path void post() { store.save(); }
            @org.springframework.lang.Nullable Object unused() { return null; }
        }
        class Entity { public int getId() { return 0; } public void issue() {} }
        @jakarta.ws.rs.Path class Item extends Entity {}",
    );
    let ran = ask(&classes, &["path", "Disk#save", "."]);
    assert!(ran.code == 0 && ran.stdout.starts_with("Orders.post()V@"), "{ran:?}");
    assert_eq!(ask(&classes, &["path", "Disk#save", ".", "--entry", "App#main"]).code, 1);
    let dead = quadra(&classes, &["unreachable", ".", "--main", "App", "--format", "json"]);
    assert!(dead.stderr.contains("by their annotations: 5"), "{dead:?}");
    let expected = ["App.<init>()V", "Entity.issue()V", "Orders.unused()Ljava/lang/Object;"];
    assert_eq!(parse(&dead.stdout)["methods"], json!(expected));
}

#[test]
fn an_update_follows_an_annotation_that_comes_to_stand_for_injection() {
    let source = "import java.lang.annotation.*;
        /*meta*/ @Retention(RetentionPolicy.RUNTIME) @interface Wired {}
        class Store { void save() {} }
        public class App { @Wired Store store; void go() { store.save(); } }";
    let [old, new] =
        ["", "@jakarta.inject.Inject"].map(|it| annotated(&source.replace("/*meta*/", it)));
    let args = ["--entry", "App#go", "--format", "edges"];
    let updated = graph(&old, &[&args[..], &["--update", new.to_str().unwrap()]].concat());
    assert!(updated.contains("Store.save") && !graph(&old, &args).contains("Store.save"));
    assert_eq!(updated, graph(&new, &args));
}

#[test]
fn a_chain_goes_through_missing_code_only_if_it_must() {
    let classes = compiled_without(
        &[(
            "Bus.java",
            "public class Bus { public interface Job { void run(); } public static void add(Job job) {} }",
        )],
        "public class App implements Bus.Job {
            public static void main(String[] args) { Bus.add(new App()); first(); }
            public void run() { both(); guessed(); }
            static void first() { second(); }
            static void second() { both(); }
            static void both() {}
            static void guessed() {}
        }",
    );
    let certain = ask(&classes, &["path", "App#both", "."]).stdout;
    assert!(certain.contains("App.second") && !certain.contains("missing"), "{certain}");
    let guessed = ask(&classes, &["path", "App#guessed", "."]).stdout;
    assert!(
        guessed.contains("(App.java:2), if missing code calls back\n  -> App.run"),
        "{guessed}"
    );
}
