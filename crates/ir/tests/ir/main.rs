//! Tests of the IR through its public interface.

mod arith;
mod edits;
mod effects;
mod graphs;
mod linking;
mod text;
mod verifier;

use quadra_ir::{ClassId, LoaderId, MethodId, Program};

fn program(source: &str) -> Program {
    let mut program = Program::default();
    quadra_ir::text::load(&mut program, source).unwrap();
    program
}

fn class(program: &Program, name: &str) -> ClassId {
    program.find_class(LoaderId::APP, &name.replace('.', "/")).unwrap()
}

/// The method `CLASS.NAME` that takes and returns nothing.
fn method(program: &Program, path: &str) -> MethodId {
    let (owner, name) = path.rsplit_once('.').unwrap();
    let signature = program.parse_signature(name, "()V").unwrap();
    program.declared_method(class(program, owner), signature).unwrap()
}
