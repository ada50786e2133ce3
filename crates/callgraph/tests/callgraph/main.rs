//! Call graphs of Java programs, with the JDK.

mod edits;
mod observed;
mod precision;
mod soundness;

use std::path::{Path, PathBuf};

use quadra_callgraph::{Algorithm, CallGraph, Options};
use quadra_frontend::{Inputs, Jdk};
use quadra_ir::{LoaderId, MethodId, Program};

fn load(classes: &Path) -> Program {
    load_all([classes.to_owned()])
}

fn load_all(folders: impl IntoIterator<Item = PathBuf>) -> Program {
    let jdk = Jdk::at(quadra_testkit::Jdk::installed().home()).unwrap();
    folders.into_iter().fold(Inputs::new(), Inputs::input).jdk(jdk).open().unwrap().program()
}

/// Without the JDK, for what does not need it.
fn load_alone(source: &str) -> Program {
    Inputs::new().input(quadra_testkit::compile_class("Main", source)).open().unwrap().program()
}

/// The first method called `Class.name`.
fn method(program: &Program, name: &str) -> MethodId {
    let (class, name) = name.rsplit_once('.').unwrap();
    let class = program.find_class(LoaderId::APP, &class.replace('.', "/")).unwrap();
    *program.methods(class).iter().find(|&&it| program.method_name(it) == name).unwrap()
}

fn build(program: &Program, main: &str, algorithm: Algorithm) -> CallGraph {
    CallGraph::build(program, Options { algorithm, ..Options::new([method(program, main)]) })
}

/// `Class.name` for each, sorted.
fn names(program: &Program, methods: impl IntoIterator<Item = MethodId>) -> Vec<String> {
    let name = |it| program.show_method(it).split('(').next().unwrap().to_owned();
    let mut names: Vec<_> = methods.into_iter().map(name).collect();
    names.sort();
    names
}

/// What `caller` may call that has this bare name.
fn calls(program: &Program, graph: &CallGraph, caller: &str, name: &str) -> Vec<String> {
    let callees = graph.callees(program, method(program, caller)).into_iter();
    names(program, callees.filter(|&it| program.method_name(it) == name))
}
