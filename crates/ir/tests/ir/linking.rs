//! Resolution, selection and access control, by the cases of JVMS chapter 5.

use quadra_ir::{CallResolver, Certainty, HierarchyResolver, LinkError, LoaderId, Program, text};

use crate::{class, method, program};

/// Declares classes from lines such as `class B extends A: public m, abstract n`.
fn classes(outline: &str) -> String {
    let declare = |line: &str| {
        let (head, members) = line.split_once(':').unwrap_or((line, ""));
        let member = |member: &str| {
            let (flags, name) = member.rsplit_once(' ').unwrap();
            match flags {
                _ if flags.ends_with("field") => format!("{flags} {name}:I\n"),
                _ if flags.contains("abstract") => format!("{flags} method {name}()V\n"),
                _ => format!("{flags} native method {name}()V\n"),
            }
        };
        format!("{head} {{\n{}}}\n", members.split_terminator(',').map(member).collect::<String>())
    };
    outline.trim().lines().map(declare).collect()
}

fn selected(program: &Program, receiver: &str, resolved: &str) -> String {
    match program.select_method(class(program, receiver), method(program, resolved)) {
        Ok(found) => program.show_class(program.method_class(found)),
        Err(error) => error.java_class().into(),
    }
}

/// What `quad` links to in a method of the class declared by `head`, or the error's class.
fn linked(outline: &str, head: &str, quad: &str) -> String {
    let mut program = program(&classes(outline));
    let source = format!("{head} {{\nmethod f()V (this) {{\n{quad}\nreturn\n}}\n}}");
    let body = text::parse_body(&mut program, &source).unwrap();
    let link = body[body.quads().next().unwrap()].op.link().unwrap();
    match program.link(link, body.method()) {
        Ok(linked) => program.show_class(program.class_of(linked)),
        Err(error) => error.java_class().trim_start_matches("java/lang/").into(),
    }
}

#[test]
fn a_package_private_method_is_overridden_only_through_its_package() {
    let program = program(&classes(
        "public class p.A: m
         public class q.B extends p.A: public m
         public class p.C extends q.B: m
         public class p.Open extends p.A: public m
         public class q.D extends p.Open: public m
         public class q.E extends p.C: public m
         public class p.Hidden extends p.A: private m",
    ));
    assert_eq!(selected(&program, "q.B", "p.A.m"), "p.A");
    assert_eq!(selected(&program, "p.C", "p.A.m"), "p.C");
    assert_eq!(selected(&program, "q.D", "p.A.m"), "q.D");
    assert_eq!(selected(&program, "q.E", "p.A.m"), "p.C");
    assert_eq!(selected(&program, "p.Hidden", "p.A.m"), "p.A");
}

#[test]
fn the_most_specific_default_method_wins_and_a_class_beats_it() {
    let program = program(&classes(
        "public class java.lang.Object
         interface I: public m
         interface J implements I: public m
         interface K implements I: public m
         interface Again implements J: public abstract m
         class Base: public m
         class Diamond implements I, J
         class Both implements J, K
         class Classy extends Base implements J
         class Undone implements I, Again",
    ));
    assert_eq!(selected(&program, "Diamond", "I.m"), "J");
    assert_eq!(selected(&program, "Classy", "I.m"), "Base");
    assert_eq!(selected(&program, "Both", "I.m"), "java/lang/IncompatibleClassChangeError");
    assert_eq!(selected(&program, "Undone", "I.m"), "java/lang/AbstractMethodError");
}

#[test]
fn an_interface_field_comes_before_a_superclass_field() {
    let outline = "interface I: public static field x
                   class A: static field x, static field y
                   class B extends A implements I";
    assert_eq!(linked(outline, "class User", "v = static B.x:I"), "I");
    assert_eq!(linked(outline, "class User", "v = static B.y:I"), "A");
    assert_eq!(linked(outline, "class User", "v = static B.z:I"), "NoSuchFieldError");
    assert_eq!(linked(outline, "class User", "v = this->B.y:I"), "IncompatibleClassChangeError");
}

#[test]
fn a_super_call_starts_at_the_direct_superclass() {
    let outline = "class A: m, <init>\nclass B extends A: m";
    assert_eq!(linked(outline, "class C extends B", "invoke special A.m()V (this)"), "B");
    assert_eq!(linked(outline, "class C extends B", "invoke direct A.m()V (this)"), "A");
    assert_eq!(
        linked(outline, "class C", "invoke special B.<init>()V (this)"),
        "NoSuchMethodError"
    );
}

