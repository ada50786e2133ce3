//! What a real JVM reaches in indirect ways is in the graph.

use std::collections::BTreeSet;
use std::path::PathBuf;

use quadra_callgraph::{Algorithm, CallGraph, Gap, Options};
use quadra_ir::{LoaderId, Program, text};
use quadra_testkit::{cached, compile_class, java};

use crate::{build, calls, load, load_alone, method, names};

const SOURCE: &str = include_str!("Indirect.java");

fn classes() -> PathBuf {
    let with_service = |folder: &std::path::Path| {
        for file in std::fs::read_dir(compile_class("Indirect", SOURCE))? {
            let file = file?;
            std::fs::copy(file.path(), folder.join(file.file_name()))?;
        }
        std::fs::create_dir_all(folder.join("META-INF/services"))?;
        Ok(std::fs::write(folder.join("META-INF/services/Indirect$Task"), "Indirect$Provider")?)
    };
    cached("indirect", SOURCE, with_service).unwrap()
}

#[test]
fn all_three_algorithms_find_what_java_runs_and_they_nest() {
    let printed = java(classes(), "Indirect", &["Computed"]).stdout;
    let executed: BTreeSet<_> =
        printed.lines().filter(|it| !it.is_empty()).map(String::from).collect();
    assert!(executed.len() >= 43, "{executed:?}");

    let program = load(&classes());
    let [cha, rta, cpa] = Algorithm::ALL.map(|it| build(&program, "Indirect.main", it));
    let hits = |graph: &CallGraph| {
        BTreeSet::from_iter(names(
            &program,
            graph.callers(&program, method(&program, "Indirect.hit")),
        ))
    };
    assert_eq!(hits(&cpa), executed);
    assert_eq!(Vec::from_iter(&hits(&rta) - &executed), ["Indirect$NeverRun.run"]);
    assert_eq!(Vec::from_iter(&hits(&cha) - &hits(&rta)), ["Indirect$NeverMade.run"]);

    for (fine, coarse) in [(&cpa, &rta), (&rta, &cha)] {
        for caller in fine.methods() {
            assert!(coarse.contains(caller), "{}", program.show_method(caller));
            for site in fine.sites(caller) {
                let here = coarse.sites(caller).iter().filter(|it| it.offset == site.offset);
                for &callee in site.callees().iter().chain(site.implicit_callees()) {
                    assert!(
                        here.clone().any(|it| it.may_run(callee)),
                        "{:?}",
                        names(&program, [caller, callee])
                    );
                }
            }
        }
    }
    let unresolved =
        cpa.unresolved(&program).into_iter().filter(|it| program.is_application_method(it.method));
    assert!(names(&program, unresolved.map(|it| it.method)).contains(&"Indirect.create".into()));

    let off = CallGraph::build(&program, Options { reflection: false, ..cpa.options().clone() });
    assert!(
        hits(&off).contains("Indirect$Mapped.mapped")
            && !hits(&off).contains("Indirect$ByName.invoked")
    );
}

#[test]
fn a_large_program_loses_no_call() {
    let mut program = load(&classes());
    let hits = |program: &Program| {
        let graph = build(program, "Indirect.main", Algorithm::Cpa);
        BTreeSet::from_iter(names(program, graph.callers(program, method(program, "Indirect.hit"))))
    };
    let precise = hits(&program);
    let padding: String = (0..3001).map(|it| format!("class padding.C{it} {{\n}}\n")).collect();
    for is_application in [false, true] {
        let mut classes = text::parse(&program, LoaderId::APP, &padding).unwrap();
        classes.iter_mut().for_each(|it| it.class.is_application = is_application);
        program.put_classes(LoaderId::APP, classes);
        assert_eq!(&precise - &hits(&program), BTreeSet::new());
    }
}

#[test]
fn the_thread_count_changes_nothing() {
    let digests = |threads| {
        let (pool, program) = (
            rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap(),
            load(&classes()),
        );
        pool.install(|| build(&program, "Indirect.main", Algorithm::Cpa).digests(&program))
    };
    assert!(digests(1) == digests(4));
}

#[test]
fn a_null_argument_loses_no_call_and_a_null_receiver_makes_none() {
    let program = load_alone(
        "public class Main {
            static class A { void f() {} void g() {} }
            static class B extends A {}
            static A unwritten;
            static void take(A a, A b) { a.f(); }
            public static void main(String[] args) { take(new A(), null); take(new B(), unwritten); unwritten.g(); }
        }",
    );
    let graph = build(&program, "Main.main", Algorithm::Cpa);
    let templates = graph.templates(&program, method(&program, "Main.take"));
    let shown: Vec<_> = templates.iter().map(|it| it.show(&program)).collect();
    assert_eq!(
        shown,
        [
            "Main.take(LMain$A;LMain$A;)V [Main$A, null]",
            "Main.take(LMain$A;LMain$A;)V [Main$B, null]"
        ]
    );
    assert!(
        graph.contains(method(&program, "Main$A.f"))
            && !graph.contains(method(&program, "Main$A.g"))
    );
}

