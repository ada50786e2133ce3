//! After any edits, a program answers as a fresh one with the same classes does.

use quadra_ir::{Code, Field, FieldName, Flags, LoaderId, Method, MethodName, Program, Type, text};

use crate::{class, method, program};

const NAMES: [&str; 5] = ["A", "B", "C", "D", "E"];

/// Every resolution, selection and subtype list, by name.
fn answers(program: &Program) -> Vec<String> {
    let signature = program.parse_signature("m", "()V").unwrap();
    let describe = |name: &str| {
        let class = program.class_ref(LoaderId::APP, program.symbol(name));
        let method = program.method_ref(MethodName { class, signature, is_interface: false });
        let field = program.field_ref(FieldName { class, name: signature.name, ty: Type::Int });
        let names =
            |list: Vec<_>| list.into_iter().map(|it| program.show_class(it)).collect::<String>();
        format!(
            "{:?} {:?} {:?} {:?} {}",
            program
                .resolve_method(method)
                .map(|it| program.show_method(it))
                .map_err(|it| it.describe(program)),
            program
                .resolve_field(field)
                .map(|it| program.show_field(it))
                .map_err(|it| it.describe(program)),
            program.resolve_class(class).ok().map(|it| names(program.subtypes(it))),
            program
                .dispatch_targets(method)
                .methods
                .iter()
                .map(|&it| program.show_method(it))
                .collect::<Vec<_>>(),
            program.find_class(LoaderId::APP, &format!("[L{name};")).is_ok(),
        )
    };
    NAMES.map(describe).into()
}

fn rebuilt(edited: &Program) -> Program {
    let declare = |class| {
        let methods =
            edited.methods(class).iter().map(|&it| text::print_method_header(edited, it) + "\n");
        text::print_class_header(edited, class) + &methods.collect::<String>() + "}\n"
    };
    program(&edited.application_classes().into_iter().map(declare).collect::<String>())
}

#[test]
fn random_edits_equal_a_rebuild() {
    let mut random = fastrand::Rng::with_seed(7);
    let mut program = Program::default();
    let signature = program.parse_signature("m", "()V").unwrap();
    for step in 0..1500 {
        let [name, parent] = [(); 2].map(|()| NAMES[random.usize(..NAMES.len())]);
        match (program.find_class(LoaderId::APP, name), random.u8(..7)) {
            (Err(_), _) | (_, 0) => {
                _ = text::load(&mut program, &format!("class {name} {{}}")).unwrap()
            }
            (Ok(class), 1) => program.remove_class(class),
            (Ok(class), 2) => {
                let parent = program.symbol(parent);
                program.edit_class(class, |it| it.superclass = Some(parent));
            }
            (Ok(class), 3) => {
                _ = program.put_method(class, Method::new(signature, Flags::NATIVE, Code::None))
            }
            (Ok(class), 4) => _ = program.remove_method(program.method_id(class, signature)),
            (Ok(class), 5) => {
                _ = program.put_field(class, Field::new(signature.name, Type::Int, Flags::empty()))
            }
            (Ok(class), _) => {
                _ = program.remove_field(program.field_id(class, signature.name, Type::Int))
            }
        }
        assert_eq!(answers(&program), answers(&rebuilt(&program)), "step {step}");
    }
}

#[test]
fn ids_survive_and_bodies_follow() {
    let source = |quads: &str| format!("static method A.m()V {{\n{quads}return\n}}");
    let mut program = program(&source(""));
    let (a, m) = (class(&program, "A"), method(&program, "A.m"));
    assert_eq!(program.body(m).unwrap().quad_count(), 1);
    program.remove_class(a);
    assert!(program.try_method(m).is_none());
    assert_eq!(program.show_method(m), "A.m()V");
    assert_eq!(text::load(&mut program, &source("x = 1\n")).unwrap(), [a]);
    let mut body = program.lift(m).unwrap();
    assert_eq!(program.body(m).unwrap().quad_count(), 2);
    body.retain_quads(|_, quad| quad.result.is_none());
    program.set_body(body);
    assert_eq!(program.body(m).unwrap().quad_count(), 1);
}