#[test]
fn access_is_checked() {
    let outline = "class p.Secret
                   public abstract class p.A: protected m, private own, public final field x
                   public class q.Sibling extends p.A";
    let (user, child) = ("class q.User", "class q.Child extends p.A");
    assert_eq!(linked(outline, user, "v = new p.Secret"), "IllegalAccessError");
    assert_eq!(linked(outline, user, "v = new_array [[Lp.Secret;, 1"), "IllegalAccessError");
    assert_eq!(linked(outline, user, "init_class p.Secret"), "p.Secret");
    assert_eq!(linked(outline, user, "v = new p.A"), "InstantiationError");
    assert_eq!(linked(outline, user, "invoke virtual p.A.m()V (this)"), "IllegalAccessError");
    assert_eq!(linked(outline, child, "invoke virtual p.A.m()V (this)"), "p.A");
    assert_eq!(
        linked(outline, child, "invoke virtual q.Sibling.m()V (this)"),
        "IllegalAccessError"
    );
    assert_eq!(linked(outline, child, "invoke virtual p.A.own()V (this)"), "IllegalAccessError");
    assert_eq!(linked(outline, child, "this->p.A.x:I = 1"), "IllegalAccessError");
    assert_eq!(linked(outline, "class p.A$$Lambda$f$0", "v = new Gone"), "NoClassDefFoundError");
}

#[test]
fn a_nest_needs_the_word_of_both_sides() {
    let program = program(
        "class Host {\nnest_members Member\n}\nclass Member {\nnest_host Host\n}\nclass Liar {\nnest_host Host\n}",
    );
    let host_of = |name| program.show_class(program.nest_host(class(&program, name)));
    assert_eq!([host_of("Member"), host_of("Liar")], ["Host", "Liar"]);
}

#[test]
fn arrays_are_covariant() {
    let program = program(&classes(
        "public class java.lang.Object\ninterface java.lang.Cloneable\ninterface I\nclass A implements I",
    ));
    let is_subtype = |sub, of| program.is_subtype(class(&program, sub), class(&program, of));
    assert!(is_subtype("[[LA;", "[[LI;") && is_subtype("[LI;", "[Ljava.lang.Object;"));
    assert!(is_subtype("[[I", "[Ljava.lang.Object;") && is_subtype("[I", "java.lang.Object"));
    assert!(!is_subtype("[I", "[Ljava.lang.Object;") && !is_subtype("[I", "[J"));
    assert!(!is_subtype("[LI;", "[LA;") && !is_subtype("A", "[LA;"));
}

#[test]
fn a_cycle_or_a_missing_supertype_is_reported_and_stops_nothing() {
    let program = program(&classes(
        "class A extends B\nclass B extends A\ninterface I implements I\nclass C implements I\nclass D extends Gone",
    ));
    for name in ["A", "B", "I", "C"] {
        assert!(matches!(
            program.ancestry_error(class(&program, name)),
            Some(LinkError::Circular(_))
        ));
    }
    assert!(program.may_be_subtype(class(&program, "D"), class(&program, "I")));
    assert!(program.missing_classes().contains(&"Gone"));
}

#[test]
fn two_loaders_may_each_define_a_name() {
    let program = program("class A {}");
    let define = |loader| {
        program.define_class(loader, text::parse(&program, loader, "class A {}").unwrap().remove(0))
    };
    let (loader, original) = (program.add_loader(), class(&program, "A"));
    assert!(program.find_class(loader, "A").is_err());
    let second = define(loader).unwrap();
    assert_eq!(program.find_class(loader, "A"), Ok(second));
    assert_eq!(define(LoaderId::APP), Err(LinkError::Duplicate(original)));
    assert!(!program.same_package(original, second) && !program.is_static_class(second));
    let hidden = define(program.add_hidden_loader(LoaderId::APP, Some(original))).unwrap();
    assert!(program.same_package(original, hidden) && program.nest_host(hidden) == original);
}

#[test]
fn the_hierarchy_gives_a_calls_targets_and_how_sure_they_are() {
    let mut program = program(&classes(
        "abstract class Open: abstract m
         class One extends Open: m
         class Two extends One
         abstract class Sealed permits Leaf: abstract m
         final class Leaf extends Sealed: m",
    ));
    let mut targets = |named: &str| {
        let source = format!("method f()V (a) {{\ninvoke virtual {named}.m()V (a)\nreturn\n}}");
        let body = text::parse_body(&mut program, &source).unwrap();
        let found = HierarchyResolver.targets(&program, &body, body.quads().next().unwrap());
        (
            found.methods.iter().map(|&it| program.show_method(it)).collect::<String>(),
            found.certainty,
        )
    };
    assert_eq!(targets("Open"), ("One.m()V".into(), Certainty::ClassPath));
    assert_eq!(targets("Sealed"), ("Leaf.m()V".into(), Certainty::Exact));
    assert_eq!(targets("Gone"), (String::new(), Certainty::Partial));
}
