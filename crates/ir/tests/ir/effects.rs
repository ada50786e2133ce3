//! When a quad is sure not to throw, initialize or synchronize.

use quadra_ir::{Effects, text};

use crate::program;

const CLASSES: &str = "
    class Plain {
        field x:I
        volatile field flag:I
        static field count:I
    }
    class Lazy {
        static field count:I
        static native method <clinit>()V
    }
    class Child extends Lazy {}
    class Mortal {
        native method finalize()V
    }";

fn effects(header: &str, quad: &str) -> Effects {
    let mut program = program(CLASSES);
    let body =
        text::parse_body(&mut program, &format!("{header} {{\n{quad}\nreturn\n}}\n}}")).unwrap();
    program.effects(&body, body.quads().next().unwrap())
}

#[test]
fn a_quad_is_removable_only_when_it_is_proved_quiet() {
    let is_removable = |quad| effects("class User {\nmethod f()V (a)", quad).is_removable();
    for quiet in
        ["v = a->Plain.x:I", "v = static Plain.count:I", "v = new Plain", "v = instanceof Lazy, a"]
    {
        assert!(is_removable(quiet), "{quiet}");
    }
    let loud = [
        "v = a->Plain.flag:I",
        "v = a->Plain.gone:I",
        "v = static Lazy.count:I",
        "v = new Child",
        "v = new Mortal",
        "v = instanceof Gone, a",
        "v = check_cast Plain, a",
    ];
    for quad in loud {
        assert!(!is_removable(quad), "{quad}");
    }
}

#[test]
fn only_its_own_static_method_knows_that_a_class_is_initialized() {
    let class = "class Own {\nstatic field count:I\nstatic native method <clinit>()V\n";
    let read = "v = static Own.count:I";
    assert_eq!(effects(&format!("{class}static method f()V"), read), Effects::READS);
    assert!(effects(&format!("{class}method f()V (this)"), read).contains(Effects::INITIALIZES));
}
