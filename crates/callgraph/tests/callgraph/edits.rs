//! Updates whose outcome can be told by reading the program.

use quadra_callgraph::{Algorithm, CallGraph, Difference, Edit, EditError};
use quadra_ir::{Program, verify};

use crate::{build, calls, load_alone, method, names};

const SOURCE: &str = "public class Main {
    static class A { void f() {} void g() {} }
    static class B extends A { void f() {} }
    static class C extends A { void f() {} }
    static class Q { A m() { return new B(); } }
    static A left, right;

    static void overwrite(Q q) { A x = new A(); x = q.m(); x.f(); }
    static void undefined(Q q) { A y = q.m(); y.g(); }
    static void seed() { left = new C(); }
    static void spin() { right = left; left = right; left.f(); spin(); }

    public static void main(String[] args) { overwrite(new Q()); undefined(new Q()); seed(); spin(); }
}";

fn delete(program: &mut Program, graph: &mut CallGraph, caller: &str, callee: &str) -> Difference {
    let (method, callee) = (method(program, caller), method(program, callee));
    let offset = graph.sites_reaching(method, callee).next().unwrap().offset;
    let difference = graph.apply(program, Edit::DeleteCall { method, offset }).unwrap();
    verify(program, program.body(method).unwrap()).unwrap();
    assert!(!difference.solved_afresh);
    difference
}

fn start() -> (Program, CallGraph) {
    let program = load_alone(SOURCE);
    let graph = build(&program, "Main.main", Algorithm::Cpa);
    (program, graph)
}

#[test]
fn deleting_a_call_uncovers_the_earlier_definition() {
    let (mut program, mut graph) = start();
    assert_eq!(calls(&program, &graph, "Main.overwrite", "f"), ["Main$B.f"]);
    let difference = delete(&mut program, &mut graph, "Main.overwrite", "Main$Q.m");
    assert_eq!(calls(&program, &graph, "Main.overwrite", "f"), ["Main$A.f"]);
    assert_eq!(names(&program, difference.methods_gained), ["Main$A.f"]);
    assert_eq!(names(&program, difference.methods_lost), ["Main$B.f"]);
}

#[test]
fn with_no_earlier_definition_the_result_is_null() {
    let (mut program, mut graph) = start();
    let difference = delete(&mut program, &mut graph, "Main.undefined", "Main$Q.m");
    assert_eq!(names(&program, difference.methods_lost), ["Main$A.g"]);
}

#[test]
fn cycles_keep_nothing_alive() {
    let (mut program, mut graph) = start();
    let difference = delete(&mut program, &mut graph, "Main.main", "Main.seed");
    assert_eq!(
        names(&program, difference.methods_lost),
        ["Main$C.<init>", "Main$C.f", "Main.seed"]
    );
    let difference = delete(&mut program, &mut graph, "Main.main", "Main.spin");
    assert_eq!(names(&program, difference.methods_lost), ["Main.spin"]);
}

#[test]
fn an_override_changes_sites_that_nobody_edited() {
    let (mut program, mut graph) = start();
    let removed = method(&program, "Main$C.f");
    let declaration = program.method(removed).clone();
    graph.apply(&mut program, Edit::RemoveMethod(removed)).unwrap();
    assert_eq!(calls(&program, &graph, "Main.spin", "f"), ["Main$A.f"]);
    let class = program.method_class(removed);
    let difference = graph.apply(&mut program, Edit::PutMethod(class, declaration)).unwrap();
    assert_eq!(calls(&program, &graph, "Main.spin", "f"), ["Main$C.f"]);
    assert_eq!(
        (difference.edges_gained.len(), difference.edges_lost.len(), difference.solved_afresh),
        (1, 1, false)
    );
}

#[test]
fn a_deletion_at_the_wrong_offset_names_the_right_ones() {
    let (mut program, mut graph) = start();
    let method = method(&program, "Main.seed");
    let error = graph.apply(&mut program, Edit::DeleteCall { method, offset: 1 }).unwrap_err();
    assert!(matches!(&error, EditError::NoCall { calls, .. } if calls == &[4]), "{error}");
}
