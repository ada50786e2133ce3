//! The quads that stand for `invokedynamic` do what the JDK's bootstrap methods would.

use std::path::Path;

use quadra_frontend::{Inputs, Jdk};
use quadra_interp::{Interpreter, Options};
use quadra_ir::LoaderId;

use crate::support::samples;

fn interpret(classes: &Path, main: &str) -> String {
    let (jdk, mut output) = (Jdk::find().unwrap(), Vec::new());
    let options = Options { java_home: Some(jdk.home().into()), ..Options::default() };
    let program = Inputs::new().input(classes).jdk(jdk).open().unwrap().program();
    let main = program.find_class(LoaderId::APP, main).unwrap();
    let outcome = Interpreter::new(&program, options)
        .unwrap()
        .with_stdout(&mut output)
        .run_main(main, &[])
        .unwrap();
    assert_eq!(outcome.exit_code(), 0, "{outcome}");
    String::from_utf8(output).unwrap()
}

#[test]
fn lambdas_concatenation_and_records_print_what_java_prints() {
    let classes = quadra_testkit::compile_class("DynamicForms", include_str!("DynamicForms.java"));
    assert_eq!(
        interpret(&classes, "DynamicForms"),
        quadra_testkit::java(&classes, "DynamicForms", &[]).stdout
    );
}

#[test]
fn pattern_switches_print_what_java_printed() {
    assert_eq!(
        interpret(&samples(), "Samples"),
        std::fs::read_to_string(samples().join("Samples.out")).unwrap()
    );
}
