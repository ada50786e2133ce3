//! The alias and call resolution analyses, against what really happens in the interpreter.

mod addresses;
mod behaviour;
mod reports;
mod resolution;

use std::path::PathBuf;

use quadra_interp::{Interpreter, Options};
use quadra_ir::{MethodId, Program};
use quadra_pipeline::{Loaded, Sources};
use quadra_testkit::Group;

fn sources(classes: PathBuf) -> Sources {
    Sources { inputs: vec![classes], ..Sources::default() }
}

/// The test programs, but for those that spend their time in the class library or fill the heap.
fn programs() -> Vec<quadra_testkit::Program> {
    let all =
        [Group::Programs, Group::Suite, Group::Conformance].into_iter().flat_map(Group::programs);
    let left_out = [
        "Charsets",
        "Exhaustion",
        "Formats",
        "IoFiles",
        "NioFiles",
        "RegularExpressions",
        "Time",
        "Zip",
    ];
    all.filter(|it| it.max_heap.is_none() && !left_out.contains(&&*it.name)).collect()
}

fn interpreter<'p>(loaded: &'p Loaded, program: &'p quadra_testkit::Program) -> Interpreter<'p> {
    let (properties, max_quads) = (program.properties.clone(), Some(1_000_000_000));
    let options = Options { properties, max_quads, ..loaded.run_options() };
    let interpreter = Interpreter::new(&loaded.program, options).unwrap();
    interpreter
        .with_stdin(program.stdin.as_bytes())
        .with_stdout(std::io::sink())
        .with_stderr(std::io::sink())
}

/// The application's methods that have code, lambdas' included.
fn methods(program: &Program) -> Vec<MethodId> {
    let methods = quadra_alias::own_classes(program).into_iter().flat_map(|it| program.methods(it));
    methods.copied().filter(|&it| program.method(it).has_body()).collect()
}

fn mains(program: &Program) -> Vec<MethodId> {
    methods(program).into_iter().filter(|&it| program.method_name(it) == "main").collect()
}