#[test]
fn roots_and_missing_code_are_open() {
    let mut program = load_alone(
        "public class Main {
            interface Shape { void draw(); }
            static class Square implements Shape { public void draw() {} }
            static class Circle implements Shape { public void draw() {} }
            static class Gone { static Shape make() { return null; } static void take(Object o) {} }
            static class Given implements Runnable { public void run() {} }
            static void root(Shape shape) { shape.draw(); }
            static void user() { Gone.make().draw(); Gone.take(new Given()); }
        }",
    );
    program.remove_class(program.method_class(method(&program, "Main$Gone.make")));
    for algorithm in Algorithm::ALL {
        for root in ["Main.root", "Main.user"] {
            let graph = build(&program, root, algorithm);
            assert_eq!(
                calls(&program, &graph, root, "draw"),
                ["Main$Circle.draw", "Main$Square.draw"]
            );
            assert!(graph.gaps().contains(&Gap::UnknownReceiver));
        }
        let graph = build(&program, "Main.user", algorithm);
        assert!(graph.gaps().contains(&Gap::MissingClass(program.symbol("Main$Gone"))));
        assert_eq!(calls(&program, &graph, "Main.user", "run"), ["Main$Given.run"]);
    }
}

/// Apart from the rest, since each would make the coarser graphs hold every method.
#[test]
fn the_jdk_calls_back_through_its_factories_and_wrappers() {
    let source = r#"import java.lang.invoke.*;
    public class Sax extends org.xml.sax.helpers.DefaultHandler {
        public void startDocument() { System.out.print("started"); }
        static void wrapped() { System.out.print(" wrapped"); }
        static void parse() throws Exception {
            var text = new java.io.ByteArrayInputStream("<a/>".getBytes());
            javax.xml.parsers.SAXParserFactory.newInstance().newSAXParser().parse(text, new Sax());
        }
        static void wrap() throws Exception {
            var handle = MethodHandles.lookup().findStatic(Sax.class, "wrapped", MethodType.methodType(void.class));
            MethodHandleProxies.asInterfaceInstance(Runnable.class, handle).run();
        }
        public static void main(String[] args) throws Exception { parse(); wrap(); } }"#;
    let classes = compile_class("Sax", source);
    assert_eq!(java(&classes, "Sax", &[]).stdout, "started wrapped");
    let program = load(&classes);
    for (root, reached) in [("Sax.parse", "Sax.startDocument"), ("Sax.wrap", "Sax.wrapped")] {
        assert!(
            build(&program, root, Algorithm::Cpa).contains(method(&program, reached)),
            "{root}"
        );
    }
}

#[test]
fn arrays_that_come_from_one_place_are_still_copied_between() {
    let source = "public class Main {
        interface Task { void run(); }
        static class Print implements Task { public void run() { System.out.print(1); } }
        public static void main(String[] args) {
            Task[] target = new Task[1];
            Task[][] rows = {new Print[] {new Print()}, target};
            System.arraycopy(rows[0], 0, rows[1], 0, 1);
            target[0].run();
        } }";
    let classes = compile_class("Main", source);
    assert_eq!(java(&classes, "Main", &[]).stdout, "1");
    let program = load(&classes);
    let graph = build(&program, "Main.main", Algorithm::Cpa);
    assert_eq!(calls(&program, &graph, "Main.main", "run"), ["Main$Print.run"]);
}

#[test]
fn a_class_may_be_comparable_by_way_of_a_missing_one() {
    let mut program = load_alone(
        "public class Main {
            static abstract class Gone implements Comparable<Object> {}
            static class Key extends Gone { public int compareTo(Object other) { return 0; } }
            public static void main(String[] args) {
                Object[] keys = {new Key()};
                ((Comparable<?>) keys[0]).compareTo(null);
            }
        }",
    );
    program.remove_class(program.method_class(method(&program, "Main$Gone.<init>")));
    let graph = build(&program, "Main.main", Algorithm::Cpa);
    assert_eq!(calls(&program, &graph, "Main.main", "compareTo"), ["Main$Key.compareTo"]);
}

#[test]
fn a_modelled_call_is_no_guess_though_its_site_has_a_gap() {
    let source = "import java.lang.reflect.*;
    public class Main implements InvocationHandler {
        public interface Task { void run(); }
        public Object invoke(Object proxy, Method method, Object[] args) { return null; }
        static void root(Task given, boolean own) {
            (own ? (Task) Proxy.newProxyInstance(null, new Class<?>[] {Task.class}, new Main()) : given).run();
        } }";
    let program = load(&compile_class("Main", source));
    let (graph, handler) =
        (build(&program, "Main.root", Algorithm::Cpa), method(&program, "Main.invoke"));
    let site = graph.sites_reaching(method(&program, "Main.root"), handler).last().unwrap();
    assert!(site.gaps().contains(&Gap::UnknownReceiver) && !site.only_guesses(handler));
}
