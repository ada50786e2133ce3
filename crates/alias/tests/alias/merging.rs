//! What merges two types, and what leaves the declared subtypes to stand in.

use quadra_alias::{Exposure, Reach, RefType, TypeTable, World};
use quadra_ir::{LoaderId, Program, text};

use crate::compile;

/// The simple names of what the type may refer to, or `declared`.
fn referents(program: &Program, table: &TypeTable, class: &str) -> String {
    let ty = RefType::Declared(program.class_ref(LoaderId::APP, program.symbol(class)));
    let Some(classes) = table.referents(program, ty) else { return "declared".to_owned() };
    let names = classes.iter().map(|&it| program.class_name(it).trim_start_matches("Main$"));
    names.collect::<Vec<_>>().join(" ")
}

/// Each case has classes of its own: `T` with the subclasses `A` and `B`, numbered.
#[test]
fn every_kind_of_assignment_merges() {
    let cases = [
        ("", "T"),
        ("static void f(A a) { g(a); } static void g(T t) {}", "A T"),
        ("static T f(A a) { return a; }", "A T"),
        ("static T t; static void f(B b) { t = b; }", "B T"),
        ("static void f(T[] all, A a) { all[0] = a; }", "A T"),
        ("static T[] f(A[] all) { return all; }", "A T"),
        ("static A f(T t) { return (A) t; }", "A T"),
        ("static T f(boolean c, A a, B b) { return c ? a : b; }", "A B T"),
        ("static void f(A a) { a.inherited(); }", "T"),
        ("T self() { return this; }", "A B T"),
        ("T overridden() { return this; }", "A T"),
        ("static T f(java.util.List<T> l, A a) { l.add(a); return l.get(0); }", "A T"),
        ("static void f(A[] a, T[] t) { System.arraycopy(a, 0, t, 0, 1); }", "A T"),
    ];
    let classes = cases.iter().enumerate().map(|(n, (code, _))| {
        let members = format!(
            "static class T {{ void inherited() {{}} {code} }}
             static class A extends T {{}} static class B extends T {{ T overridden() {{ return null; }} }}"
        );
        format!("static class C{n} {{ {members} }}")
    });
    let program = compile(&format!("class Main {{ {} }}", classes.collect::<String>()));
    let table = TypeTable::new(&program, World::Program);
    assert_eq!(table.exposure(), &Exposure::default());
    for (n, (code, expected)) in cases.into_iter().enumerate() {
        let found = referents(&program, &table, &format!("Main$C{n}$T"));
        assert_eq!(found.replace(&format!("C{n}$"), ""), expected, "{code}");
    }
    assert_eq!(referents(&program, &table, "Main$C1$A"), "C1$A", "the table is asymmetric");
}

#[test]
fn reflection_and_natives_widen_the_table() {
    let with = |code: &str| {
        compile(&format!(
            "class Main {{
                static class Cast {{}} static class Given {{}} static class Held {{}} static class Apart {{}}
                Held held;
                Main(Given given) {{}}
                static Cast cast(Object any) {{ return (Cast) any; }}
                {code}
            }}"
        ))
    };
    for (code, reach, unbounded) in [
        ("", Reach::Nothing, 0),
        (
            "Object f(String s) throws Exception { return Class.forName(s).newInstance(); }",
            Reach::Instances,
            1,
        ),
        (
            "Object f(java.lang.reflect.Constructor<?> c) throws Exception { return c.newInstance(this); }",
            Reach::Constructors,
            2,
        ),
        (
            "void f(java.lang.reflect.Field f, Object v) throws Exception { f.set(this, v); }",
            Reach::Fields,
            3,
        ),
        (
            "Object f(java.io.File a, java.io.File b) throws Exception { a.renameTo(b); return Class.forName(\"B\"); }",
            Reach::Anything,
            4,
        ),
        ("native void f();", Reach::Anything, 4),
        ("static class Loader extends ClassLoader {}", Reach::Anything, 4),
        ("void f(java.lang.invoke.VarHandle h) { h.set(this, null); }", Reach::Anything, 4),
    ] {
        let program = with(code);
        let table = TypeTable::new(&program, World::Program);
        assert_eq!(table.exposure().reach, reach, "{code}");
        for (position, class) in ["Cast", "Given", "Held", "Apart"].into_iter().enumerate() {
            let expected = if position < unbounded { "declared" } else { class };
            assert_eq!(referents(&program, &table, &format!("Main${class}")), expected, "{code}");
        }
        let closed = TypeTable::new(&program, World::Closed);
        assert_eq!(referents(&program, &closed, "Main$Held"), "Held");
        let library = TypeTable::new(&program, World::Library);
        assert_eq!(referents(&program, &library, "Main$Apart"), "declared");
    }
}

#[test]
fn an_interface_that_is_given_a_stranger_is_not_trusted() {
    let mut program = Program::default();
    let source = "
        abstract interface Shape {
        }
        class Stranger {
            static method Stranger.pass(LStranger;)LShape; (stranger) {
                return stranger
            }
        }";
    text::load(&mut program, source).unwrap();
    let table = TypeTable::new(&program, World::Program);
    assert_eq!(table.exposure().reach, Reach::Nothing);
    assert_eq!(referents(&program, &table, "Shape"), "declared");
}
