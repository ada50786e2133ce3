//! Every call that the interpreter sees the application make is an edge.

use std::collections::BTreeSet;

use quadra_callgraph::CallGraph;
use quadra_interp::{Interest, Interpreter, Observer, Options, Site};
use quadra_ir::{Body, MethodId, Program, Provenance};
use quadra_testkit::{Group, Jdk};

use crate::{load, load_all, method};

/// Each graph has the JDK to analyse, so one for each program would take a minute.
const PROGRAMS_IN_A_GRAPH: usize = 12;

struct Calls<'p> {
    program: &'p Program,
    seen: BTreeSet<(MethodId, u32, MethodId)>,
}

impl Calls<'_> {
    /// Classes that the run itself defines, such as proxies, are in no graph.
    fn is_static(&self, method: MethodId) -> bool {
        self.program.provenance(self.program.host(self.program.method_class(method)))
            != Provenance::RunTime
    }
}

impl Observer for Calls<'_> {
    fn interest(&mut self, body: &Body) -> Interest {
        let calls =
            self.is_static(body.method()) && self.program.is_application_method(body.method());
        Interest { calls, ..Interest::default() }
    }

    fn call(&mut self, site: Site<'_>, target: MethodId) {
        // The JVM links a method handle's or VarHandle's call to an adapter of its own choosing.
        let class = self.program.class_name(self.program.method_class(target));
        let is_adapter = ["java/lang/invoke/Invokers$Holder", "java/lang/invoke/VarHandleGuards"]
            .contains(&class);
        if self.is_static(target) && !is_adapter {
            self.seen.insert((site.method(), site.origin().offset, target));
        }
    }
}

/// A call's place, and the method that it ran.
fn observe(example: &quadra_testkit::Program) -> Vec<(String, u32, String)> {
    let program = load(&example.classes());
    let mut calls = Calls { program: &program, seen: BTreeSet::new() };
    let (java_home, class_path) =
        (Some(Jdk::installed().home().into()), example.classes().display().to_string());
    Interpreter::new(&program, Options { java_home, class_path, ..Options::default() })
        .unwrap()
        .with_observer(&mut calls)
        .with_stdin(&mut example.stdin.as_bytes())
        .with_stdout(&mut std::io::sink())
        .with_stderr(&mut std::io::sink())
        .run_main(program.method_class(main_of(&program, example)), &example.args)
        .unwrap();
    assert!(!calls.seen.is_empty(), "{}", example.name);
    let name = |it| program.show_method(it);
    calls.seen.into_iter().map(|(caller, at, callee)| (name(caller), at, name(callee))).collect()
}

fn main_of(program: &Program, example: &quadra_testkit::Program) -> MethodId {
    method(program, &format!("{}.main", example.name))
}

fn missed_calls(group: Group) -> Vec<(String, u32, String)> {
    let mut missed = Vec::new();
    let examples = Vec::from_iter(group.programs().into_iter().filter(|it| it.max_heap.is_none()));
    for batch in examples.chunks(PROGRAMS_IN_A_GRAPH) {
        let program = load_all(batch.iter().map(|it| it.classes()));
        let roots = batch.iter().map(|it| main_of(&program, it));
        let graph = CallGraph::build(&program, quadra_callgraph::Options::new(roots));
        let own = graph.edges().filter(|it| program.is_application_method(it.caller));
        let name = |it| program.show_method(it);
        let edges: BTreeSet<_> =
            own.map(|it| (name(it.caller), it.offset, name(it.callee))).collect();
        missed.extend(batch.iter().flat_map(observe).filter(|it| !edges.contains(it)));
    }
    missed
}

#[test]
fn in_the_example_programs() {
    assert_eq!(missed_calls(Group::Programs), []);
}

#[test]
fn in_the_conformance_programs() {
    assert_eq!(missed_calls(Group::Conformance), []);
}
