//! What calls read and write.

use quadra_alias::{Aliasing, Analysis, Cell, Exit, Touch};
use quadra_ir::{Body, HierarchyResolver, Op, Program};

use crate::{body, compile, methods, open};

const SOURCE: &str = "class Main {
    static class Node {
        int key, hits; Node next; volatile int flag;
        Node(int key) { this.key = key; }
        int depth() { return next == null ? 0 : 1 + next.depth(); }
        final void hit() { hits++; }
    }
    static class Counting extends Node { Counting() { super(0); } int depth() { return hits++; } }
    static class Table { static int[] all = new int[1]; static int first() { return all[0]; } }
    static int failures;
    static Node make() { Node node = new Node(1); node.hit(); return node; }
    static int checked(Node node) { if (node.key < 0) { failures++; throw null; } return node.key; }
    static void caught(Node node) { try { checked(node); } catch (RuntimeException e) {} }
    static void even(Node node) { node.key = 0; odd(node.next); }
    static void odd(Node node) { if (node.hits > 0) even(node); }
    static synchronized void locked() {}
    static int polls(Node node) { return node.flag; }
    static int[] copy(int[] from) { int[] to = new int[1]; System.arraycopy(from, 0, to, 0, 1); return to; }

    static void callHit(Node node) { node.hit(); }
    static void callMake() { make(); }
    static void callChecked(Node node) { checked(node); }
    static void callCaught(Node node) { caught(node); }
    static void callOdd(Node node) { odd(node); }
    static void callDepth(Node node) { node.depth(); }
    static void callLocked() { locked(); }
    static void callPolls(Node node) { polls(node); }
    static void callCopy(int[] all) { copy(all); }
    static void callTable() { Table.first(); }
    static void callHashCode(Object any) { any.hashCode(); }
}";

/// The summary of a body's last call, as `reads / writes`.
fn describe(aliasing: &Aliasing<'_>, body: &Body, exit: Exit) -> String {
    let program = aliasing.program();
    let Some(call) = body.quads().rfind(|&it| matches!(body[it].op, Op::Call { .. })) else {
        return String::new();
    };
    let summary = aliasing.accesses(body).summary(call, exit);
    let names = |touches: &[Touch]| {
        let name = |touch: &Touch| match touch.path.cell {
            Cell::Field { name, .. } => program.text(name),
            Cell::Element(_) => "[]",
        };
        let mut names: Vec<_> = touches.iter().map(name).collect();
        names.sort_unstable();
        names.dedup();
        names.join(" ")
    };
    match summary.initializes() {
        _ if summary.is_opaque() => "opaque".to_owned(),
        [] => format!("{} / {}", names(summary.reads()), names(summary.writes())),
        [class, ..] => format!("initializes {}", program.class_name(*class)),
    }
}

#[test]
fn a_summary_covers_all_that_a_call_reaches() {
    let program = compile(SOURCE);
    let aliasing = Aliasing::new(&program, Analysis::default());
    for (method, exit, expected) in [
        ("callHit", Exit::Any, "hits / hits"),
        ("callMake", Exit::Any, " / "),
        ("callChecked", Exit::Normal, "key / "),
        ("callChecked", Exit::Any, "failures key / failures"),
        ("callCaught", Exit::Normal, "failures key / failures"),
        ("callOdd", Exit::Any, "hits next / key"),
        ("callDepth", Exit::Any, "hits next / hits"),
        ("callLocked", Exit::Any, "opaque"),
        ("callPolls", Exit::Any, "opaque"),
        ("callCopy", Exit::Any, "[] / "),
        ("callTable", Exit::Any, "initializes Main$Table"),
        ("callHashCode", Exit::Any, "opaque"),
    ] {
        assert_eq!(describe(&aliasing, body(&program, method), exit), expected, "{method}");
    }
}

#[test]
fn only_a_resolver_follows_calls_that_a_new_class_could_take() {
    let program =
        compile(&SOURCE.replace("static int failures;", "static int failures; native void any();"));
    let aliasing = Aliasing::new(&program, Analysis::default());
    assert_eq!(describe(&aliasing, body(&program, "callDepth"), Exit::Any), "opaque");
    let aliasing = aliasing.with_resolver(&HierarchyResolver);
    assert_eq!(describe(&aliasing, body(&program, "callDepth"), Exit::Any), "hits next / hits");
}

#[test]
fn the_order_of_queries_changes_no_summary() {
    let program: Program = open("jrt:/java.logging");
    let mut methods: Vec<_> = methods(&program).collect();
    let mut describe_all = || {
        let aliasing = Aliasing::new(&program, Analysis::default());
        methods.reverse();
        let each = |&it| describe(&aliasing, program.body(it).unwrap(), Exit::Normal);
        methods.iter().map(each).collect::<Vec<_>>()
    };
    let (backward, mut forward) = (describe_all(), describe_all());
    forward.reverse();
    assert_eq!(backward, forward);
    assert!(forward.iter().filter(|it| it.contains(" / ")).count() > 50);
}
