//! The quads that constructs become, and classes that are valid but unusual.

use quadra_ir::{AttributeOwner, Const, LoaderId, Op, Program, text};

use crate::assembler::{ClassWriter, Code, huge_methods, words};
use crate::exercise::exercise;
use crate::support::{OBJECT, Scratch, lift_all, methods_with_code, open, samples};

fn printed(program: &Program, class: &str, is_wanted: impl Fn(&str) -> bool) -> String {
    let methods = methods_with_code(program, program.find_class(LoaderId::APP, class).unwrap());
    let wanted = methods.into_iter().filter(|&method| is_wanted(program.method_name(method)));
    wanted.map(|method| text::print_body(program, &program.lift(method).unwrap())).collect()
}

fn printed_sample(class: &str) -> String {
    printed(&open(samples()), &format!("Samples${class}"), |name| {
        !matches!(name, "<init>" | "$deserializeLambda$")
    })
}

#[test]
fn plain_code() {
    insta::assert_snapshot!(printed_sample("Plain"));
}

#[test]
fn lambdas_and_concatenation() {
    insta::assert_snapshot!(printed_sample("Lambdas"));
}

#[test]
fn record_methods() {
    insta::assert_snapshot!(printed(&open(samples()), "Samples$Point", |name| matches!(
        name,
        "toString" | "hashCode" | "equals"
    )));
}

#[test]
fn pattern_switches() {
    insta::assert_snapshot!(printed_sample("Switches"));
}

#[test]
fn a_subroutine_is_copied_for_each_call() {
    let mut class = ClassWriter::new("Old", OBJECT);
    // try { return 1 / a; } finally { a++; }
    let mut code = Code::of(&[
        4, 26, 108, 60, 168, 0, 11, 27, 172, 77, 168, 0, 5, 44, 191, 78, 132, 0, 1, 169, 3,
    ]);
    code.handlers.push([0, 7, 9, 0]);
    class.method("run", "(I)I", 4, &code);
    class.version = 45;
    let scratch = Scratch::new();
    insta::assert_snapshot!(printed(
        &open(scratch.write("Old.class", class.bytes())),
        "Old",
        |_| true
    ));
}

#[test]
fn a_lambda_keeps_its_name_when_other_methods_change() {
    let names = |other: &str| {
        let source = format!(
            "class A {{ {other} static Object[] f() {{ return new Runnable[] {{ A::f, A::f }}; }} }}"
        );
        let program = open(quadra_testkit::compile_class("A", &source));
        let lambdas = program.subtypes_naming(LoaderId::APP, program.symbol("java/lang/Runnable"));
        lambdas.iter().map(|&class| program.class_name(class).to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(names(""), ["A$$Lambda$f$0", "A$$Lambda$f$1"]);
    assert_eq!(
        names("Runnable r = () -> {};"),
        ["A$$Lambda$new$0", "A$$Lambda$f$0", "A$$Lambda$f$1"]
    );
}

#[test]
fn an_unknown_bootstrap_stays_opaque_in_a_class_of_a_later_version() {
    let mut class = ClassWriter::new("A", OBJECT);
    class.version = 99;
    let owner = class.class("Linker");
    let bootstrap = class.member(10, owner, "link", "([Ljava/lang/Object;)Ljava/lang/Object;");
    let (handle, site) = (
        class.constant(15, &[&[6], &words(&[bootstrap])[..]].concat()),
        class.member(18, 0, "call", "(I)J"),
    );
    class.attribute("BootstrapMethods", &words(&[1, handle, 0]));
    class.method("run", "(I)J", 1, &Code::of(&[26, 186, 0, site as u8, 0, 0, 173]));
    let scratch = Scratch::new();
    let is_opaque = lift_all(&open(scratch.write("A.class", class.bytes())), |body| {
        body.quads().any(|id| matches!(body[id].op, Op::CallDynamic { .. }))
    });
    assert_eq!(is_opaque, [Ok(true)]);
}

#[test]
fn annotations_may_nest_deeply_and_hold_any_string() {
    let mut class = ClassWriter::new("A", OBJECT);
    let (first, second, name, surrogate) = (
        class.text("La/First;"),
        class.text("La/Second;"),
        class.text("value"),
        class.text(b"\xED\xA0\x80"),
    );
    let annotations = [
        words(&[2, first, 1, name]),
        b"[\0\x01".repeat(100_000),
        b"s".to_vec(),
        words(&[surrogate, second, 0]),
    ]
    .concat();
    class.attribute("RuntimeVisibleAnnotations", &annotations);
    let program = Program::default();
    let class = quadra_frontend::read_class(&program, LoaderId::APP, &class.bytes()).unwrap().class;
    assert_eq!(class.annotations, [program.symbol("a/First"), program.symbol("a/Second")]);
    let content = class.content.unwrap();
    assert_eq!(
        content.attribute(&program, AttributeOwner::Class, "RuntimeVisibleAnnotations").unwrap(),
        annotations
    );
    assert_eq!(
        content.attribute_constant(&program, surrogate),
        Some(Const::String(program.string_from_units(&[0xD800])))
    );
}

#[test]
fn dead_code_need_not_make_sense() {
    let mut class = ClassWriter::new("A", OBJECT);
    class.method("run", "()V", 1, &Code::of(&[167, 0, 6, 87, 42, 96, 177, 0]));
    assert_eq!(exercise(&class.bytes()), Ok(1));
}

#[test]
fn a_full_method_with_thousands_of_locals_and_handlers_gives_quads_in_proportion() {
    let scratch = Scratch::new();
    let size = |count| {
        lift_all(&open(scratch.write("Huge.class", huge_methods(count, 1))), |body| {
            (body.quad_count(), body.reg_bound())
        })
        .remove(0)
    };
    assert_eq!(size(273), Ok((6 * 273 + 1, 3 * 273 + 1)));
    assert_eq!(size(2730), Ok((6 * 2730 + 1, 3 * 2730 + 1)));
}

#[test]
fn parameters_are_named_without_a_variable_table() {
    let scratch = Scratch::new();
    let source = scratch.write("A.java", "class A { void f(long first, int second) {} }");
    let mut javac = quadra_testkit::Jdk::installed().tool("javac");
    quadra_testkit::Outcome::of_success(
        javac.args(["-g:none", "-parameters", "A.java"]).current_dir(source.parent().unwrap()),
    )
    .unwrap();
    assert!(
        printed(&open(scratch.path("A.class")), "A", |name| name == "f")
            .contains("(this, first, second)")
    );
}
