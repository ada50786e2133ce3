//! The analyses and summaries, on Java sources and on quads.

mod merging;
mod paths;
mod summaries;

use quadra_alias::{Aliasing, Analysis, Path};
use quadra_frontend::{Inputs, Jdk};
use quadra_ir::{Body, MethodId, Program};

/// The program of one source file, whose class is `Main`.
fn compile(source: &str) -> Program {
    open(quadra_testkit::compile_class("Main", source))
}

fn open(input: impl AsRef<std::path::Path>) -> Program {
    Inputs::new().input(input.as_ref()).jdk(Jdk::find().unwrap()).open().unwrap().program()
}

fn methods(program: &Program) -> impl Iterator<Item = MethodId> {
    let classes = program.application_classes().into_iter();
    let methods = classes.flat_map(|class| program.methods(class)).copied();
    methods.filter(|&it| program.method(it).has_body())
}

fn body<'p>(program: &'p Program, name: &str) -> &'p Body {
    let method = methods(program).find(|&it| program.method_name(it) == name);
    program.body(method.unwrap_or_else(|| panic!("no method {name}"))).unwrap()
}

fn paths_of(aliasing: &Aliasing<'_>, body: &Body) -> Vec<Path> {
    let accesses = aliasing.accesses(body);
    body.quads().filter_map(|quad| accesses.path(quad)).collect()
}

/// The numbers of the analyses under which the last two accesses of a method may alias.
fn aliased_under(program: &Program, method: &str) -> String {
    let aliases = |analysis| {
        let aliasing = Aliasing::new(program, analysis);
        let [.., a, b] = &paths_of(&aliasing, body(program, method))[..] else {
            panic!("too few accesses")
        };
        assert_eq!(aliasing.may_alias(a, b), aliasing.may_alias(b, a));
        aliasing.may_alias(a, b)
    };
    Analysis::ALL.into_iter().zip('1'..).filter(|it| aliases(it.0)).map(|it| it.1).collect()
}
