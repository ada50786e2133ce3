//! What templates tell apart, and the queries.

use quadra_callgraph::Algorithm;
use quadra_ir::{CallResolver, Certainty, Op};

use crate::{build, calls, load_alone, method, names};

const SOURCE: &str = "public class Main {
    static abstract class Animal {
        Object toy;
        abstract void speak();
        Animal self() { return mate(); }
        abstract Animal mate();
    }
    static class Cat extends Animal { void speak() {} Animal mate() { return new Cat(); } }
    static class Dog extends Animal { void speak() {} Animal mate() { return new Dog(); } }
    static class Bad extends Exception { void why() {} }
    static class Worse extends Bad { void why() {} }

    static Animal partner(Animal animal) { return animal.self(); }
    static void fail(Bad bad) throws Bad { throw bad; }

    static void byArgument() { partner(new Cat()).speak(); partner(new Dog()); }
    static void byField() { Animal a = new Cat(), b = new Dog(); a.toy = a; b.toy = b; ((Animal) b.toy).speak(); }
    static void byElement() { Animal[] a = {new Cat()}, b = new Dog[] {new Dog()}; a[0].speak(); }
    static void byDefinition() { Animal a = new Cat(); a.mate(); a = new Dog(); a.speak(); }
    static void byCast(boolean b) { Animal a = b ? new Cat() : new Dog(); a = (Cat) a; a.speak(); }
    static void byException() {
        try { fail(new Worse()); } catch (Bad bad) { bad.why(); }
        try { fail(new Bad()); } catch (Bad bad) {}
    }
    static void ping(int n) { pong(n); }
    static void pong(int n) { ping(n); again(); }
    static void again() { again(); }

    public static void main(String[] args) {
        byArgument(); byField(); byElement(); byDefinition(); byCast(true); byException();
        ping(1);
    }
}";

#[test]
fn templates_resolve_what_merged_contexts_cannot() {
    let program = load_alone(SOURCE);
    let [rta, cpa] = [Algorithm::Rta, Algorithm::Cpa].map(|it| build(&program, "Main.main", it));
    for (caller, name, only) in [
        ("Main.byArgument", "speak", "Main$Cat.speak"),
        ("Main.byField", "speak", "Main$Dog.speak"),
        ("Main.byElement", "speak", "Main$Cat.speak"),
        ("Main.byDefinition", "speak", "Main$Dog.speak"),
        ("Main.byCast", "speak", "Main$Cat.speak"),
        ("Main.byException", "why", "Main$Worse.why"),
    ] {
        assert_eq!(calls(&program, &cpa, caller, name), [only], "{caller}");
        assert_eq!(calls(&program, &rta, caller, name).len(), 2, "{caller}");
    }
    // With one set for the method, both classes would come back to `byArgument`.
    let partners = cpa.templates(&program, method(&program, "Main.partner"));
    let returned: Vec<_> = partners.iter().map(|it| cpa.returned_types(&program, it)).collect();
    assert_eq!(returned, [["Main$Cat"], ["Main$Dog"]]);
}

#[test]
fn queries() {
    let program = load_alone(SOURCE);
    let (graph, find) = (build(&program, "Main.main", Algorithm::Cpa), |it| method(&program, it));
    let components = graph.recursive_components(&program).into_iter().map(|it| names(&program, it));
    assert_eq!(Vec::from_iter(components), [&["Main.ping", "Main.pong"][..], &["Main.again"]]);
    assert_eq!(
        names(&program, graph.callers(&program, find("Main.ping"))),
        ["Main.main", "Main.pong"]
    );

    let chain = graph.path(&program, &[find("Main.again")]).unwrap();
    let hops: Vec<_> =
        chain.hops.iter().map(|it| (program.method_name(it.caller), it.line.unwrap())).collect();
    assert_eq!(hops, [("main", 31), ("ping", 25), ("pong", 26)]);
    assert_eq!(graph.path(&program, &[find("Main$Bad.why")]), None);

    let [cat, dog] = &graph.templates(&program, find("Main.partner"))[..] else { panic!() };
    let [caller] = &graph.template_callers(&program, dog)[..] else { panic!() };
    assert_eq!(
        graph.template_callees(&program, cat)[0].show(&program),
        "Main$Animal.self()LMain$Animal; [Main$Cat]"
    );
    let offsets = [cat, dog].map(|it| graph.template_sites_reaching(caller, it)).concat();
    assert_eq!(
        offsets,
        Vec::from_iter(graph.sites_reaching(caller.method(), cat.method()).map(|it| it.offset))
    );

    let figures = graph.statistics(|it| it == find("Main$Animal.self"));
    assert_eq!((figures.templates, figures.edges, figures.polymorphic_sites), (2, 2, 1));

    let body = program.body(find("Main.byField")).unwrap();
    let speak = body.quads().rfind(|&it| matches!(body[it].op, Op::Call { .. })).unwrap();
    let targets = graph.targets(&program, body, speak);
    assert_eq!(
        (targets.methods, targets.certainty),
        (vec![find("Main$Dog.speak")], Certainty::ClassPath)
    );
}
